//! Tells a target that is out of reach from one that the projectile does not last long enough to reach.

use super::decision::{Decide, Decision};
use crate::budget::IterationBudget;
use crate::context::SolveContext;
use crate::judge::{Damage, Score, Verdict};
use crate::problem::{Problem, Projectile};
use crate::solution::Outcome;

/// The shot that would touch the target after its lifetime or its fuse, where `decide` found none before.
pub fn late_shot(
    context: SolveContext<'_>,
    decide: Decide,
    budget: &IterationBudget<'_>,
) -> Option<Decision> {
    let (problem, longest) = (context.problem, context.problem.longest_flight());
    (longest < problem.limits.max_time).then_some(())?;
    let projectile = Projectile {
        lifetime: f64::INFINITY,
        fuse: f64::INFINITY,
        splash: None,
        bounce: None,
        ..problem.projectile.clone()
    };
    let lasting = Problem { projectile, include_alternatives: false, ..problem.clone() };
    let late =
        budget.with_half(|budget| decide(SolveContext { problem: &lasting, ..context }, budget)).verdict;
    ((late.hits() || late.is_ruled_out()) && late.aim.flight_time > longest).then_some(())?;

    // What it meets and where it bursts are those of the real projectile.
    let frame = context.launching_at(late.aim.launch_time);
    let score = Damage::of(context).score_along(&frame, late.aim, frame.whole_curve(&late.aim));
    let effect =
        Verdict::of(&frame, &Score { damage: problem.counts_damage().then_some(0.0), ..score }).effect;
    Some(Decision::only(Verdict { outcome: Outcome::Expired, effect, ..late }))
}
