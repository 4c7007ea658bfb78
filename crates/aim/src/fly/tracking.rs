//! The target of a launch, as a missile tracks it.

use glam::DVec3;

use crate::context::{Aim, LaunchFrame};
use crate::flight::{Guidance, Tracked};
use crate::problem::Hitbox;
use crate::scene::{Convex, Move, Solid};

/// A missile is well inside a shape at this fraction of the way from touching it to its middle.
const DEPTH: f64 = 0.5;

impl LaunchFrame<'_> {
    /// For a shot that homes.
    #[inline(always)]
    pub(super) fn guidance(&self, aim: &Aim) -> Option<Guidance<'_>> {
        let homing = *self.problem.projectile.homing.as_deref().filter(|_| aim.is_deflected)?;
        Some(Guidance::new(homing, self))
    }
}

impl Tracked for LaunchFrame<'_> {
    fn centre(&self, age: f64) -> DVec3 {
        self.target_at(age)
    }

    fn is_pierced(&self, ends: [(f64, DVec3); 2]) -> bool {
        let (target, radius) = (&self.problem.target, self.problem.projectile.radius);
        let offsets = [ends[0].1 - self.target_at(ends[0].0), ends[1].1 - self.target_at(ends[1].0)];
        // Most steps are far from it.
        let nearest = offsets[1].length() - offsets[0].distance(offsets[1]);
        if nearest > target.bounding_radius() + radius {
            return false;
        }
        let [from, to] = [0, 1].map(|end| target.unturned(offsets[end], self.launch_time + ends[end].0));
        let path = Move::between(from, to);
        // The move is not quite straight as the body sees it, and must go in deeper than that.
        let sag = || {
            self.target_sag(ends[0].0, ends[1].0)
                + target
                    .rotation
                    .as_ref()
                    .map_or(0.0, |rotation| rotation.sag(offsets, ends[1].0 - ends[0].0))
        };
        let enters = |solid: &Solid| {
            let depth = -solid.nearest(solid.middle()).distance;
            solid.eroded(DEPTH * depth).sweep(path, (1.0 - DEPTH) * radius).is_some()
                && sag() < DEPTH * (radius + depth)
        };
        match &target.hitboxes[..] {
            [] => enters(&Solid::Capsule { start: DVec3::ZERO, end: DVec3::ZERO, radius: target.radius }),
            hitboxes => hitboxes.iter().any(|Hitbox { solid, .. }| enters(solid)),
        }
    }

    fn next_corner(&self, age: f64) -> f64 {
        self.motion.next_corner(self.launch_time + age) - self.launch_time
    }

    fn cost(&self) -> u64 {
        self.motion.tracking_work() + self.problem.target.hitboxes.len() as u64 / 2
    }
}
