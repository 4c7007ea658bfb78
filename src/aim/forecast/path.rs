//! One guess at where a target goes.

use glam::DVec3;

use crate::aim::budget::WorkBudget;
use crate::aim::fly::Caster;
use crate::aim::motion::{Motion, Polyline};
use crate::aim::numbers::MAX_MAGNITUDE;
use crate::aim::problem::Problem;

/// The cosine of the steepest slope that is followed. It is steep, so that a stair's edge counts.
const STEEPEST: f64 = 0.3;
/// The cosine of the squarest angle to its normal at which a wall is slid along.
const GLANCING: f64 = 0.5;
/// A floor and two walls make a corner, and a path stops there.
const MAX_SLIDES: usize = 3;

#[derive(Clone)]
pub struct Path {
    line: Polyline,
    length: f64,
}

impl Path {
    /// Through timed displacements, which come after time zero.
    pub fn through(points: impl IntoIterator<Item = (f64, DVec3)>) -> Self {
        let mut path = Self { line: Polyline::starting_at(DVec3::ZERO), length: 0.0 };
        for (time, point) in points {
            // Absurd samples give absurd guesses, which must still be finite.
            let point =
                if point.abs().element_sum() <= MAX_MAGNITUDE { point } else { path.line.end_position() };
            path.length += point.distance(path.line.end_position());
            path.line.push(time, point);
        }
        path
    }
}

impl Motion for Path {
    fn displacement(&self, time: f64) -> DVec3 {
        self.line.at(time)
    }

    fn sag(&self, from: f64, to: f64) -> f64 {
        self.line.sag(from, to)
    }

    fn travel(&self, _: f64) -> f64 {
        self.length
    }
}

/// The latest that any shot of this problem could land.
pub fn last_impact(problem: &Problem<'_>) -> f64 {
    problem.shooter.delay + 2.0 * problem.limits.max_time
}

/// Keeps timed displacements out of whatever stands still: they follow floors, and slide along
/// walls or stop at them. Returns the time at which they are stopped, which is infinite if they are not.
pub fn confine(points: &mut [(f64, DVec3)], up: DVec3, problem: &Problem<'_>, work: &WorkBudget<'_>) -> f64 {
    let Some(caster) = Caster::new(problem, work) else { return f64::INFINITY };
    // A little above, since a game may record its players by their feet.
    let lift = problem.forecast_radius() / 100.0;
    let start = problem.target.position + up * lift;
    // A radius for hits can be more than the body's, and the target does fit where it is.
    let radius = 0.98 * caster.room_around(start, problem.target.radius);
    let (mut last, mut correction) = ((0.0, DVec3::ZERO), DVec3::ZERO);
    for index in 0..points.len() {
        let (time, wanted) = points[index];
        let mut next = wanted + correction;
        for slides in 0.. {
            let Some((fraction, normal)) = caster.first_still_surface(start + last.1, start + next, radius)
            else {
                break;
            };
            let shift = next - last.1;
            let (depth, slope) = (lift - shift.dot(normal) * (1.0 - fraction), normal.dot(up));
            if slides < MAX_SLIDES
                && (slope.abs() >= STEEPEST || -shift.dot(normal) < GLANCING * shift.length())
            {
                next += if slope.abs() >= STEEPEST { up * (depth / slope) } else { normal * depth };
                continue;
            }
            let stopped = last.0 + (time - last.0) * fraction;
            let rest = (last.1 + shift * fraction).move_towards(last.1, lift);
            points[index..].iter_mut().for_each(|point| point.1 = rest);
            return stopped;
        }
        (points[index].1, correction, last) = (next, next - wanted, (time, next));
    }
    f64::INFINITY
}
