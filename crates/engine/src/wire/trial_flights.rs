//! The parts of `ProjectileSpec` that need `STRATEGY_SHOOTING`, and what they go with.

use glam::DVec3;
use leadshot_aim::flight::{BasicForces, DragCurve, Flight, Forces, Simulated, Spin};
use leadshot_aim::{Bounce, Deflection, Homing, Projectile};

use super::proto::{self, PhysicsEngine};
use super::refusal::Refusal;
use super::{check, stepping};

const BOUNCE: &str = "projectile.bounce";
const DRAG_CURVE: &str = "projectile.drag_curve";
const FUSE: &str = "projectile.fuse";
const HOMING: &str = "projectile.homing";
const MAX_SPEED: &str = "projectile.max_speed";
const SPIN: &str = "projectile.spin";
const STEPPING: &str = "projectile.stepping";

/// The standard tables have under 90. A flight takes a step or two at each that it passes.
const MAX_DRAG_POINTS: usize = 256;
/// Guidance laws use 3 to 5. Far above that, steps of a fixed angle would not be stable.
const MAX_NAVIGATION_GAIN: f64 = 20.0;

/// A field that needs it, if any is set.
#[inline(always)]
pub fn needed_by(spec: &proto::ProjectileSpec) -> Option<&'static str> {
    if spec.bounce.is_some() {
        Some(BOUNCE)
    } else if spec.homing.is_some() {
        Some(HOMING)
    } else if spec.spin.is_some() {
        Some(SPIN)
    } else if spec.fuse != 0.0 {
        Some(FUSE)
    } else if !spec.drag_curve.is_empty() {
        Some(DRAG_CURVE)
    } else if spec.max_speed != 0.0 {
        Some(MAX_SPEED)
    } else {
        spec.stepping.and_then(|_| hand_written(spec)).map(|_| STEPPING)
    }
}

/// A field that only a hand-written loop can step.
fn hand_written(spec: &proto::ProjectileSpec) -> Option<&'static str> {
    let fields = [
        (spec.thrust > 0.0, "projectile.thrust"),
        (spec.quadratic_drag > 0.0, "projectile.quadratic_drag"),
        (spec.wind.is_some_and(|wind| wind != proto::Vec3::default()), "projectile.wind"),
    ];
    fields.into_iter().find(|field| field.0).map(|field| field.1)
}

/// Adds those parts to a projectile that has the rest. `law` has been checked.
#[inline(never)]
pub fn extend(
    projectile: &mut Projectile,
    spec: &proto::ProjectileSpec,
    law: BasicForces,
) -> Result<(), Refusal> {
    check_combination(spec, &law)?;
    projectile.fuse = check::limit(spec.fuse, FUSE)?;
    let deflection = match (spec.bounce.as_deref(), spec.homing.as_deref()) {
        (Some(given), _) => Some(Deflection::Bounce(bounce(given)?)),
        (_, Some(given)) => Some(Deflection::Homing(homing(given)?)),
        _ => None,
    };
    projectile.deflection = deflection.map(Box::new);

    // A formula can start again after a bounce, unless it has a clock of its own.
    let has_clock = spec.stepping.is_some() || law.thrust.burn_time.is_finite();
    let has_formula = spec.spin.is_none()
        && spec.homing.is_none()
        && spec.drag_curve.is_empty()
        && spec.max_speed == 0.0
        && !(spec.bounce.is_some() && has_clock)
        && spec.stepping.and(hand_written(spec)).is_none();
    if !has_formula {
        let forces = Forces {
            basic: law,
            drag_curve: drag_curve(&spec.drag_curve)?,
            spin: spec.spin.as_deref().map(spin).transpose()?.unwrap_or_default(),
            max_speed: check::limit(spec.max_speed, MAX_SPEED)?,
        };
        let ticks = spec.stepping.map(|given| stepping::stepped(given, spec.linear_drag)).transpose()?;
        projectile.flight =
            Flight::Simulated(Box::new(Simulated { forces, ticks: ticks.map(|both| both.0) }));
    }
    Ok(())
}

fn check_combination(spec: &proto::ProjectileSpec, law: &BasicForces) -> Result<(), Refusal> {
    let (has_spin, has_curve) = ((spec.spin.is_some(), SPIN), (!spec.drag_curve.is_empty(), DRAG_CURVE));
    if spec.homing.is_some() {
        let others = [
            (law.gravity != DVec3::ZERO, "projectile.gravity"),
            (law.wind != DVec3::ZERO, "projectile.wind"),
            (spec.stepping.is_some(), STEPPING),
            (spec.bounce.is_some(), BOUNCE),
            has_spin,
        ];
        check::excludes(HOMING, &others)?;
    }
    if let Some(stepping) = spec.stepping {
        check::excludes(STEPPING, &[has_spin, has_curve])?;
        if let Some(field) = hand_written(spec).filter(|_| stepping.engine() != PhysicsEngine::Custom) {
            let complaint =
                format_args!("does not go with {STEPPING}, unless its engine is PHYSICS_ENGINE_CUSTOM");
            return Err(Refusal::conflict(field, complaint));
        } else if spec.max_speed != 0.0 && stepping.engine() == PhysicsEngine::Godot {
            let complaint = format_args!(
                "does not go with {STEPPING}.engine PHYSICS_ENGINE_GODOT, which has no cap; Godot's Jolt is PHYSICS_ENGINE_CUSTOM with STEP_ORDER_DRAG_GRAVITY_MOVE"
            );
            return Err(Refusal::conflict(MAX_SPEED, complaint));
        }
    }
    check::needs(FUSE, spec.fuse == 0.0 || spec.splash.is_some(), "projectile.splash")?;
    check::needs(DRAG_CURVE, !has_curve.0 || law.quadratic > 0.0, "projectile.quadratic_drag")?;
    check::needs(SPIN, !has_spin.0 || law.gravity != DVec3::ZERO, "projectile.gravity")
}

fn bounce(bounce: &proto::Bounce) -> Result<Bounce, Refusal> {
    const COUNT: &str = "projectile.bounce.count";
    let count = check::required(Some(bounce.count).filter(|&count| count > 0), COUNT)?;
    Ok(Bounce {
        count: check::between(count.into(), COUNT, 1.0..=Bounce::MOST as f64)? as usize,
        restitution: check::between(bounce.restitution, "projectile.bounce.restitution", 0.0..=1.0)?,
        slide: check::between(bounce.slide.unwrap_or(1.0), "projectile.bounce.slide", 0.0..=1.0)?,
    })
}

fn homing(homing: &proto::Homing) -> Result<Homing, Refusal> {
    Ok(Homing {
        turn_rate: check::required_positive(homing.turn_rate, "projectile.homing.turn_rate")?.to_radians(),
        delay: check::non_negative(homing.delay, "projectile.homing.delay")?,
        navigation_gain: check::between(
            homing.navigation_gain,
            "projectile.homing.navigation_gain",
            0.0..=MAX_NAVIGATION_GAIN,
        )?,
    })
}

fn spin(spin: &proto::Spin) -> Result<Spin, Refusal> {
    Ok(Spin {
        lift: check::number(spin.lift, "projectile.spin.lift")?,
        curve: check::number(spin.curve, "projectile.spin.curve")?,
    })
}

fn drag_curve(points: &[proto::DragPoint]) -> Result<DragCurve, Refusal> {
    if points.len() > MAX_DRAG_POINTS {
        return Err(Refusal::invalid(DRAG_CURVE, format_args!("has more than {MAX_DRAG_POINTS} points")));
    }
    let mut last = f64::NEG_INFINITY;
    let points = check::each(points, DRAG_CURVE, |point| {
        let speed = check::non_negative(point.speed, "speed")?;
        if speed <= std::mem::replace(&mut last, speed) {
            return Err(Refusal::invalid("speed", "must be above the one before"));
        }
        Ok((speed, check::non_negative(point.factor, "factor")?))
    })?;
    Ok(DragCurve { points })
}
