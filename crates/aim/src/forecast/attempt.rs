//! Shots at single paths of a forecast.

use super::approach::Approach;
use super::mixture::{Candidate, Mixture};
use super::path::{self, Path};
use super::sources::Known;
use crate::budget::IterationBudget;
use crate::context::{Aim, SolveContext};
use crate::numbers::direction_of;
use crate::problem::{Problem, Projectile, Target};
use crate::solution::Outcome;
use crate::solve::{Decide, Decision, at_nearest, has_outer_search};

/// A path that is ruled out gives way to the next, unless that is under this fraction as likely.
const WORTH_A_SHOT: f64 = 0.1;
/// A forecast is made for one time of impact. It is made again if the shot's is this fraction off.
const MAX_TIME_MISMATCH: f64 = 0.3;
/// The rough shot may take one part in this many of the iterations, and always the few that a plain one needs.
const ROUGH_PARTS: u32 = 8;
const FEWEST_ITERATIONS: u32 = 20;

/// The best shot at one path, and how it comes in.
pub struct Attempt {
    pub path: Path,
    pub decision: Decision,
    pub approach: Approach,
}

impl Attempt {
    pub fn at(path: Path, problem: &Problem<'_>, decide: Decide, budget: &IterationBudget<'_>) -> Self {
        let context = SolveContext::new(problem, &path, budget.work);
        let decision = decide(context, budget);
        let aim = at_nearest(context, &decision.verdict);
        let approach = Approach::of(context, &aim);
        let previous = problem.shooter.previous_direction.as_deref().filter(|_| problem.given.is_none());
        let previous = previous.and_then(|&direction| {
            let direction = problem.in_plane(direction);
            direction_of(Approach::of(context, &Aim { direction, ..aim }).point - approach.origin)
        });
        Self { path, decision, approach: Approach { previous, ..approach } }
    }

    /// Tells about when, and from where, a shot arrives: one with nothing in its way, at a ball that keeps half of the
    /// target's velocity.
    pub fn rough(Known { history, body, problem, work, .. }: &Known<'_>) -> Self {
        let velocity = history.velocity.unwrap_or_else(|| history.trail().velocity(0.0, 0.3));
        let end = path::last_impact(problem);
        let path = Path::through([(end, body.intended(velocity) * (end / 2.0))]).aged(history.age);
        let Problem { target, projectile, .. } = problem;
        let mut open = Problem { include_alternatives: false, ..(*problem).clone() };
        if problem.given.is_none() {
            (open.surroundings, open.shooter.max_wait) = (None, 0.0);
            open.target = Target::ball(target.position, target.bounding_radius(), target.motion.clone());
            let (lifetime, fuse) = (f64::INFINITY, f64::INFINITY);
            open.projectile = Projectile { splash: None, bounce: None, lifetime, fuse, ..projectile.clone() };
        }
        let budget =
            problem.budget((problem.limits.max_iterations / ROUGH_PARTS).max(FEWEST_ITERATIONS), work);
        Self::at(path.projected(problem.plane.as_deref()), &open, Decision::reach, &budget)
    }

    /// At the `likeliest` path if that can be hit, or else at the next that can.
    pub fn best(mixture: &Mixture<'_>, likeliest: Candidate, budget: &IterationBudget<'_>) -> Self {
        let problem = mixture.known.problem;
        let mut best = Self::at(likeliest.path, problem, Decision::reach, budget);
        // A blast that can reach another path is found by the search over scenarios, for far less.
        if best.decision.hits() || (problem.projectile.splash.is_some() && !has_outer_search(problem)) {
            return best;
        }
        let others = mixture.others(likeliest.merit * WORTH_A_SHOT);
        for Candidate { path, .. } in others.take_while(|_| !budget.has_run_long()) {
            let tried = Self::at(path, problem, for_others(problem), budget);
            if tried.decision.hits() {
                return tried;
            } else if budget.is_spent() {
                if !budget.is_ample() {
                    best.decision.verdict.outcome = Outcome::IterationLimit;
                }
                break;
            }
        }
        best
    }

    /// Whether the forecast that was made for the time of `like` is no good for this.
    pub fn is_mistimed(&self, like: &Self) -> bool {
        (self.approach.time - like.approach.time).abs() > MAX_TIME_MISMATCH * self.approach.time
    }
}

/// The search at a path that is not the likeliest.
fn for_others(problem: &Problem<'_>) -> Decide {
    // A fan of bank shots is dear, and one that finds no way to a path seldom does to those beside it.
    let Problem { shooter, projectile, .. } = problem;
    let skips_fan = projectile.bounce.is_some()
        && projectile.homing.is_none()
        && shooter.max_wait == 0.0
        && projectile.least_power == 1.0
        && problem.given.is_none();
    match skips_fan {
        true => |context, budget| Decision::reach_by(Decision::direct, context, budget),
        false => Decision::reach,
    }
}
