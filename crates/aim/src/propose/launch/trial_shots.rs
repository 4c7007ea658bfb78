//! A given muzzle speed under any forces for which the reach is no longer quite a sphere.
//!
//! Each trial shot gives the sphere that fits the reach around its own direction. For a flight
//! time, trials are repeated until the direction to the target from that sphere's centre is the
//! trial's own. The gap is then the target's distance beyond the projectile, and the strategies
//! search it like any other.

use std::cell::Cell;

use glam::DVec3;

use super::fixed_speed::direct_time;
use super::shot_search::{ShotGap, ShotSearch};
use crate::budget::{IterationBudget, SearchStop};
use crate::context::{Aim, LaunchFrame};
use crate::flight::{Start, TrialFlight};
use crate::mount::Muzzle;
use crate::numbers::direction_of;
use crate::propose::corrector::Corrector;
use crate::propose::query::{OnShot, Query, Report};
use crate::roots::{Gap, Sample};

/// The fraction of the tolerance to which roots are polished. Integration is noisier below it.
pub const INTEGRATED_POLISH: f64 = 0.02;
/// Away from a root, a gap is needed only to this fraction of itself.
const RELATIVE_ERROR: f64 = 0.01;
/// Or to this fraction of what it is wider than the least so far.
const FAR_ERROR: f64 = 0.2;
/// Deep inside the reach, no direction need be the one. Elsewhere half as many are plenty.
const MAX_TRIALS: u32 = 16;

struct TrialGap<'a, F> {
    frame: &'a LaunchFrame<'a>,
    flight: &'a F,
    muzzle: Muzzle,
    /// Where the last sample aimed: the first trial of the next.
    direction: Cell<DVec3>,
    least_miss: Cell<f64>,
}

impl<F> TrialGap<'_, F> {
    fn start(&self, direction: DVec3) -> Start {
        self.frame.start(self.muzzle.speed, direction)
    }
}

impl<F: TrialFlight> Gap for TrialGap<'_, F> {
    fn sample(&self, time: f64, budget: &IterationBudget<'_>) -> Result<Sample, SearchStop> {
        let tolerance = self.frame.problem.limits.tolerance;
        let target = self.frame.target_at(time);
        let anisotropy = self.flight.anisotropy(&self.start(self.direction.get()), time);
        let mut corrector = Corrector::new(self.direction.get());
        let mut trials = 0;
        loop {
            budget.spend()?;
            trials += 1;
            let tried = corrector.direction;
            let reach = self.flight.arrival(self.start(tried), time, tolerance, budget.work);
            let reach = reach.ok_or(SearchStop::Exhausted)?.reach;
            let sample = Sample::new(time, target - reach.centre, self.muzzle.sphere_radius(reach.radius));
            let wanted = direction_of(self.frame.sight_through(sample.offset).0).unwrap_or(tried);
            let error = anisotropy * reach.radius * wanted.distance(tried);
            let beyond = (sample.gap - self.least_miss.get()) * FAR_ERROR;
            let enough = (tolerance * INTEGRATED_POLISH).max(sample.miss() * RELATIVE_ERROR).max(beyond);
            if error <= enough || trials == MAX_TRIALS || corrector.has_stalled() {
                self.direction.set(wanted);
                self.least_miss.update(|least| least.min(sample.miss()));
                let (error, is_vague) = (error.min(enough.max(sample.miss() / 2.0)), error > enough);
                return Ok(Sample { error, is_vague, ..sample });
            }
            corrector.turn(wanted - tried);
        }
    }

    fn sag(&self, from: &Sample, to: &Sample) -> f64 {
        // The two spheres fit two directions, and the reach between them may bulge or dip. This
        // term is an estimate with a margin, where the others are bounds.
        let turned = from.offset.normalize_or_zero().distance_squared(to.offset.normalize_or_zero());
        let start = self.start(self.direction.get());
        let bulge = self.flight.anisotropy(&start, to.time) * to.reach * turned / 8.0;
        self.frame.target_sag(from.time, to.time)
            + self.flight.sag(&start, from.time, to.time)
            + self.muzzle.sphere_sag(from.reach, to.reach)
            + bulge
            + from.error.max(to.error)
    }

    fn polish(&self) -> f64 {
        INTEGRATED_POLISH
    }
}

impl<F: TrialFlight> ShotGap for TrialGap<'_, F> {
    fn aim(&self, sample: &Sample) -> Option<Aim> {
        let (toward, is_exact) = self.frame.sight_through(sample.offset);
        is_exact.then(|| self.frame.aim(sample.time, toward, self.muzzle.speed))
    }

    fn last_resort(&self) -> Aim {
        self.frame.aim_through(0.0, self.frame.target_at(0.0), self.muzzle.speed)
    }
}

pub fn find(
    frame: &LaunchFrame<'_>,
    flight: &impl TrialFlight,
    speed: f64,
    query: Query,
    budget: &IterationBudget<'_>,
    on_shot: OnShot<'_>,
) -> Report {
    let direction = Cell::new(direction_of(frame.target_at(0.0)).unwrap_or(DVec3::X));
    let gap = TrialGap {
        frame,
        flight,
        muzzle: frame.muzzle(speed),
        direction,
        least_miss: Cell::new(f64::INFINITY),
    };
    let shots = ShotSearch { frame, gap: &gap, times: 0.0..=query.max_time, query };
    shots.iterate(direct_time(frame, speed), budget, on_shot)
}
