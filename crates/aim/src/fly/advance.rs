//! Conservative advancement: the first contact along a curve, from casts along its chords.
//!
//! A ball that is fattened by a stretch's sag, and cast along its chord, touches no later than the
//! true ball does. So the curve is clear up to there, and the stretch that is left is shorter and
//! far straighter.

use crate::budget::WorkBudget;
use crate::roots::midpoint;

/// After a touch the stretch shrinks by this factor, and so its sag by the square.
const SHRINK: f64 = 4.0;
/// After a clear stretch it grows by this one, which is smaller so that skimming a surface settles.
const GROW: f64 = 2.0;

/// The fraction of the curve, up to `end`, at the first contact, and what `cast` said of it.
///
/// `cast` is given a chord's ends and a sag to fatten the ball by, which is zero once the stretch is
/// `straight` to within that distance.
#[inline]
pub fn advance<P: Copy, T>(
    end: f64,
    straight: f64,
    work: &WorkBudget<'_>,
    at: impl Fn(f64) -> P,
    sag: impl Fn(f64, f64) -> f64,
    cast: impl Fn(P, P, f64) -> Option<(f64, T)>,
) -> Option<(f64, T)> {
    let (mut from, mut here, mut length) = (0.0, at(0.0), end);
    while work.charge(4) {
        let to = (from + length).max(f64::next_up(from)).min(end);
        let (next, sag) = (at(to), sag(from, to));
        let sag = if sag > straight && midpoint(from, to).is_some() { sag } else { 0.0 };
        match cast(here, next, sag) {
            Some((along, found)) if sag == 0.0 => return Some((from + (to - from) * along, found)),
            Some((along, _)) => {
                (from, length) = (from + (to - from) * along, (to - from) * (1.0 - along) / SHRINK);
                here = at(from);
            }
            None if to == end => break,
            None => (from, here, length) = (to, next, length * GROW),
        }
    }
    None
}
