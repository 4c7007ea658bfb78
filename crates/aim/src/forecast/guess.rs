//! What every source gives: weighted paths, each with how far the target may stray from it.

use arrayvec::ArrayVec;
use glam::{DMat3, DVec3};

use crate::motion::line_through;
use crate::plane::Plane;

/// A time, and the target's displacement by then. Both count from the newest sample.
pub type Point = (f64, DVec3);

pub struct Guess {
    pub weight: f64,
    /// The last is as far ahead as any shot could land.
    pub points: Vec<Point>,
    /// Whether a rise in its path can be a jump that is yet to begin.
    pub knows_jumps: bool,
    /// Several widths make a heavy tail.
    pub spreads: ArrayVec<Spread, 4>,
}

/// A normal distribution of steady drifts away from a path.
#[derive(Clone, Copy)]
pub struct Spread {
    /// Of its guess's weight.
    pub share: f64,
    /// Each column is one standard deviation along an axis.
    pub axes: DMat3,
}

impl Guess {
    /// The ends of the first leg whose later end `is_reached`, or else of the last.
    pub fn leg(&self, is_reached: impl Fn(&Point) -> bool) -> [Point; 2] {
        let leg = self.points.iter().position(is_reached).unwrap_or(self.points.len() - 1);
        [leg.checked_sub(1).map_or((0.0, DVec3::ZERO), |before| self.points[before]), self.points[leg]]
    }

    pub fn project(&mut self, plane: Plane) {
        self.points.iter_mut().for_each(|point| point.1 = plane.project(point.1));
        for Spread { axes, .. } in &mut self.spreads {
            let [x, y, z] = [0, 1, 2].map(|axis| plane.project(axes.col(axis)));
            *axes = DMat3::from_cols(x, y, z);
        }
    }

    pub fn at(&self, time: f64) -> DVec3 {
        let [from, to] = self.leg(|end| end.0 >= time);
        line_through(from, to)(time)
    }
}

/// Scales the weights so that they add up to one.
pub fn normalise(guesses: &mut [Guess]) {
    let scale = 1.0 / guesses.iter().map(|guess| guess.weight).sum::<f64>();
    guesses.iter_mut().for_each(|guess| guess.weight *= scale);
}
