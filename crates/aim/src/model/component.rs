//! One of the ways in which a target may go.

use glam::Vec3A;

/// Seconds. A path is straight between these times.
pub const KNOTS: [f32; LEGS] = [0.12, 0.27, 0.44, 0.62, 0.82, 1.05, 1.4, 2.0, 3.0];
pub const LEGS: usize = 9;
/// The least standard deviation, however sure a network is, in the frame's units.
pub const LEAST_SIGMA: f32 = 0.02;

/// In the coordinates of the target's local frame.
#[derive(Clone, Copy)]
pub struct Component {
    pub weight: f32,
    pub points: [Vec3A; LEGS],
    /// On each leg, the standard deviation along each axis, per second ahead.
    pub sigma: [Vec3A; LEGS],
}

/// The time at which a leg starts, and how long it lasts.
pub fn leg_times(leg: usize) -> (f32, f32) {
    let start = leg.checked_sub(1).map_or(0.0, |before| KNOTS[before]);
    (start, KNOTS[leg] - start)
}

/// The leg that has this time in it.
pub fn leg_at(time: f64) -> usize {
    KNOTS[..LEGS - 1].partition_point(|&knot| f64::from(knot) < time)
}

impl Component {
    pub fn start_of(&self, leg: usize) -> Vec3A {
        leg.checked_sub(1).map_or(Vec3A::ZERO, |before| self.points[before])
    }

    pub fn velocity(&self, leg: usize) -> Vec3A {
        (self.points[leg] - self.start_of(leg)) / leg_times(leg).1
    }

    /// The last leg goes on for ever.
    pub fn at(&self, leg: usize, time: f32) -> Vec3A {
        self.start_of(leg) + self.velocity(leg) * (time - leg_times(leg).0)
    }

    pub fn deviation(&self, leg: usize, time: f32) -> Vec3A {
        self.sigma[leg] * time + LEAST_SIGMA
    }
}
