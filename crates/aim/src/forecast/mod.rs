//! Shots at a target that is known only by where it has been.
//!
//! A [`Forecaster`] makes guesses at its path, likeliest first. Each guess is then a motion like any
//! other, so every weapon, turret and wall works with it, and a hit is as exact as ever.

mod aged;
mod approach;
mod body;
mod confines;
mod ensemble;
mod expected_damage;
mod flown;
mod forecaster;
mod mixture;
mod path;
mod predictor;
mod scenarios;
mod trust;
mod tuning;
mod virtual_guns;

use super::budget::{IterationBudget, WorkBudget};
use super::context::SolveContext;
use super::history::History;
use super::learning::Wave;
use super::motion::{Accelerating, Motion};
use super::problem::Problem;
use super::solution::{Outcome, Solution};
use super::solve::{Decision, Odds, at_nearest, describe};
use aged::Aged;
use approach::Approach;
use body::Body;
use ensemble::Ensemble;
use forecaster::{Forecaster, MAX_GUESSES};
use mixture::Mixture;
use path::Path;

pub use tuning::Tuning;

/// A guess that is ruled out gives way to the next, unless that is under this fraction as likely.
const WORTH_A_SHOT: f64 = 0.1;
/// Guesses are made for one time of impact. They are made again if the shot's is this fraction off.
const MAX_TIME_MISMATCH: f64 = 0.3;

pub fn solve(problem: &Problem<'_>, history: &History, tuning: &Tuning, work: &WorkBudget<'_>) -> Solution {
    let (trail, budget) = (history.trail(), IterationBudget::new(problem.limits.max_iterations, work));
    let (age, plane) = (history.age, problem.plane.as_deref());
    if trail.times.len() == 1 && history.velocity.is_none() {
        let context = SolveContext::new(problem, &Accelerating::AT_REST, work);
        return describe(context, Decision::reach(context, &budget), &budget, |verdict| {
            let on_target = if problem.projectile.is_indirect() || problem.given.is_some() {
                verdict.hits()
            } else if problem.counts_damage() {
                verdict.damage() > 0.0
            } else {
                Approach::of(context, &verdict.aim).passes_within(problem)
            };
            let chance = f64::from(on_target) * tuning.blind_chance(age + verdict.aim.impact_time());
            Some(Odds { chance, damage: problem.counts_damage().then(|| chance * verdict.damage()) })
        });
    }

    let body = &Body::new(history, problem, work);
    // The rough path has half the target's velocity, which is never far from the truth.
    let half_lead = || {
        let end = path::last_impact(problem);
        let velocity = history.velocity.unwrap_or_else(|| trail.velocity(0.0, 0.3));
        Path::through([(end, body.intended(velocity) * (end / 2.0))]).aged(age)
    };
    if let Some(snapshot) = history.learnt.as_deref() {
        let rough = half_lead();
        let tried = try_out(problem, &rough, &budget);
        let (leader, shots) = virtual_guns::compete(
            problem,
            (history, snapshot),
            body,
            tuning,
            &tried.approach.later(age),
            work,
        );
        let mut solution =
            best_shot(problem, &Aged { forecaster: &leader, age, plane }, &rough, tried, &budget);
        // A given aim is the caller's own choice, and says nothing of how well the forecasts would have done.
        let wave = problem.given.is_none().then_some(Wave {
            track: snapshot.track,
            up: history.up,
            radius: problem.forecast_radius(),
            is_ball: !problem.counts_damage(),
            asked_at: snapshot.now,
            launch_time: snapshot.now + age + solution.shot.launch_time,
            launch_position: solution.shot.launch_position,
            hit_probability: solution.shot.hit_probability.unwrap_or_default(),
            shots,
        });
        solution.wave = wave.map(Box::new);
        solution
    } else if let Some(prediction) = trust::prediction(history, problem, work) {
        let mixture = Mixture::of_model(prediction, history.raw_trail(), body, problem, work);
        let rough = mixture.rough_path().aged(age).projected(plane);
        let tried = try_out(problem, &rough, &budget);
        let mixture = mixture.confined(age + tried.approach.time);
        best_shot(problem, &Aged { forecaster: &mixture, age, plane }, &rough, tried, &budget)
    } else {
        let (ensemble, rough) = (Ensemble::new(history, body, tuning, problem, work), half_lead());
        best_shot(
            problem,
            &Aged { forecaster: &ensemble, age, plane },
            &rough,
            try_out(problem, &rough, &budget),
            &budget,
        )
    }
}

/// The best shot at one path, and how it comes in.
struct Attempt {
    approach: Approach,
    decision: Decision,
}

fn try_out(problem: &Problem<'_>, motion: &dyn Motion, budget: &IterationBudget<'_>) -> Attempt {
    let context = SolveContext::new(problem, motion, budget.work);
    let decision = Decision::reach(context, budget);
    Attempt { approach: Approach::of(context, &at_nearest(context, &decision.verdict)), decision }
}

/// `rough` is a path near enough to the truth to tell when, and from where, a shot arrives. `at_rough` is the
/// shot at it.
fn best_shot(
    problem: &Problem<'_>,
    forecaster: &dyn Forecaster,
    rough: &dyn Motion,
    Attempt { approach: expected, decision: mut at_rough }: Attempt,
    budget: &IterationBudget<'_>,
) -> Solution {
    let try_out = |motion: &dyn Motion| try_out(problem, motion, budget);
    let choose = |approach: &Approach| {
        let first = forecaster.guesses(approach, 1).pop().expect("there is always a guess");
        let (least, mut at_first) = (first.merit * WORTH_A_SHOT, try_out(&first.path));
        if at_first.decision.hits() {
            return (at_first, first);
        }
        let others = forecaster.guesses(approach, MAX_GUESSES).into_iter().skip(1);
        for guess in others.filter(|guess| guess.merit > least && !budget.has_run_long()) {
            let tried = try_out(&guess.path);
            if tried.decision.hits() {
                return (tried, guess);
            } else if budget.is_spent() {
                at_first.decision.verdict.outcome = Outcome::IterationLimit;
                break;
            }
        }
        (at_first, first)
    };

    let was_spent_on_rough = budget.is_spent();
    let (Attempt { approach: actual, mut decision }, mut guess) = choose(&expected);
    let is_mistimed = (actual.time - expected.time).abs() > MAX_TIME_MISMATCH * actual.time;
    if is_mistimed && (decision.hits() || !budget.has_run_long()) {
        let (Attempt { decision: second, .. }, other) = choose(&actual);
        if second.hits() {
            (decision, guess) = (second, other);
        } else if budget.is_spent() && !decision.hits() {
            decision.verdict.outcome = Outcome::IterationLimit;
        }
    }
    // With no iterations left for a better guess, fall back on the shot at the rough path.
    let falls_back =
        decision.verdict.outcome == Outcome::IterationLimit && (at_rough.hits() || was_spent_on_rough);
    if !at_rough.hits() {
        at_rough.verdict.outcome = Outcome::IterationLimit;
    }
    let (motion, decision) =
        if falls_back { (rough, at_rough) } else { (&guess.path as &dyn Motion, decision) };
    let context = SolveContext::new(problem, motion, budget.work);
    // A straight line stands for a given shot at a ball only if nothing ends its flight near the target.
    let nearest = at_nearest(context, &decision.verdict);
    let is_cut_short = !decision.hits() && 1.2 * nearest.flight_time >= decision.verdict.aim.flight_time;
    if problem.projectile.is_indirect()
        || (problem.given.is_some() && (problem.counts_damage() || is_cut_short))
    {
        return describe(context, decision, budget, |verdict| {
            Some(flown::odds(context, forecaster, &guess, &at_nearest(context, verdict)))
        });
    } else if problem.counts_damage() {
        return expected_damage::best_shot(context, forecaster, &guess, decision, budget);
    }
    describe(context, decision, budget, |verdict| {
        let approach = Approach::of(context, &at_nearest(context, verdict));
        Some(Odds { chance: forecaster.chance(&guess, &approach), damage: None })
    })
}
