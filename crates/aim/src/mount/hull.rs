//! A vehicle that turns steadily under the gun.

use glam::{DQuat, DVec3};

use crate::motion::{Motion, Turn};

#[derive(Clone)]
pub struct Hull {
    /// A unit vector.
    pub axis: DVec3,
    /// Degrees a second.
    pub rate: f64,
    /// From its centre to the pivot, at time zero.
    pub pivot_offset: DVec3,
    /// Whether its velocity turns with it.
    pub steers: bool,
}

impl Hull {
    pub fn rotation(&self, time: f64) -> DQuat {
        DQuat::from_axis_angle(self.axis, (self.rate * time).to_radians())
    }

    /// How far the pivot has moved by `time`, if the centre starts at `velocity`.
    pub fn displacement(&self, velocity: DVec3, time: f64) -> DVec3 {
        let centre = Turn::new(velocity, self.axis, if self.steers { self.rate } else { 0.0 });
        centre.displacement(time) + self.rotation(time) * self.pivot_offset - self.pivot_offset
    }

    /// Likewise for the pivot's velocity.
    pub fn velocity(&self, velocity: DVec3, time: f64) -> DVec3 {
        let rotation = self.rotation(time);
        let swing = (self.axis * self.rate.to_radians()).cross(rotation * self.pivot_offset);
        swing + if self.steers { rotation * velocity } else { velocity }
    }
}
