//! The shots that the virtual guns would have fired at one request, and whether they hit.

use arrayvec::ArrayVec;
use glam::DVec3;

use super::record::{GUNS, Record, Score, VirtualGun};
use crate::track::Trail;

/// Seconds over which a target's velocity is measured as a shot passes it.
const PASSING: f64 = 0.05;

/// A shot's last stretch, taken as straight.
#[derive(Clone, Copy)]
pub struct Pass {
    /// When the shot passes, on the track's clock. It is then at `point`.
    pub time: f64,
    pub point: DVec3,
    pub direction: DVec3,
    /// Seconds a unit of length: zero for a beam.
    pub slowness: f64,
}

impl Pass {
    /// How near the shot comes to the target. A target that the shot kills is not seen again, so its path is
    /// extrapolated.
    pub fn miss(&self, trail: Trail<'_>) -> f64 {
        let seen = self.time.min(trail.now());
        let velocity = trail.velocity((seen + PASSING / 2.0).min(trail.now()), PASSING);
        let passing = (self.direction - velocity * self.slowness).normalize_or(self.direction);
        (trail.at(seen) + velocity * (self.time - seen) - self.point).reject_from_normalized(passing).length()
    }
}

#[derive(Clone, Copy)]
pub struct VirtualShot {
    pub gun: VirtualGun,
    pub pass: Pass,
}

/// What each gun would have fired at one request, and what their pooled forecast would.
#[derive(Clone)]
pub struct Contest {
    pub shots: Vec<VirtualShot>,
    pub pooled: Pass,
    /// The pooled shot's chance, before the record corrects it.
    pub claim: f64,
}

#[derive(Clone)]
pub struct Wave {
    /// Copied from [`super::LearnerSnapshot::track`].
    pub track: u64,
    pub up: DVec3,
    /// The miss that counts as a hit.
    pub radius: f64,
    /// Whether `radius` alone decides a hit. With hitboxes or a blast it does not.
    pub is_ball: bool,
    /// The time of the track's newest sample at the request.
    pub asked_at: f64,
    /// This and the next two describe the shot that was returned. The time is on the track's clock.
    pub launch_time: f64,
    pub launch_position: DVec3,
    pub hit_probability: f64,
    /// `None` if none was due, and once it has been scored.
    pub contest: Option<Contest>,
}

impl Wave {
    pub(super) fn last_pass(&self) -> f64 {
        self.contest
            .iter()
            .flat_map(|contest| &contest.shots)
            .map(|shot| shot.pass.time)
            .fold(self.launch_time, f64::max)
    }

    pub(super) fn score(&mut self, trail: Trail<'_>, weight: f64, record: &mut Record) {
        let Some(Contest { shots, pooled, claim }) = self.contest.take() else { return };
        let score = |shot: &VirtualShot| Score { gun: shot.gun, miss: shot.pass.miss(trail) / self.radius };
        let scores: ArrayVec<_, GUNS> = shots.iter().map(score).collect();
        if scores.iter().all(|score| !score.miss.is_nan()) {
            record.score(&scores, weight);
            if !record.counts_real_shots(self.is_ball) {
                record.calibration.update(claim, pooled.miss(trail) <= self.radius, weight);
            }
        }
    }
}
