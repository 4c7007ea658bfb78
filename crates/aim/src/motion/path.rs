//! What the solver asks of a target's motion.

use glam::DVec3;

/// A continuous path. Times count from time zero, and are never negative.
pub trait Motion {
    /// How far the target is from its given position.
    fn displacement(&self, time: f64) -> DVec3;

    /// An upper bound on how far it strays, between two times, from a point that moves at constant
    /// velocity between the same two places. Bracketing's guarantee rests on this being true.
    fn sag(&self, from: f64, to: f64) -> f64;

    /// Roughly how far it has gone. This scales the allowance for rounding.
    fn travel(&self, time: f64) -> f64;

    /// An upper bound on its speed up to `time`. Knowing one only makes some solves quicker.
    fn top_speed(&self, _time: f64) -> f64 {
        f64::INFINITY
    }

    /// The next time after this one at which its velocity jumps. Knowing them makes a missile's steps surer.
    fn next_corner(&self, _time: f64) -> f64 {
        f64::INFINITY
    }

    /// The velocity at time zero and the acceleration, if that is constant. The closed form needs them.
    fn coefficients(&self) -> Option<[DVec3; 2]> {
        None
    }

    /// Units of work in the looks at it that steer one step of a missile.
    fn tracking_work(&self) -> u64 {
        if self.coefficients().is_some() { 0 } else { 2 }
    }
}
