//! Keeps a shot in its scene's plane of symmetry, unless leaving that does better.
//!
//! A 2D game that has not said so looks just like such a scene, and there a shot that leaves the plane is no shot.

use super::decision::{Decide, Decision};
use crate::budget::IterationBudget;
use crate::context::SolveContext;
use crate::judge::Verdict;
use crate::problem::Problem;
use crate::symmetry::plane_of_symmetry;

/// A shot does better if it does this fraction more damage, or arrives this fraction of its flight sooner.
const MORE: f64 = 0.02;
const SOONER: f64 = 0.03;
/// Seconds to which a wait is timed.
const SAME_WAIT: f64 = 0.02;

/// `hit` is what `decide` gave with no plane.
pub fn preferred(
    context: SolveContext<'_>,
    hit: Decision,
    decide: Decide,
    budget: &IterationBudget<'_>,
) -> Decision {
    let problem = context.problem;
    let has_choice = problem.plane.is_none() && problem.given.is_none();
    let plane = has_choice.then(|| plane_of_symmetry(problem)).flatten();
    let shots = || hit.alternatives.iter().chain([&hit.verdict]);
    let Some(plane) = plane.filter(|plane| shots().any(|shot| !plane.contains(shot.aim.direction))) else {
        return hit;
    };
    let flat = Problem { plane: Some(Box::new(plane)), ..problem.clone() };
    let flat = budget.with_half(|budget| decide(SolveContext { problem: &flat, ..context }, budget));
    if flat.hits() && !does_better(problem, &hit.verdict, &flat.verdict) { flat } else { hit }
}

fn does_better(problem: &Problem<'_>, one: &Verdict, other: &Verdict) -> bool {
    let is_dead_on =
        |shot: &Verdict| !problem.counts_damage() && shot.miss_distance <= problem.limits.tolerance;
    let waits_less =
        problem.shooter.max_wait > 0.0 && one.aim.launch_time + SAME_WAIT < other.aim.launch_time;
    waits_less
        || one.is_preferred_burst(problem) && !other.is_preferred_burst(problem)
        || one.damage() > (1.0 + MORE) * other.damage()
        || is_dead_on(one) && !is_dead_on(other)
        || problem.projectile.bounce.is_some() && one.contacts().len() < other.contacts().len()
        || one.aim.impact_time() + SOONER * one.aim.flight_time < other.aim.impact_time()
}
