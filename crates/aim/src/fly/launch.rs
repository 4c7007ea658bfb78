//! The curve that a launch leads to, whether it flies free, bounces or homes.

use glam::DVec3;

use super::{bounce, homing};
use crate::context::{Aim, LaunchFrame};
use crate::flight::Curve;
use crate::problem::{Deflection, Launch};

impl<'a> LaunchFrame<'a> {
    /// From the projectile to the aim point at the end of the flight, if nothing stops it.
    pub fn miss_distance(&self, aim: &Aim) -> f64 {
        self.curve(aim, aim.flight_time).along(1.0).distance(self.target_at(aim.flight_time))
    }

    /// The whole of a shot's flight, however far it misses by.
    pub fn whole_curve(&self, aim: &Aim) -> Curve<'a> {
        /// A beam is followed to this many times the target's distance.
        const BEAM_REACH: f64 = 1e3;
        let until = self.problem.longest_flight();
        self.curve_beyond(
            aim,
            until,
            BEAM_REACH * (self.target_at(0.0).length() + self.problem.forecast_radius()),
        )
    }

    /// The curve of the shot along `aim` if nothing stops it, known up to the flight time `until`.
    #[inline(always)]
    pub fn curve(&self, aim: &Aim, until: f64) -> Curve<'a> {
        self.curve_beyond(aim, until, 0.0)
    }

    /// Likewise, but a beam, which takes no time, goes `beyond` the aim point by that distance.
    #[inline(always)]
    pub fn curve_beyond(&self, aim: &Aim, until: f64, beyond: f64) -> Curve<'a> {
        let (muzzle, problem) = (self.muzzle(aim.speed), self.problem);
        let root = problem.shooter.barrel_root(self.launch_time, aim.direction);
        if let Launch::Hitscan = problem.projectile.launch {
            let length = (self.target_at(0.0).dot(aim.direction) + beyond).max(muzzle.radius_after(0.0));
            return Curve::beam(root + muzzle.position(aim.direction), root + aim.direction * length);
        }
        match problem.projectile.deflection.as_deref() {
            Some(Deflection::Bounce(spec)) if aim.is_deflected => bounce::fly(self, spec, aim, until),
            Some(Deflection::Homing(spec)) if aim.is_deflected => homing::fly(self, spec, aim, until),
            _ => {
                let curve = problem.projectile.flight.fire(
                    muzzle,
                    aim.direction,
                    until,
                    problem.limits.tolerance,
                    self.work,
                );
                if root == DVec3::ZERO { curve } else { curve.shifted(root) }
            }
        }
    }
}
