//! Finds the time after which a target's movement repeats.

use glam::Vec4;

use crate::track::{REMEMBERED, Trail};

/// Seconds between the velocities that are compared: about a network tick.
const STEP: f64 = 0.05;
/// In steps. Each velocity is a mean over this long, which smooths out jitter.
const WINDOW: usize = 3;
/// In steps. Comparing more than four seconds costs time, and tells no more.
const MOST: usize = 80;
/// In steps. Over fewer, a match could be chance.
const LEAST: usize = 12;
/// A lag is a period only if it fits this much better than the shorter lags do on average.
const CONVINCING: f64 = 0.35;

/// Velocities a step apart, newest first. Each axis has its own list, so that they are compared in vector lanes.
struct Velocities([Vec<f32>; 3]);

impl Velocities {
    /// `count` velocities, from `age` seconds ago backward, each as the `unit`s moved in one window.
    fn of(trail: Trail<'_>, age: f64, count: usize, unit: f64) -> Self {
        let places: Vec<_> =
            (0..count + WINDOW).map(|step| trail.at(trail.now() - age - step as f64 * STEP)).collect();
        let scale = unit.recip();
        Self([0, 1, 2].map(|axis| {
            places
                .iter()
                .zip(&places[WINDOW..])
                .map(|(to, from)| ((to[axis] - from[axis]) * scale) as f32)
                .collect()
        }))
    }

    /// The mean squared difference between the first `count` of these, and those of `older` from `lag` on.
    fn mismatch(&self, older: &Self, lag: usize, count: usize) -> f64 {
        let (mut sums, mut rest) = (Vec4::ZERO, 0.0);
        for (now, then) in self.0.iter().zip(&older.0) {
            let (now, then) = (now[..count].as_chunks::<4>(), then[lag..][..count].as_chunks::<4>());
            let apart = now.0.iter().zip(then.0).map(|(&now, &then)| Vec4::from(now) - Vec4::from(then));
            sums += apart.map(|apart| apart * apart).sum::<Vec4>();
            rest += now.1.iter().zip(then.1).map(|(now, then)| (now - then).powi(2)).sum::<f32>();
        }
        f64::from(sums.element_sum() + rest) / count as f64
    }
}

pub fn find(trail: Trail<'_>) -> Option<f64> {
    let count = ((trail.duration().min(REMEMBERED) / STEP) as usize).checked_sub(WINDOW)?;
    // Any length of about the trail's size keeps single precision in range.
    let unit =
        trail.positions.iter().step_by(7).map(|place| (*place - trail.here()).abs().element_sum()).sum();
    let velocities = Velocities::of(trail, 0.0, count, unit);
    let overlap = |lag: usize| (count - lag).min(MOST);
    // Measuring against the shorter lags keeps smooth movement from passing for a short period.
    let (mut total, mut best) = (0.0, (0, CONVINCING));
    // Half a period or more is compared, or any two straight stretches would match.
    for lag in 1..count.saturating_sub(LEAST).min(2 * count / 3) {
        let error = velocities.mismatch(&velocities, lag, overlap(lag));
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
        velocities.mismatch(&Velocities::of(trail, period, overlap(lag), unit), 0, overlap(lag))
    };
    let finer = (-4..=4).map(|eighths| (lag as f64 + f64::from(eighths) / 8.0) * STEP);
    finer
        .map(|period| (period, error_at(period)))
        .min_by(|one, other| one.1.total_cmp(&other.1))
        .map(|best| best.0)
}
