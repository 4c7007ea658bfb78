//! A steady turn about an axis, and what a path looks like from something that turns so.

use glam::{DQuat, DVec3};

use super::plane::Plane;

#[derive(Clone, Copy)]
pub struct Rotation {
    /// A unit vector.
    pub axis: DVec3,
    /// Degrees a second.
    pub rate: f64,
}

impl Rotation {
    pub fn after(self, time: f64) -> DQuat {
        DQuat::from_axis_angle(self.axis, (self.rate * time).to_radians())
    }

    pub fn keeps_to(self, plane: Plane) -> bool {
        self.rate == 0.0 || plane.is_normal_to(self.axis)
    }

    /// A bound on the sag that it gives to a straight move of this `duration`, between two offsets from its centre.
    pub fn sag(self, [from, to]: [DVec3; 2], duration: f64) -> f64 {
        let [from, to] = [from, to].map(|offset| offset.reject_from_normalized(self.axis));
        let (angle, farthest) = ((self.rate * duration).to_radians().abs(), from.length().max(to.length()));
        // The Coriolis and the centrifugal part, and never more than the way across.
        (angle * (2.0 * from.distance(to) + angle * farthest) / 8.0).min(2.0 * farthest)
    }
}
