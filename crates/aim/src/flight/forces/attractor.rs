//! The pull of a planet that stands still.

use glam::DVec3;

use super::force::{Bounds, Force, Situation};
use crate::plane::Plane;

pub struct Attractor {
    pub centre: DVec3,
    /// The acceleration at a unit of distance. Negative repels.
    pub strength: f64,
    /// Positive.
    pub radius: f64,
}

impl Force for Attractor {
    /// Inside, it is that of a uniform ball, so that a trial shot can pass through.
    fn acceleration(&self, at: &Situation) -> DVec3 {
        let toward = self.centre - at.position;
        toward * (self.strength / toward.length().max(self.radius).powi(3))
    }

    fn bounds(&self, position: DVec3, distance: f64, airspeed: f64) -> Bounds {
        let nearest = (position.distance(self.centre) - distance).max(self.radius);
        let acceleration = self.strength.abs() / (nearest * nearest);
        Bounds { acceleration, rate: (acceleration / nearest).sqrt().max(airspeed / nearest) }
    }

    fn keeps_to(&self, plane: Plane, pivot: DVec3) -> bool {
        plane.contains(self.centre - pivot)
    }

    fn is_sensitive(&self) -> bool {
        true
    }
}
