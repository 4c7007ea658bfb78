//! Guesses from the target's own past alone: the simple predictors that would have hit it.

use glam::DVec3;

use super::known::Known;
use super::{errors, period};
use crate::forecast::approach::Approach;
use crate::forecast::arbiter::Standings;
use crate::forecast::backtest::{self, Backtest};
use crate::forecast::guess::Guess;
use crate::forecast::path;
use crate::forecast::predictor::{EXACT, PREDICTORS, Predictor};

/// The prior of [`EXACT`], in hits, at a regularity of 0 and of 1.
const EXACT_PRIOR: (f64, f64) = (-4.0, 9.0);
/// Units of work in looking for a period.
const PERIOD_WORK: u64 = 500;
/// A path reaches to twice the flight time, in this many steps. Within that, a step is as long as keeps the chords of a
/// tight circle well inside a radius.
const STEPS: (f64, f64) = (24.0, 640.0);
const LONGEST_STEP: f64 = 0.1;
/// In radii. Predictions that end nearer together than this are one guess.
const SAME_PLACE: f64 = 0.1;
/// Each guess is swept through the level.
const MOST_GUESSES: usize = 5;

pub fn guesses(known: &Known<'_>, approach: &Approach) -> Vec<Guess> {
    let Known { history, body, tuning, problem, work, .. } = known;
    let (trail, radius, time) = (history.trail(), problem.forecast_radius(), approach.time);
    work.charge(PERIOD_WORK);
    let repeating = period::find(history.raw_trail()).map(|period| Predictor::Repeating { period });
    let exact = (body.regularity > 0.0)
        .then_some((EXACT, EXACT_PRIOR.0 + (EXACT_PRIOR.1 - EXACT_PRIOR.0) * body.regularity));
    let predictors: Vec<_> =
        PREDICTORS.into_iter().chain(repeating).zip(tuning.priors).chain(exact).collect();
    let backtests = backtest::moments(trail, body, approach, radius);
    let shares =
        Standings::of(&predictors, history, body, (time, radius), &backtests, work).shares(body, tuning);
    along(known, &shares, &backtests, time)
}

/// The cheapest guess, and one that any target has: it keeps its velocity.
pub fn steady(known: &Known<'_>, time: f64) -> Vec<Guess> {
    known.projected(along(known, &[(PREDICTORS[0], 1.0)], &[], time))
}

/// The predictors come with their shares, the best first.
fn along(
    known: &Known<'_>,
    shares: &[(Predictor, f64)],
    backtests: &[Backtest<'_>],
    time: f64,
) -> Vec<Guess> {
    let Known { history, body, problem, work, .. } = known;
    let (trail, radius) = (history.trail(), problem.forecast_radius());
    let spreads = errors::spreads(known, shares[0].0, backtests, time);
    let span = (2.0 * time + 0.5).max(body.horizon(time));
    let steps = (span / LONGEST_STEP).min(STEPS.1).max(STEPS.0) as u32;
    let times = (1..=steps).map(|index| span * f64::from(index) / f64::from(steps));
    let times = times.chain([path::last_impact(problem).max(span + LONGEST_STEP)]);
    let (mut guesses, mut ends) = (Vec::<Guess>::new(), Vec::<DVec3>::new());
    for &(predictor, weight) in shares {
        let Some(prediction) = predictor.fit(trail, body.up) else { continue };
        let end = prediction.displacement(time);
        if let Some(same) = ends.iter().position(|other| other.distance(end) <= SAME_PLACE * radius) {
            guesses[same].weight += weight;
        } else if guesses.len() < MOST_GUESSES {
            work.charge(steps.into());
            let points = times.clone().map(|time| (time, prediction.displacement(time))).collect();
            guesses.push(Guess {
                weight,
                points,
                knows_jumps: predictor.knows_jumps(),
                spreads: spreads.clone(),
            });
            ends.push(end);
        }
    }
    body.hold(&mut guesses, time);
    guesses
}
