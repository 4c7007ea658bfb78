//! Finds the time after which a target's movement repeats.

use glam::DVec3;

use crate::aim::track::{REMEMBERED, Trail};

/// Seconds between the velocities that are compared: about a network tick.
const STEP: f64 = 0.05;
/// Seconds. Each velocity is a mean over this long, which smooths out jitter.
const WINDOW: f64 = 0.15;
/// In steps. Comparing more than four seconds costs time, and tells no more.
const MOST: usize = 80;
/// In steps. Over fewer, a match could be chance.
const LEAST: usize = 12;
/// A lag is a period only if it fits this much better than the shorter lags do on average.
const CONVINCING: f64 = 0.35;

pub fn find(trail: Trail<'_>) -> Option<f64> {
    let span = trail.duration().min(REMEMBERED) - WINDOW;
    let velocity = |age: f64| trail.velocity(trail.now() - age, WINDOW);
    let velocities: Vec<DVec3> =
        (0..(span / STEP) as usize).map(|step| velocity(step as f64 * STEP)).collect();
    let mismatch = |older: &mut dyn Iterator<Item = DVec3>, count: usize| {
        velocities.iter().take(count).zip(older).map(|(now, then)| now.distance_squared(then)).sum::<f64>()
            / count as f64
    };
    let overlap = |lag: usize| (velocities.len() - lag).min(MOST);

    // Measuring against the shorter lags keeps smooth movement from passing for a short period.
    let (mut total, mut best) = (0.0, (0, CONVINCING));
    // Half a period or more is compared, or any two straight stretches would match.
    for lag in 1..velocities.len().saturating_sub(LEAST).min(2 * velocities.len() / 3) {
        let error = mismatch(&mut velocities[lag..].iter().copied(), overlap(lag));
        total += error;
        let relative = error * lag as f64 / total;
        if relative < best.1 {
            best = (lag, relative);
        } else if best.0 > 0 && best.1 < CONVINCING / 2.0 {
            break;
        }
    }
    let lag = Some(best.0).filter(|&lag| lag > 0)?;
    let error_at = |period: f64| {
        mismatch(&mut (0..).map(|step| velocity(period + f64::from(step) * STEP)), overlap(lag))
    };
    let finer = (-4..=4).map(|eighths| (lag as f64 + f64::from(eighths) / 8.0) * STEP);
    finer
        .map(|period| (period, error_at(period)))
        .min_by(|one, other| one.1.total_cmp(&other.1))
        .map(|best| best.0)
}
