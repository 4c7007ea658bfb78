//! Shares a forecast out among its sources, by one rule: each has a standing, which is its prior plus how it has
//! done in trials, and its share grows exponentially with that.
//!
//! The trials are backtests on the target's own past and, where a world is learning, shots that are never fired.

mod misfit;
mod softmax;
mod standings;

use arrayvec::ArrayVec;

use crate::budget::WorkBudget;
use crate::history::History;
use crate::learning::{GUNS, Record, VirtualGun};
use crate::model::Prediction;
use softmax::softmax;

pub use standings::Standings;

/// A fraction of shots. A gun whose rating is this far behind has `1 / e` of the best one's share: against a
/// player, and against a machine, for which a blend is worth less.
const TEMPERATURE: (f64, f64) = (0.07, 0.03);
/// The most sources in one forecast.
const MOST_POOLED: usize = 3;
/// A gun takes part in every contest until it has been scored on this many shots.
const NOVICE_SHOTS: f64 = 30.0;
/// Against the best one's. A source with a smaller share hardly moves an aim.
const MAJOR_SHARE: f64 = 0.2;

/// Which sources a forecast pools. The minor ones are asked only for a second try.
#[derive(Clone, Copy)]
pub enum Pool {
    Major,
    All,
}

impl Pool {
    /// What is left of a source's share.
    pub fn share(self, share: f64) -> f64 {
        if matches!(self, Self::Major) && share < MAJOR_SHARE { 0.0 } else { share }
    }
}

/// The sources that are to be asked, the best first. One with no share only takes part in the contest.
pub struct Shares(pub ArrayVec<(VirtualGun, f64), GUNS>);

impl Shares {
    pub fn new(
        available: impl Iterator<Item = VirtualGun>,
        history: &History,
        prediction: Option<&Prediction>,
        (radius, regularity): (f64, f64),
        work: &WorkBudget<'_>,
    ) -> Self {
        let (learnt, unlearnt) = (history.learnt.as_deref(), Record::default());
        let record = learnt.map_or(&unlearnt, |learnt| &learnt.learner.record);
        let temperature = TEMPERATURE.0 + (TEMPERATURE.1 - TEMPERATURE.0) * regularity;
        let standing = |gun: VirtualGun| {
            let model = history.model.as_deref().zip(prediction).filter(|_| gun == VirtualGun::Model);
            let misfit = model.map_or(0.0, |model| misfit::of(model, history, radius, work));
            (gun, (record[gun].rating - misfit * TEMPERATURE.0) / temperature)
        };
        let mut guns: ArrayVec<_, GUNS> = available.map(standing).collect();
        guns.sort_by(|one, other| other.1.total_cmp(&one.1));
        guns.iter_mut().skip(MOST_POOLED).for_each(|gun| gun.1 = f64::NEG_INFINITY);
        softmax(&mut guns);
        // Asking them all costs too much, so a contest has the best two, any novice, and one more by turns.
        let contest = learnt.filter(|learnt| learnt.is_contest_due);
        let picked =
            contest.map(|learnt| 2 + (learnt.digest % guns.len().saturating_sub(2).max(1) as u64) as usize);
        let takes_part = |&(place, (gun, share)): &(usize, (VirtualGun, f64))| {
            share > 0.0
                || picked
                    .is_some_and(|picked| place < 2 || place == picked || record[gun].shots < NOVICE_SHOTS)
        };
        Self(guns.into_iter().enumerate().filter(takes_part).map(|(_, gun)| gun).collect())
    }
}
