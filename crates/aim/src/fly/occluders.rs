//! A shadow cache: nearby lines are mostly cut by the same few pieces, and trying those saves a search of the scene.

use std::cell::Cell;

use super::caster::{ShapeCaster, Waypoint};
use crate::scene::{PIECE_WORK, Piece};

/// The latest first.
#[derive(Default)]
pub struct Occluders<'a>(Cell<[Option<Piece<'a>>; 4]>);

impl<'a> Occluders<'a> {
    /// Whether a ball's straight move is cut by one of these, or else by what `search` finds.
    pub fn cut(
        &self,
        caster: &ShapeCaster<'a>,
        [from, to]: [Waypoint; 2],
        radius: f64,
        search: impl FnOnce() -> Option<Piece<'a>>,
    ) -> bool {
        let mut pieces = self.0.get();
        let cuts = |piece: &Piece<'a>| {
            caster.work.charge(PIECE_WORK) && caster.entry(*piece, from, to, radius).is_some()
        };
        let place = pieces.iter().flatten().position(cuts).or_else(|| {
            let last = pieces.len() - 1;
            pieces[last] = Some(search()?);
            Some(last)
        });
        let Some(place) = place else { return false };
        pieces[..=place].rotate_right(1);
        self.0.set(pieces);
        true
    }
}
