//! A shot's last stretch, taken as straight. Whether it hits is decided there, whatever its flight.

use glam::DVec3;

use crate::context::{Aim, SolveContext};
use crate::motion::Motion;
use crate::numbers::direction_of;
use crate::problem::Problem;

/// The fraction of the flight over which its final velocity is measured.
const LAST_STRETCH: f64 = 1e-3;

/// Positions are relative to the target's at time zero.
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
        }
    }

    /// The same shot, on a clock that began `age` earlier.
    pub fn later(&self, age: f64) -> Self {
        Self { launch_time: self.launch_time + age, time: self.time + age, ..*self }
    }

    /// The same shot, turned to meet a target on this path.
    pub fn meeting(&self, path: &dyn Motion) -> Self {
        /// Newton's method needs few steps, as the time is nearly right already.
        const STEPS: u32 = 4;
        let lateness = |time: f64| {
            self.launch_time + self.slowness * path.displacement(time).distance(self.origin) - time
        };
        let time = (0..STEPS).fold(self.time, |time, _| {
            let (late, step) = (lateness(time), time * LAST_STRETCH);
            let slope = ((lateness(time + step) - late) / step).min(-0.3);
            (time - late / slope).max(self.launch_time)
        });
        let point = path.displacement(time);
        Self { direction: direction_of(point - self.origin).unwrap_or(self.direction), time, point, ..*self }
    }

    /// The direction in which the shot goes past a target of this velocity.
    pub fn passing(&self, velocity: DVec3) -> DVec3 {
        (self.direction - velocity * self.slowness).try_normalize().unwrap_or(self.direction)
    }

    /// Whether it hits a target that stays where it is.
    pub fn passes_within(&self, problem: &Problem<'_>) -> bool {
        self.point.reject_from_normalized(self.direction).length() <= problem.contact_distance()
    }
}
