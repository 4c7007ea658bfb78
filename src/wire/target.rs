//! `Target` and its motions. Paths in refusals start inside the target.

use glam::DVec3;

use super::catalog::Catalog;
use super::proto::target::Motion;
use super::refusal::Refusal;
use super::{check, history, proto};
use crate::aim::motion::{Accelerating, Route, Turn, Walker};
use crate::aim::{MotionKind, Target, direction_of};

/// Degrees, as the contract gives it.
const DEFAULT_SIDESTEP: f64 = 45.0;
/// Degrees. Gravity may be this far from `up`, which is rounding and not a slope.
const MAX_GRAVITY_TILT: f64 = 1.0;

#[inline]
pub fn target(target: &proto::Target, catalog: &dyn Catalog) -> Result<Target, Refusal> {
    let radius = check::non_negative(target.radius, "radius")?;
    let mut position = match target.motion {
        Some(Motion::History(_)) => DVec3::ZERO,
        _ => check::required_vector(target.position, "position")?,
    };
    let velocity = check::vector(target.velocity, "velocity")?;
    let motion = match &target.motion {
        None => MotionKind::Accelerating(Accelerating { velocity, acceleration: DVec3::ZERO }),
        Some(Motion::Acceleration(acceleration)) => {
            let acceleration = check::vector(Some(*acceleration), "acceleration")?;
            MotionKind::Accelerating(Accelerating { velocity, acceleration })
        }
        Some(Motion::Turn(turn)) => {
            let axis = check::direction(turn.axis, "turn.axis")?;
            MotionKind::Turn(Turn::new(velocity, axis, check::number(turn.rate, "turn.rate")?))
        }
        Some(Motion::Route(_)) if velocity != DVec3::ZERO => {
            return Err(Refusal::conflict(
                "velocity",
                "does not go with target.route, which has its own speed",
            ));
        }
        Some(Motion::Route(spec)) => MotionKind::Route(route(position, spec)?),
        Some(Motion::Walker(spec)) => MotionKind::Walker(walker(velocity, spec)?),
        Some(Motion::History(spec)) => {
            check::excludes(
                "target.history",
                &[(target.position.is_some(), "position"), (target.velocity.is_some(), "velocity")],
            )?;
            let history;
            (history, position) = history::history(spec, catalog)?;
            MotionKind::History(history)
        }
    };
    Ok(Target { position, radius, motion })
}

/// A stand-in, for checking the rest of a request.
pub fn at_origin(radius: f64) -> Target {
    Target { position: DVec3::ZERO, radius, motion: MotionKind::Accelerating(Accelerating::default()) }
}

fn route(start: DVec3, route: &proto::Route) -> Result<Route, Refusal> {
    let speed = check::non_negative(check::required(route.speed, "route.speed")?, "route.speed")?;
    let waypoints = check::each(&route.waypoints, "route.waypoints", |&waypoint| check::point(waypoint))?;
    Ok(Route::new(start, &waypoints, speed, route.looped))
}

fn walker(velocity: DVec3, walker: &proto::Walker) -> Result<Walker, Refusal> {
    let up = check::direction(walker.up, "walker.up")?;
    let gravity = check::vector(walker.gravity, "walker.gravity")?;
    if direction_of(gravity).is_some_and(|down| down.dot(up) > -MAX_GRAVITY_TILT.to_radians().cos()) {
        return Err(Refusal::conflict("walker.gravity", "must point against target.walker.up"));
    }
    Ok(Walker {
        velocity,
        up,
        max_sidestep: check::between(
            walker.max_sidestep.unwrap_or(DEFAULT_SIDESTEP),
            "walker.max_sidestep",
            0.0..=180.0,
        )?,
        gravity: gravity.length(),
        step_height: check::non_negative(walker.step_height, "walker.step_height")?,
    })
}
