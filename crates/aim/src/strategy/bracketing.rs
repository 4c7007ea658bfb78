//! Moves on only over stretches of time that are proved to hold no root, or are straight enough
//! for their roots to be read off.
//!
//! The proof is [`Chord::clearance`]. If the gap's sag is a true bound, no root is passed over,
//! however brief. Sag shrinks with the square of a stretch's length, so far from the target the
//! stretches are long, and near a root they narrow quadratically.

use std::ops::RangeInclusive;

use crate::budget::SearchStop;
use crate::roots::{Chord, Gap, Sample, Search, midpoint};

/// A stretch that sags by less than this fraction of the band is as good as straight.
const STRAIGHT: f64 = 0.25;
/// Each look ahead reaches this many times as far as the last.
const GROWTH: f64 = 3.0;

/// `first_step` is a guess at the first root. Later times are sampled only when they are needed,
/// because for some flights and motions they cost more.
pub fn search<G: Gap>(
    search: &mut Search<'_, G>,
    times: &RangeInclusive<f64>,
    first_step: f64,
) -> Result<(), SearchStop> {
    let mut here = search.advance(*times.start())?;
    let mut step = first_step.max((times.end() - times.start()) * 1e-3);
    // Samples yet to be visited, the nearest last.
    let mut ahead = Vec::with_capacity(16);
    while here.time < *times.end() {
        let Some(&next) = ahead.last() else {
            ahead.push(search.sample((here.time + step).min(*times.end()))?);
            step *= GROWTH;
            continue;
        };
        if let Some(time) = split_time(search, &here, &next) {
            ahead.push(search.sample(time)?);
        } else {
            search.visit(next)?;
            here = next;
            ahead.pop();
        }
    }
    Ok(())
}

/// A time between two samples that must be tried before moving from one to the other.
fn split_time<G: Gap>(search: &Search<'_, G>, from: &Sample, to: &Sample) -> Option<f64> {
    let chord = Chord::new(from, to);
    let sag = search.gap.sag(from, to);
    let clearance = chord.clearance(sag);
    if clearance > search.band || !from.is_apart_from(to) {
        return None;
    }
    let middle = midpoint(from.time, to.time)?;
    let might_hide_roots = clearance <= 0.0 && !from.crosses(to) && sag > 2.0 * search.precision;
    if sag <= search.band * STRAIGHT && !might_hide_roots {
        // The gap is convex here, so its ends show every root unless it dips between them.
        let (lowest_at, lowest) = chord.lowest();
        let dips = lowest < from.gap.min(to.gap) - sag.max(search.precision);
        return Some(lowest_at).filter(|&time| dips && from.time < time && time < to.time);
    }

    // Any root lies in the window in which the chord is within `margin` of zero. Cut off the
    // larger part outside that window; the factor keeps the cut clear of the band.
    let margin = (sag + search.band * 1.5).copysign(from.gap);
    let opens = chord.times_at(margin).next().filter(|_| from.miss() > margin.abs());
    let closes = chord.times_at(margin.copysign(to.gap)).last().filter(|_| to.miss() > margin.abs());
    let before = opens.map_or(0.0, |time| time - from.time);
    let after = closes.map_or(0.0, |time| to.time - time);
    if before.max(after) < (to.time - from.time) / 3.0 {
        Some(middle)
    } else if before >= after {
        opens
    } else {
        closes
    }
}
