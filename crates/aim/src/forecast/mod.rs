//! Shots at a target that is known only by where it has been.
//!
//! Sources guess at its path, an arbiter gives each a share, and their guesses are pooled in one [`Mixture`]. The
//! likeliest path through that is then a motion like any other, so every weapon, turret and wall works with it, and a
//! hit is as exact as ever.

mod approach;
mod arbiter;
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

use glam::DVec3;

use super::budget::{IterationBudget, WorkBudget};
use super::context::{Aim, SolveContext};
use super::history::History;
use super::learning::Wave;
use super::motion::Motion;
use super::numbers::direction_of;
use super::problem::Problem;
use super::solution::{Outcome, Solution};
use super::solve::{Decision, Odds, at_nearest, describe};
use approach::Approach;
use mixture::Mixture;
use path::Path;
use sources::Sources;

pub use tuning::Tuning;

/// A path that is ruled out gives way to the next, unless that is under this fraction as likely.
const WORTH_A_SHOT: f64 = 0.1;
/// The most paths that are tried for one shot. Each costs a solve.
const MAX_CANDIDATES: usize = 8;
/// A forecast is made for one time of impact. It is made again if the shot's is this fraction off.
const MAX_TIME_MISMATCH: f64 = 0.3;

pub fn solve(problem: &Problem<'_>, history: &History, tuning: &Tuning, work: &WorkBudget<'_>) -> Solution {
    let budget = &IterationBudget::new(problem.limits.max_iterations, work);
    let sources = &Sources::new(history, tuning, problem, work);
    // A path at half of the target's velocity is near enough to tell when, and from where, a shot arrives.
    let (end, velocity) =
        (path::last_impact(problem), history.velocity.unwrap_or_else(|| history.trail().velocity(0.0, 0.3)));
    let rough = Path::through([(end, sources.known.body.intended(velocity) * (end / 2.0))]);
    let mut rough = Attempt::at(rough.aged(history.age).projected(problem.plane.as_deref()), problem, budget);
    let was_spent_on_rough = budget.is_spent();

    let mut mixture = Mixture::new(sources, &rough.approach);
    let mut best = best_attempt(problem, &mixture, &rough, budget);
    let is_mistimed =
        (best.approach.time - rough.approach.time).abs() > MAX_TIME_MISMATCH * best.approach.time;
    if is_mistimed && (best.decision.hits() || !budget.has_run_long()) {
        let retimed = Mixture::new(sources, &best.approach);
        let second = best_attempt(problem, &retimed, &best, budget);
        if second.decision.hits() {
            (mixture, best) = (retimed, second);
        } else if budget.is_spent() && !best.decision.hits() {
            best.decision.verdict.outcome = Outcome::IterationLimit;
        }
    }
    // With no iterations left for a better path, fall back on the shot at the rough one.
    if best.decision.verdict.outcome == Outcome::IterationLimit
        && (rough.decision.hits() || was_spent_on_rough)
    {
        if !rough.decision.hits() {
            rough.decision.verdict.outcome = Outcome::IterationLimit;
        }
        best = rough;
    }

    let mut solution =
        with_odds(SolveContext::new(problem, &best.path, work), &mixture, best.decision, budget);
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
            contest: mixture.into_contest(&best.approach),
        })
    });
    solution
}

/// The best shot at one path, and how it comes in.
struct Attempt {
    path: Path,
    decision: Decision,
    approach: Approach,
    /// The direction from the approach's origin in which the shooter's last answer would come in.
    previous: Option<DVec3>,
}

impl Attempt {
    fn at(path: Path, problem: &Problem<'_>, budget: &IterationBudget<'_>) -> Self {
        let context = SolveContext::new(problem, &path as &dyn Motion, budget.work);
        let decision = Decision::reach(context, budget);
        let aim = at_nearest(context, &decision.verdict);
        let approach = Approach::of(context, &aim);
        let previous =
            problem.shooter.previous_direction.as_deref().filter(|_| problem.given.is_none()).and_then(
                |&direction| {
                    let direction = problem.in_plane(direction);
                    direction_of(Approach::of(context, &Aim { direction, ..aim }).point - approach.origin)
                },
            );
        Self { path, decision, approach, previous }
    }
}

/// At the likeliest path that can be hit, or else at the likeliest. It comes in about as `like` does.
fn best_attempt(
    problem: &Problem<'_>,
    mixture: &Mixture<'_>,
    like: &Attempt,
    budget: &IterationBudget<'_>,
) -> Attempt {
    let candidates = |most| mixture.candidates(&like.approach, like.previous, most);
    let first = candidates(1).pop().expect("there is always a candidate");
    let (least, mut best) = (first.merit * WORTH_A_SHOT, Attempt::at(first.path, problem, budget));
    if best.decision.hits() {
        return best;
    }
    for other in candidates(MAX_CANDIDATES)
        .into_iter()
        .skip(1)
        .filter(|other| other.merit > least && !budget.has_run_long())
    {
        let tried = Attempt::at(other.path, problem, budget);
        if tried.decision.hits() {
            return tried;
        } else if budget.is_spent() {
            best.decision.verdict.outcome = Outcome::IterationLimit;
            break;
        }
    }
    best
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
            Some(flown::odds(context, mixture, &at_nearest(context, verdict)))
        })
    } else if problem.counts_damage() {
        expected_damage::best_shot(context, mixture, decision, budget)
    } else {
        describe(context, decision, budget, |verdict| {
            Some(Odds {
                chance: mixture.chance(&Approach::of(context, &at_nearest(context, verdict))),
                damage: None,
            })
        })
    }
}
