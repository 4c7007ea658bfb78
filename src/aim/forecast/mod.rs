//! Shots at a target that is known only by where it has been.
//!
//! A [`Forecaster`] makes guesses at its path, likeliest first. Each guess is then a motion like any
//! other, so every weapon, turret and wall works with it, and a hit is as exact as ever.

mod approach;
pub mod chance;
mod ensemble;
mod forecaster;
mod mixture;
mod path;
mod tuning;

use super::budget::WorkBudget;
use super::context::SolveContext;
use super::model::History;
use super::motion::{Accelerating, Motion};
use super::problem::Problem;
use super::solution::{Outcome, Solution};
use super::solve::{Decision, describe};
use approach::Approach;
use ensemble::Ensemble;
use forecaster::{Forecaster, MAX_GUESSES};
use mixture::Mixture;

pub use tuning::Tuning;

/// A guess that is ruled out gives way to the next, unless that is under this fraction as likely.
const WORTH_A_SHOT: f64 = 0.1;
/// Guesses are made for one time of impact. They are made again if the shot's is this fraction off.
const RETHINK: f64 = 0.3;

pub fn solve(problem: &Problem<'_>, history: &History, tuning: &Tuning, work: &WorkBudget<'_>) -> Solution {
    let trail = history.trail();
    if trail.times.len() == 1 {
        let at_rest = Accelerating::default();
        let context = SolveContext::new(problem, &at_rest, work);
        return describe(context, Decision::reach(context), |aim| {
            Some(
                f64::from(Approach::of(context, aim).passes_within(problem))
                    * tuning.blind_chance(aim.impact_time()),
            )
        });
    }
    match &history.model {
        Some(model) => {
            let mixture = Mixture::new(model, trail, problem, work);
            best_shot(problem, &mixture, &mixture.mean_path(), work)
        }
        None => {
            let ensemble = Ensemble::new(trail, history.up, tuning, problem, work);
            best_shot(problem, &ensemble, &ensemble.rough_motion(), work)
        }
    }
}

/// `rough` is near enough to the truth to tell when, and from where, a shot arrives.
fn best_shot(
    problem: &Problem<'_>,
    forecaster: &dyn Forecaster,
    rough: &dyn Motion,
    work: &WorkBudget<'_>,
) -> Solution {
    let try_out = |motion: &dyn Motion| {
        let context = SolveContext::new(problem, motion, work);
        let decision = Decision::reach(context);
        (Approach::of(context, &decision.verdict.aim), decision)
    };
    let choose = |approach: &Approach| {
        let first = forecaster.guesses(approach, 1).pop().expect("there is always a guess");
        let (least, first) = (first.merit * WORTH_A_SHOT, (try_out(&first.path), first));
        if first.0.1.verdict.outcome == Outcome::Hit {
            return first;
        }
        let others =
            forecaster.guesses(approach, MAX_GUESSES).into_iter().skip(1).filter(|guess| guess.merit > least);
        let mut tries = others.map(|guess| (try_out(&guess.path), guess));
        tries.find(|((_, decision), _)| decision.verdict.outcome == Outcome::Hit).unwrap_or(first)
    };

    let expected = try_out(rough).0;
    let ((actual, mut decision), mut guess) = choose(&expected);
    if (actual.time - expected.time).abs() > RETHINK * actual.time {
        let ((_, second), other) = choose(&actual);
        if second.verdict.outcome == Outcome::Hit {
            (decision, guess) = (second, other);
        }
    }
    let context = SolveContext::new(problem, &guess.path, work);
    describe(context, decision, |aim| Some(forecaster.chance(&guess, &Approach::of(context, aim))))
}
