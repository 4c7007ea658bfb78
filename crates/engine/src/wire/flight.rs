//! The forces of a `ProjectileSpec`, and the flight that they make: a formula where there is one.

use std::sync::Arc;

use glam::DVec3;
use leadshot_aim::direction_of;
use leadshot_aim::flight::{
    Attractor, BasicForces, DragCurve, Flight, Force, Forces, Law, LinearFlight, Simulated, Spin, Thrust,
};
use leadshot_aim::scene::{Obstacle, Shape, Solid};

use super::refusal::Refusal;
use super::{check, proto, stepping};

pub const GRAVITY: &str = "projectile.gravity";
const ACCELERATION: &str = "projectile.acceleration";
const AIR_SCALE_HEIGHT: &str = "projectile.air_scale_height";
const ATTRACTORS: &str = "projectile.attractors";
const DRAG_CURVE: &str = "projectile.drag_curve";
const FRICTION: &str = "projectile.friction";
const LINEAR_DRAG: &str = "projectile.linear_drag";
const MAX_SPEED: &str = "projectile.max_speed";
const QUADRATIC_DRAG: &str = "projectile.quadratic_drag";
const SPIN: &str = "projectile.spin";
const STEPPING: &str = "projectile.stepping";
const THRUST: &str = "projectile.thrust";
const WIND: &str = "projectile.wind";

/// The standard tables have under 90. A flight takes a step or two at each that it passes.
const MAX_DRAG_POINTS: usize = 256;
/// Every step of a flight adds up all of their pulls.
const MAX_ATTRACTORS: usize = 64;
/// Any smaller, and a planet's pull or the air's thinning can overflow.
const MIN_LENGTH: f64 = 1e-9;

fn is_set(vector: Option<proto::Vec3>) -> bool {
    vector.is_some_and(|vector| vector != proto::Vec3::default())
}

type ForceList = Vec<Arc<dyn Force>>;

/// A field that gives forces which act with gravity.
struct ForceField {
    path: &'static str,
    is_set: fn(&proto::ProjectileSpec) -> bool,
    /// Checks it, if it is set, and gives its forces.
    read: fn(&proto::ProjectileSpec) -> Result<ForceList, Refusal>,
}

const FORCE_FIELDS: [ForceField; 2] = [
    ForceField { path: SPIN, is_set: |spec| spec.spin.is_some(), read: spin },
    ForceField {
        path: ATTRACTORS,
        is_set: |spec| !spec.attractors.is_empty(),
        read: |spec| Ok(attractors(spec)?.into_iter().map(|attractor| Arc::new(attractor) as _).collect()),
    },
];

/// Each of those, with whether it is set.
fn force_fields(spec: &proto::ProjectileSpec) -> [(bool, &'static str); FORCE_FIELDS.len()] {
    FORCE_FIELDS.map(|field| ((field.is_set)(spec), field.path))
}

/// Likewise the other fields for which no formula holds.
#[inline(always)]
fn simulated_fields(spec: &proto::ProjectileSpec) -> [(bool, &'static str); 4] {
    [
        (spec.homing.is_some(), "projectile.homing"),
        (!spec.drag_curve.is_empty(), DRAG_CURVE),
        (spec.friction != 0.0, FRICTION),
        (spec.air_scale_height != 0.0, AIR_SCALE_HEIGHT),
    ]
}

/// Whether one holds below any cap. Every request comes here, and plain loops are unrolled where `any` is left as a call.
#[inline(always)]
fn has_formula(spec: &proto::ProjectileSpec) -> bool {
    let is_ticked = spec.stepping.is_some();
    // A formula can start again after a bounce, unless it has a clock of its own.
    let has_clock = is_ticked || spec.burn_time != 0.0;
    let mut is_simulated = (spec.bounce.is_some() && has_clock)
        || (is_ticked && (spec.thrust > 0.0 || spec.quadratic_drag > 0.0 || is_set(spec.wind)));
    for (is_set, _) in &simulated_fields(spec) {
        is_simulated |= is_set;
    }
    for field in &FORCE_FIELDS {
        is_simulated |= (field.is_set)(spec);
    }
    !is_simulated
}

/// Refuses every force, as not going with `field`.
pub fn refuse_forces(spec: &proto::ProjectileSpec, field: &str) -> Result<(), Refusal> {
    let basic = [
        (is_set(spec.gravity), GRAVITY),
        (spec.linear_drag() > 0.0, LINEAR_DRAG),
        (spec.quadratic_drag > 0.0, QUADRATIC_DRAG),
        (is_set(spec.wind), WIND),
        (spec.thrust > 0.0, THRUST),
        (spec.stepping.is_some(), STEPPING),
        (spec.max_speed != 0.0, MAX_SPEED),
        (is_set(spec.acceleration.as_deref().copied()), ACCELERATION),
    ];
    [&basic[..], &simulated_fields(spec), &force_fields(spec)]
        .into_iter()
        .try_for_each(|set| check::excludes(field, set))
}

/// `gravity` has been checked.
#[inline(always)]
pub fn flight(spec: &proto::ProjectileSpec, gravity: DVec3) -> Result<Flight, Refusal> {
    flight_by(spec, gravity, spec.max_speed == 0.0 && has_formula(spec))
}

/// The flight as a formula, if only its cap stands in the way of one.
pub fn below_cap(spec: &proto::ProjectileSpec, gravity: DVec3) -> Result<Option<Flight>, Refusal> {
    (spec.max_speed != 0.0 && has_formula(spec)).then(|| flight_by(spec, gravity, true)).transpose()
}

#[inline(always)]
fn flight_by(spec: &proto::ProjectileSpec, gravity: DVec3, formula: bool) -> Result<Flight, Refusal> {
    let push = check::vector(spec.acceleration.as_deref().copied(), ACCELERATION)?;
    let wind = check::vector(spec.wind, WIND)?;
    let linear = check::non_negative(spec.linear_drag.unwrap_or(0.0), LINEAR_DRAG)?;
    let quadratic = check::non_negative(spec.quadratic_drag, QUADRATIC_DRAG)?;
    let thrust = Thrust {
        acceleration: check::non_negative(spec.thrust, THRUST)?,
        burn_time: check::limit(spec.burn_time, "projectile.burn_time")?,
    };
    check::needs(
        WIND,
        wind == DVec3::ZERO || linear + quadratic > 0.0,
        "projectile.linear_drag or projectile.quadratic_drag; a wind that pushes steadily is a projectile.acceleration",
    )?;
    check::needs(
        "projectile.burn_time",
        thrust.burn_time.is_infinite() || thrust.acceleration > 0.0,
        THRUST,
    )?;

    let basic = BasicForces { gravity: gravity + push, wind, thrust, linear, quadratic };
    if !formula {
        return simulated(spec, basic, gravity).map(Flight::Simulated);
    } else if quadratic > 0.0 {
        return Ok(Flight::Quadratic(basic));
    }
    let law = match spec.stepping {
        Some(stepping) => Law::Stepped(Box::new(stepping::stepped(stepping, spec.linear_drag)?.1)),
        None if linear > 0.0 => Law::LinearDrag(linear),
        None => Law::Vacuum,
    };
    Ok(Flight::Linear(LinearFlight { law, gravity: basic.gravity, wind, thrust }))
}

#[cold]
#[inline(never)]
fn simulated(
    spec: &proto::ProjectileSpec,
    basic: BasicForces,
    gravity: DVec3,
) -> Result<Box<Simulated>, Refusal> {
    let mut others = Vec::new();
    for field in FORCE_FIELDS.iter().filter(|field| (field.is_set)(spec)) {
        others.extend((field.read)(spec)?);
    }
    let friction = check::non_negative(spec.friction, FRICTION)?;
    if friction > 0.0 {
        // It is a ball on a level floor, which nothing can start again once it has stopped.
        let forces = [
            (gravity != DVec3::ZERO, GRAVITY),
            (basic.gravity != DVec3::ZERO, ACCELERATION),
            (spec.thrust > 0.0, THRUST),
            (spec.homing.is_some(), "projectile.homing"),
        ];
        check::excludes(FRICTION, &forces)?;
        check::excludes(FRICTION, &force_fields(spec))?;
    }
    let thinning = match check::non_negative(spec.air_scale_height, AIR_SCALE_HEIGHT)? {
        0.0 => DVec3::ZERO,
        height => up(spec, AIR_SCALE_HEIGHT)? / length(height, AIR_SCALE_HEIGHT)?,
    };
    check::needs(DRAG_CURVE, spec.drag_curve.is_empty() || basic.quadratic > 0.0, QUADRATIC_DRAG)?;
    let max_speed = check::limit(spec.max_speed, MAX_SPEED)?;
    if max_speed.is_finite()
        && spec.stepping.is_some_and(|given| given.engine() == proto::PhysicsEngine::Godot)
    {
        let complaint = format_args!(
            "does not go with {STEPPING}.engine PHYSICS_ENGINE_GODOT, which has no cap; Godot's Jolt is PHYSICS_ENGINE_GODOT_JOLT"
        );
        return Err(Refusal::conflict(MAX_SPEED, complaint));
    }
    let forces =
        Forces { basic, drag_curve: drag_curve(&spec.drag_curve)?, thinning, friction, max_speed, others };
    let ticks = spec.stepping.map(|given| stepping::stepped(given, spec.linear_drag)).transpose()?;
    Ok(Box::new(Simulated { forces, ticks: ticks.map(|both| both.0) }))
}

/// For a `field` that needs one.
fn up(spec: &proto::ProjectileSpec, field: &str) -> Result<DVec3, Refusal> {
    direction_of(-check::vector(spec.gravity, GRAVITY)?)
        .ok_or_else(|| Refusal::conflict(field, format_args!("needs {GRAVITY}")))
}

fn spin(spec: &proto::ProjectileSpec) -> Result<ForceList, Refusal> {
    let spin = spec.spin.as_deref().copied().unwrap_or_default();
    Ok(vec![Arc::new(Spin {
        up: up(spec, SPIN)?,
        lift: check::number(spin.lift, "projectile.spin.lift")?,
        curve: check::number(spin.curve, "projectile.spin.curve")?,
    })])
}

/// For a length that is divided by.
fn length(value: f64, field: &str) -> Result<f64, Refusal> {
    if check::required_positive(value, field)? < MIN_LENGTH {
        return Err(Refusal::invalid(
            field,
            format_args!("is {value:e}, and must be at least {MIN_LENGTH:e}"),
        ));
    }
    Ok(value)
}

fn attractors(spec: &proto::ProjectileSpec) -> Result<Vec<Attractor>, Refusal> {
    if spec.attractors.len() > MAX_ATTRACTORS {
        return Err(Refusal::invalid(ATTRACTORS, format_args!("has more than {MAX_ATTRACTORS}")));
    }
    check::each(&spec.attractors, ATTRACTORS, |given| {
        check::name(&given.id, "id")?;
        let strength = Some(check::number(given.strength, "strength")?).filter(|&strength| strength != 0.0);
        Ok(Attractor {
            centre: check::vector(given.center, "center")?,
            strength: check::required(strength, "strength")?,
            radius: length(given.radius, "radius")?,
        })
    })
}

/// The attractors, as the solid balls that they are.
pub fn planets(spec: &proto::ProjectileSpec) -> Result<Vec<Obstacle>, Refusal> {
    let planet = |(Attractor { centre, radius, .. }, given): (Attractor, &proto::Attractor)| {
        Obstacle::still(given.id.clone(), Shape::Solid(Solid::Capsule { start: centre, end: centre, radius }))
    };
    Ok(attractors(spec)?.into_iter().zip(&spec.attractors).map(planet).collect())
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
