//! What a shooter can see.

use glam::DVec3;

use super::budget::{IterationBudget, WorkBudget};
use super::context::SolveContext;
use super::flight::Flight;
use super::fly::ShapeCaster;
use super::motion::Accelerating;
use super::problem::{ArcChoice, Hitbox, Launch, MotionKind, Problem, Target};
use super::scene::Convex;
use super::solve::Decision;

/// Radians. A target on the very edge of the cone is inside it, whatever rounding says.
const EDGE_SLACK: f64 = 1e-12;

pub struct Sight {
    /// Infinite if there is no limit.
    pub range: f64,
    /// A unit axis and half the cone's angle in radians. `None` sees all around.
    pub cone: Option<(DVec3, f64)>,
}

impl Sight {
    /// Whether a ball's centre, or some of a body, is within the range and the cone.
    pub fn covers(&self, eye: DVec3, target: &Target) -> bool {
        let centre = target.position - eye;
        let covers_some = |Hitbox { solid, .. }: &Hitbox| {
            let middle = centre + solid.middle();
            // Its points that are nearest to the eye, and to the axis of the cone.
            let nearest = [DVec3::ZERO, self.cone.map_or(middle, |(axis, _)| axis * middle.length())]
                .map(|point| solid.nearest(point - centre).point(point));
            nearest.into_iter().chain([middle]).any(|point| self.covers_point(point))
        };
        if target.hitboxes.is_empty() {
            self.covers_point(centre)
        } else {
            target.hitboxes.iter().any(covers_some)
        }
    }

    fn covers_point(&self, offset: DVec3) -> bool {
        let within = |(axis, half_angle): (DVec3, f64)| {
            axis.cross(offset).length().atan2(axis.dot(offset) + 0.0) <= half_angle + EDGE_SLACK
        };
        offset.length() <= self.range && self.cone.is_none_or(within)
    }
}

/// Whether, at time zero, a line from the pivot reaches a ball's surface on the way to its centre, or
/// any of a body.
pub fn in_sight(problem: &Problem<'_>, work: &WorkBudget<'_>) -> bool {
    let (eye, target) = (problem.shooter.position, &problem.target);
    let Some(caster) = ShapeCaster::new(problem, work) else { return true };
    if target.hitboxes.is_empty() {
        let surface = target.position.move_towards(eye, target.radius.max(problem.limits.tolerance));
        return caster.line(eye, surface, 0.0).is_none();
    }
    // A look is a beam from the pivot, to which a shield is as good as any other part.
    let hitboxes = target
        .hitboxes
        .iter()
        .map(|hitbox| Hitbox { id: String::new(), solid: hitbox.solid, value: 1.0 })
        .collect();
    let body = Target {
        hitboxes,
        ..Target::ball(target.position, 0.0, MotionKind::Accelerating(Accelerating::AT_REST))
    };
    let mut look = Problem {
        surroundings: problem.surroundings,
        own_obstacles: problem.own_obstacles.clone(),
        arc: ArcChoice::Low,
        ..Problem::plain(body, 0.0, Flight::vacuum(DVec3::ZERO))
    };
    (look.shooter.position, look.projectile.launch, look.limits.tolerance) =
        (eye, Launch::Hitscan, problem.limits.tolerance);
    Decision::reach(
        SolveContext::new(&look, &Accelerating::AT_REST, work),
        &IterationBudget::new(u32::MAX, work),
    )
    .hits()
}
