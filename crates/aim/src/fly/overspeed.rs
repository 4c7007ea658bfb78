//! Whether a flight passes a speed cap that it was not held to.

use std::borrow::Borrow;

use glam::DVec3;

use crate::flight::{Curve, Flight};
use crate::solution::Overspeed;

/// A flight's speed changes smoothly, except at the times that are added to this many.
const SAMPLES: u32 = 32;
/// Seconds over which a speed is measured where there are no ticks.
const MOMENT: f64 = 1e-5;
/// A speed that is this fraction over the cap is at it.
const ROUNDING: f64 = 1e-6;

/// For a flight up to `until` that leaves at `velocity`. `curve` is asked to fly it for a time only if it might pass the
/// cap.
pub fn overspeed<'a, C: Borrow<Curve<'a>>>(
    flight: &Flight,
    cap: f64,
    (velocity, until): (DVec3, f64),
    curve: impl FnOnce(f64) -> C,
) -> Option<Overspeed> {
    // The speed at the end of a tick can shape all of it, and it takes two ticks to see a gain.
    let until =
        flight.tick().filter(|_| until > 0.0).map_or(until, |tick| (until / tick).ceil().max(2.0) * tick);
    if flight.speed_bound(velocity.length(), until) <= cap {
        return None;
    }
    let (curve, window) = (curve(until), flight.tick().unwrap_or(MOMENT));
    let curve = curve.borrow();
    let even = (1..=SAMPLES).map(|index| until * f64::from(index) / f64::from(SAMPLES));
    let sudden = curve.bounces().iter().map(|bounce| bounce.time).chain([window, flight.thrust().burn_time]);
    let times = even.chain(sudden).filter(|time| (window..=until).contains(time));
    let mean = |time: f64| curve.at(time).distance(curve.at(time - window)) / window;
    // Within a tick it can be faster than its mean, by what it gains in a tick.
    let most = |time: f64| {
        let gain = if time >= 2.0 * window { mean(time) - mean(time - window) } else { 0.0 };
        mean(time) + gain.clamp(0.0, flight.steady_pull() * window)
    };
    let speed = times.map(most).fold(velocity.length(), f64::max);
    (speed > cap * (1.0 + ROUNDING)).then_some(Overspeed { speed, cap, is_targets: false })
}
