//! The kinds of launch. Each finds the shots that it allows, for one moment of launch.

mod apex;
mod at_speed;
mod elevation;
mod fixed_speed;
mod free_speed;
mod min_speed;
mod ranging;
mod shot_search;
mod timed;
mod trial_shots;

use glam::DVec3;

use super::query::{OnShot, Query, Report, SearchEnd};
use crate::budget::IterationBudget;
use crate::context::{Aim, LaunchFrame};
use crate::flight::Flight;
use crate::problem::Launch;
use crate::strategy::Strategy;
use apex::Apex;
use elevation::Cone;

pub use ranging::{falls_away, lob_time};

pub fn find(
    frame: &LaunchFrame<'_>,
    query: Query,
    budget: &IterationBudget<'_>,
    on_shot: OnShot<'_>,
) -> Report {
    let projectile = &frame.problem.projectile;
    if let Some(aim) = point_blank(frame)
        && let Err(stop) = on_shot(aim)
    {
        return Report { ending: SearchEnd::Stopped(stop), attempt: aim, shortfall: 0.0 };
    }
    match projectile.launch {
        Launch::Speed(speed) => at_speed::find(frame, speed * frame.power, query, budget, on_shot),
        Launch::Hitscan => timed::find_beam(frame, query, budget, on_shot),
        Launch::FlightTime(time) => timed::find(frame, time, query, budget, on_shot),
        Launch::ApexHeight(height) => apex::find(frame, height, query, budget, on_shot),
        Launch::Elevation(angle) => elevation::find(frame, angle, query, budget, on_shot),
        Launch::MinSpeed => min_speed::find(frame, query, budget, on_shot),
    }
}

/// The muzzle velocity near this one that has the launch's elevation or peak, if it has either.
pub fn constrained(frame: &LaunchFrame<'_>, velocity: DVec3) -> Option<DVec3> {
    match frame.problem.projectile.launch {
        Launch::Elevation(angle) => Some(Cone::new(frame, angle).direction(velocity) * velocity.length()),
        Launch::ApexHeight(height) => Apex::new(frame, height).lifted(velocity),
        _ => Some(velocity),
    }
}

/// Whether a shot that no launch proposed meets the launch's constraint. It flies free until `first_contact`.
pub fn allows(frame: &LaunchFrame<'_>, aim: &Aim, first_contact: f64) -> bool {
    /// Radians, and the fraction of a time.
    const ROUNDING: f64 = 1e-7;
    match frame.problem.projectile.launch {
        Launch::FlightTime(time) => (aim.flight_time - time).abs() <= ROUNDING * time,
        Launch::Elevation(angle) => {
            Cone::new(frame, angle).direction(aim.direction).distance(aim.direction) <= ROUNDING
        }
        Launch::ApexHeight(height) => Apex::new(frame, height).is_met(aim, first_contact),
        Launch::Speed(_) | Launch::Hitscan | Launch::MinSpeed => true,
    }
}

/// The shot that touches the target as it leaves the muzzle, where none would meet the centre straight
/// after: the centre is behind the muzzle, or is getting away.
fn point_blank(frame: &LaunchFrame<'_>) -> Option<Aim> {
    /// Seconds. Short enough for a difference over it to be a velocity.
    const MOMENT: f64 = 1e-6;
    let problem = frame.problem;
    let speed = frame.given_speed()?;
    let (muzzle, target, tolerance) = (frame.muzzle(speed), frame.target_at(0.0), problem.limits.tolerance);
    let gap = muzzle.gap_to(target.length());
    let escapes =
        || (frame.target_at(MOMENT) - muzzle.inherited * MOMENT).length() - target.length() >= speed * MOMENT;
    let touches = gap.abs() > tolerance && gap.abs() <= frame.contact_distance - tolerance / 2.0;
    (touches && (gap < 0.0 || escapes())).then(|| frame.aim_through(0.0, target, speed))
}

/// The earliest shot, or the lob if that is asked for, when it can be had and shown to be that one
/// without searching all flight times. Most shots in a game can.
#[inline(always)]
pub fn shortcut(frame: &LaunchFrame<'_>, lob: bool, budget: &IterationBudget<'_>) -> Option<Aim> {
    let problem = frame.problem;
    let speed = frame.given_speed()?;
    if problem.shooter.muzzle_offset() > 0.0 {
        return None;
    }
    let aim = match (frame.strategy(), &problem.projectile.flight, frame.target_coefficients()) {
        (Strategy::ClosedForm, Flight::Linear(flight), Some(target)) if budget.work.charge(1) => {
            fixed_speed::shortcut(frame, target, flight, speed, lob)
        }
        (Strategy::Shooting, Flight::Simulated(flight), _) => {
            ranging::shortcut(frame, &**flight, speed, lob, budget)
        }
        (Strategy::Bracketing | Strategy::Shooting, Flight::Quadratic(flight), _) => {
            ranging::shortcut(frame, flight, speed, lob, budget)
        }
        _ => None,
    };
    let apart = frame.muzzle(speed).is_short_of(frame.target_at(0.0), frame.contact_distance);
    aim.filter(|aim| apart && aim.flight_time > 0.0 && aim.flight_time < problem.limits.max_time)
}
