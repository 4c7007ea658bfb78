//! `InterceptRequest.plane_normal`, and what does not go with a 2D game.

use glam::DVec3;
use leadshot_aim::symmetry::{Departure, departure, plane_of_2d_game};
use leadshot_aim::{MotionKind, Plane, Problem, direction_of};

use super::refusal::Refusal;
use super::{check, proto};

/// How far a walker's normal may be from the request's, as a cosine: about a degree.
const SAME_NORMAL: f64 = 0.9998;

#[inline(never)]
pub fn plane(normal: proto::Vec3) -> Result<Option<Box<Plane>>, Refusal> {
    Ok(direction_of(check::vector(Some(normal), "plane_normal")?).map(|normal| Box::new(Plane { normal })))
}

#[inline(never)]
pub fn check(problem: &Problem<'_>, spec: &proto::ProjectileSpec) -> Result<(), Refusal> {
    let Some(plane) = plane_of_2d_game(problem) else { return Ok(()) };
    if let MotionKind::Walker(walker) = &problem.target.motion
        && walker.plane_normal != DVec3::ZERO
        && walker.plane_normal.dot(plane.normal).abs() < SAME_NORMAL
    {
        let complaint = format_args!("must be unset or {}, the normal of this 2D game's plane", plane.normal);
        return Err(Refusal::conflict("target.walker.plane_normal", complaint));
    }
    let field = match departure(problem, plane) {
        None => return Ok(()),
        Some(Departure::Gravity) => "projectile.gravity",
        Some(Departure::SteadyPush) => "projectile.acceleration",
        Some(Departure::Wind) => "projectile.wind",
        Some(Departure::OtherForce) if spec.spin.as_ref().is_some_and(|spin| spin.curve != 0.0) => {
            "projectile.spin.curve"
        }
        Some(Departure::OtherForce) => "projectile.attractors",
        Some(Departure::InheritedVelocity) => "shooter.velocity",
        Some(Departure::Hull) => "shooter.hull.turn",
        Some(Departure::MuzzleOffset) => "shooter.turret",
        Some(Departure::GivenAim) => "aim",
    };
    Err(Refusal::conflict(field, "would take the shot out of the plane that plane_normal gives"))
}
