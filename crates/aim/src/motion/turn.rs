//! A velocity that turns steadily about an axis: a circle, or a helix.

use glam::DVec3;

use super::path::Motion;
use crate::plane::Plane;

pub struct Turn {
    /// The part of the velocity along the axis, which does not turn.
    axial: DVec3,
    /// The rest of it at time zero, and a quarter of a turn later.
    ahead: DVec3,
    aside: DVec3,
    /// Radians a second.
    rate: f64,
}

impl Turn {
    /// `axis` is a unit vector, and `rate` is in degrees a second.
    pub fn new(velocity: DVec3, axis: DVec3, rate: f64) -> Self {
        let axial = axis * velocity.dot(axis);
        Self { axial, ahead: velocity - axial, aside: axis.cross(velocity), rate: rate.to_radians() }
    }

    pub fn keeps_to(&self, plane: Plane) -> bool {
        let parts = if self.rate == 0.0 {
            [self.axial + self.ahead; 3]
        } else {
            [self.axial, self.ahead, self.aside]
        };
        parts.into_iter().all(|part| plane.contains(part))
    }
}

impl Motion for Turn {
    fn displacement(&self, time: f64) -> DVec3 {
        // The chord of the arc lies along the heading at half the angle. Unlike centre plus
        // radius, this keeps its digits as the rate nears zero.
        let half_angle = self.rate * time / 2.0;
        let (sin, cos) = half_angle.sin_cos();
        let shortening = if half_angle == 0.0 { 1.0 } else { sin / half_angle };
        (self.axial + (self.ahead * cos + self.aside * sin) * shortening) * time
    }

    fn sag(&self, from: f64, to: f64) -> f64 {
        let rate = self.rate.abs();
        // The second bound is the circle's diameter.
        self.ahead.length() * (rate * (to - from).powi(2) / 8.0).min(2.0 / rate)
    }

    fn top_speed(&self, _: f64) -> f64 {
        self.travel(1.0)
    }

    fn travel(&self, time: f64) -> f64 {
        (self.axial + self.ahead).length() * time
    }
}
