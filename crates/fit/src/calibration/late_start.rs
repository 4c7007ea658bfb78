//! Whether a log's flights began before their first samples.

use glam::DVec3;
use leadshot_aim::WorkBudget;

use super::fit::Fit;
use super::flights::Log;

/// A first sample is looked for up to this many ticks after the launch.
const LATEST: u32 = 16;

/// The whole number of ticks, in seconds, by which flights that start apart must be flown back to meet.
pub fn lateness(
    log: &Log,
    smooth: &Fit,
    ticks: &[f64],
    tolerance: f64,
    work: &WorkBudget<'_>,
) -> Option<f64> {
    let spread = |back: f64| {
        let earlier = |flight: usize| {
            // The cubic through the fitted flight's start and three later points.
            let later = smooth.guess.fly(log, flight, &[back, 2.0 * back, 3.0 * back], work)?;
            Some(log.flights[flight].start - 6.0 * later[0] + 4.0 * later[1] - later[2])
        };
        Some(width(&(0..log.flights.len()).map(earlier).collect::<Option<Vec<_>>>()?))
    };
    let starts: Vec<_> = log.flights.iter().map(|flight| flight.start).collect();
    let times = ticks.iter().flat_map(|tick| (1..=LATEST).map(move |count| tick * f64::from(count)));
    let spreads =
        times.filter(|_| width(&starts) > 2.0 * tolerance).filter_map(|time| Some((time, spread(time)?)));
    spreads
        .min_by(|one, other| one.1.total_cmp(&other.1))
        .filter(|least| least.1 <= 2.0 * tolerance)
        .map(|least| least.0)
}

fn width(points: &[DVec3]) -> f64 {
    points.iter().map(|point| point.distance(points[0])).fold(0.0, f64::max)
}
