//! Guesses from the target's own past alone: the simple predictors that would have hit it.

use glam::DVec3;

use super::{Sources, errors, period};
use crate::forecast::approach::Approach;
use crate::forecast::arbiter::Standings;
use crate::forecast::backtest;
use crate::forecast::guess::Guess;
use crate::forecast::path;
use crate::forecast::predictor::{EXACT, PREDICTORS, Predictor};

/// The prior of [`EXACT`], in hits, at a regularity of 0 and of 1.
const EXACT_PRIOR: (f64, f64) = (-4.0, 9.0);
/// Units of work in looking for a period.
const PERIOD_WORK: u64 = 500;
/// Over twice the flight time, this many keep the chords of a tight circle well within a radius.
const PATH_POINTS: u32 = 64;
/// In radii. Predictions that end nearer together than this are one guess.
const SAME_PLACE: f64 = 0.1;
/// Each guess is swept through the level.
const MOST_GUESSES: usize = 5;

pub fn guesses(sources: &Sources<'_>, approach: &Approach) -> Vec<Guess> {
    let Sources { history, body, tuning, problem, work, .. } = sources;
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
    let spreads = errors::spreads(sources, shares[0].0, &backtests, time);

    let step = (2.0 * time + 0.5) / f64::from(PATH_POINTS);
    let end = path::last_impact(problem).max(step * f64::from(PATH_POINTS + 1));
    let times = (1..=PATH_POINTS).map(|index| step * f64::from(index)).chain([end]);
    let (mut guesses, mut ends) = (Vec::<Guess>::new(), Vec::<DVec3>::new());
    for (predictor, weight) in shares {
        let Some(prediction) = predictor.fit(trail, body.up) else { continue };
        let end = prediction.displacement(time);
        if let Some(same) = ends.iter().position(|other| other.distance(end) <= SAME_PLACE * radius) {
            guesses[same].weight += weight;
        } else if guesses.len() < MOST_GUESSES {
            work.charge(PATH_POINTS.into());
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
