//! Everything that a caller is told about a decision.

use glam::DVec3;

use super::decision::Decision;
use super::given::at_nearest;
use super::handicap;
use crate::budget::IterationBudget;
use crate::context::{Aim, SolveContext};
use crate::fly::overspeed;
use crate::judge::Verdict;
use crate::problem::Cap;
use crate::solution::{Outcome, Overspeed, Shot, Solution};

/// Units of work in one point of both paths.
const PATH_POINT_WORK: u64 = 4;

/// What is to be expected of a shot at a target whose path is only a guess.
pub struct Odds {
    pub chance: f64,
    /// Where the goal is damage.
    pub damage: Option<f64>,
}

/// `odds` gives none if the target's path is known.
#[inline(always)]
pub fn describe(
    context: SolveContext<'_>,
    decision: Decision,
    budget: &IterationBudget<'_>,
    odds: impl Fn(&Verdict) -> Option<Odds>,
) -> Solution {
    let Decision { verdict, alternatives, .. } = decision;
    let mut solution = Solution {
        shot: shot(context, &verdict, &odds),
        outcome: verdict.outcome.clone(),
        strategy: context.problem.strategy,
        iterations: budget.used(),
        alternatives: Vec::new(),
        ideal_shot: None,
        wave: None,
        overspeed: None,
    };
    if let Some(cap) = &context.problem.cap {
        solution.overspeed =
            alternatives.iter().chain([&verdict]).find_map(|shot| passes(context, cap, shot));
    }
    for alternative in alternatives {
        solution.alternatives.push(shot(context, &alternative, &odds));
    }
    if let Some(handicap) = &context.problem.handicap {
        let perturbed = handicap::perturb(handicap, context.firing_as(&verdict.aim), &verdict);
        solution.outcome = perturbed.outcome.clone();
        solution.overspeed =
            solution.overspeed.or_else(|| passes(context, context.problem.cap.as_ref()?, &perturbed));
        let ideal = std::mem::replace(&mut solution.shot, shot(context, &perturbed, &odds));
        solution.ideal_shot = Some(Box::new(ideal));
    }
    solution
}

#[inline(never)]
fn passes(context: SolveContext<'_>, cap: &Cap, verdict: &Verdict) -> Option<Box<Overspeed>> {
    let (problem, Verdict { aim, outcome, effect, .. }) = (context.problem, verdict);
    let frame = context.launching_at(aim.launch_time);
    let ends =
        effect.as_ref().is_some_and(|effect| !effect.contacts.is_empty() || effect.burst_point.is_some());
    let until = match outcome {
        // A cap brings no target into reach. Where the launch leaves the speed free, there is no shot at all.
        Outcome::Unreachable | Outcome::IterationLimit => frame.given_speed().map(|_| 0.0)?,
        // What has passed its target, and then meets nothing, no longer matters.
        Outcome::Miss if problem.has_target() && !ends => at_nearest(context, verdict).flight_time,
        _ => aim.flight_time.min(problem.longest_flight()),
    };
    let launch = (frame.launch_velocity(aim), until);
    overspeed(&problem.projectile.flight, cap.speed, launch, |until| frame.curve(aim, until)).map(Box::new)
}

#[inline(always)]
fn shot(context: SolveContext<'_>, verdict: &Verdict, odds: impl Fn(&Verdict) -> Option<Odds>) -> Shot {
    let (problem, aim) = (context.problem, &verdict.aim);
    // A given aim that misses the likeliest path may hit another.
    let hits = matches!(verdict.outcome, Outcome::Hit | Outcome::Miss);
    let frame = context.launching_at(aim.launch_time);
    let (projectile_path, target_path) =
        if problem.path_points > 0 { paths(context, aim) } else { Default::default() };
    // This also turns a NaN from absurd samples into zero.
    let if_hit = |number: f64| if hits && number >= 0.0 { number } else { 0.0 };
    let (odds, mut effect) = (odds(verdict), verdict.effect.clone());
    if let Some((effect, expected)) = effect.as_mut().zip(odds.as_ref().and_then(|odds| odds.damage)) {
        effect.damage = Some(if_hit(expected));
    }
    Shot {
        direction: aim.direction,
        launch_position: frame.pivot() + frame.muzzle_position(aim),
        launch_velocity: frame.launch_velocity(aim),
        impact_point: context.target_at(aim.impact_time()),
        launch_time: aim.launch_time,
        flight_time: aim.flight_time,
        miss_distance: verdict.miss_distance,
        angles: problem
            .shooter
            .turret
            .as_ref()
            .and_then(|_| Some(problem.shooter.turret_at(aim.launch_time)?.angles_of(aim.direction))),
        hit_probability: odds.map(|odds| if_hit(odds.chance)),
        model_weight: None,
        effect,
        projectile_path,
        target_path,
    }
}

/// The projectile's and the target's.
fn paths(context: SolveContext<'_>, aim: &Aim) -> (Vec<DVec3>, Vec<DVec3>) {
    let (frame, points) = (context.launching_at(aim.launch_time), context.problem.path_points);
    let curve = frame.curve(aim, aim.flight_time);
    context.work.charge(PATH_POINT_WORK * points as u64);
    let both = |fraction: f64| {
        (
            frame.pivot() + curve.along(fraction),
            context.target_at(aim.launch_time + fraction * aim.flight_time),
        )
    };
    let (projectile, target) = (0..points).map(|index| both(index as f64 / (points - 1) as f64)).unzip();
    (projectile, if context.problem.has_target() { target } else { Vec::new() })
}
