//! How each virtual gun has done against one name, and how far its claims have come true.

use std::ops::{Index, IndexMut};

use super::calibration::Calibration;
use super::views::View;

/// A way of aiming. Each is scored on what it would have hit, and the best have the most say.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum VirtualGun {
    /// The simple predictors, as with no learning.
    Simple,
    Model,
    /// Replays the remembered moments that are nearest in this view.
    Neighbours(View),
    /// No dodger can learn it, so it sets a floor.
    Random,
}

/// The guns that have no view, in the order of [`VirtualGun::index`].
const SINGLE_GUNS: [VirtualGun; 3] = [VirtualGun::Simple, VirtualGun::Model, VirtualGun::Random];
pub const GUNS: usize = SINGLE_GUNS.len() + View::ALL.len();

impl VirtualGun {
    pub fn all() -> impl Iterator<Item = Self> {
        SINGLE_GUNS.into_iter().chain(View::ALL.map(Self::Neighbours))
    }

    /// In saved memories, so it never changes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Simple => "simple",
            Self::Model => "model",
            Self::Random => "random",
            Self::Neighbours(View::Own) => "own",
            Self::Neighbours(View::Place) => "place",
            Self::Neighbours(View::Enemy) => "enemy",
            Self::Neighbours(View::UnderFire) => "under fire",
        }
    }

    fn index(self) -> usize {
        match self {
            Self::Simple => 0,
            Self::Model => 1,
            Self::Random => 2,
            Self::Neighbours(view) => SINGLE_GUNS.len() + view as usize,
        }
    }

    /// Its rating before any shot.
    fn prior(self) -> f64 {
        match self {
            Self::Simple => 0.0,
            Self::Model => 0.3,
            Self::Neighbours(_) => -0.05,
            Self::Random => -0.2,
        }
    }
}

/// A prior counts for this many shots.
const PRIOR_SHOTS: f64 = 10.0;
/// A shot counts `1 / e` after this many more.
const SPAN: f64 = 400.0;

#[derive(Clone, Copy)]
pub struct Standing {
    /// A fraction of shots. Only differences between guns mean anything.
    pub rating: f64,
    /// The number of shots that the rating rests on, fading with age.
    pub shots: f64,
}

#[derive(Clone)]
pub struct Record {
    entries: [Standing; GUNS],
    /// Maps a forecast's claim to the chance of a hit: one that the game counts, if it tells of them.
    pub calibration: Calibration,
    /// Whether the game has told of any real shot, and of any that missed.
    pub has_real_shots: bool,
    pub has_real_misses: bool,
}

impl Default for Record {
    fn default() -> Self {
        let mut guns = VirtualGun::all();
        let entry = |_| Standing { rating: guns.next().map_or(0.0, VirtualGun::prior), shots: 0.0 };
        Self {
            entries: std::array::from_fn(entry),
            calibration: Calibration::default(),
            has_real_shots: false,
            has_real_misses: false,
        }
    }
}

impl Index<VirtualGun> for Record {
    type Output = Standing;

    fn index(&self, gun: VirtualGun) -> &Standing {
        &self.entries[gun.index()]
    }
}

impl IndexMut<VirtualGun> for Record {
    fn index_mut(&mut self, gun: VirtualGun) -> &mut Standing {
        &mut self.entries[gun.index()]
    }
}

/// How one gun did on one wave.
pub struct Score {
    pub gun: VirtualGun,
    /// In radii.
    pub miss: f64,
}

impl Record {
    /// Whether real shots can be judged. Only the game can tell what hits a body or does damage, and if it told only of
    /// hits they would be all that counts.
    pub(super) fn counts_real_shots(&self, is_ball: bool) -> bool {
        self.has_real_misses || (self.has_real_shots && is_ball)
    }

    /// As in Elo's system, each is measured against the others on the same wave, so that luck which they share cancels.
    pub(super) fn score(&mut self, scores: &[Score], weight: f64) {
        // A near miss counts a little, and a graze not wholly, which steadies the choice.
        let surplus = |entries: &[Standing], score: &Score| {
            1.0 / (1.0 + score.miss.powi(6)) - entries[score.gun.index()].rating
        };
        let shared =
            scores.iter().map(|score| surplus(&self.entries, score)).sum::<f64>() / scores.len() as f64;
        self.entries.iter_mut().for_each(|entry| entry.shots *= (-weight / SPAN).exp());
        for score in scores {
            let gain = surplus(&self.entries, score) - shared;
            let entry = &mut self.entries[score.gun.index()];
            entry.shots += weight;
            entry.rating += gain * weight / (entry.shots + PRIOR_SHOTS);
        }
    }
}
