//! Constant acceleration, which may be zero.

use glam::DVec3;

use super::path::Motion;

#[derive(Clone, Copy, Default)]
pub struct Accelerating {
    pub velocity: DVec3,
    pub acceleration: DVec3,
}

impl Accelerating {
    pub const AT_REST: Self = Self { velocity: DVec3::ZERO, acceleration: DVec3::ZERO };
}

impl Motion for Accelerating {
    fn displacement(&self, time: f64) -> DVec3 {
        (self.velocity + self.acceleration * (time / 2.0)) * time
    }

    fn sag(&self, from: f64, to: f64) -> f64 {
        self.acceleration.length() * (to - from).powi(2) / 8.0
    }

    fn top_speed(&self, time: f64) -> f64 {
        self.velocity.length() + self.acceleration.length() * time
    }

    fn coefficients(&self) -> Option<[DVec3; 2]> {
        Some([self.velocity, self.acceleration])
    }

    fn travel(&self, time: f64) -> f64 {
        (self.velocity.abs() + self.acceleration.abs() * time).max_element() * time
    }
}
