//! The plane that a 2D game is played in.

use glam::DVec3;

use super::numbers::direction_of;

/// Radians. A vector this near to a plane or to its normal is there but for single precision.
const SLACK: f64 = 1e-6;

/// It goes through the pivot.
#[derive(Clone, Copy)]
pub struct Plane {
    /// A unit vector.
    pub normal: DVec3,
}

impl Plane {
    pub fn contains(self, vector: DVec3) -> bool {
        vector.dot(self.normal).abs() <= SLACK * vector.length()
    }

    pub fn is_normal_to(self, vector: DVec3) -> bool {
        self.project(vector).length() <= SLACK * vector.length()
    }

    pub fn project(self, vector: DVec3) -> DVec3 {
        vector.reject_from_normalized(self.normal)
    }

    /// The unit vector in the plane that is nearest to `direction`.
    #[cold]
    pub fn nearest_direction(self, direction: DVec3) -> DVec3 {
        let nearest = direction_of(self.project(direction)).filter(|&nearest| self.contains(nearest));
        nearest.unwrap_or_else(|| self.normal.any_orthonormal_vector())
    }

    /// A unit vector in the plane, at right angles to `direction`.
    pub fn across(self, direction: DVec3) -> DVec3 {
        self.nearest_direction(self.normal.cross(direction))
    }
}
