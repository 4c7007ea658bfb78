//! A shot's last stretch, taken as straight. Whether it hits is decided there, whatever its flight.

use glam::DVec3;

use crate::context::{Aim, SolveContext};
use crate::numbers::direction_of;

/// The fraction of the flight over which its final velocity is measured.
const LAST_STRETCH: f64 = 1e-3;

/// Positions are relative to the target's at time zero.
#[derive(Clone, Copy)]
pub struct Approach {
    /// Where a straight shot that ends the same way would have left from.
    pub origin: DVec3,
    pub direction: DVec3,
    /// Seconds a unit of length: zero for a beam.
    pub slowness: f64,
    pub launch_time: f64,
    /// When and where it is meant to hit.
    pub time: f64,
    pub point: DVec3,
    /// The direction from `origin` in which the shooter's last answer would come in, if the aim is to be steady.
    pub previous: Option<DVec3>,
}

impl Approach {
    pub fn of(context: SolveContext<'_>, aim: &Aim) -> Self {
        let frame = context.launching_at(aim.launch_time);
        let curve = frame.curve(aim, aim.flight_time);
        let end = curve.along(1.0);
        let way = (end - curve.along(1.0 - LAST_STRETCH)) / LAST_STRETCH;
        let point = end - frame.target_origin;
        Self {
            origin: point - way,
            direction: direction_of(way).unwrap_or(aim.direction),
            slowness: Some(aim.flight_time / way.length())
                .filter(|slowness| slowness.is_finite())
                .unwrap_or(0.0),
            launch_time: aim.launch_time,
            time: aim.impact_time(),
            point,
            previous: None,
        }
    }

    /// The same shot, on a clock that began `age` earlier.
    pub fn later(&self, age: f64) -> Self {
        Self { launch_time: self.launch_time + age, time: self.time + age, ..*self }
    }

    /// The direction in which the shot goes past a target of this velocity.
    pub fn passing(&self, velocity: DVec3) -> DVec3 {
        (self.direction - velocity * self.slowness).try_normalize().unwrap_or(self.direction)
    }
}
