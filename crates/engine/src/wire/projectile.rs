//! `ProjectileSpec`: its launch, and what it does besides flying.

use leadshot_aim::flight::Homing;
use leadshot_aim::{Bounce, Launch, Projectile, Splash};

use super::error::Reason;
use super::flight::{self, GRAVITY};
use super::proto::projectile_spec::Launch as LaunchSpec;
use super::refusal::Refusal;
use super::{check, proto};

const BOUNCE: &str = "projectile.bounce";
const FUSE: &str = "projectile.fuse";
const HOMING: &str = "projectile.homing";
const PROXIMITY: &str = "projectile.proximity";
const SPLASH: &str = "projectile.splash";

/// Any weaker, and the time that a shot takes to fall can overflow.
const MIN_GRAVITY: f64 = 1e-12;
/// Guidance laws use 3 to 5. Far above that, a missile's steps would be very short.
const MAX_NAVIGATION_GAIN: f64 = 20.0;

/// Checks a spec, and gives the projectile that it describes.
#[inline(always)]
pub fn projectile(spec: &proto::ProjectileSpec) -> Result<Projectile, Refusal> {
    launched(spec, launch(spec.launch)?)
}

/// The projectile that a target is, which has this speed and this radius. Paths in refusals start inside the target.
pub fn of_target(spec: &proto::ProjectileSpec, speed: f64, radius: f64) -> Result<Projectile, Refusal> {
    let for_a_weapon = [
        (spec.launch.is_some(), "flight.launch"),
        (spec.inherit_velocity != 0.0, "flight.inherit_velocity"),
        (spec.radius != 0.0, "flight.radius"),
        (spec.lifetime != 0.0, "flight.lifetime"),
        (spec.splash.is_some(), "flight.splash"),
        (spec.fuse != 0.0, "flight.fuse"),
        (spec.proximity != 0.0, "flight.proximity"),
        (spec.homing.is_some(), "flight.homing"),
    ];
    check::excludes("a target, which flies on from its own position and velocity", &for_a_weapon)?;
    let projectile = launched(spec, (Launch::Speed(speed), 1.0)).map_err(Refusal::of_target_flight)?;
    Ok(Projectile { radius, ..projectile })
}

#[inline(always)]
fn launched(
    spec: &proto::ProjectileSpec,
    (launch, least_power): (Launch, f64),
) -> Result<Projectile, Refusal> {
    let (gravity, field) = (check::vector(spec.gravity, GRAVITY)?, launch_field(launch));
    match launch {
        Launch::Speed(_) => {}
        Launch::Hitscan => {
            flight::refuse_forces(spec, field)?;
            check::excludes(field, &[(spec.bounce.is_some(), BOUNCE), (spec.fuse != 0.0, FUSE)])?;
        }
        _ => {
            check::excludes(field, &[(spec.homing.is_some(), HOMING)])?;
            let has_up = gravity.length() >= MIN_GRAVITY;
            check::needs(field, has_up || matches!(launch, Launch::FlightTime(_)), GRAVITY)?;
        }
    }
    if spec.splash.is_none() {
        check::needs(FUSE, spec.fuse == 0.0, SPLASH)?;
        check::needs(PROXIMITY, spec.proximity == 0.0, SPLASH)?;
    }
    Ok(Projectile {
        launch,
        flight: flight::flight(spec, gravity)?,
        gravity,
        inherit_velocity: check::non_negative(spec.inherit_velocity, "projectile.inherit_velocity")?,
        radius: check::non_negative(spec.radius, "projectile.radius")?,
        lifetime: check::limit(spec.lifetime, "projectile.lifetime")?,
        splash: spec.splash.as_deref().map(|given| splash(given, spec.proximity)).transpose()?,
        least_power,
        fuse: check::limit(spec.fuse, FUSE)?,
        bounce: spec.bounce.as_deref().map(bounce).transpose()?,
        homing: spec.homing.as_deref().map(homing).transpose()?,
    })
}

#[inline(never)]
fn bounce(bounce: &proto::Bounce) -> Result<Box<Bounce>, Refusal> {
    const COUNT: &str = "projectile.bounce.count";
    let count = check::required(Some(bounce.count).filter(|&count| count > 0), COUNT)?;
    Ok(Box::new(Bounce {
        count: check::between(count.into(), COUNT, 1.0..=Bounce::MOST as f64)? as usize,
        restitution: check::between(bounce.restitution, "projectile.bounce.restitution", 0.0..=1.0)?,
        slide: check::between(bounce.slide.unwrap_or(1.0), "projectile.bounce.slide", 0.0..=1.0)?,
    }))
}

#[inline(never)]
fn homing(homing: &proto::Homing) -> Result<Box<Homing>, Refusal> {
    Ok(Box::new(Homing {
        turn_rate: check::required_positive(homing.turn_rate, "projectile.homing.turn_rate")?.to_radians(),
        delay: check::non_negative(homing.delay, "projectile.homing.delay")?,
        navigation_gain: check::between(
            homing.navigation_gain,
            "projectile.homing.navigation_gain",
            0.0..=MAX_NAVIGATION_GAIN,
        )?,
    }))
}

fn splash(splash: &proto::Splash, proximity: f64) -> Result<Splash, Refusal> {
    Ok(Splash {
        radius: check::required_positive(splash.radius, "projectile.splash.radius")?,
        edge_damage: check::between(splash.edge_damage, "projectile.splash.edge_damage", 0.0..=1.0)?,
        direct_damage: check::non_negative(
            splash.direct_damage.unwrap_or(1.0),
            "projectile.splash.direct_damage",
        )?,
        through_walls: splash.through_walls,
        prefer_surface: splash.prefer_surface,
        proximity: check::non_negative(proximity, PROXIMITY)?,
    })
}

#[inline(never)]
fn speed_range(range: proto::SpeedRange) -> Result<(Launch, f64), Refusal> {
    const MIN: &str = "projectile.speed_range.min";
    const MAX: &str = "projectile.speed_range.max";
    let (min, max) = (check::non_negative(range.min, MIN)?, check::required_positive(range.max, MAX)?);
    if min > max {
        return Err(Refusal::conflict(MIN, format_args!("must not be above {MAX}")));
    }
    Ok((Launch::Speed(max), min / max))
}

/// With the lowest fraction of its speed that may be chosen.
#[inline]
fn launch(spec: Option<LaunchSpec>) -> Result<(Launch, f64), Refusal> {
    let Some(spec) = spec else {
        let complaint = "is required: set projectile.speed, speed_range, hitscan, flight_time, apex_height, elevation or min_speed";
        return Err(Refusal::new(Reason::MissingField, "projectile.launch", complaint));
    };
    let (launch, chosen) = match spec {
        LaunchSpec::Speed(speed) => (Launch::Speed(speed), true),
        LaunchSpec::SpeedRange(range) => return speed_range(range),
        LaunchSpec::Hitscan(chosen) => (Launch::Hitscan, chosen),
        LaunchSpec::FlightTime(time) => (Launch::FlightTime(time), true),
        LaunchSpec::ApexHeight(height) => (Launch::ApexHeight(height), true),
        LaunchSpec::Elevation(degrees) => (Launch::Elevation(degrees), true),
        LaunchSpec::MinSpeed(chosen) => (Launch::MinSpeed, chosen),
    };
    let field = launch_field(launch);
    match launch {
        _ if !chosen => Err(Refusal::invalid(field, "is false: set it to true, or set another launch")),
        Launch::Speed(speed) => check::non_negative(speed, field).map(Launch::Speed),
        Launch::ApexHeight(height) => check::non_negative(height, field).map(Launch::ApexHeight),
        Launch::FlightTime(time) => check::positive(time, field).map(Launch::FlightTime),
        // Straight up or down, a shot that hits at one speed hits at many.
        Launch::Elevation(degrees) if check::number(degrees, field)?.abs() >= 90.0 => {
            Err(Refusal::invalid(field, format_args!("must be above -90 and below 90, and is {degrees:?}")))
        }
        Launch::Elevation(_) | Launch::Hitscan | Launch::MinSpeed => Ok(launch),
    }
    .map(|launch| (launch, 1.0))
}

pub fn launch_field(launch: Launch) -> &'static str {
    match launch {
        Launch::Speed(_) => "projectile.speed",
        Launch::Hitscan => "projectile.hitscan",
        Launch::FlightTime(_) => "projectile.flight_time",
        Launch::ApexHeight(_) => "projectile.apex_height",
        Launch::Elevation(_) => "projectile.elevation",
        Launch::MinSpeed => "projectile.min_speed",
    }
}
