//! How rough the samples are, measured with no model of the flight.
//!
//! A divided difference of high order cancels any smooth path and leaves the noise. With its weights
//! scaled to unit length, it is as large as one sample's error (Gasser, Sroka and Jennen-Steinmetz).

use glam::DVec3;
use leadshot_aim::track::teleports::quantile;

use super::flights::{Log, MIN_SAMPLES};

const WINDOW: usize = 6;
const _: () = assert!(WINDOW <= MIN_SAMPLES);

/// The error that three samples in four stay under. A quantile, so that a bounce does not pass for noise.
pub fn noise(log: &Log) -> f64 {
    let windows = log.flights.iter().flat_map(|flight| {
        flight.times.array_windows::<WINDOW>().zip(flight.positions.array_windows::<WINDOW>())
    });
    let errors = windows.map(|(times, positions)| pseudo_residual(times, positions));
    quantile(errors.filter(|error| error.is_finite()).collect(), 0.75).unwrap_or(0.0)
}

fn pseudo_residual(times: &[f64; WINDOW], positions: &[DVec3; WINDOW]) -> f64 {
    let weights = times.map(|time| {
        times.iter().filter(|&&other| other != time).map(|other| time - other).product::<f64>().recip()
    });
    let sum: DVec3 = weights.iter().zip(positions).map(|(weight, position)| *weight * *position).sum();
    sum.length() / weights.iter().map(|weight| weight * weight).sum::<f64>().sqrt()
}
