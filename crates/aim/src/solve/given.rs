//! Flies a shot whose direction is given.

use super::decision::Decision;
use crate::budget::IterationBudget;
use crate::context::{Aim, LaunchFrame, SolveContext};
use crate::flight::Curve;
use crate::fly::separation;
use crate::judge::{Damage, Score, Verdict};
use crate::problem::Given;
use crate::solution::Outcome;

/// The shot as soon as the barrel is there, or at the time that it is held until. It is not timed yet.
pub fn aim(context: SolveContext<'_>, given: &Given) -> Aim {
    let (problem, direction) = (context.problem, given.direction);
    let ready =
        || problem.shooter.ready_at(direction, problem.shooter.delay + problem.limits.max_time, context.work);
    Aim {
        launch_time: context.held_until.unwrap_or_else(ready),
        flight_time: 0.0,
        direction,
        speed: context.first_launch().given_speed().unwrap_or(0.0),
        is_deflected: problem.projectile.can_deflect(),
    }
}

/// With no waiting.
pub fn decide(context: SolveContext<'_>, given: &Given, budget: &IterationBudget<'_>) -> Decision {
    let (problem, aim) = (context.problem, aim(context, given));
    let (frame, goal) = (context.launching_at(aim.launch_time), Damage::of(context));
    let fly = |until: f64| frame.curve_beyond(&aim, until, frame.beam_length());
    let judge = |score: Score<'_>| {
        Verdict::of(&frame, &Score { damage: score.damage.filter(|_| problem.counts_damage()), ..score })
    };
    budget.count_one();
    let (longest, max_time) = (problem.longest_flight(), problem.limits.max_time);
    let score = goal.score_along(&frame, aim, fly(longest));
    // It may yet arrive, after its lifetime or its fuse.
    let late = (!score.arrives && score.contact.is_none() && longest < max_time && problem.has_target())
        .then(|| goal.score_along(&frame, aim, fly(max_time)))
        .filter(|late| late.hitbox.is_some() && !late.blocked);
    let verdict = match late {
        _ if score.arrives => judge(score),
        Some(late) => Verdict {
            outcome: Outcome::Expired,
            ..judge(Score { damage: Some(0.0), burst_point: score.burst_point, ..late })
        },
        None => {
            let curve = fly(longest);
            let (end, known) =
                (ending(&frame, &goal, &curve, &score), curve.known_until() / curve.duration());
            // A ball that has rolled to a stop is still there to be run into.
            let fraction = if end == 1.0 && known >= 1.0 && score.burst_point.is_none() {
                (curve.moves_until() / curve.duration()).min(1.0)
            } else {
                end.min(known)
            };
            let aim = Aim { flight_time: fraction * curve.duration(), ..aim };
            let is_known = end <= known && frame.is_certain(&aim, &curve);
            let nearest = || separation::exactly_closest(&frame, &curve, end.min(known)).1;
            Verdict {
                outcome: if is_known { Outcome::Miss } else { Outcome::IterationLimit },
                miss_distance: if problem.has_target() { nearest() } else { 0.0 },
                ..judge(Score { aim, end: curve.along(fraction), ..score })
            }
        }
    };
    Decision::only(verdict)
}

/// The fraction of a miss's curve at which it bursts or is stopped.
fn ending(frame: &LaunchFrame<'_>, goal: &Damage<'_>, curve: &Curve<'_>, score: &Score<'_>) -> f64 {
    let projectile = &frame.problem.projectile;
    let lies_until_fuse = projectile.bounce.is_some() && curve.duration() == projectile.fuse;
    match score.contact.map(|contact| contact.fraction) {
        Some(None) => 0.0,
        Some(Some(_)) if lies_until_fuse => 1.0,
        Some(Some(fraction)) => fraction,
        // A proximity fuse can burst it too far off to hurt.
        None => score.burst_point.and_then(|_| goal.first_touch(frame, curve)).map_or(1.0, |touch| touch.0),
    }
}

/// A shot, timed for when it is nearest to the target. Only a miss is timed otherwise.
pub fn at_nearest(context: SolveContext<'_>, verdict: &Verdict) -> Aim {
    let (aim, frame) = (verdict.aim, context.launching_at(verdict.aim.launch_time));
    if verdict.outcome != Outcome::Miss {
        return aim;
    }
    let (fraction, _) = separation::closest_approach(&frame, &frame.curve(&aim, aim.flight_time), 1.0);
    Aim { flight_time: fraction * aim.flight_time, ..aim }
}

/// The context in which to describe a shot that has no target: the end of its flight stands for one.
pub fn at_its_end<'a>(context: SolveContext<'a>, verdict: &Verdict) -> SolveContext<'a> {
    let (aim, frame) = (&verdict.aim, context.launching_at(verdict.aim.launch_time));
    let last = verdict.effect.as_ref().and_then(|effect| effect.contacts.last());
    let end = || frame.pivot() + frame.curve_beyond(aim, aim.flight_time, frame.beam_length()).along(1.0);
    context.fixed_at(last.filter(|last| last.time >= aim.flight_time).map_or_else(end, |last| last.position))
}
