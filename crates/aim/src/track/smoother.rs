//! Takes the noise out of samples, whether it comes of a sensor, of rounding or of jitter in their times.

use glam::{DMat2, DVec3};

use super::noise::noise;
use super::pace;
use super::stretches::{Stretch, stretches};
use super::trail::Trail;

/// Noise under this fraction of a typical step moves no aim, and smoothing it would only add lag.
const NEGLIGIBLE: f64 = 0.02;

/// Seconds. Where a typical sample's stretch is shorter, the target keeps changing its mind. Parabolas then tell
/// no more than the samples do, and flatter the backtests.
const PLAIN: f64 = 1.3;
/// In root mean square errors: the farthest that a sample is moved.
const FARTHEST: f64 = 3.0;

#[derive(Clone)]
pub struct Smoothed {
    pub positions: Vec<DVec3>,
    /// The root mean square error of a raw sample.
    pub noise: f64,
    /// Of the level movement and of the height: the newest stretch, and the variance of a sample. `None` if the
    /// target changes its mind too often for stretches.
    pub latest: Option<[(Stretch<DVec3>, f64); 2]>,
    /// Then only its pace is evened, and this is the covariance of its distance along its path and its speed.
    pub pace: DMat2,
}

/// Each sample, moved onto the parabola of its stretch if that helps, and otherwise along the path. `None` if they are clean.
pub fn smoothed(trail: Trail<'_>, up: DVec3) -> Option<Smoothed> {
    let steps = trail.positions.array_windows().map(|[from, to]| from.distance_squared(*to));
    let squared_step = steps.sum::<f64>() / trail.times.len() as f64;
    let least = NEGLIGIBLE * NEGLIGIBLE * squared_step;
    let whole =
        Some(noise(trail, |vector| vector)).filter(|noise| noise.is_white && noise.variance > least)?;
    let mut positions = vec![DVec3::ZERO; trail.times.len()];
    let plain = PLAIN.min(trail.duration() / 2.0);
    let mut is_plain = true;
    let latest = [false, true].map(|is_height| {
        let part = |vector: DVec3| {
            if is_height { vector.project_onto_normalized(up) } else { vector.reject_from_normalized(up) }
        };
        // Rounding leaves no trace along an axis until the target moves along it.
        let variance = noise(trail, part).variance.max(whole.variance / 3.0);
        let mut stretches = stretches(trail, part, variance);
        for stretch in &stretches {
            stretch.samples.clone().for_each(|index| positions[index] += stretch.at(trail.times[index]));
        }
        let duration = |stretch: &Stretch<DVec3>| stretch.time - trail.times[stretch.samples.start];
        let mean = stretches.iter().map(|stretch| duration(stretch).powi(2)).sum::<f64>() / trail.duration();
        is_plain &= is_height || mean >= plain;
        (stretches.swap_remove(0), variance)
    });
    let noise = whole.variance.sqrt();
    if !is_plain {
        let (positions, pace) =
            pace::evened(trail).unwrap_or_else(|| (trail.positions.to_vec(), DMat2::ZERO));
        return Some(Smoothed { positions, noise, latest: None, pace });
    }
    // A parabola cuts a corner, and absurd samples give absurd ones.
    for (smooth, &raw) in positions.iter_mut().zip(trail.positions) {
        let shift = (*smooth - raw).clamp_length_max(FARTHEST * noise);
        *smooth = if shift.is_finite() { raw + shift } else { raw };
    }
    Some(Smoothed { positions, noise, latest: Some(latest), pace: DMat2::ZERO })
}
