//! How near a shot in flight comes to its target.

use glam::DVec3;

use crate::budget::{IterationBudget, SearchStop};
use crate::context::LaunchFrame;
use crate::flight::Curve;
use crate::roots::{self, Gap, Sample, Search};

/// Far more samples than any smooth pair of paths needs.
const MAX_SAMPLES: u32 = 2000;
/// A distance beyond the contact distance is found to this fraction of itself.
const RELATIVE_PRECISION: f64 = 1e-3;

/// The distance between the two, by the fraction of the curve flown.
struct Separation<'a> {
    frame: &'a LaunchFrame<'a>,
    curve: &'a Curve<'a>,
}

impl Gap for Separation<'_> {
    fn sample(&self, fraction: f64, budget: &IterationBudget<'_>) -> Result<Sample, SearchStop> {
        budget.work.charge(3);
        budget.spend()?;
        Ok(Sample::new(fraction, self.frame.relative(self.curve, fraction), 0.0))
    }

    fn sag(&self, from: &Sample, to: &Sample) -> f64 {
        let duration = self.curve.duration();
        self.curve.sag(from.time, to.time) + self.frame.target_sag(from.time * duration, to.time * duration)
    }
}

/// The fraction of the curve at which their centres are nearest, up to `fraction`, and the distance.
/// That is one that was seen, so it is never too small.
pub fn closest_approach(frame: &LaunchFrame<'_>, curve: &Curve<'_>, fraction: f64) -> (f64, f64) {
    closest_within(frame, curve, fraction, RELATIVE_PRECISION)
}

/// Likewise to the tolerance, however far apart they stay.
pub fn exactly_closest(frame: &LaunchFrame<'_>, curve: &Curve<'_>, fraction: f64) -> (f64, f64) {
    closest_within(frame, curve, fraction, 0.0)
}

fn closest_within(
    frame: &LaunchFrame<'_>,
    curve: &Curve<'_>,
    fraction: f64,
    relative_precision: f64,
) -> (f64, f64) {
    let problem = frame.problem;
    let separation = Separation { frame, curve };
    let budget = IterationBudget::new(MAX_SAMPLES, frame.work);
    let mut ignore = |_: &Sample| Ok(());
    let mut search = Search::new(&separation, problem.limits.tolerance, &budget, &mut ignore);
    // If the budget runs out, the nearest sample so far is still the best answer.
    let _ =
        roots::closest_approach(&mut search, &(0.0..=fraction), frame.contact_distance, relative_precision);
    search.best().map_or((0.0, f64::INFINITY), |best| (best.time, best.gap))
}

/// The time near `guess`, and up to `latest`, at which an offset is shortest, by the Gauss-Newton method.
pub fn nearest_time(apart: impl Fn(f64) -> DVec3, guess: f64, latest: f64) -> f64 {
    const MAX_STEPS: u32 = 8;
    /// Seconds: a step after which the time is found to about its square, and one over which a velocity is measured.
    const SETTLED: f64 = 1e-4;
    const MOMENT: f64 = 1e-6;
    let mut time = guess.min(latest);
    for _ in 0..MAX_STEPS {
        let here = apart(time);
        let velocity = (apart(time + MOMENT) - here) / MOMENT;
        let next = (time - here.dot(velocity) / velocity.length_squared())
            .min(2.0 * time + 0.5)
            .min(latest)
            .max(0.0);
        if (std::mem::replace(&mut time, next) - next).abs() < SETTLED {
            break;
        }
    }
    time
}
