//! An `InterceptRequest` as a whole: its parts, and whether they go together.

use std::sync::Arc;

use glam::DVec3;
use leadshot_aim::flight::{Flight, Law};
use leadshot_aim::mount::Shooter;
use leadshot_aim::scene::{Obstacle, SceneView};
use leadshot_aim::{
    ArcChoice, Cap, Given, Launch, Limits, MotionKind, Problem, Projectile, Strategy, Target,
};

use super::ceilings::{Ceilings, at_most};
use super::refusal::Refusal;
use super::{cap, check, flight, handicap, plane, projectile, proto, shooter};

/// The request's own `target` and `surroundings` are not read: the caller has settled both. With an `aim`,
/// the target may be a stand-in for none.
#[inline(always)]
pub fn problem<'a>(
    request: &proto::InterceptRequest,
    (mut target, has_target): (Target, bool),
    surroundings: Option<SceneView<'a>>,
    ceilings: &Ceilings,
) -> Result<Problem<'a>, Refusal> {
    let shooter = request.shooter.as_ref().map_or_else(|| Ok(Shooter::default()), shooter::shooter)?;
    let spec = check::required(request.projectile.as_ref(), "projectile")?;
    let projectile = projectile::projectile(spec)?;
    let given = request.aim.as_deref().map(|&aim| given(request, spec, aim, has_target)).transpose()?;
    if !has_target {
        target.position = shooter.position;
    }
    if let Launch::Speed(0.0) = projectile.launch
        && spec.thrust == 0.0
        && shooter.max_wait == 0.0
        && given.is_none()
    {
        let complaint = "must be above zero, unless there is projectile.thrust, shooter.max_wait or aim";
        return Err(Refusal::invalid("projectile.speed", complaint));
    }
    if shooter.max_wait > 0.0 {
        at_most(shooter.max_wait, "shooter.max_wait", ceilings.max_time, "--max-time")?;
    }
    let radii = target.bounding_radius() + projectile.radius;
    if let MotionKind::History(_) = target.motion {
        check::needs(
            "target.history",
            radii > 0.0 || projectile.splash.is_some(),
            "target.radius, projectile.radius, target.hitboxes or projectile.splash",
        )?;
    }
    if projectile.homing.is_some() {
        check::needs(
            "projectile.homing",
            radii > 0.0,
            "target.radius, projectile.radius or target.hitboxes",
        )?;
        let inaccuracy = request.handicap.and_then(|handicap| handicap.inaccuracy);
        let has_accuracy = matches!(inaccuracy, Some(proto::handicap::Inaccuracy::Accuracy(_)));
        check::excludes("projectile.homing", &[(has_accuracy, "handicap.accuracy")])?;
    }
    let problem = Problem {
        cap: if spec.stepping.is_some() || spec.max_speed != 0.0 {
            cap(request, spec, &shooter, &target, &projectile)?
        } else {
            None
        },
        plane: match &request.plane_normal {
            Some(normal) => plane::plane(**normal)?,
            None => None,
        },
        max_range: f64::INFINITY,
        strategy: if given.is_some()
            || projectile.is_indirect()
            || matches!(projectile.flight, Flight::Simulated(_))
        {
            check::enumeration::<proto::Strategy>(request.strategy, "strategy").map(|_| Strategy::Shooting)?
        } else {
            strategy(request.strategy, &shooter, &target, &projectile)?
        },
        own_obstacles: match request.shooter.as_ref().and_then(|shooter| shooter.hull.as_ref()) {
            None if spec.attractors.is_empty() => None,
            hull => own_obstacles(request, spec, hull.map_or(&[], |hull| &hull.parts), &shooter, ceilings)?,
        },
        given,
        limits: request
            .limits
            .map_or_else(|| Ok(default_limits(ceilings)), |given| limits(given, ceilings))?,
        arc: arc(request.arc, &projectile)?,
        handicap: request.handicap.map(|spec| handicap::handicap(spec, radii)).transpose()?,
        path_points: path_points(request.path_points, ceilings)?,
        include_alternatives: request.include_alternatives,
        min_range: check::non_negative(request.min_range, "min_range")?,
        shooter,
        target,
        projectile,
        surroundings,
    };
    if problem.plane.is_some() || matches!(problem.target.motion, MotionKind::Walker(_)) {
        plane::check(&problem, spec)?;
    }
    Ok(problem)
}

#[inline(never)]
fn cap(
    request: &proto::InterceptRequest,
    spec: &proto::ProjectileSpec,
    shooter: &Shooter,
    target: &Target,
    projectile: &Projectile,
) -> Result<Option<Box<Cap>>, Refusal> {
    let Some(flight) = flight::below_cap(spec, projectile.gravity)? else {
        return Ok(cap::by_default(spec).map(|speed| Box::new(Cap { speed, below: None })));
    };
    let uncapped = Projectile { flight, ..projectile.clone() };
    // With a cap any strategy may be named, whether or not it suits the formula.
    let strategy = match request.aim.is_some() || projectile.is_indirect() {
        true => Strategy::Shooting,
        false => strategy(request.strategy, shooter, target, &uncapped)
            .or_else(|_| strategy(0, shooter, target, &uncapped))?,
    };
    Ok(Some(Box::new(Cap { speed: spec.max_speed, below: Some((uncapped.flight, strategy)) })))
}

#[inline(never)]
fn given(
    request: &proto::InterceptRequest,
    spec: &proto::ProjectileSpec,
    aim: proto::Vec3,
    has_target: bool,
) -> Result<Box<Given>, Refusal> {
    use proto::projectile_spec::Launch::{Hitscan, Speed};
    check::needs(
        "aim",
        matches!(spec.launch, Some(Speed(_) | Hitscan(_))),
        "projectile.speed or projectile.hitscan",
    )?;
    let leads =
        request.handicap.is_some_and(|handicap| handicap.lead_fraction.is_some_and(|lead| lead != 1.0));
    check::excludes("aim", &[(request.arc != 0, "arc"), (leads, "handicap.lead_fraction")])?;
    check::needs("projectile.homing", has_target || spec.homing.is_none(), "target")?;
    check::needs("handicap", has_target || request.handicap.is_none(), "target")?;
    Ok(Box::new(Given { direction: check::direction(Some(aim), "aim")?, has_target }))
}

#[inline(never)]
fn own_obstacles(
    request: &proto::InterceptRequest,
    spec: &proto::ProjectileSpec,
    parts: &[proto::Hitbox],
    shooter: &Shooter,
    ceilings: &Ceilings,
) -> Result<Option<Arc<[Obstacle]>>, Refusal> {
    let mut own = shooter::parts(parts, shooter, ceilings)?;
    own.retain(|part| !request.ignore_obstacles.contains(&part.id));
    own.extend(flight::planets(spec)?);
    Ok((!own.is_empty()).then(|| own.into()))
}

#[inline(always)]
fn strategy(
    value: i32,
    shooter: &Shooter,
    target: &Target,
    projectile: &Projectile,
) -> Result<Strategy, Refusal> {
    let asked = check::enumeration(value, "strategy")?;
    let unsuited = |field: &str| {
        let name = proto::Strategy::as_str_name(&asked);
        Refusal::conflict(
            "strategy",
            format_args!("{name} does not go with {field}; STRATEGY_BRACKETING does"),
        )
    };
    let for_speed = |strategy| match projectile.launch {
        Launch::Speed(_) => Ok(strategy),
        other => Err(unsuited(projectile::launch_field(other))),
    };
    match (asked, without_closed_form(shooter, target, projectile)) {
        (proto::Strategy::Unspecified | proto::Strategy::ClosedForm, None) => Ok(Strategy::ClosedForm),
        (proto::Strategy::ClosedForm, Some(field)) => Err(unsuited(field)),
        (proto::Strategy::Unspecified | proto::Strategy::Bracketing, _) => Ok(Strategy::Bracketing),
        (proto::Strategy::ForwardIntegration, _) => for_speed(Strategy::ForwardIntegration),
        (proto::Strategy::Shooting, _) => Ok(Strategy::Shooting),
        (proto::Strategy::StepHalving, _) => for_speed(Strategy::StepHalving),
    }
}

/// The field, if any, that leaves a request with no polynomial to solve.
#[inline(always)]
fn without_closed_form(shooter: &Shooter, target: &Target, projectile: &Projectile) -> Option<&'static str> {
    let launch = match projectile.launch {
        Launch::Speed(_) | Launch::Hitscan => None,
        other => Some(projectile::launch_field(other)),
    };
    let flight = match &projectile.flight {
        Flight::Quadratic(_) | Flight::Simulated(_) => Some("projectile.quadratic_drag"),
        Flight::Linear(flight) => match flight.law {
            Law::Vacuum => (flight.thrust.acceleration > 0.0).then_some("projectile.thrust"),
            Law::LinearDrag(_) => Some("projectile.linear_drag"),
            Law::Stepped(_) => Some("projectile.stepping"),
        },
    };
    let turret = shooter.slewing_turret().map(|turret| {
        if turret.yaw_rate.is_finite() { "shooter.turret.yaw_rate" } else { "shooter.turret.pitch_rate" }
    });
    let motion = match target.motion {
        MotionKind::Accelerating(_) => None,
        MotionKind::Turn(_) => Some("target.turn"),
        MotionKind::Route(_) => Some("target.route"),
        MotionKind::Walker(_) => Some("target.walker"),
        MotionKind::History(_) => Some("target.history"),
        MotionKind::Flight(_) => Some("target.flight"),
    };
    let hull = shooter.hull.as_ref().map(|_| "shooter.hull");
    let wait = (shooter.max_wait > 0.0).then_some("shooter.max_wait");
    launch.or(flight).or(turret).or(hull).or(wait).or(motion)
}

#[inline]
fn default_limits(ceilings: &Ceilings) -> Limits {
    let Limits { max_iterations, max_time, tolerance, step } = Limits::DEFAULT;
    Limits {
        max_iterations: max_iterations.min(ceilings.max_iterations),
        max_time: max_time.min(ceilings.max_time),
        tolerance: tolerance.min(ceilings.max_tolerance),
        step,
    }
}

fn limits(limits: proto::Limits, ceilings: &Ceilings) -> Result<Limits, Refusal> {
    let default = default_limits(ceilings);
    let given = |value, field, ceiling, flag| {
        let value = at_most(check::non_negative(value, field)?, field, ceiling, flag)?;
        Ok::<_, Refusal>(Some(value).filter(|&value| value > 0.0))
    };
    let max_iterations = match limits.max_iterations {
        0 => default.max_iterations,
        asked => at_most(asked, "limits.max_iterations", ceilings.max_iterations, "--max-iterations")?,
    };
    Ok(Limits {
        max_iterations,
        max_time: given(limits.max_time, "limits.max_time", ceilings.max_time, "--max-time")?
            .unwrap_or(default.max_time),
        tolerance: given(limits.tolerance, "limits.tolerance", ceilings.max_tolerance, "--max-tolerance")?
            .unwrap_or(default.tolerance),
        step: given(limits.step, "limits.step", ceilings.max_step, "--max-step")?,
    })
}

fn arc(value: i32, projectile: &Projectile) -> Result<ArcChoice, Refusal> {
    match check::enumeration(value, "arc")? {
        proto::ArcChoice::Unspecified => Ok(ArcChoice::EarliestClear),
        proto::ArcChoice::Low => Ok(ArcChoice::Low),
        proto::ArcChoice::High => match projectile.launch {
            _ if projectile.homing.is_some() => {
                Err(Refusal::conflict("arc", "ARC_CHOICE_HIGH does not go with projectile.homing"))
            }
            Launch::Speed(_) if projectile.gravity != DVec3::ZERO => Ok(ArcChoice::High),
            Launch::Speed(_) => Err(Refusal::conflict("arc", "ARC_CHOICE_HIGH needs projectile.gravity")),
            other => {
                let field = projectile::launch_field(other);
                Err(Refusal::conflict(
                    "arc",
                    format_args!("ARC_CHOICE_HIGH needs projectile.speed, not {field}"),
                ))
            }
        },
    }
}

fn path_points(points: u32, ceilings: &Ceilings) -> Result<usize, Refusal> {
    if points == 1 {
        return Err(Refusal::invalid("path_points", "must be 0, or 2 or more"));
    }
    Ok(at_most(points, "path_points", ceilings.max_path_points, "--max-path-points")? as usize)
}
