//! Global minima, by branch and bound.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use super::chord::Chord;
use super::gap::{Gap, midpoint};
use super::search::Search;
use crate::budget::SearchStop;

/// Splits every stretch between neighbouring `samples` at the time that `split` names, round after
/// round, until it names none. Breadth first, so that a good bound from anywhere prunes everywhere.
pub fn subdivide<T: Copy>(
    samples: &[T],
    mut split: impl FnMut(&T, &T) -> Result<Option<T>, SearchStop>,
) -> Result<(), SearchStop> {
    let mut stretches = samples.array_windows().copied().collect::<VecDeque<[T; 2]>>();
    while let Some([from, to]) = stretches.pop_front() {
        if let Some(middle) = split(&from, &to)? {
            stretches.extend([[from, middle], [middle, to]]);
        }
    }
    Ok(())
}

/// Looks for the smallest gap within `times`, from the samples so far, and leaves it in [`Search::best`]. A root that turns
/// up is reported as usual. Misses up to `exact_below` are found to the search's full precision,
/// and wider ones to `relative_precision`. At 1, a wider miss is only shown to be wider.
pub fn closest_approach<G: Gap>(
    search: &mut Search<'_, G>,
    times: &RangeInclusive<f64>,
    exact_below: f64,
    relative_precision: f64,
) -> Result<(), SearchStop> {
    search.room = usize::MAX;
    for end in [*times.start(), *times.end()] {
        if search.samples.iter().all(|sample| sample.time != end) {
            search.sample(end)?;
        }
    }
    let in_order = |search: &Search<'_, G>| {
        let mut samples = search.samples.clone();
        samples.retain(|sample| times.contains(&sample.time));
        samples.sort_by(|one, other| one.time.total_cmp(&other.time));
        samples
    };
    let mut crossed = false;
    subdivide(&in_order(search), |from, to| {
        let best = search.best().map_or(f64::INFINITY, |best| best.miss());
        let good_enough =
            search.precision.max((best - exact_below) * relative_precision) + 2.0 * from.error.max(to.error);
        let (chord, sag) = (Chord::new(from, to), search.gap.sag(from, to));
        // A change of sides is left to the pass below.
        let is_spent = from.crosses(to) || !from.is_apart_from(to);
        if crossed || is_spent || best <= search.precision || chord.clearance(sag) >= best - good_enough {
            return Ok(None);
        }
        // Where the chord is the better part of the promise, it also knows where to look.
        let (lowest_at, lowest) = chord.lowest();
        let trusted = from.out_of_reach() && from.gap.min(to.gap) - lowest > sag;
        let inside = Some(lowest_at).filter(|&time| trusted && from.time < time && time < to.time);
        let Some(time) = inside.or_else(|| midpoint(from.time, to.time)) else { return Ok(None) };
        let sample = search.sample(time)?;
        crossed = sample.crosses(from) && !sample.is_vague;
        Ok(Some(sample))
    })?;
    let samples = in_order(search);
    if samples.array_windows().any(|[from, to]| from.crosses(to)) {
        samples.into_iter().try_for_each(|sample| search.visit(sample))?;
        search.end_pass()?;
    }
    Ok(())
}
