//! Tells a teleport or a respawn from movement, in any unit.

use super::trail::Trail;

/// A teleport is this many times as fast as nine in ten moving steps, and as the slower step beside it.
const FASTER: f64 = 5.0;

/// Each step's speed, over no less than the `usual` step: jitter in the clock is not speed.
pub fn speeds(trail: Trail<'_>, usual: f64) -> Vec<f64> {
    let steps = trail.times.array_windows().zip(trail.positions.array_windows());
    steps.map(|([start, end], [from, to])| from.distance(*to) / (end - start).max(usual)).collect()
}

/// The speed that nine in ten moving steps keep under.
pub fn brisk_speed(speeds: &[f64]) -> f64 {
    quantile(speeds.iter().copied().filter(|&speed| speed > 0.0).collect(), 0.9).unwrap_or(0.0)
}

pub fn quantile(mut values: Vec<f64>, fraction: f64) -> Option<f64> {
    let place = (values.len().checked_sub(1)? as f64 * fraction) as usize;
    Some(*values.select_nth_unstable_by(place, f64::total_cmp).1)
}

pub fn is_teleport(speeds: &[f64], step: usize, brisk: f64) -> bool {
    let beside = |other: usize| speeds.get(other).copied().unwrap_or(0.0);
    speeds[step] > FASTER * brisk
        && speeds[step] > FASTER * beside(step.wrapping_sub(1)).min(beside(step + 1))
}

/// A quick proof that no step is a teleport, with no roots or sorting: over a tenth of the steps are near the
/// fastest.
fn is_even(trail: Trail<'_>, usual: f64) -> bool {
    let squares = || trail.positions.array_windows().map(|[from, to]| from.distance_squared(*to));
    let fastest = squares().fold(0.0, |most, square| if square > most { square } else { most })
        / (FASTER * usual).powi(2);
    let is_brisk =
        |(square, [start, end]): &(f64, &[f64; 2])| *square >= fastest * (end - start).max(usual).powi(2);
    squares().zip(trail.times.array_windows()).filter(is_brisk).nth(trail.times.len() / 10 + 2).is_some()
}

/// The part of the trail after its last teleport.
pub fn since_last(trail: Trail<'_>) -> Trail<'_> {
    let usual = trail.duration() / trail.times.len() as f64;
    if is_even(trail, usual) {
        return trail;
    }
    let speeds = speeds(trail, usual);
    let brisk = brisk_speed(&speeds);
    let first = (0..speeds.len()).rfind(|&step| is_teleport(&speeds, step, brisk)).map_or(0, |step| step + 1);
    Trail { times: &trail.times[first..], positions: &trail.positions[first..] }
}
