//! Global minima, by branch and bound.

use std::ops::RangeInclusive;

use super::chord::Chord;
use super::gap::{Gap, midpoint};
use super::search::Search;
use crate::budget::SearchStop;

/// Splits every stretch between neighbouring `samples` at the time that `split` names, round after
/// round, until it names none. Breadth first, so that a good bound from anywhere prunes everywhere.
pub fn subdivide<T: Copy>(
    samples: [T; 2],
    mut split: impl FnMut(&T, &T) -> Result<Option<T>, SearchStop>,
) -> Result<(), SearchStop> {
    let mut stretches = std::collections::VecDeque::from([samples]);
    while let Some([from, to]) = stretches.pop_front() {
        if let Some(middle) = split(&from, &to)? {
            stretches.extend([[from, middle], [middle, to]]);
        }
    }
    Ok(())
}

/// Looks for the smallest gap within `times`, and leaves it in [`Search::best`]. A root that turns
/// up is reported as usual. Misses up to `exact_below` are found to the search's full precision,
/// and wider ones to `relative_precision`. At 1, a wider miss is only shown to be wider.
pub fn closest_approach<G: Gap>(
    search: &mut Search<'_, G>,
    times: &RangeInclusive<f64>,
    exact_below: f64,
    relative_precision: f64,
) -> Result<(), SearchStop> {
    let ends = [search.sample(*times.start())?, search.sample(*times.end())?];
    let mut samples = ends.to_vec();
    let mut crossed = ends[0].crosses(&ends[1]);
    subdivide(ends, |from, to| {
        let best = search.best().map_or(f64::INFINITY, |best| best.miss());
        let good_enough =
            search.precision.max((best - exact_below) * relative_precision) + 2.0 * from.error.max(to.error);
        let (chord, sag) = (Chord::new(from, to), search.gap.sag(from, to));
        if crossed || best <= search.precision || chord.clearance(sag) >= best - good_enough {
            return Ok(None);
        }
        // Where the chord is the better part of the promise, it also knows where to look.
        let (lowest_at, lowest) = chord.lowest();
        let trusted = from.out_of_reach() && from.gap.min(to.gap) - lowest > sag;
        let inside = Some(lowest_at).filter(|&time| trusted && from.time < time && time < to.time);
        let Some(time) = inside.or_else(|| midpoint(from.time, to.time)) else { return Ok(None) };
        let sample = search.sample(time)?;
        crossed = sample.crosses(from);
        samples.push(sample);
        Ok(Some(sample))
    })?;
    if crossed {
        samples.sort_by(|one, other| one.time.total_cmp(&other.time));
        samples.into_iter().try_for_each(|sample| search.visit(sample))?;
        search.end_pass()?;
    }
    Ok(())
}
