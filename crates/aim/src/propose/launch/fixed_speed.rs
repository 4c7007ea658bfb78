//! A given muzzle speed, with a flight whose reach is exactly a sphere.

use glam::DVec3;

use super::shot_search::{ShotGap, ShotSearch};
use crate::budget::{IterationBudget, SearchStop};
use crate::context::{Aim, LaunchFrame};
use crate::flight::LinearFlight;
use crate::mount::Muzzle;
use crate::propose::query::{OnShot, Query, Report};
use crate::roots::quartic::Quartic;
use crate::roots::{Gap, POLISH, Sample};
use crate::strategy::{Strategy, closed_form};

/// A polynomial is one iteration to the caller. This bounds the samples that check its roots, and
/// that find the closest miss.
const CLOSED_FORM_SAMPLES: u32 = 1000;

struct ReachGap<'a> {
    frame: &'a LaunchFrame<'a>,
    flight: &'a LinearFlight,
    muzzle: Muzzle,
}

impl ReachGap<'_> {
    #[inline(always)]
    fn at(&self, time: f64) -> Sample {
        let reach = self.flight.reach(&self.muzzle, time);
        Sample::new(time, self.frame.target_at(time) - reach.centre, self.muzzle.sphere_radius(reach.radius))
    }
}

impl Gap for ReachGap<'_> {
    #[inline]
    fn sample(&self, time: f64, budget: &IterationBudget<'_>) -> Result<Sample, SearchStop> {
        budget.spend().map(|()| self.at(time))
    }

    fn sag(&self, from: &Sample, to: &Sample) -> f64 {
        self.frame.target_sag(from.time, to.time)
            + self.flight.sag(&self.muzzle, from.time, to.time)
            + self.muzzle.sphere_sag(from.reach, to.reach)
    }
}

impl ShotGap for ReachGap<'_> {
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
    flight: &LinearFlight,
    speed: f64,
    query: Query,
    budget: &IterationBudget<'_>,
    on_shot: OnShot<'_>,
) -> Report {
    let gap = ReachGap { frame, flight, muzzle: frame.muzzle(speed) };
    let shots = ShotSearch { frame, gap: &gap, times: 0.0..=query.max_time, query };
    match (query.strategy, frame.target_coefficients()) {
        (Strategy::ClosedForm, Some(target)) => {
            let mut quartic = quartic(frame, target, flight, speed);
            quartic.0[0] -= frame.problem.shooter.muzzle_offset().powi(2);
            shots.run(&IterationBudget::new(CLOSED_FORM_SAMPLES, budget.work), on_shot, |search| {
                budget.spend()?;
                closed_form::search(search, &shots.times, quartic)
            })
        }
        _ => shots.iterate(direct_time(frame, speed), budget, on_shot),
    }
}

#[inline(always)]
fn quartic(frame: &LaunchFrame<'_>, target: [DVec3; 2], flight: &LinearFlight, speed: f64) -> Quartic {
    let ([velocity, acceleration], muzzle) = (target, frame.muzzle(speed));
    let velocity = velocity + acceleration * frame.launch_time - muzzle.inherited;
    Quartic::of_gap(
        frame.target_at(0.0),
        velocity,
        acceleration - flight.gravity,
        muzzle.radius_after(0.0),
        speed,
    )
}

/// As `launch::shortcut`, for the closed form.
#[inline(always)]
pub fn shortcut(
    frame: &LaunchFrame<'_>,
    target: [DVec3; 2],
    flight: &LinearFlight,
    speed: f64,
    lob: bool,
) -> Option<Aim> {
    let (problem, quartic) = (frame.problem, quartic(frame, target, flight, speed));
    let tolerance = problem.limits.tolerance;
    let time = quartic.proved_root(lob, speed)?;
    let root = ReachGap { frame, flight, muzzle: frame.muzzle(speed) }.at(time);
    if root.miss() <= tolerance * POLISH { Some(frame.aim(time, root.offset, speed)) } else { None }
}

/// The target's present distance over the muzzle speed. For a shot that starts at rest, the time
/// in which its thrust, or else gravity, covers that distance.
pub fn direct_time(frame: &LaunchFrame<'_>, speed: f64) -> f64 {
    let distance = frame.target_at(0.0).length();
    if speed > 0.0 {
        distance / speed
    } else {
        let flight = &frame.problem.projectile.flight;
        let (thrust, gravity) = (flight.thrust().acceleration, flight.gravity().length());
        (2.0 * distance / if thrust > 0.0 { thrust } else { gravity }).sqrt()
    }
}
