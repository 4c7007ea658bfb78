//! Moves projectiles and targets the plain, slow way, straight from the contract's words.

use glam::{DQuat, DVec3};

use super::proto::projectile_spec::Launch;
use super::proto::target::Motion;
use super::proto::{InterceptRequest, PhysicsEngine, ProjectileSpec, Route, Shot, Stepping, Target};
use super::vector;

/// Where a projectile is `time` after it leaves `position` with `velocity`.
pub fn fly(spec: &ProjectileSpec, position: DVec3, velocity: DVec3, barrel: DVec3, time: f64) -> DVec3 {
    if let Some(stepping) = &spec.stepping {
        return position + tick_by_tick(spec, stepping, velocity, time);
    }
    let burn = if spec.burn_time > 0.0 { spec.burn_time.min(time) } else { time };
    let (burnt, velocity) = integrate(spec, velocity, barrel * spec.thrust, burn);
    position + (burnt + integrate(spec, velocity, DVec3::ZERO, time - burn).0)
}

/// Classic Runge-Kutta in small equal steps: the displacement, and the final velocity.
fn integrate(spec: &ProjectileSpec, mut velocity: DVec3, thrust: DVec3, time: f64) -> (DVec3, DVec3) {
    let acceleration = |velocity: DVec3| {
        let air = velocity - vector(spec.wind);
        vector(spec.gravity) + thrust - air * (spec.linear_drag() + spec.quadratic_drag * air.length())
    };
    let has_drag = spec.linear_drag() + spec.quadratic_drag > 0.0;
    let steps = if has_drag { (time * 200.0).ceil() as u32 + 50 } else { 1 };
    let h = time / f64::from(steps);
    let mut position = DVec3::ZERO;
    for _ in 0..steps {
        let k1 = acceleration(velocity);
        let k2 = acceleration(velocity + k1 * (h / 2.0));
        let k3 = acceleration(velocity + k2 * (h / 2.0));
        let k4 = acceleration(velocity + k3 * h);
        position += (velocity + (k1 + k2 + k3) * (h / 6.0)) * h;
        velocity += (k1 + 2.0 * k2 + 2.0 * k3 + k4) * (h / 6.0);
    }
    (position, velocity)
}

fn tick_by_tick(spec: &ProjectileSpec, stepping: &Stepping, mut velocity: DVec3, time: f64) -> DVec3 {
    let (gravity, drag, engine) = (vector(spec.gravity), spec.linear_drag(), stepping.engine());
    // G is gravity, M a move, D is `1 - c h` and R is `1 / (1 + c h)`; g is half of G.
    let (recipe, default_substeps) = match engine {
        PhysicsEngine::Physx | PhysicsEngine::Jolt => ("GDM".to_owned(), 1),
        PhysicsEngine::Godot => ("DGM".to_owned(), 1),
        PhysicsEngine::Rapier => ("GM".to_owned(), 4),
        PhysicsEngine::Box2dV2 => ("GRM".to_owned(), 1),
        PhysicsEngine::Box2dV3 => ("RGM".to_owned(), 4),
        PhysicsEngine::Avian => ("RGM".to_owned(), 6),
        PhysicsEngine::Unreal => ("gMg".to_owned(), 1),
        _ => (stepping.order().as_str_name().split('_').skip(2).map(|word| &word[..1]).collect(), 1),
    };
    let substeps = if stepping.substeps == 0 { default_substeps } else { stepping.substeps };
    let h = stepping.tick / f64::from(substeps);
    let (mut position, mut ticks) = (DVec3::ZERO, 0.0);
    loop {
        let before = position;
        for operation in (0..substeps).flat_map(|_| recipe.chars()) {
            match operation {
                'G' => velocity += gravity * h,
                'g' => velocity += gravity * h / 2.0,
                'D' => velocity *= 1.0 - drag * h,
                'R' => velocity /= 1.0 + drag * h,
                _ => position += velocity * h,
            }
        }
        if engine == PhysicsEngine::Rapier {
            velocity /= 1.0 + drag * stepping.tick;
        }
        if (ticks + 1.0) * stepping.tick >= time {
            return before + (position - before) * (time / stepping.tick - ticks);
        }
        ticks += 1.0;
    }
}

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

/// Where the muzzle is, and the projectile's velocity, for a shot fired at `time`.
pub fn muzzle(request: &InterceptRequest, time: f64, direction: DVec3, speed: f64) -> (DVec3, DVec3) {
    let shooter = request.shooter.unwrap_or_default();
    let pivot = vector(shooter.position) + vector(shooter.velocity) * time;
    let inherited = vector(shooter.velocity) * request.projectile.unwrap().inherit_velocity;
    (pivot + direction * shooter.barrel_length, inherited + direction * speed)
}

pub fn muzzle_speed(request: &InterceptRequest, shot: &Shot) -> f64 {
    vector(shot.launch_velocity).distance(muzzle(request, 0.0, DVec3::X, 0.0).1)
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
    let (spec, direction) = (request.projectile.unwrap(), vector(shot.direction));
    let speed =
        if let Some(Launch::Speed(speed)) = spec.launch { speed } else { muzzle_speed(request, shot) };
    let (position, velocity) = muzzle(request, shot.launch_time, direction, speed);
    let is_beam = matches!(spec.launch, Some(Launch::Hitscan(_)));
    let velocity = if is_beam { DVec3::ZERO } else { velocity };
    first_fault(&[
        ("direction", (direction.length() - 1.0).abs(), 1e-12),
        (
            "launch_position",
            vector(shot.launch_position).distance(position),
            1e-12 * (1.0 + position.length()),
        ),
        ("launch_velocity", vector(shot.launch_velocity).distance(velocity), 1e-9 * (1.0 + speed)),
        ("launch_time", request.shooter.unwrap_or_default().delay - shot.launch_time, 0.0),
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
