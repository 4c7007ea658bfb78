//! Everything that a caller is told about a decision.

use glam::DVec3;

use super::decision::Decision;
use super::handicap;
use crate::aim::budget::IterationBudget;
use crate::aim::context::{Aim, SolveContext};
use crate::aim::judge::Verdict;
use crate::aim::solution::{Outcome, Shot, Solution};

/// Units of work in one point of both paths.
const PATH_POINT_WORK: u64 = 4;

/// `chance` is a shot's chance of a hit, for a target whose path is only a guess.
#[inline(always)]
pub fn describe(
    context: SolveContext<'_>,
    decision: Decision,
    budget: &IterationBudget<'_>,
    chance: impl Fn(&Aim) -> Option<f64>,
) -> Solution {
    let Decision { verdict, alternatives } = decision;
    let mut solution = Solution {
        shot: shot(context, &verdict, &chance),
        outcome: verdict.outcome.clone(),
        strategy: context.problem.strategy,
        iterations: budget.used(),
        alternatives: Vec::new(),
        ideal_shot: None,
    };
    for alternative in alternatives {
        solution.alternatives.push(shot(context, &alternative, &chance));
    }
    if let Some(handicap) = &context.problem.handicap {
        let perturbed =
            Verdict::attempt(context, handicap::perturb(handicap, context, &verdict), verdict.outcome);
        let ideal = std::mem::replace(&mut solution.shot, shot(context, &perturbed, &chance));
        solution.ideal_shot = Some(Box::new(ideal));
    }
    solution
}

#[inline(always)]
fn shot(context: SolveContext<'_>, verdict: &Verdict, chance: impl Fn(&Aim) -> Option<f64>) -> Shot {
    let (problem, aim, hits) = (context.problem, &verdict.aim, verdict.outcome == Outcome::Hit);
    let frame = context.launching_at(aim.launch_time);
    let (projectile_path, target_path) =
        if problem.path_points > 0 { paths(context, aim) } else { Default::default() };
    Shot {
        direction: aim.direction,
        launch_position: frame.pivot() + frame.muzzle(aim.speed).position(aim.direction),
        launch_velocity: frame.launch_velocity(aim),
        impact_point: context.target_at(aim.impact_time()),
        launch_time: aim.launch_time,
        flight_time: aim.flight_time,
        miss_distance: verdict.miss_distance,
        angles: problem.shooter.turret.as_ref().map(|turret| turret.angles_of(aim.direction)),
        hit_probability: chance(aim).map(|chance| if hits && chance >= 0.0 { chance } else { 0.0 }),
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
    (0..points).map(|index| both(index as f64 / (points - 1) as f64)).unzip()
}
