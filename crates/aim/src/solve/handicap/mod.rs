//! Makes a shot worse on purpose.

mod directions;
mod near_miss;
mod own_flight;

use super::indirect::redirect;
use crate::budget::{IterationBudget, SearchStop};
use crate::context::{Aim, LaunchFrame, SolveContext};
use crate::judge::{Damage, Verdict};
use crate::motion::Accelerating;
use crate::problem::{Handicap, Inaccuracy};
use crate::propose::{Query, launch};
use crate::rng::Rng;
use crate::solution::Outcome;
use crate::strategy::Strategy;
use directions::{side_of, tilt};

/// The iterations of each of a handicap's own searches, which do not count against the request's.
const ITERATIONS: u32 = 2000;
/// How often a launch is put off for the turret to reach the perturbed direction.
const MAX_POSTPONEMENTS: u32 = 16;

/// A cone of which nine tenths is unsafe still gives a safe shot 29 times in 30.
const MAX_DRAWS: u32 = 32;

/// The random numbers for one try.
struct Draw {
    rng: Rng,
    may_miss: bool,
}

/// The shot to fire in place of `ideal`, with its outcome: that of `ideal`, unless no draw is safe.
pub fn perturb(handicap: &Handicap, context: SolveContext<'_>, ideal: &Verdict) -> Verdict {
    let (goal, mut rng) = (Damage::of(context), Rng::new(handicap.seed));
    let mut draw = Draw { rng: rng.clone(), may_miss: true };
    for draws in 1.. {
        let aim = perturb_in_time(handicap, context, ideal, &draw);
        // A turret that yaws across the plane can be stopped on the way round.
        let is_astray = context.problem.plane.as_ref().is_some_and(|plane| !plane.contains(aim.direction));
        let aim = if is_astray { Aim { is_deflected: aim.is_deflected, ..ideal.aim } } else { aim };
        let (verdict, objection) = own_flight::judge(context, &goal, aim, ideal);
        match objection.filter(|_| ideal.hits()) {
            None => return verdict,
            Some(name) if draws == MAX_DRAWS || handicap.inaccuracy.is_none() => {
                return Verdict { outcome: Outcome::Unsafe(name), ..verdict };
            }
            // A miss stays a miss for as long as it can, so that `accuracy` keeps its meaning.
            Some(_) => draw = Draw { rng: rng.fork(), may_miss: draws + 1 < MAX_DRAWS },
        }
    }
    unreachable!("the last draw returns")
}

fn perturb_in_time(handicap: &Handicap, context: SolveContext<'_>, ideal: &Verdict, draw: &Draw) -> Aim {
    let hits = ideal.outcome == Outcome::Hit;
    let at_once = perturb_at_once(handicap, context, ideal.aim, hits, draw);
    let Some(turret) = context.problem.shooter.turret.as_ref().filter(|_| hits) else { return at_once };
    // The barrel has to be where the perturbed shot points, and may get there later.
    let shooter = &context.problem.shooter;
    let lag = |aim: &Aim| shooter.lag(aim.launch_time, aim.direction);
    let latest = turret.longest_turn().min(context.problem.shooter.delay + context.problem.limits.max_time);
    let (mut perfect, mut perturbed) = (ideal.aim, at_once);
    for postponements in 1..=MAX_POSTPONEMENTS {
        if lag(&perturbed) <= 0.0 {
            return perturbed;
        }
        // Waiting moves the aim again, so each wait allows more for that than the last.
        let launch_time =
            perturbed.launch_time + lag(&perturbed) * (1.0 + f64::from(postponements).powi(2) / 16.0);
        let Some(later) = (launch_time <= latest)
            .then(|| most_like(&context.launching_at(launch_time), &perfect).ok())
            .flatten()
        else {
            break;
        };
        (perfect, perturbed) = (later, perturb_at_once(handicap, context, later, hits, draw));
    }
    // The turret does not catch up with that aim, so it fires on time from as near as it has got.
    Aim { direction: shooter.toward(at_once.launch_time, at_once.direction), ..at_once }
}

fn perturb_at_once(
    handicap: &Handicap,
    context: SolveContext<'_>,
    perfect: Aim,
    hits: bool,
    draw: &Draw,
) -> Aim {
    let at_rest = Accelerating::default();
    let mut frame = context.launching_at(perfect.launch_time);
    let mut aim = perfect;
    if handicap.lead_fraction != 1.0 {
        // It keeps to the part of the body, or the spot beside it, that the perfect shot is aimed at.
        let aside = context
            .problem
            .counts_damage()
            .then(|| frame.relative(&frame.curve(&perfect, perfect.flight_time), 1.0));
        frame.target_origin += context.motion.displacement(perfect.impact_time()) * handicap.lead_fraction
            + aside.unwrap_or_default();
        frame.motion = &at_rest;
        aim = most_like(&frame, &perfect).unwrap_or_else(|attempt| attempt);
    }

    // Wherever it now goes, it bounces or homes.
    aim.is_deflected = context.problem.projectile.can_deflect();
    let mut rng = draw.rng.clone();
    match handicap.inaccuracy {
        Some(Inaccuracy::Spread(degrees)) if let Some(plane) = &context.problem.plane => {
            let angle = (2.0 * rng.uniform() - 1.0) * degrees.to_radians();
            aim.direction = tilt(aim.direction, plane.across(aim.direction), angle);
        }
        Some(Inaccuracy::Spread(degrees)) => {
            // Uniform over the cone's cap, whose area goes with the square of this sine.
            let half_sine = rng.uniform().sqrt() * (degrees.to_radians() / 2.0).sin();
            aim.direction =
                tilt(aim.direction, side_of(aim.direction, rng.uniform()), 2.0 * half_sine.asin());
        }
        Some(Inaccuracy::Accuracy(fraction))
            if Rng::new(handicap.seed).uniform() >= fraction && hits && draw.may_miss =>
        {
            // The first number decided that it misses.
            rng.uniform();
            aim = near_miss::turn_aside(&frame, aim, &mut rng);
        }
        _ => {}
    }
    if hits {
        aim.direction = context.problem.shooter.restrain(aim.launch_time, aim.direction);
    }
    aim
}

/// The shot of `frame` on the same arc as `model`: the one nearest to it in flight time.
/// If there is none, the error is the closest miss.
fn most_like(frame: &LaunchFrame<'_>, model: &Aim) -> Result<Aim, Aim> {
    if model.is_deflected
        && frame.problem.projectile.bounce.is_some()
        && frame.problem.projectile.homing.is_none()
    {
        return redirect(frame, model);
    }
    let query =
        Query { strategy: Strategy::Bracketing, graze: frame.contact_distance, ..Query::whole(frame) };
    let difference = |aim: &Aim| (aim.flight_time - model.flight_time).abs();
    let mut best: Option<Aim> = None;
    let report = launch::find(frame, query, &IterationBudget::new(ITERATIONS, frame.work), &mut |aim| {
        best = best.filter(|best| difference(best) <= difference(&aim)).or(Some(aim));
        if aim.flight_time >= model.flight_time { Err(SearchStop::Satisfied) } else { Ok(()) }
    });
    best.ok_or(report.attempt)
}
