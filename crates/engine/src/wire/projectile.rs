//! `ProjectileSpec`: its launch, its flight, and which of those go together.

use glam::DVec3;
use leadshot_aim::flight::{BasicForces, Flight, Law, LinearFlight, Thrust};
use leadshot_aim::{Launch, Projectile, Splash};

use super::error::Reason;
use super::proto::projectile_spec::Launch as LaunchSpec;
use super::refusal::Refusal;
use super::{check, proto, stepping, trial_flights};

const GRAVITY: &str = "projectile.gravity";
const LINEAR_DRAG: &str = "projectile.linear_drag";
const QUADRATIC_DRAG: &str = "projectile.quadratic_drag";
const WIND: &str = "projectile.wind";
const THRUST: &str = "projectile.thrust";
const STEPPING: &str = "projectile.stepping";

/// Any weaker, and the time that a shot takes to fall can overflow.
const MIN_GRAVITY: f64 = 1e-12;

/// Checks a spec, and gives the projectile that it describes.
#[inline(always)]
pub fn projectile(spec: &proto::ProjectileSpec) -> Result<Projectile, Refusal> {
    let (launch, least_power) = launch(spec.launch)?;
    let gravity = check::vector(spec.gravity, GRAVITY)?;
    let wind = check::vector(spec.wind, WIND)?;
    let linear = check::non_negative(spec.linear_drag.unwrap_or(0.0), LINEAR_DRAG)?;
    let quadratic = check::non_negative(spec.quadratic_drag, QUADRATIC_DRAG)?;
    let thrust = Thrust {
        acceleration: check::non_negative(spec.thrust, THRUST)?,
        burn_time: check::limit(spec.burn_time, "projectile.burn_time")?,
    };

    let has_gravity = (gravity != DVec3::ZERO, GRAVITY);
    let has_wind = (wind != DVec3::ZERO, WIND);
    let (has_linear, has_quadratic) = ((linear > 0.0, LINEAR_DRAG), (quadratic > 0.0, QUADRATIC_DRAG));
    let (has_thrust, has_stepping) =
        ((thrust.acceleration > 0.0, THRUST), (spec.stepping.is_some(), STEPPING));
    let (field, needs_trials) = (launch_field(launch), trial_flights::needed_by(spec));
    match launch {
        Launch::Speed(_) => {}
        Launch::Hitscan => {
            check::excludes(
                field,
                &[has_gravity, has_linear, has_quadratic, has_wind, has_thrust, has_stepping],
            )?;
        }
        Launch::ApexHeight(_) => {
            check::excludes(field, &[has_linear, has_quadratic, has_thrust, has_stepping])?
        }
        Launch::FlightTime(_) | Launch::Elevation(_) | Launch::MinSpeed => {
            check::excludes(field, &[has_quadratic, has_thrust])?;
        }
    }
    if matches!(launch, Launch::ApexHeight(_) | Launch::Elevation(_) | Launch::MinSpeed) {
        check::needs(field, gravity.length() >= MIN_GRAVITY, GRAVITY)?;
    }
    if let Some(other) = needs_trials.filter(|_| !matches!(launch, Launch::Speed(_))) {
        check::excludes(field, &[(true, other)])?;
    }
    if has_wind.0 {
        check::needs(
            WIND,
            has_linear.0 || has_quadratic.0,
            "projectile.linear_drag or projectile.quadratic_drag",
        )?;
    }
    if thrust.burn_time.is_finite() {
        check::needs("projectile.burn_time", has_thrust.0, THRUST)?;
    }

    let flight = if has_quadratic.0 {
        Flight::Quadratic(BasicForces { gravity, wind, thrust, linear, quadratic })
    } else {
        let law = match spec.stepping {
            Some(stepping) => Law::Stepped(Box::new(stepping::stepped(stepping, spec.linear_drag)?.1)),
            None if has_linear.0 => Law::LinearDrag(linear),
            None => Law::Vacuum,
        };
        Flight::Linear(LinearFlight { law, gravity, wind, thrust })
    };
    let mut projectile = Projectile {
        launch,
        flight,
        inherit_velocity: check::non_negative(spec.inherit_velocity, "projectile.inherit_velocity")?,
        radius: check::non_negative(spec.radius, "projectile.radius")?,
        lifetime: check::limit(spec.lifetime, "projectile.lifetime")?,
        splash: spec.splash.as_deref().map(splash).transpose()?,
        least_power,
        fuse: f64::INFINITY,
        deflection: None,
    };
    if needs_trials.is_some() {
        trial_flights::extend(
            &mut projectile,
            spec,
            BasicForces { gravity, wind, thrust, linear, quadratic },
        )?;
    }
    Ok(projectile)
}

fn splash(splash: &proto::Splash) -> Result<Splash, Refusal> {
    Ok(Splash {
        radius: check::required_positive(splash.radius, "projectile.splash.radius")?,
        edge_damage: check::between(splash.edge_damage, "projectile.splash.edge_damage", 0.0..=1.0)?,
        direct_damage: check::non_negative(
            splash.direct_damage.unwrap_or(1.0),
            "projectile.splash.direct_damage",
        )?,
        through_walls: splash.through_walls,
        prefer_surface: splash.prefer_surface,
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
