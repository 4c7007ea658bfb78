//! Lists the triangles and voxels around a line, for drawing.

use std::cell::RefCell;

use super::convex::Move;
use super::piece::Piece;
use super::view::SceneView;
use crate::budget::{Interrupted, WorkBudget};

/// What is kept of a radius that holds too many pieces.
const SHRINK: f64 = 0.7;
/// Enough to shrink a radius a thousandfold.
const MOST_TRIES: u32 = 20;

/// Pieces of levels, meshes, heightfields and voxels, where they are at time zero.
pub struct Nearby<'a> {
    pub pieces: Vec<Piece<'a>>,
    /// Every piece that is this near the line is listed, and some that are farther may be.
    /// Zero promises nothing.
    pub radius: f64,
}

impl<'a> Nearby<'a> {
    /// At most `most` pieces: those within `radius` of `line`, or else within a smaller radius that has so few.
    pub fn find(
        scene: SceneView<'a>,
        line: Move,
        mut radius: f64,
        most: usize,
        work: &WorkBudget<'_>,
    ) -> Result<Self, Interrupted> {
        let mut pieces = Vec::new();
        for _ in 0..MOST_TRIES {
            pieces = gather(scene, line, radius, most + 1, work);
            work.check()?;
            if pieces.len() <= most {
                return Ok(Self { pieces, radius });
            }
            radius *= SHRINK;
        }
        pieces.truncate(most);
        Ok(Self { pieces, radius: 0.0 })
    }
}

/// Stops once it has `enough`.
fn gather<'a>(
    scene: SceneView<'a>,
    line: Move,
    radius: f64,
    enough: usize,
    work: &WorkBudget<'_>,
) -> Vec<Piece<'a>> {
    let found = RefCell::new(Vec::new());
    scene.first(line, [0.0; 2], radius, work, |piece| {
        let mut found = found.borrow_mut();
        if found.len() < enough && !piece.is_whole() {
            found.push(piece);
        }
        // Nothing can beat a score below zero, so one ends the search.
        (found.len() == enough).then_some((-1.0, ()))
    });
    found.into_inner()
}
