//! Shots at a target that is known only by where it has been.
//!
//! Sources guess at its path, an arbiter gives each a share, and their guesses are pooled in one [`Mixture`]. The
//! likeliest path through that is then a motion like any other, so every weapon, turret and wall works with it, and a
//! hit is as exact as ever.

mod approach;
mod arbiter;
mod attempt;
mod backtest;
mod body;
mod expected_damage;
mod flown;
mod guess;
mod mixture;
mod path;
mod predictor;
mod scenarios;
mod sources;
mod steady;
mod targeting;
mod tuning;

use super::budget::IterationBudget;
use super::context::SolveContext;
use super::history::History;
use super::learning::Wave;
use super::problem::Problem;
use super::solution::{Outcome, Solution};
use super::solve::{Decision, Odds, at_nearest, describe, has_outer_search};
use approach::Approach;
use arbiter::Pool;
use attempt::Attempt;
use mixture::Mixture;
use sources::{Known, Sources};

pub use tuning::Tuning;

/// If the shot at the centre is ruled out, a start that does less damage than this is not taken without a full search.
const WORTH_TAKING: f64 = 0.3;
/// That shot may take one part in this many of the iterations, so that the full search has the rest.
const FOR_A_START: u32 = 5;

pub fn solve(
    problem: &Problem<'_>,
    history: &History,
    tuning: &Tuning,
    budget: &IterationBudget<'_>,
) -> Solution {
    let known = &Known::new(history, tuning, problem, budget.work);
    let sources = budget.if_affordable(|| Sources::new(known));
    let pooled = |pool: Pool, approach: &Approach| {
        budget.if_affordable(|| Some(Mixture::new(sources.as_ref()?, pool, approach)))?
    };
    let rough = Attempt::rough(known);
    let first = pooled(Pool::Major, &rough.approach);
    let is_affordable = first.is_some();
    let mut mixture = first.unwrap_or_else(|| Mixture::steady(known, &rough.approach));
    let likeliest = mixture.likeliest();

    // The search over scenarios needs only an arc to start from, and costs far less than one at a single path does.
    if problem.counts_damage() && !has_outer_search(problem) && !problem.include_alternatives {
        let centre = budget.rationed(FOR_A_START, |budget| {
            Attempt::at(likeliest.path.clone(), problem, Decision::at_centre, budget)
        });
        let least = if centre.decision.hits() { 0.0 } else { WORTH_TAKING };
        let context = SolveContext::new(problem, &centre.path, budget.work);
        if !centre.is_mistimed(&rough)
            && let Some(solution) =
                expected_damage::best_shot(context, &mixture, &centre.decision, least, budget)
        {
            return with_sources(solution, known, mixture);
        }
    }

    let mut best = Attempt::best(&mixture, likeliest, budget);
    let wants_another = (best.is_mistimed(&rough) || (mixture.is_trimmed && !best.decision.hits()))
        && (best.decision.hits() || !budget.has_run_long());
    let again = wants_another.then(|| pooled(Pool::All, &best.approach));
    let is_whole = is_affordable && (budget.is_ample() || !matches!(again, Some(None)));
    if let Some(again) = again.flatten() {
        let second = Attempt::best(&again, again.likeliest(), budget);
        if second.decision.hits() {
            (mixture, best) = (again, second);
        } else if second.decision.verdict.outcome == Outcome::IterationLimit && !best.decision.hits() {
            best.decision.verdict.outcome = Outcome::IterationLimit;
        }
    }
    if !is_whole && !best.decision.hits() && problem.given.is_none() {
        best.decision.verdict.outcome = Outcome::IterationLimit;
    }
    let solution =
        with_odds(SolveContext::new(problem, &best.path, budget.work), &mixture, best.decision, budget);
    with_sources(solution, known, mixture)
}

/// Adds the model's weight, and what a world is to learn from.
fn with_sources(mut solution: Solution, known: &Known<'_>, mixture: Mixture<'_>) -> Solution {
    let Known { history, problem, .. } = known;
    let model_weight = history.model.as_ref().map(|_| mixture.model_weight);
    let shots = [&mut solution.shot]
        .into_iter()
        .chain(&mut solution.alternatives)
        .chain(solution.ideal_shot.as_deref_mut());
    shots.for_each(|shot| shot.model_weight = model_weight);
    // A given aim is the caller's own choice, and says nothing of how well the sources would have done.
    solution.wave = history.learnt.as_deref().filter(|_| problem.given.is_none()).map(|snapshot| {
        Box::new(Wave {
            track: snapshot.track,
            up: history.up,
            radius: problem.forecast_radius(),
            is_ball: !problem.counts_damage(),
            asked_at: snapshot.now,
            launch_time: snapshot.now + history.age + solution.shot.launch_time,
            launch_position: solution.shot.launch_position,
            hit_probability: solution.shot.hit_probability.unwrap_or_default(),
            contest: mixture.into_contest(),
        })
    });
    solution
}

/// `decision` is the best shot at the path that `context` follows.
fn with_odds<'a>(
    context: SolveContext<'a>,
    mixture: &Mixture<'_>,
    decision: Decision,
    budget: &'a IterationBudget<'a>,
) -> Solution {
    let problem = context.problem;
    // A straight line stands for a given shot at a ball only if nothing ends its flight near the target.
    let nearest = at_nearest(context, &decision.verdict);
    let is_cut_short = !decision.hits() && 1.2 * nearest.flight_time >= decision.verdict.aim.flight_time;
    if problem.projectile.is_indirect()
        || (problem.given.is_some() && (problem.counts_damage() || is_cut_short))
    {
        describe(context, decision, budget, |verdict| {
            Some(flown::odds(context, mixture, &at_nearest(context, verdict), budget))
        })
    } else if problem.counts_damage() {
        expected_damage::best_shot(context, mixture, &decision, 0.0, budget)
            .unwrap_or_else(|| expected_damage::described(context, mixture, decision, budget))
    } else {
        describe(context, decision, budget, |verdict| {
            Some(Odds {
                chance: mixture.chance(&Approach::of(context, &at_nearest(context, verdict))),
                damage: None,
            })
        })
    }
}
