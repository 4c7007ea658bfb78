//! `Shooter`, its `Turret` and its `Hull`.

use glam::{DVec2, DVec3};
use leadshot_aim::mount::{Angles, Hull, Shooter, Stops, Turret};
use leadshot_aim::scene::{Obstacle, Shape};

use super::ceilings::Ceilings;
use super::refusal::Refusal;
use super::{check, proto, shapes};

/// The sine of the angle below which `forward` is too near to `up` to fix a bearing.
const MIN_SINE: f64 = 1e-6;
/// Degrees. A game that keeps its angles in an `f32` can be this far past a stop that it rests on.
const START_SLACK: f64 = 0.01;

#[inline]
pub fn shooter(shooter: &proto::Shooter) -> Result<Shooter, Refusal> {
    Ok(Shooter {
        position: check::vector(shooter.position, "shooter.position")?,
        velocity: check::vector(shooter.velocity, "shooter.velocity")?,
        delay: check::non_negative(shooter.delay, "shooter.delay")?,
        barrel_length: check::non_negative(shooter.barrel_length, "shooter.barrel_length")?,
        turret: shooter.turret.as_deref().map(turret).transpose()?.map(Box::new),
        hull: shooter.hull.as_deref().map(hull).transpose()?.map(Box::new),
        max_wait: check::non_negative(shooter.max_wait, "shooter.max_wait")?,
        previous_direction: shooter.previous_direction.as_deref().map(previous_direction).transpose()?,
    })
}

#[inline(never)]
fn previous_direction(direction: &proto::Vec3) -> Result<Box<DVec3>, Refusal> {
    check::direction(Some(*direction), "shooter.previous_direction").map(Box::new)
}

#[inline(never)]
fn hull(hull: &proto::Hull) -> Result<Hull, Refusal> {
    let turn = check::required(hull.turn, "shooter.hull.turn")?;
    Ok(Hull {
        turn: shapes::rotation(&turn).map_err(|refusal| refusal.within("shooter.hull.turn"))?,
        pivot_offset: check::vector(hull.pivot_offset, "shooter.hull.pivot_offset")?,
        steers: hull.steers,
    })
}

/// The hull's parts, as obstacles that it carries.
pub fn parts(
    parts: &[proto::Hitbox],
    shooter: &Shooter,
    ceilings: &Ceilings,
) -> Result<Vec<Obstacle>, Refusal> {
    const PARTS: &str = "shooter.hull.parts";
    let Some(hull) = &shooter.hull else { return Ok(Vec::new()) };
    check::each(parts, PARTS, |part| {
        check::excludes("a part of a hull", &[(part.value.is_some(), "value")])
    })?;
    let carried = shapes::hitboxes(parts, PARTS, ceilings)?.into_iter().map(|part| Obstacle {
        carrier: Some(hull.carrier(shooter.position - hull.pivot_offset, shooter.velocity)),
        ..Obstacle::still(part.id, Shape::Solid(part.solid))
    });
    Ok(carried.collect())
}

#[inline(never)]
fn turret(turret: &proto::Turret) -> Result<Turret, Refusal> {
    let forward = check::direction(turret.forward, "shooter.turret.forward")?;
    let up = check::direction(turret.up, "shooter.turret.up")?;
    let level = forward.reject_from_normalized(up);
    if level.length() < MIN_SINE {
        return Err(Refusal::conflict("shooter.turret.forward", "must not be parallel to shooter.turret.up"));
    }
    let (yaw_stops, pitch_stops) = (yaw_stops(turret)?, pitch_stops(turret)?);
    let yaw_rate = check::limit(turret.yaw_rate, "shooter.turret.yaw_rate")?;
    let pitch_rate = check::limit(turret.pitch_rate, "shooter.turret.pitch_rate")?;

    let mut yaw = check::number(turret.yaw, "shooter.turret.yaw")?;
    if let Some(stops) = yaw_stops {
        let slightly_past = (stops.clamp(yaw) - yaw).abs() <= START_SLACK;
        yaw = start(if slightly_past { yaw } else { stops.unwrap(yaw) }, stops, yaw_rate, "yaw")?;
    }
    let pitch = check::between(turret.pitch, "shooter.turret.pitch", -90.0..=90.0)?;
    let start = Angles { yaw, pitch: start(pitch, pitch_stops, pitch_rate, "pitch")? };
    let forward = level.normalize().reject_from_normalized(up).normalize();
    let muzzle_offset = DVec2::new(
        check::number(turret.muzzle_side, "shooter.turret.muzzle_side")?,
        check::number(turret.muzzle_rise, "shooter.turret.muzzle_rise")?,
    );
    Ok(Turret { forward, up, start, yaw_rate, pitch_rate, yaw_stops, pitch_stops, muzzle_offset })
}

/// Where an axis starts. It matters only if the axis takes time, and must then be within its stops.
fn start(angle: f64, stops: Stops, rate: f64, axis: &str) -> Result<f64, Refusal> {
    if rate.is_finite() && (stops.clamp(angle) - angle).abs() > START_SLACK {
        let complaint = format!("is outside shooter.turret.min_{axis} to shooter.turret.max_{axis}");
        return Err(Refusal::conflict(&format!("shooter.turret.{axis}"), complaint));
    }
    Ok(stops.clamp(angle))
}

fn yaw_stops(turret: &proto::Turret) -> Result<Option<Stops>, Refusal> {
    const MIN: &str = "shooter.turret.min_yaw";
    const MAX: &str = "shooter.turret.max_yaw";
    let (min, max) = match (turret.min_yaw, turret.max_yaw) {
        (Some(min), Some(max)) => (check::number(min, MIN)?, check::number(max, MAX)?),
        (Some(_), None) => return Err(Refusal::conflict(MIN, format_args!("needs {MAX}"))),
        (None, Some(_)) => return Err(Refusal::conflict(MAX, format_args!("needs {MIN}"))),
        (None, None) => return Ok(None),
    };
    if max - min > 360.0 {
        return Err(Refusal::conflict(MAX, format_args!("must be at most 360 above {MIN}")));
    }
    ordered(min, MIN, max, MAX).map(Some)
}

fn pitch_stops(turret: &proto::Turret) -> Result<Stops, Refusal> {
    const MIN: &str = "shooter.turret.min_pitch";
    const MAX: &str = "shooter.turret.max_pitch";
    let min = check::between(turret.min_pitch.unwrap_or(-90.0), MIN, -90.0..=90.0)?;
    let max = check::between(turret.max_pitch.unwrap_or(90.0), MAX, -90.0..=90.0)?;
    ordered(min, MIN, max, MAX)
}

fn ordered(min: f64, min_field: &str, max: f64, max_field: &str) -> Result<Stops, Refusal> {
    if min > max {
        return Err(Refusal::conflict(min_field, format_args!("must not be above {max_field}")));
    }
    Ok(Stops { min, max })
}
