//! From a problem to its solution, by the kind of its target's motion.

use super::budget::{Interrupted, IterationBudget, WorkBudget};
use super::context::SolveContext;
use super::fly::{Flying, overspeed};
use super::forecast::{self, Tuning};
use super::motion::{Accelerating, Motion, Walk};
use super::problem::{Cap, Launch, Limits, MotionKind, Problem, Target};
use super::solution::{Outcome, Overspeed, Shot, Solution};
use super::solve::{solution, unsolved};
use super::symmetry::{in_own_dimensions, plane_of_2d_game};

/// The work of a solve outside its search.
const OVERHEAD: u64 = 6;
/// Work past the last iteration, for the step in hand and for describing the shot. An eighth of the rest is added.
const GRACE: u64 = 12_000;
/// More again for each point of the paths, and for spoiling a shot, which the contract leaves out of the iterations.
const GRACE_A_PATH_POINT: u64 = 8;
const GRACE_FOR_A_HANDICAP: u64 = 40_000;

#[inline(always)]
pub fn intercept(problem: &Problem<'_>, work: &WorkBudget<'_>) -> Result<Solution, Interrupted> {
    within_limits(
        problem,
        work,
        #[inline(always)]
        |budget| {
            let is_plain = problem.cap.is_none() && plane_of_2d_game(problem).is_none();
            if is_plain { solve(problem, budget) } else { restated(problem, budget) }
        },
    )
}

/// A search stops by itself when its iterations run out. This also stops a single step that is too long.
#[inline(always)]
fn within_limits(
    problem: &Problem<'_>,
    work: &WorkBudget<'_>,
    solve: impl FnOnce(&IterationBudget<'_>) -> Solution,
) -> Result<Solution, Interrupted> {
    let budget = problem.budget(problem.limits.max_iterations, work);
    let grace = GRACE
        + GRACE_A_PATH_POINT * problem.path_points as u64
        + GRACE_FOR_A_HANDICAP * u64::from(problem.handicap.is_some());
    let outer = work.narrow(budget.work_left() / 8 * 9 + grace);
    // Built where it is returned, since a solution is large enough for a move to show.
    let mut result = Ok(solve(&budget));
    if !work.widen(outer) {
        result = Ok(unsolved(problem, &budget));
    }
    if let Err(interrupted) = work.check() {
        result = Err(interrupted);
    }
    result
}

#[inline(never)]
fn restated(problem: &Problem<'_>, budget: &IterationBudget<'_>) -> Solution {
    in_own_dimensions(problem, |problem| uncapped_first(problem, |problem| solve(problem, budget)))
}

/// Solves by the formula that holds below a given cap, and by simulation only if the cap may matter.
fn uncapped_first(problem: &Problem<'_>, solve: impl Fn(&Problem<'_>) -> Solution) -> Solution {
    let Some(Cap { speed: cap, below: Some((flight, strategy)) }) = problem.cap.as_deref() else {
        return solve(problem);
    };
    let Problem { shooter, projectile, .. } = problem;
    let muzzle_speed = if let Launch::Speed(speed) = projectile.launch { speed } else { 0.0 };
    if muzzle_speed * projectile.least_power <= *cap {
        let mut uncapped = Problem { strategy: *strategy, ..problem.clone() };
        (uncapped.projectile.flight, uncapped.cap) =
            (flight.clone(), Some(Box::new(Cap { speed: *cap, below: None })));
        let solution = solve(&uncapped);
        let inherited = shooter.velocity_at(solution.shot.launch_time).length() * projectile.inherit_velocity;
        let fastest = (muzzle_speed + inherited).max(solution.shot.launch_velocity.length());
        // Another shot may meet the target later, and farther off.
        let distance = 2.0 * solution.shot.impact_point.distance(shooter.position)
            + problem.target.position.distance(shooter.position);
        // With a cap that some other shot reaches, one that was ruled out might hit.
        let stands = solution.overspeed.as_ref().is_none_or(|passed| passed.is_targets)
            && (solution.outcome == Outcome::Hit
                || flight.speed_bound_within(fastest, problem.longest_flight(), distance) <= *cap);
        if stands {
            return solution;
        }
    }
    solve(&Problem { cap: None, ..problem.clone() })
}

/// For a target whose path has been prepared already, in a game that is not 2D.
pub fn intercept_along(
    problem: &Problem<'_>,
    path: &dyn Motion,
    work: &WorkBudget<'_>,
) -> Result<Solution, Interrupted> {
    work.charge(OVERHEAD);
    within_limits(problem, work, |budget| {
        uncapped_first(problem, |problem| against_any(problem, path, budget))
    })
}

#[inline(never)]
fn against_any(problem: &Problem<'_>, motion: &dyn Motion, budget: &IterationBudget<'_>) -> Solution {
    against(problem, motion, budget)
}

/// What this gives is worthless if the work has run out.
fn solve(problem: &Problem<'_>, budget: &IterationBudget<'_>) -> Solution {
    let work = budget.work;
    work.charge(OVERHEAD);
    let Target { position, radius, motion, .. } = &problem.target;

    match motion {
        // Apart from the rest, so that the commonest shot is compiled as one piece, for this motion.
        MotionKind::Accelerating(motion) => against(problem, motion, budget),
        MotionKind::Turn(motion) => against_any(problem, &**motion, budget),
        MotionKind::Route(motion) => against_any(problem, &**motion, budget),
        MotionKind::Walker(walker) => against_walker(
            problem,
            &Walk::new(walker, *position, *radius, problem.surroundings, work),
            budget,
        ),
        MotionKind::History(history) => forecast::solve(problem, history, &Tuning::FITTED, budget),
        MotionKind::Flight(shot) => against_projectile(problem, shot, budget),
    }
}

/// Looking for alternatives can take a walk far ahead in one step. If that is stopped, the first hit still stands.
#[inline(never)]
fn against_walker(problem: &Problem<'_>, walk: &dyn Motion, budget: &IterationBudget<'_>) -> Solution {
    if !problem.include_alternatives {
        return against_any(problem, walk, budget);
    }
    let first = against_any(&Problem { include_alternatives: false, ..problem.clone() }, walk, budget);
    let whole = budget.if_affordable(|| against_any(problem, walk, budget));
    whole
        .filter(|whole| whole.outcome == first.outcome)
        .unwrap_or(Solution { iterations: budget.used(), ..first })
}

/// `shot` is the problem of the projectile that the target is.
#[inline(never)]
fn against_projectile(
    problem: &Problem<'_>,
    shot: &Problem<'static>,
    budget: &IterationBudget<'_>,
) -> Solution {
    let Problem { shooter, limits, surroundings, .. } = problem;
    // Half of the tolerance is left for the shot at it.
    let limits_of_shot = Limits { tolerance: limits.tolerance / 2.0, ..*limits };
    let shot = Problem { surroundings: *surroundings, limits: limits_of_shot, ..shot.clone() };
    let turning = shooter.slewing_turret().map_or(0.0, |turret| turret.longest_turn().min(limits.max_time));
    let until = shooter.delay + shooter.max_wait + turning + limits.max_time;
    let path = Flying::new(SolveContext::new(&shot, &Accelerating::AT_REST, budget.work), until);
    let mut solution = against_any(problem, &path, budget);
    let is_known = |shot: &Shot| shot.launch_time + shot.flight_time <= path.known_until();
    solution.alternatives.retain(is_known);
    if let (Some(cap), Some(given), Launch::Speed(speed), None) =
        (&shot.cap, &shot.given, shot.projectile.launch, &solution.overspeed)
    {
        let until = solution.shot.launch_time + solution.shot.flight_time;
        let passed =
            overspeed(&shot.projectile.flight, cap.speed, (given.direction * speed, until), |_| path.curve());
        solution.overspeed = passed.map(|passed| Box::new(Overspeed { is_targets: true, ..passed }));
    }
    if !is_known(solution.ideal_shot.as_deref().unwrap_or(&solution.shot)) {
        solution.outcome = Outcome::IterationLimit;
    }
    solution
}

#[inline(always)]
fn against(problem: &Problem<'_>, motion: &dyn Motion, budget: &IterationBudget<'_>) -> Solution {
    solution(SolveContext::new(problem, motion, budget.work), budget)
}
