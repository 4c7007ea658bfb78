//! From a problem to its solution, by the kind of its target's motion.

use super::budget::{Interrupted, IterationBudget, WorkBudget};
use super::context::SolveContext;
use super::fly::Flying;
use super::forecast::{self, Tuning};
use super::motion::{Accelerating, Motion, Walk};
use super::problem::{Limits, MotionKind, Problem, Target};
use super::solution::{Outcome, Shot, Solution};
use super::solve::solution;

/// The work of a solve outside its search.
const OVERHEAD: u64 = 6;

#[inline(always)]
pub fn intercept(problem: &Problem<'_>, work: &WorkBudget<'_>) -> Result<Solution, Interrupted> {
    // Built where it is returned, since a solution is large enough for a move to show.
    let mut result = Ok(solve(problem, work));
    if let Err(interrupted) = work.check() {
        result = Err(interrupted);
    }
    result
}

/// For a target whose path has been prepared already.
pub fn intercept_along(
    problem: &Problem<'_>,
    path: &dyn Motion,
    work: &WorkBudget<'_>,
) -> Result<Solution, Interrupted> {
    work.charge(OVERHEAD);
    let found = against_any(problem, path, work);
    work.check().map(|()| found)
}

#[inline(never)]
fn against_any(problem: &Problem<'_>, motion: &dyn Motion, work: &WorkBudget<'_>) -> Solution {
    against(problem, motion, work)
}

/// What this gives is worthless if the work has run out.
fn solve(problem: &Problem<'_>, work: &WorkBudget<'_>) -> Solution {
    work.charge(OVERHEAD);
    let Target { position, radius, motion, .. } = &problem.target;

    match motion {
        // Apart from the rest, so that the commonest shot is compiled as one piece, for this motion.
        MotionKind::Accelerating(motion) => against(problem, motion, work),
        MotionKind::Turn(motion) => against_any(problem, &**motion, work),
        MotionKind::Route(motion) => against_any(problem, &**motion, work),
        MotionKind::Walker(walker) => {
            against_any(problem, &Walk::new(walker, *position, *radius, problem.surroundings, work), work)
        }
        MotionKind::History(history) => forecast::solve(problem, history, &Tuning::FITTED, work),
        MotionKind::Flight(shot) => against_projectile(problem, shot, work),
    }
}

/// `shot` is the problem of the projectile that the target is.
#[inline(never)]
fn against_projectile(problem: &Problem<'_>, shot: &Problem<'static>, work: &WorkBudget<'_>) -> Solution {
    let Problem { shooter, limits, surroundings, .. } = problem;
    // Half of the tolerance is left for the shot at it.
    let limits_of_shot = Limits { tolerance: limits.tolerance / 2.0, ..*limits };
    let shot = Problem { surroundings: *surroundings, limits: limits_of_shot, ..shot.clone() };
    let turning = shooter.slewing_turret().map_or(0.0, |turret| turret.longest_turn().min(limits.max_time));
    let until = shooter.delay + shooter.max_wait + turning + limits.max_time;
    let path = Flying::new(SolveContext::new(&shot, &Accelerating::AT_REST, work), until);
    let mut solution = against_any(problem, &path, work);
    let is_known = |shot: &Shot| shot.launch_time + shot.flight_time <= path.known_until();
    solution.alternatives.retain(is_known);
    if !is_known(solution.ideal_shot.as_deref().unwrap_or(&solution.shot)) {
        solution.outcome = Outcome::IterationLimit;
    }
    solution
}

#[inline(always)]
fn against(problem: &Problem<'_>, motion: &dyn Motion, work: &WorkBudget<'_>) -> Solution {
    let context = SolveContext::new(problem, motion, work);
    let budget = IterationBudget::new(problem.limits.max_iterations, work);
    solution(context, &budget)
}
