//! A barrel at a given angle above the horizon.
//!
//! At every speed and bearing together, its shots form a cone whose tip is where a dropped
//! projectile would be. The gap is the target's distance from that cone.

use glam::DVec3;

use super::fixed_speed::ReachGap;
use super::shot_search::{ShotGap, ShotSearch};
use crate::budget::{IterationBudget, SearchStop};
use crate::context::{Aim, LaunchFrame};
use crate::flight::LinearFlight;
use crate::numbers::{MAX_MAGNITUDE, direction_of};
use crate::propose::query::{OnShot, Query, Report};
use crate::roots::{Gap, POLISH, Sample};

struct ConeGap<'a> {
    /// The gap of a projectile with no muzzle speed, whose offset is from the cone's tip.
    dropped: ReachGap<'a>,
    up: DVec3,
    sin: f64,
    cos: f64,
}

impl ConeGap<'_> {
    /// The direction on the cone that has the bearing of `offset`.
    fn direction(&self, offset: DVec3) -> DVec3 {
        // Twice, since what is left of a nearly vertical offset is rounding, in any direction.
        let flatten = |vector: DVec3| direction_of(vector.reject_from_normalized(self.up));
        let bearing = flatten(offset).filter(|flat| flat.dot(self.up).abs() < 0.5).and_then(flatten);
        bearing.unwrap_or_else(|| self.up.any_orthonormal_vector()) * self.cos + self.up * self.sin
    }

    /// An offset from the pivot, as seen from the root of the barrel that points at it. That moves with the
    /// bearing, so this is a fixed-point iteration, which gains a factor of distance over offset each time.
    fn seen_from_root(&self, offset: DVec3) -> DVec3 {
        const STEPS: u32 = 32;
        let LaunchFrame { problem, launch_time, .. } = *self.dropped.frame;
        let mut seen = offset;
        for _ in 0..if problem.shooter.muzzle_offset() > 0.0 { STEPS } else { 0 } {
            let next = offset - problem.shooter.barrel_root(launch_time, self.direction(seen));
            if std::mem::replace(&mut seen, next).distance(next) <= problem.limits.tolerance * POLISH {
                break;
            }
        }
        seen
    }
}

impl Gap for ConeGap<'_> {
    fn sample(&self, time: f64, budget: &IterationBudget<'_>) -> Result<Sample, SearchStop> {
        let offset = self.seen_from_root(self.dropped.sample(time, budget)?.offset);
        let height = offset.dot(self.up);
        Ok(Sample::new(time, (offset - self.up * height) * self.sin, height * self.cos * self.sin.signum()))
    }

    fn sag(&self, from: &Sample, to: &Sample) -> f64 {
        // No factor is needed: sin * horizontal + cos * vertical is at most the whole.
        let ReachGap { frame, flight, muzzle } = self.dropped;
        frame.target_sag(from.time, to.time) + flight.sag(&muzzle, from.time, to.time)
    }
}

impl ShotGap for ConeGap<'_> {
    fn aim(&self, sample: &Sample) -> Option<Aim> {
        let ReachGap { frame, flight, muzzle } = self.dropped;
        let offset = self.seen_from_root(self.dropped.at(sample.time).offset);
        let direction = self.direction(offset);
        let distance = offset.dot(direction) - muzzle.radius_after(0.0);
        let speed = if distance > 0.0 { distance / flight.law.weights(sample.time).velocity } else { 0.0 };
        let possible = speed <= MAX_MAGNITUDE && distance >= -frame.problem.limits.tolerance / 2.0;
        possible.then(|| frame.aim(sample.time, direction, speed))
    }

    fn last_resort(&self) -> Aim {
        // The faster the shot, the nearer it comes to a target above its line. This one is fast
        // enough to fall by only a hundredth of the distance.
        let ReachGap { frame, flight, .. } = self.dropped;
        let target = frame.target_at(0.0);
        let time =
            (target.length() / flight.gravity.length() / 50.0).sqrt().min(frame.problem.limits.max_time);
        self.aim(&self.dropped.at(time)).unwrap_or_else(|| frame.aim(0.0, self.direction(target), 0.0))
    }
}

pub fn find(
    frame: &LaunchFrame<'_>,
    flight: &LinearFlight,
    degrees: f64,
    query: Query,
    budget: &IterationBudget<'_>,
    on_shot: OnShot<'_>,
) -> Report {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let dropped = ReachGap { frame, flight, muzzle: frame.muzzle(0.0) };
    let gap = ConeGap { dropped, up: frame.problem.projectile.flight.up(), sin, cos };
    let fall_time = (2.0 * frame.target_at(0.0).length() / flight.gravity.length()).sqrt();
    ShotSearch { frame, gap: &gap, times: 0.0..=query.max_time, query }.iterate(fall_time, budget, on_shot)
}
