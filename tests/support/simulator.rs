//! Moves projectiles and targets the plain, slow way, straight from the contract's words.

use glam::{DQuat, DVec3};

pub use super::projectile::fly;
use super::proto::projectile_spec::Launch;
use super::proto::target::Motion;
use super::proto::{InterceptRequest, Route, Shot, Target};
use super::{mount, vector};
pub use mount::muzzle;

pub fn target_at(target: &Target, time: f64) -> DVec3 {
    let (position, velocity) = (vector(target.position), vector(target.velocity));
    match &target.motion {
        None => position + velocity * time,
        Some(Motion::Acceleration(acceleration)) => {
            position + (velocity * time + vector(Some(*acceleration)) * (time * time / 2.0))
        }
        Some(Motion::Turn(turn)) => {
            let spin = vector(turn.axis).normalize() * turn.rate.to_radians();
            let to_centre = spin.cross(velocity) / spin.length_squared();
            position + to_centre - DQuat::from_scaled_axis(spin * time) * to_centre
                + velocity.project_onto(spin) * time
        }
        Some(Motion::Route(route)) => follow(route, position, time),
        Some(Motion::Flight(spec)) => fly(spec, position, velocity, velocity.normalize_or_zero(), time),
        Some(Motion::Walker(_) | Motion::History(_)) => panic!("the contract leaves this path open"),
    }
}

fn follow(route: &Route, mut position: DVec3, time: f64) -> DVec3 {
    let mut left = route.speed() * time;
    let legs = if route.looped { usize::MAX } else { route.waypoints.len() };
    for waypoint in route.waypoints.iter().cycle().take(legs).map(|&point| vector(Some(point))) {
        if position.distance(waypoint) > left {
            return position.move_towards(waypoint, left);
        }
        left -= position.distance(waypoint);
        position = waypoint;
    }
    position
}

pub fn muzzle_speed(request: &InterceptRequest, shot: &Shot) -> f64 {
    vector(shot.launch_velocity).distance(muzzle(request, shot.launch_time, DVec3::X, 0.0).1)
}

/// The distance between the shot and the target, `time` after the launch.
pub fn separation(request: &InterceptRequest, shot: &Shot, time: f64) -> f64 {
    let spec = request.projectile.as_ref().unwrap();
    let (start, direction) = (vector(shot.launch_position), vector(shot.direction));
    let target = target_at(request.target.as_ref().unwrap(), shot.launch_time + time);
    if let Some(Launch::Hitscan(_)) = spec.launch {
        return target.distance(start + direction * (target - start).dot(direction).max(0.0));
    }
    fly(spec, start, vector(shot.launch_velocity), direction, time).distance(target)
}

fn first_fault(checks: &[(&str, f64, f64)]) -> Result<(), String> {
    let fault = checks.iter().find(|(_, error, allowed)| error.is_nan() || error > allowed);
    fault.map_or(Ok(()), |(what, error, _)| Err(format!("{what} is off by {error}")))
}

/// Checks that the weapon can fire `shot`.
pub fn check_launch(request: &InterceptRequest, shot: &Shot) -> Result<(), String> {
    let (spec, direction) = (request.projectile.as_ref().unwrap(), vector(shot.direction));
    let speed = match spec.launch {
        Some(Launch::Speed(speed)) => speed,
        Some(Launch::SpeedRange(range)) => muzzle_speed(request, shot).clamp(range.min, range.max),
        _ => muzzle_speed(request, shot),
    };
    let (position, velocity) = muzzle(request, shot.launch_time, direction, speed);
    let is_beam = matches!(spec.launch, Some(Launch::Hitscan(_)));
    let velocity = if is_beam { DVec3::ZERO } else { velocity };
    first_fault(&[
        ("direction", (direction.length() - 1.0).abs(), 1e-12),
        (
            "launch_position",
            vector(shot.launch_position).distance(position),
            if request.shooter.as_ref().is_some_and(|shooter| shooter.hull.is_some()) { 1e-9 } else { 1e-12 }
                * (1.0 + position.length()),
        ),
        ("launch_velocity", vector(shot.launch_velocity).distance(velocity), 1e-9 * (1.0 + speed)),
        (
            "launch_time",
            request.shooter.as_ref().map_or(0.0, |shooter| shooter.delay) - shot.launch_time,
            0.0,
        ),
    ])
}

/// Checks that the weapon can fire `shot` and that it is dead on. Returns by how much it misses.
pub fn check_hit(request: &InterceptRequest, shot: &Shot) -> Result<f64, String> {
    check_launch(request, shot)?;
    let tolerance = request.limits.map(|limits| limits.tolerance).filter(|&t| t > 0.0).unwrap_or(1e-3);
    let impact = target_at(request.target.as_ref().unwrap(), shot.launch_time + shot.flight_time);
    let miss = separation(request, shot, shot.flight_time);
    first_fault(&[
        ("impact_point", vector(shot.impact_point).distance(impact), tolerance / 10.0),
        ("miss_distance", (shot.miss_distance - miss).abs(), tolerance / 4.0),
        ("the shot", miss, tolerance),
    ])?;
    Ok(miss)
}

/// Whether every number is finite and in its range, whatever the outcome.
pub fn is_sound(shot: &Shot) -> bool {
    let vectors = [shot.launch_position, shot.launch_velocity, shot.impact_point];
    let paths = shot.projectile_path.iter().chain(&shot.target_path).map(|&point| Some(point));
    vectors.into_iter().chain(paths).all(|point| vector(point).is_finite())
        && [shot.yaw(), shot.pitch()].iter().all(|angle| angle.is_finite())
        && [shot.launch_time, shot.flight_time, shot.miss_distance].iter().all(|n| n.is_finite() && *n >= 0.0)
        && (0.0..=1.0).contains(&shot.hit_probability())
        && (vector(shot.direction).length() - 1.0).abs() < 1e-9
}
