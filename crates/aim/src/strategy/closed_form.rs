//! Solves `|p + v t + a t²/2|² = (r + s t)²`: a quartic, or a quadratic when `a` is zero.
//!
//! Every real root in range is tried, so a target faster than the shot keeps both of its chances,
//! and equal speeds need no case of their own. Squaring costs half the digits, and can lose or
//! misplace roots that lie close together. So the polynomial's turning points are tried too, and
//! the unsquared gap has the last word.

use std::ops::RangeInclusive;

use arrayvec::ArrayVec;
use polycool::Poly;

use crate::budget::SearchStop;
use crate::roots::quartic::Quartic;
use crate::roots::{Gap, Search};

/// Seconds. Newton's method stops at a step this small, and the error left is about its square.
const TIME_ERROR: f64 = 1e-12;

pub fn search<G: Gap>(
    search: &mut Search<'_, G>,
    times: &RangeInclusive<f64>,
    gap: Quartic,
) -> Result<(), SearchStop> {
    let (start, end) = (*times.start(), *times.end());
    let [constant, linear, square, cube, fourth] = gap.0;
    let mut candidates = ArrayVec::<f64, 7>::new();
    if cube == 0.0 && fourth == 0.0 {
        candidates.extend(Poly::new([constant, linear, square]).roots());
        candidates.push(-linear / (2.0 * square));
    } else {
        let quartic = Poly::new(gap.0);
        candidates.extend(quartic.roots_between(start, end, TIME_ERROR));
        candidates.extend(quartic.deriv().roots_between(start, end, TIME_ERROR));
    }
    candidates.retain(|time| start < *time && *time < end);
    candidates.sort_unstable_by(f64::total_cmp);

    search.advance(start)?;
    for time in candidates {
        search.advance(time)?;
    }
    search.advance(end).map(drop)
}
