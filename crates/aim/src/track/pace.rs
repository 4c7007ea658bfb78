//! Evens out a trail's pace, and leaves its shape alone.
//!
//! Jitter in the samples' times puts each too far along the path or not far enough. So the distance that has been
//! covered is smoothed by a Kalman filter and its backward pass, and each sample is slid along the path to match.

use glam::{DMat2, DVec2, DVec3};

use super::trail::Trail;

/// In steps between samples: the spans that the filter may average over. The first is as good as none.
const SPANS: [f64; 5] = [0.25, 0.6, 1.0, 1.6, 2.5];
/// With fewer samples, there is no telling jitter from a change of pace.
const FEWEST: usize = 8;

/// The distance and the speed, and their covariance in variances of one sample.
type Estimate = (DVec2, DMat2);

/// The positions, and the covariance of the newest one's distance and speed. `None` if its pace is even already.
pub fn evened(trail: Trail<'_>) -> Option<(Vec<DVec3>, DMat2)> {
    (trail.times.len() >= FEWEST).then_some(())?;
    let steps = trail.positions.array_windows().map(|[from, to]| from.distance(*to));
    let distances: Vec<_> = [0.0]
        .into_iter()
        .chain(steps)
        .scan(0.0, |sum, step| {
            *sum += step;
            Some(*sum)
        })
        .collect();
    let usual = trail.duration() / (trail.times.len() - 1) as f64;
    let times: Vec<_> = trail.times.iter().map(|time| (time - trail.times[0]) / usual).collect();
    // The likelihood has one peak.
    let mut best = (SPANS[0], filter(&times, &distances, SPANS[0], |_, _| ()));
    for span in &SPANS[1..] {
        let loss = filter(&times, &distances, *span, |_, _| ());
        if loss.0 < best.1.0 { best = (*span, loss) } else { break }
    }
    (best.0 > SPANS[0]).then_some(())?;

    let mut passes = Vec::with_capacity(times.len());
    filter(&times, &distances, best.0, |predicted, corrected| passes.push((predicted, corrected)));
    let (mut positions, mut later) = (trail.positions.to_vec(), passes[passes.len() - 1].1.0);
    for index in (1..times.len()).rev() {
        if let Some(((predicted, doubt), _)) = passes.get(index) {
            let (estimate, covariance) = passes[index - 1].1;
            let onward = transition(times[index + 1] - times[index]);
            later = estimate + covariance * onward.transpose() * doubt.inverse() * (later - *predicted);
        }
        let shift = later.x - distances[index];
        let next = if shift > 0.0 { (index + 1).min(times.len() - 1) } else { index };
        let step = trail.positions[next] - trail.positions[next - 1];
        positions[index] +=
            Some(step.normalize_or_zero() * shift).filter(|shift| shift.is_finite()).unwrap_or_default();
    }
    let in_seconds = DMat2::from_diagonal(DVec2::new(1.0, usual.recip()));
    Some((positions, in_seconds * passes[passes.len() - 1].1.1 * in_seconds * best.1.1))
}

fn transition(step: f64) -> DMat2 {
    DMat2::from_cols(DVec2::X, DVec2::new(step, 1.0))
}

/// Gives `each` the estimates before and after each sample but the first. Returns minus twice the log likelihood, and the
/// variance of one sample.
fn filter(
    times: &[f64],
    distances: &[f64],
    span: f64,
    mut each: impl FnMut(Estimate, Estimate),
) -> (f64, f64) {
    let (mut estimate, mut covariance) = (DVec2::ZERO, DMat2::from_diagonal(DVec2::new(1.0, 1e6)));
    let (mut squares, mut volume, mut logs, unrest) = (0.0, 1.0_f64, 0.0, span.powi(-4));
    for (index, ([before, time], distance)) in times.array_windows().zip(&distances[1..]).enumerate() {
        let (step, onward) = (time - before, transition(time - before));
        let drift =
            DMat2::from_cols_array(&[step * step / 3.0, step / 2.0, step / 2.0, 1.0]) * (step * unrest);
        let predicted = (onward * estimate, onward * covariance * onward.transpose() + drift);
        let (error, variance) = (distance - predicted.0.x, predicted.1.x_axis.x + 1.0);
        let gain = predicted.1.x_axis / variance;
        estimate = predicted.0 + gain * error;
        covariance = predicted.1 - DMat2::from_cols(gain * predicted.1.x_axis.x, gain * predicted.1.x_axis.y);
        each(predicted, (estimate, covariance));
        if index > 0 {
            (squares, volume) = (squares + error * error / variance, volume * variance);
            if volume > 1e100 {
                logs += std::mem::replace(&mut volume, 1.0).ln();
            }
        }
    }
    let count = (times.len() - 2) as f64;
    (count * squares.ln() + logs + volume.ln(), squares / count)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::Rng;

    #[test]
    fn it_takes_out_jitter_and_leaves_a_clean_trail_alone() {
        let path = |time: f64| DVec3::new(15.0 * time + (0.9 * time).sin(), 3.0 * (2.0 * time).sin(), 0.0);
        let (times, mut rng): (Vec<_>, _) =
            ((0..150).map(|step| f64::from(step) / 15.0).collect(), Rng::new(1));
        let clean: Vec<_> = times.iter().map(|&time| path(time)).collect();
        assert!(evened(Trail { times: &times, positions: &clean }).is_none());

        let jittered: Vec<_> = times.iter().map(|time| path(time + 0.04 * (rng.uniform() - 0.5))).collect();
        let (even, _) = evened(Trail { times: &times, positions: &jittered }).unwrap();
        let error = |positions: &[DVec3]| {
            positions.iter().zip(&clean).map(|(one, other)| one.distance(*other)).sum::<f64>()
        };
        assert!(error(&even) < 0.6 * error(&jittered), "{} {}", error(&even), error(&jittered));
    }
}
