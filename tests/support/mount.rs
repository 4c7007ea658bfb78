//! Where a hull and a turret put the muzzle.

use glam::{DQuat, DVec3};

use super::proto::target::Motion;
use super::proto::{Hull, InterceptRequest, Shooter, Shot, Target};
use super::simulator::target_at;
use super::{vector, wire};

pub fn angular_velocity(shooter: &Shooter) -> DVec3 {
    let turn = shooter.hull.as_ref().and_then(|hull| hull.turn);
    turn.map_or(DVec3::ZERO, |turn| vector(turn.axis).normalize() * turn.rate.to_radians())
}

/// The turret's forward and up at `time`.
fn axes(shooter: &Shooter, time: f64) -> (DVec3, DVec3) {
    let (turret, turned) =
        (shooter.turret.unwrap(), DQuat::from_scaled_axis(angular_velocity(shooter) * time));
    let up = vector(turret.up).normalize();
    (turned * vector(turret.forward).reject_from(up).normalize(), turned * up)
}

/// The barrel's direction at these degrees.
pub fn direction(shooter: &Shooter, time: f64, yaw: f64, pitch: f64) -> DVec3 {
    let (forward, up) = axes(shooter, time);
    DQuat::from_axis_angle(up, yaw.to_radians())
        * (DQuat::from_axis_angle(forward.cross(up), pitch.to_radians()) * forward)
}

/// The pivot's position and velocity.
pub fn pivot(shooter: &Shooter, time: f64) -> (DVec3, DVec3) {
    let (spin, velocity, none) = (angular_velocity(shooter), vector(shooter.velocity), Hull::default());
    let hull = shooter.hull.as_ref().unwrap_or(&none);
    let (turned, offset) = (DQuat::from_scaled_axis(spin * time), vector(hull.pivot_offset));
    let motion = hull.turn.filter(|_| hull.steers).map(Motion::Turn);
    let centre = Target {
        position: wire(vector(shooter.position) - offset),
        velocity: shooter.velocity,
        motion,
        ..Target::default()
    };
    (
        target_at(&centre, time) + turned * offset,
        spin.cross(turned * offset) + if hull.steers { turned * velocity } else { velocity },
    )
}

/// Where the muzzle is, and the projectile's velocity, for a shot fired at `time`.
pub fn muzzle(request: &InterceptRequest, time: f64, direction: DVec3, speed: f64) -> (DVec3, DVec3) {
    let shooter = request.shooter.clone().unwrap_or_default();
    let (pivot, velocity) = pivot(&shooter, time);
    let set_off = shooter.turret.map_or(DVec3::ZERO, |turret| {
        let side = axes(&shooter, time).1.cross(direction).normalize_or_zero();
        side * turret.muzzle_side + direction.cross(side) * turret.muzzle_rise
    });
    let inherited = velocity * request.projectile.as_ref().unwrap().inherit_velocity;
    (pivot + set_off + direction * shooter.barrel_length, inherited + direction * speed)
}

/// When the turret can be at these degrees, unless a stop is in the way.
pub fn time_to_turn(shooter: &Shooter, yaw: f64, pitch: f64) -> Option<f64> {
    let turret = shooter.turret.unwrap();
    let within = |angle: f64, min: Option<f64>, max: Option<f64>| {
        min.is_none_or(|min| angle >= min - 1e-6) && max.is_none_or(|max| angle <= max + 1e-6)
    };
    let turn =
        if turret.min_yaw.is_some() { yaw - turret.yaw } else { (yaw - turret.yaw + 540.0) % 360.0 - 180.0 };
    let time = |turn: f64, rate: f64| if rate > 0.0 { turn.abs() / rate } else { 0.0 };
    (within(yaw, turret.min_yaw, turret.max_yaw) && within(pitch, turret.min_pitch, turret.max_pitch))
        .then(|| time(turn, turret.yaw_rate).max(time(pitch - turret.pitch, turret.pitch_rate)))
}

/// Checks that the turret, if there is one, can be at the shot's angles in time, and then points its way.
pub fn check_turret(request: &InterceptRequest, shot: &Shot) -> Result<(), String> {
    let Some(shooter) = request.shooter.as_ref().filter(|shooter| shooter.turret.is_some()) else {
        return Ok(());
    };
    let ready = time_to_turn(shooter, shot.yaw(), shot.pitch()).ok_or("it is beyond a stop")?;
    let off = direction(shooter, shot.launch_time, shot.yaw(), shot.pitch()).distance(vector(shot.direction));
    if ready > shot.launch_time + 1e-6 || off > 1e-7 {
        return Err(format!("the barrel is there at {ready}, and points {off} away"));
    }
    Ok(())
}
