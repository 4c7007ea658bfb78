//! `Target` and its motions. Paths in refusals start inside the target.

use std::sync::Arc;

use glam::DVec3;
use leadshot_aim::flight::Flight;
use leadshot_aim::motion::{Accelerating, Route, Turn, Walker};
use leadshot_aim::scene::Solid;
use leadshot_aim::{Cap, Given, Hitbox, MotionKind, Problem, Target, direction_of};

use super::catalog::Catalog;
use super::ceilings::Ceilings;
use super::proto::target::Motion;
use super::refusal::Refusal;
use super::{cap, check, flight, history, projectile, proto, shapes};

/// Degrees, as the contract gives it.
const DEFAULT_SIDESTEP: f64 = 45.0;
/// Degrees. Gravity and a plane may be this far from upright, which is rounding and not a slope.
const MAX_TILT: f64 = 1.0;

#[inline(always)]
pub fn target(target: &proto::Target, ceilings: &Ceilings, catalog: &dyn Catalog) -> Result<Target, Refusal> {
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
            let turn = shapes::rotation(turn).map_err(|refusal| refusal.within("turn"))?;
            MotionKind::Turn(Arc::new(Turn::new(velocity, turn.axis, turn.rate)))
        }
        Some(Motion::Route(_)) if velocity != DVec3::ZERO => {
            return Err(Refusal::conflict(
                "velocity",
                "does not go with target.route, which has its own speed",
            ));
        }
        Some(Motion::Route(spec)) => MotionKind::Route(Arc::new(route(position, spec)?)),
        Some(Motion::Walker(spec)) => MotionKind::Walker(Arc::new(walker(velocity, radius, spec, "walker")?)),
        Some(Motion::Flight(spec)) => {
            MotionKind::Flight(Arc::new(flight(spec, [position, velocity], radius)?))
        }
        Some(Motion::History(spec)) => {
            check::excludes("target.history", &[(target.position.is_some(), "position")])?;
            let body = spec.walker.as_ref().map(|spec| walker(DVec3::ZERO, radius, spec, "history.walker"));
            let mut history = history::history(spec, body.transpose()?, catalog)?;
            history.velocity = target.velocity.map(|_| velocity).or(history.velocity);
            position = history.trail().here();
            MotionKind::History(Arc::new(history))
        }
    };
    let half_axis = match &motion {
        MotionKind::Walker(walker) => walker.half_axis,
        MotionKind::History(history) => history.walker.map_or(DVec3::ZERO, |walker| walker.half_axis),
        _ => DVec3::ZERO,
    };
    let hitboxes = match half_axis {
        _ if !target.hitboxes.is_empty() => shapes::hitboxes(&target.hitboxes, "hitboxes", ceilings)?,
        DVec3::ZERO => Vec::new(),
        _ => {
            vec![Hitbox {
                id: String::new(),
                solid: Solid::Capsule { start: -half_axis, end: half_axis, radius },
                value: 1.0,
            }]
        }
    };
    let rotation = match &target.rotation {
        None => None,
        Some(turn) => {
            let rotation = shapes::rotation(turn).map_err(|refusal| refusal.within("rotation"))?;
            // A ball, or a walker's upright capsule, is left as it is.
            (rotation.rate != 0.0 && !target.hitboxes.is_empty()).then(|| Box::new(rotation))
        }
    };
    Ok(Target { position, radius, motion, hitboxes, rotation })
}

/// The problem of the shot that it is.
#[inline(never)]
fn flight(
    spec: &proto::ProjectileSpec,
    [position, velocity]: [DVec3; 2],
    radius: f64,
) -> Result<Problem<'static>, Refusal> {
    let projectile = projectile::of_target(spec, velocity.length(), radius)?;
    let planets = flight::planets(spec).map_err(Refusal::of_target_flight)?;
    let mut shot = Problem::plain(Target { position, ..at_origin(0.0) }, 0.0, Flight::vacuum(DVec3::ZERO));
    (shot.shooter.position, shot.projectile) = (position, projectile);
    shot.own_obstacles = (!planets.is_empty()).then(|| planets.into());
    shot.cap = cap::by_default(spec).map(|speed| Box::new(Cap { speed, below: None }));
    // From rest, thrust and spin have no direction, and do nothing.
    let direction = direction_of(velocity).unwrap_or_default();
    shot.given = Some(Box::new(Given { direction, has_target: false }));
    Ok(shot)
}

/// A stand-in, for checking the rest of a request, or for a given aim that has no target.
pub fn at_origin(radius: f64) -> Target {
    Target::ball(DVec3::ZERO, radius, MotionKind::Accelerating(Accelerating::default()))
}

fn route(start: DVec3, route: &proto::Route) -> Result<Route, Refusal> {
    let speed = check::non_negative(check::required(route.speed, "route.speed")?, "route.speed")?;
    let waypoints = check::each(&route.waypoints, "route.waypoints", |&waypoint| check::point(waypoint))?;
    Ok(Route::new(start, &waypoints, speed, route.looped))
}

fn walker(velocity: DVec3, radius: f64, walker: &proto::Walker, path: &str) -> Result<Walker, Refusal> {
    checked_walker(velocity, radius, walker, path).map_err(|refusal| refusal.within(path))
}

fn checked_walker(
    velocity: DVec3,
    radius: f64,
    walker: &proto::Walker,
    path: &str,
) -> Result<Walker, Refusal> {
    let up = check::direction(walker.up, "up")?;
    let gravity = check::vector(walker.gravity, "gravity")?;
    if direction_of(gravity).is_some_and(|down| down.dot(up) > -MAX_TILT.to_radians().cos()) {
        return Err(Refusal::conflict("gravity", format_args!("must point against target.{path}.up")));
    }
    let normal = direction_of(check::vector(walker.plane_normal, "plane_normal")?).unwrap_or_default();
    if normal.dot(up).abs() > MAX_TILT.to_radians().sin() {
        return Err(Refusal::conflict(
            "plane_normal",
            format_args!("must be at right angles to target.{path}.up"),
        ));
    }
    let plane_normal = normal.reject_from_normalized(up).normalize_or_zero();
    let jump_speed = check::non_negative(walker.jump_speed, "jump_speed")?;
    if jump_speed > 0.0 {
        check::needs("jump_speed", gravity != DVec3::ZERO, &format!("target.{path}.gravity"))?;
    }
    Ok(Walker {
        velocity: velocity.reject_from_normalized(plane_normal),
        plane_normal,
        half_axis: up * (check::non_negative(walker.height, "height")? / 2.0 - radius).max(0.0),
        up,
        max_sidestep: check::between(
            walker.max_sidestep.unwrap_or(DEFAULT_SIDESTEP),
            "max_sidestep",
            0.0..=180.0,
        )?,
        gravity: gravity.length(),
        step_height: check::non_negative(walker.step_height, "step_height")?,
        jump_speed,
    })
}
