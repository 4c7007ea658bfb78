//! A vehicle that turns steadily under the gun.

use glam::{DQuat, DVec3};

use crate::motion::{Motion, Turn};
use crate::rotation::Rotation;
use crate::scene::Carrier;

#[derive(Clone)]
pub struct Hull {
    pub turn: Rotation,
    /// From its centre to the pivot, at time zero.
    pub pivot_offset: DVec3,
    /// Whether its velocity turns with it.
    pub steers: bool,
}

impl Hull {
    pub fn rotation(&self, time: f64) -> DQuat {
        self.turn.after(time)
    }

    /// The motion of its centre, if that starts at `velocity`.
    fn course(&self, velocity: DVec3) -> Turn {
        Turn::new(velocity, self.turn.axis, if self.steers { self.turn.rate } else { 0.0 })
    }

    /// What moves its parts, if its centre starts at `centre` and `velocity`.
    pub fn carrier(&self, centre: DVec3, velocity: DVec3) -> Box<dyn Carrier> {
        Box::new(Underway { centre, course: self.course(velocity), turn: self.turn })
    }

    /// How far the pivot has moved by `time`, if the centre starts at `velocity`.
    pub fn displacement(&self, velocity: DVec3, time: f64) -> DVec3 {
        self.course(velocity).displacement(time) + self.rotation(time) * self.pivot_offset - self.pivot_offset
    }

    /// Likewise for the pivot's velocity.
    pub fn velocity(&self, velocity: DVec3, time: f64) -> DVec3 {
        let rotation = self.rotation(time);
        let swing = (self.turn.axis * self.turn.rate.to_radians()).cross(rotation * self.pivot_offset);
        swing + if self.steers { rotation * velocity } else { velocity }
    }
}

/// A hull on its way. Its parts are placed relative to its centre.
struct Underway {
    centre: DVec3,
    course: Turn,
    turn: Rotation,
}

impl Underway {
    fn offset(&self, point: DVec3, time: f64) -> DVec3 {
        point - self.centre - self.course.displacement(time)
    }
}

impl Carrier for Underway {
    fn back(&self, point: DVec3, time: f64) -> DVec3 {
        self.turn.after(-time) * self.offset(point, time)
    }

    fn turned(&self, direction: DVec3, time: f64) -> DVec3 {
        self.turn.after(time) * direction
    }

    fn sag(&self, ends: [(f64, DVec3); 2]) -> f64 {
        let [(from, _), (to, _)] = ends;
        self.course.sag(from, to)
            + self.turn.sag(ends.map(|(time, point)| self.offset(point, time)), to - from)
    }
}
