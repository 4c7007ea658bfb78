//! What a shooter can see.

use glam::DVec3;

use super::budget::WorkBudget;
use super::fly::Caster;
use super::problem::Problem;

/// Radians. A target on the very edge of the cone is inside it, whatever rounding says.
const EDGE_SLACK: f64 = 1e-12;

pub struct Sight {
    /// Infinite if there is no limit.
    pub range: f64,
    /// A unit axis and half the cone's angle in radians. `None` sees all around.
    pub cone: Option<(DVec3, f64)>,
}

impl Sight {
    pub fn covers(&self, offset: DVec3) -> bool {
        let within = |(axis, half_angle): (DVec3, f64)| {
            axis.cross(offset).length().atan2(axis.dot(offset) + 0.0) <= half_angle + EDGE_SLACK
        };
        offset.length() <= self.range && self.cone.is_none_or(within)
    }
}

/// Whether, at time zero, the line from the pivot to the target's centre is clear up to its surface.
pub fn in_sight(problem: &Problem<'_>, work: &WorkBudget<'_>) -> bool {
    let (eye, target) = (problem.shooter.position, &problem.target);
    let surface = target.position.move_towards(eye, target.radius.max(problem.limits.tolerance));
    Caster::new(problem, work).is_none_or(|caster| caster.line(eye, surface, 0.0).is_none())
}
