//! The rules that a shot must keep, whatever its goal, in the order in which the contract checks them.

use super::goal::{Goal, Score};
use crate::aim::context::{Aim, SolveContext};
use crate::aim::solution::Outcome;

#[derive(Clone)]
pub struct Verdict {
    pub aim: Aim,
    pub miss_distance: f64,
    pub outcome: Outcome,
}

impl Verdict {
    /// For a shot whose outcome is not in question.
    pub fn attempt(context: SolveContext<'_>, aim: Aim, outcome: Outcome) -> Self {
        Self { aim, miss_distance: context.launching_at(aim.launch_time).miss_distance(&aim), outcome }
    }

    #[inline(always)]
    pub fn judge(context: SolveContext<'_>, goal: &impl Goal, aim: Aim) -> Self {
        let problem = context.problem;
        let Score { aim, miss_distance, arrives, blocker } =
            goal.score(&context.launching_at(aim.launch_time), aim);
        let outcome = if !arrives {
            // The search ended at the resolution of an f64, short of the tolerance.
            Outcome::IterationLimit
        } else if aim.flight_time > problem.projectile.lifetime {
            Outcome::Expired
        } else if !problem.shooter.can_point(aim.direction) {
            Outcome::OutOfTraverse
        } else if let Some(contact) = blocker {
            Outcome::Blocked(contact.piece.name().to_owned())
        } else {
            Outcome::Hit
        };
        Self { aim, miss_distance, outcome }
    }
}
