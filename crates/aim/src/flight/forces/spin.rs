//! The Magnus force on a projectile that spins.

use glam::DVec3;

use super::force::{Bounds, Force, Situation};
use crate::numbers::direction_of;
use crate::plane::Plane;

pub struct Spin {
    /// A unit vector.
    pub up: DVec3,
    /// Radians a second.
    pub lift: f64,
    pub curve: f64,
}

impl Force for Spin {
    fn acceleration(&self, at: &Situation) -> DVec3 {
        let level = direction_of(at.barrel.cross(self.up)).unwrap_or_default();
        (level * self.lift + self.up * self.curve).cross(at.air)
    }

    fn keeps_to(&self, _: Plane, _: DVec3) -> bool {
        self.curve == 0.0
    }

    fn bounds(&self, _: DVec3, _: f64, airspeed: f64) -> Bounds {
        let rate = (self.lift * self.lift + self.curve * self.curve).sqrt();
        Bounds { acceleration: rate * airspeed, rate }
    }
}
