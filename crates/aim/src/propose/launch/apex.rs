//! A shot that peaks at a given height, in a vacuum.
//!
//! The height fixes the vertical motion. The shot hits when it falls through the target's height,
//! and the horizontal velocity is whatever gets it there by then.

use glam::DVec3;

use super::shot_search::{ShotGap, ShotSearch};
use crate::budget::{IterationBudget, SearchStop};
use crate::context::{Aim, LaunchFrame};
use crate::numbers::MAX_MAGNITUDE;
use crate::propose::query::{OnShot, Query, Report, SearchEnd};
use crate::roots::{Gap, Sample};

/// The gap is the target's height above the projectile.
struct ApexGap<'a> {
    frame: &'a LaunchFrame<'a>,
    up: DVec3,
    gravity: f64,
    /// The vertical velocity at launch.
    climb: f64,
}

impl ApexGap<'_> {
    fn launched(&self, time: f64, horizontal: DVec3) -> Aim {
        let muzzle_velocity = horizontal + self.up * self.climb - self.frame.muzzle(0.0).inherited;
        self.frame.aim(time, muzzle_velocity, muzzle_velocity.length())
    }

    fn over_target(&self, time: f64) -> Option<Aim> {
        let distance = self.frame.target_at(time).reject_from_normalized(self.up);
        let horizontal = if distance == DVec3::ZERO { distance } else { distance / time };
        (horizontal.length() <= MAX_MAGNITUDE).then(|| self.launched(time, horizontal))
    }
}

impl Gap for ApexGap<'_> {
    fn sample(&self, time: f64, budget: &IterationBudget<'_>) -> Result<Sample, SearchStop> {
        budget.spend()?;
        let height = (self.climb - self.gravity * time / 2.0) * time;
        Ok(Sample::new(time, DVec3::ZERO, height - self.frame.target_at(time).dot(self.up)))
    }

    fn sag(&self, from: &Sample, to: &Sample) -> f64 {
        self.frame.target_sag(from.time, to.time) + self.gravity * (to.time - from.time).powi(2) / 8.0
    }
}

impl ShotGap for ApexGap<'_> {
    fn aim(&self, sample: &Sample) -> Option<Aim> {
        self.over_target(sample.time)
    }

    fn last_resort(&self) -> Aim {
        let time = (2.0 * self.climb / self.gravity).min(self.frame.problem.limits.max_time);
        self.over_target(time).unwrap_or_else(|| self.launched(0.0, DVec3::ZERO))
    }
}

pub fn find(
    frame: &LaunchFrame<'_>,
    height: f64,
    query: Query,
    budget: &IterationBudget<'_>,
    on_shot: OnShot<'_>,
) -> Report {
    let up = frame.problem.projectile.flight.up();
    let gravity = -frame.problem.projectile.flight.gravity().dot(up);
    let gap = ApexGap { frame, up, gravity, climb: (2.0 * gravity * height).sqrt() };
    let apex_time = (2.0 * height / gravity).sqrt();
    if apex_time > query.max_time {
        return Report {
            ending: SearchEnd::OutOfReach,
            attempt: gap.last_resort(),
            shortfall: f64::INFINITY,
        };
    }
    ShotSearch { frame, gap: &gap, times: apex_time..=query.max_time, query }
        .iterate(apex_time, budget, on_shot)
}
