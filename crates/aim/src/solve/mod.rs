//! Chooses the shot at a target whose path is known: proposes launches, has them judged, and
//! describes the best.
//!
//! Each choice is a search around the next: when to fire, how hard, whether by a bounce, and which arc.

mod candidates;
pub mod damage;
mod decision;
mod describe;
mod expiry;
mod given;
mod handicap;
mod in_plane;
mod indirect;
mod speed;
mod waiting;

use super::budget::IterationBudget;
use super::context::SolveContext;
use super::judge::Verdict;
use super::motion::Accelerating;
use super::problem::Problem;
use super::solution::{Outcome, Solution};
use super::strategy::Strategy;

pub use decision::{Decide, Decision};
pub use describe::{Odds, describe};
pub use given::at_nearest;

/// Whether there is more to choose than the arc. A given aim, which has nothing to choose, counts as shooting.
#[inline(always)]
pub fn has_outer_search(problem: &Problem<'_>) -> bool {
    problem.shooter.max_wait > 0.0
        || problem.projectile.least_power < 1.0
        || problem.strategy == Strategy::Shooting
}

/// [`Decision::reach`], described. The commonest shot has a path of its own, on which no decision is moved.
#[inline(always)]
pub fn solution<'a>(context: SolveContext<'a>, budget: &'a IterationBudget<'a>) -> Solution {
    #[inline(never)]
    fn by<'a>(decide: Decide, context: SolveContext<'a>, budget: &'a IterationBudget<'a>) -> Solution {
        let decision = decide(context, budget);
        let context = if context.problem.has_target() {
            context
        } else {
            given::at_its_end(context, &decision.verdict)
        };
        describe(context, decision, budget, |_| None)
    }
    if has_outer_search(context.problem) || context.problem.counts_damage() {
        return by(Decision::reach, context, budget);
    }
    match Decision::by_shortcut(context, budget) {
        Some(decision) => describe(context, decision, budget, |_| None),
        None => by(Decision::by_search, context, budget),
    }
}

/// For a problem whose work was stopped: a shot toward where the target is now.
#[cold]
pub fn unsolved(problem: &Problem<'_>, budget: &IterationBudget<'_>) -> Solution {
    let (is_handicapped, problem) =
        (problem.handicap.is_some(), &Problem { handicap: None, cap: None, ..problem.clone() });
    let context = SolveContext::new(problem, &Accelerating::AT_REST, budget.work);
    let frame = context.first_launch();
    let toward = problem.given.as_ref().map_or(frame.target_at(0.0), |given| given.direction);
    let aim = frame.aim(0.0, toward, frame.given_speed().unwrap_or(frame.target_at(0.0).length()));
    let described = || {
        let decision = Decision::only(Verdict::attempt(context, aim, Outcome::IterationLimit));
        describe(context, decision, budget, |_| {
            problem.is_forecast().then_some(Odds { chance: 0.0, damage: None })
        })
    };
    Solution { ideal_shot: is_handicapped.then(|| Box::new(described().shot)), ..described() }
}

impl Decision {
    pub fn reach<'a>(context: SolveContext<'a>, budget: &'a IterationBudget<'a>) -> Self {
        Self::reach_by(Self::by_any_means, context, budget)
    }

    pub fn reach_by<'a>(decide: Decide, context: SolveContext<'a>, budget: &'a IterationBudget<'a>) -> Self {
        let found = decide(context, budget);
        match found.verdict.outcome {
            Outcome::Hit => in_plane::preferred(context, found, decide, budget),
            Outcome::Unreachable => expiry::late_shot(context, decide, budget).unwrap_or(found),
            _ => found,
        }
    }

    fn by_any_means<'a>(context: SolveContext<'a>, budget: &'a IterationBudget<'a>) -> Self {
        if context.problem.shooter.max_wait > 0.0 {
            waiting::decide(context, budget)
        } else if has_outer_search(context.problem) {
            speed::decide(context, budget)
        } else {
            Self::direct(context, budget)
        }
    }
}
