//! A shot as far as its aim point, with nothing in its way.

use glam::{DVec3, DVec4};

use crate::context::{Aim, LaunchFrame, SolveContext};
use crate::flight::Curve;
use crate::numbers::direction_of;

/// The fraction of the flight over which its final velocity is measured.
const LAST_STRETCH: f64 = 1e-4;

pub struct Ray<'a> {
    pub frame: LaunchFrame<'a>,
    pub aim: Aim,
    pub curve: Curve<'a>,
}

impl<'a> Ray<'a> {
    pub fn new(point: SolveContext<'a>, aim: Aim) -> Self {
        let frame = point.launching_at(aim.launch_time);
        Self { curve: frame.curve(&aim, aim.flight_time), frame, aim }
    }

    /// In the world, with the time since time zero.
    pub fn at(&self, fraction: f64) -> DVec4 {
        (self.frame.pivot() + self.curve.along(fraction))
            .extend(self.aim.launch_time + fraction * self.aim.flight_time)
    }

    /// Its end, and how fast that moves by the fraction of the way.
    pub fn tangent(&self) -> (DVec4, DVec4) {
        let way = (self.curve.along(1.0) - self.curve.along(1.0 - LAST_STRETCH)) / LAST_STRETCH;
        (self.at(1.0), way.extend(self.aim.flight_time))
    }

    /// The direction in which it arrives, as its aim point sees it.
    pub fn arrival(&self) -> DVec3 {
        direction_of(
            self.frame.relative(&self.curve, 1.0) - self.frame.relative(&self.curve, 1.0 - LAST_STRETCH),
        )
        .unwrap_or(self.aim.direction)
    }

    /// Likewise in the frame of the target's body.
    pub fn arrival_on_body(&self) -> DVec3 {
        self.frame.problem.target.unturned(self.arrival(), self.aim.impact_time())
    }
}
