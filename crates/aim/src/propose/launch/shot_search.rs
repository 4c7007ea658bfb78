//! Runs a strategy over a launch's gap, and falls back on the closest miss.

use std::cell::Cell;
use std::ops::RangeInclusive;

use crate::budget::{IterationBudget, SearchStop};
use crate::context::{Aim, LaunchFrame};
use crate::propose::query::{OnShot, Query, Report, SearchEnd};
use crate::roots::{self, Gap, Sample, Search};
use crate::strategy::{Strategy, bracketing, forward_integration, step_halving};

/// A gap whose roots are shots.
pub trait ShotGap: Gap {
    /// The shot that a sample stands for, unless that would need an impossible speed.
    fn aim(&self, sample: &Sample) -> Option<Aim>;

    /// A shot to report when no sample gave one.
    fn last_resort(&self) -> Aim;
}

pub struct ShotSearch<'a, G> {
    pub frame: &'a LaunchFrame<'a>,
    pub gap: &'a G,
    pub times: RangeInclusive<f64>,
    pub query: Query,
}

impl<G: ShotGap> ShotSearch<'_, G> {
    /// Runs the query's iterative strategy. `guess` is a flight time of about the right size.
    pub fn iterate(&self, guess: f64, budget: &IterationBudget<'_>, on_shot: OnShot<'_>) -> Report {
        let step = self.frame.problem.limits.step;
        let guess = if guess > 0.0 { guess } else { forward_integration::DEFAULT_STEP };
        self.run(budget, on_shot, |search| match self.query.strategy {
            Strategy::ForwardIntegration => {
                let step = step.unwrap_or(forward_integration::DEFAULT_STEP);
                forward_integration::search(search, &self.times, step)
            }
            Strategy::StepHalving => step_halving::search(search, &self.times, step.unwrap_or(guess)),
            // A little over the guess, so that the first stretch usually holds the root.
            Strategy::Bracketing | Strategy::ClosedForm | Strategy::Shooting => {
                bracketing::search(search, &self.times, guess * 1.25)
            }
        })
    }

    pub fn run(
        &self,
        budget: &IterationBudget<'_>,
        on_shot: OnShot<'_>,
        strategy: impl FnOnce(&mut Search<'_, G>) -> Result<(), SearchStop>,
    ) -> Report {
        let found = Cell::new(false);
        let mut on_root = |root: &Sample| {
            let Some(aim) = self.gap.aim(root) else { return Ok(()) };
            found.set(true);
            on_shot(aim)
        };
        let tolerance = self.frame.problem.limits.tolerance;
        let mut search = Search::new(self.gap, tolerance, budget, &mut on_root);
        let (mut ending, end) = match strategy(&mut search).and_then(|()| search.end_pass()) {
            Ok(Some(end)) if end.gap < -search.band => (SearchEnd::InReach, Some(end)),
            Ok(_) => (SearchEnd::OutOfReach, None),
            Err(stop) => (SearchEnd::Stopped(stop), None),
        };

        let searched_in_vain = !found.get() && !matches!(ending, SearchEnd::Stopped(_));
        if let Some(precision) = self.query.miss_precision.filter(|_| searched_in_vain) {
            let (times, exact_below) = (&self.times, self.query.exact_below);
            // A precise miss is a luxury. Whether a graze, or a root that was passed over, exists is not.
            let result = match search
                .on_half_budget(|search| roots::closest_approach(search, times, exact_below, precision))
            {
                Err(SearchStop::Exhausted) => roots::closest_approach(&mut search, times, exact_below, 1.0),
                result => result,
            };
            let graze_in_hand = search.best().is_some_and(|best| best.miss() <= exact_below);
            ending = match result {
                Err(SearchStop::Exhausted) if graze_in_hand => ending,
                result => result.map_or_else(SearchEnd::Stopped, |()| ending),
            };
        }
        // A lob that is still to come is best approached by the longest flight.
        let best = end.filter(|_| found.get()).or(search.best());
        let nearest = best.and_then(|best| self.gap.aim(&best));
        let attempt = nearest.unwrap_or_else(|| self.gap.last_resort());
        // A sample that stands for no shot says nothing of how near one comes.
        let shortfall =
            nearest.and(best).map_or_else(|| self.frame.miss_distance(&attempt), |best| best.miss());
        let grazes = searched_in_vain && !found.get() && shortfall <= self.query.graze;
        if let Some(Err(stop)) = nearest.filter(|_| grazes).map(on_shot) {
            ending = SearchEnd::Stopped(stop);
        }
        Report { ending, attempt, shortfall }
    }
}
