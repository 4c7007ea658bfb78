//! A barrel at a given angle above the horizon.
//!
//! At every speed and bearing together, its shots form a cone whose tip is where a dropped
//! projectile would be. The gap is the target's distance from that cone. Where the reach is not quite a sphere,
//! the cone is the one that fits around the shot that comes nearest.

use glam::DVec3;

use super::free_speed::{FreeSpeed, Pointing, Timed};
use super::shot_search::{ShotGap, ShotSearch};
use crate::budget::{IterationBudget, SearchStop};
use crate::context::{Aim, LaunchFrame};
use crate::numbers::direction_of;
use crate::propose::query::{OnShot, Query, Report};
use crate::roots::{Gap, POLISH, Sample};

#[derive(Clone, Copy)]
pub struct Cone<'a> {
    frame: &'a LaunchFrame<'a>,
    up: DVec3,
    sin: f64,
    cos: f64,
}

impl<'a> Cone<'a> {
    pub fn new(frame: &'a LaunchFrame<'a>, degrees: f64) -> Self {
        let (sin, cos) = degrees.to_radians().sin_cos();
        Self { frame, up: frame.problem.projectile.up(), sin, cos }
    }

    /// The direction on the cone that has the bearing of `offset`.
    pub fn direction(&self, offset: DVec3) -> DVec3 {
        // Twice, since what is left of a nearly vertical offset is rounding, in any direction.
        let flatten = |vector: DVec3| direction_of(vector.reject_from_normalized(self.up));
        let bearing = flatten(offset).filter(|flat| flat.dot(self.up).abs() < 0.5).and_then(flatten);
        bearing.unwrap_or_else(|| self.up.any_orthonormal_vector()) * self.cos + self.up * self.sin
    }

    /// An offset from the pivot, as seen from the root of the barrel that points at it. That moves with the
    /// bearing, so this is a fixed-point iteration, which gains a factor of distance over offset each time.
    fn seen_from_root(&self, offset: DVec3) -> DVec3 {
        const STEPS: u32 = 32;
        const STEP_WORK: u64 = 3;
        let LaunchFrame { problem, launch_time, work, .. } = *self.frame;
        let mut seen = offset;
        for _ in 0..if problem.shooter.muzzle_offset() > 0.0 { STEPS } else { 0 } {
            work.charge(STEP_WORK);
            let next = offset - problem.shooter.barrel_root(launch_time, self.direction(seen));
            if std::mem::replace(&mut seen, next).distance(next) <= problem.limits.tolerance * POLISH {
                break;
            }
        }
        seen
    }

    fn pointing(&self, offset: DVec3) -> Pointing {
        let offset = self.seen_from_root(offset);
        let direction = self.direction(offset);
        Pointing { direction, along: offset.dot(direction) }
    }
}

struct ConeGap<'a, P> {
    cone: Cone<'a>,
    shots: FreeSpeed<'a, P>,
}

impl<P: Fn(DVec3) -> Pointing> Gap for ConeGap<'_, P> {
    fn sample(&self, time: f64, budget: &IterationBudget<'_>) -> Result<Sample, SearchStop> {
        let Cone { up, sin, cos, .. } = self.cone;
        let Timed { offset, is_vague, .. } = self.shots.arriving_at(time, budget)?;
        let offset = self.cone.seen_from_root(offset);
        let height = offset.dot(up);
        Ok(Sample {
            is_vague,
            ..Sample::new(time, (offset - up * height) * sin, height * cos * sin.signum())
        })
    }

    fn sag(&self, from: &Sample, to: &Sample) -> f64 {
        // No factor is needed: sin * horizontal + cos * vertical is at most the whole.
        self.shots.sag(from.time, to.time)
    }

    fn polish(&self) -> f64 {
        self.shots.polish()
    }
}

impl<P: Fn(DVec3) -> Pointing> ShotGap for ConeGap<'_, P> {
    fn aim(&self, sample: &Sample) -> Option<Aim> {
        self.shots.recall(sample.time).filter(|timed| self.shots.arrives(timed)).map(|timed| timed.aim)
    }

    fn last_resort(&self) -> Aim {
        // The faster the shot, the nearer it comes to a target above its line. This one is fast
        // enough to fall by only a hundredth of the distance.
        let (frame, problem) = (self.cone.frame, self.cone.frame.problem);
        let target = frame.target_at(0.0);
        let time = (target.length() / problem.projectile.gravity.length() / 50.0)
            .sqrt()
            .min(problem.limits.max_time);
        let timed = self.shots.recall(time).unwrap_or_else(|| self.shots.roughly(time));
        if self.shots.arrives(&timed) { timed.aim } else { frame.aim(0.0, self.cone.direction(target), 0.0) }
    }
}

pub fn find(
    frame: &LaunchFrame<'_>,
    degrees: f64,
    query: Query,
    budget: &IterationBudget<'_>,
    on_shot: OnShot<'_>,
) -> Report {
    let cone = Cone::new(frame, degrees);
    let gap = ConeGap { cone, shots: FreeSpeed::new(frame, |offset| cone.pointing(offset)) };
    let fall_time = (2.0 * frame.target_at(0.0).length() / frame.problem.projectile.gravity.length()).sqrt();
    ShotSearch { frame, gap: &gap, times: 0.0..=query.max_time, query }.iterate(fall_time, budget, on_shot)
}
