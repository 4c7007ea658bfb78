//! What a shooter can see.

use std::f64::consts::PI;

use glam::{DVec2, DVec3};

use super::budget::{IterationBudget, WorkBudget};
use super::context::SolveContext;
use super::flight::Flight;
use super::fly::ShapeCaster;
use super::motion::Accelerating;
use super::mount::{Angles, Shooter, Stops, Turret};
use super::problem::{ArcChoice, Hitbox, Launch, MotionKind, Problem, Target};
use super::scene::Convex;
use super::solve::Decision;
use super::symmetry::in_own_dimensions;

/// Radians. A target on the very edge of the cone is inside it, whatever rounding says.
const EDGE_SLACK: f64 = 1e-12;

pub struct Sight {
    /// Infinite if there is no limit.
    pub range: f64,
    /// A unit axis and half the cone's angle in radians. `None` sees all around.
    pub cone: Option<(DVec3, f64)>,
}

impl Sight {
    /// Whether a ball's centre is within the range and the cone. For a body, whether some of it may be.
    pub fn may_cover(&self, eye: DVec3, target: &Target) -> bool {
        let centre = target.position - eye;
        let may_cover = |Hitbox { solid, .. }: &Hitbox| {
            let (middle, radius) = (centre + solid.middle(), solid.farthest_from(solid.middle()));
            let spread = if radius < middle.length() { (radius / middle.length()).asin() } else { PI };
            solid.nearest(-centre).distance <= self.range && self.is_in_cone(middle, spread)
        };
        if target.hitboxes.is_empty() { self.covers(centre) } else { target.hitboxes.iter().any(may_cover) }
    }

    fn is_in_cone(&self, offset: DVec3, spread: f64) -> bool {
        self.cone.is_none_or(|(axis, half_angle)| {
            axis.cross(offset).length().atan2(axis.dot(offset) + 0.0) <= half_angle + spread + EDGE_SLACK
        })
    }

    fn covers(&self, offset: DVec3) -> bool {
        offset.length() <= self.range && self.is_in_cone(offset, 0.0)
    }

    /// Whether, at time zero, one part of a target that it [`Self::may_cover`] is in range, in the cone and in
    /// plain sight of the pivot. Of a ball, that is the point on the way to its centre.
    pub fn sees(&self, problem: &Problem<'_>, through_walls: bool, work: &WorkBudget<'_>) -> bool {
        in_own_dimensions(problem, |problem| {
            let (eye, target) = (problem.shooter.position, &problem.target);
            let caster = ShapeCaster::new(problem, work).filter(|_| !through_walls);
            let is_clear =
                |point| caster.as_ref().is_none_or(|caster| caster.line(eye, point, 0.0).is_none());
            if target.hitboxes.is_empty() {
                return is_clear(
                    target.position.move_towards(eye, target.radius.max(problem.limits.tolerance)),
                );
            }
            let centre = target.position - eye;
            let shows = |Hitbox { solid, .. }: &Hitbox| {
                let middle = centre + solid.middle();
                // Its points that are nearest to the eye, and to the axis of the cone.
                let nearest = [DVec3::ZERO, self.cone.map_or(middle, |(axis, _)| axis * middle.length())]
                    .map(|point| solid.nearest(point - centre).point(point));
                [middle].into_iter().chain(nearest).any(|point| self.covers(point) && is_clear(eye + point))
            };
            work.charge(3 * target.hitboxes.len() as u64);
            target.hitboxes.iter().any(shows) || self.finds_a_part(problem, through_walls, work)
        })
    }

    /// A look is a beam from the pivot, to which a shield is as good as any other part. The cone is the traverse of
    /// a turret that yaws about its axis.
    fn finds_a_part(&self, problem: &Problem<'_>, through_walls: bool, work: &WorkBudget<'_>) -> bool {
        let Problem { shooter, target, surroundings, own_obstacles, plane, .. } = problem;
        let part = |hitbox: &Hitbox| Hitbox { id: String::new(), solid: hitbox.solid, value: 1.0 };
        let body = Target {
            hitboxes: target.hitboxes.iter().map(part).collect(),
            ..Target::ball(target.position, 0.0, MotionKind::Accelerating(Accelerating::AT_REST))
        };
        let turret = self.cone.map(|(axis, half_angle)| Turret {
            forward: axis.any_orthonormal_vector(),
            up: axis,
            start: Angles { yaw: 0.0, pitch: 90.0 },
            yaw_rate: f64::INFINITY,
            pitch_rate: f64::INFINITY,
            yaw_stops: None,
            pitch_stops: Stops { min: 90.0 - half_angle.to_degrees(), max: 90.0 },
            muzzle_offset: DVec2::ZERO,
        });
        let mut look = Problem {
            shooter: Shooter {
                position: shooter.position,
                turret: turret.map(Box::new),
                ..Shooter::default()
            },
            surroundings: surroundings.filter(|_| !through_walls),
            own_obstacles: own_obstacles.clone().filter(|_| !through_walls),
            plane: plane.clone(),
            arc: ArcChoice::Low,
            max_range: self.range,
            ..Problem::plain(body, 0.0, Flight::vacuum(DVec3::ZERO))
        };
        (look.projectile.launch, look.limits.tolerance) = (Launch::Hitscan, problem.limits.tolerance);
        let context = SolveContext::new(&look, &Accelerating::AT_REST, work);
        Decision::direct(context, &IterationBudget::new(u32::MAX, work)).hits()
    }
}
