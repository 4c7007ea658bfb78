//! Measures the noise in a trail's samples.

use glam::DVec3;

use super::part::Part;
use super::teleports::quantile;
use super::trail::Trail;

#[derive(Clone, Copy, Default)]
pub struct Noise {
    /// Of one sample, summed over the axes. It counts whatever no steady acceleration explains.
    pub variance: f64,
    /// Whether most of that is independent from one sample to the next, as no real movement is.
    pub is_white: bool,
}

/// From the changes in acceleration while it moves. A low quantile of those passes over turns and landings.
pub fn noise<P: Part>(trail: Trail<'_>, part: impl Fn(DVec3) -> P) -> Noise {
    /// The quantile, and about what fraction of the mean square that is for white noise.
    const QUANTILE: (f64, f64) = (0.35, 0.3);
    /// With fewer, there is no telling noise from a few turns.
    const FEWEST: usize = 8;
    /// About this many runs of four samples are looked at.
    const MOST: usize = 150;
    let offsets = |(times, places): (&[f64; 4], &[DVec3; 4])| {
        let steps = [part(places[1] - places[0]), part(places[2] - places[1]), part(places[3] - places[2])];
        let is_still = steps[1] == P::default() && (steps[0] == P::default() || steps[2] == P::default());
        (!is_still).then_some(())?;
        let spans = [times[1] - times[0], times[2] - times[1], times[3] - times[2]];
        let velocities =
            [steps[0] * spans[0].recip(), steps[1] * spans[1].recip(), steps[2] * spans[2].recip()];
        // Each is how far a sample is from the chord of its neighbours, which for white noise has 1.5 variances.
        let scale = spans[1] * spans[0].min(spans[2]);
        let offset = |step: usize| {
            (velocities[step + 1] - velocities[step]) * (scale / (spans[step] + spans[step + 1]))
        };
        let (first, second) = (offset(0), offset(1));
        Some(((first - second).length_squared(), -first.dot(second)))
    };
    let runs = trail.times.array_windows().zip(trail.positions.array_windows());
    // An odd stride does not keep in step with a game that sends every other tick twice.
    let (squares, products): (Vec<_>, Vec<_>) =
        runs.step_by((trail.times.len() / MOST) | 1).filter_map(offsets).unzip();
    let count = squares.len();
    let low = quantile(squares, if count < FEWEST { 0.0 } else { QUANTILE.0 }).unwrap_or(0.0);
    let variance = Some(low / (5.0 * QUANTILE.1)).filter(|variance| variance.is_finite()).unwrap_or(0.0);
    // Under white noise the offsets of neighbours are opposed, by one variance on average. A turn counts as only a few.
    let opposed =
        products.iter().map(|product| product.min(5.0 * variance).max(-5.0 * variance)).sum::<f64>();
    Noise { variance, is_white: count >= FEWEST && opposed > 0.3 * variance * count as f64 }
}
