//! `dv/dt = acceleration - c v`, which gives `A = (1 - exp(-c t)) / c` and `B = (t - A) / c`.
//!
//! As written, both lose every digit as `c t` nears zero. So they are computed as `t φ1(c t)` and
//! `t² φ2(c t)`.

use super::weights::{Bend, Growth, Weights};

/// Below this the series is used. At it, the series and the formula are both good to 1e-15.
const SERIES_BELOW: f64 = 0.25;

/// `φ1(x) = (1 - exp(-x)) / x` and `φ2(x) = (1 - φ1(x)) / x`, for `x >= 0`.
#[inline]
pub fn phi(x: f64) -> (f64, f64) {
    if x < SERIES_BELOW {
        series(x)
    } else {
        let first = -(-x).exp_m1() / x;
        (first, (1.0 - first) / x)
    }
}

#[inline(always)]
fn series(x: f64) -> (f64, f64) {
    // φ2 = 1/2! - x/3! + x²/4! - ..., nested from the inside.
    let mut nested = 1.0;
    for n in [13.0, 12.0, 11.0, 10.0, 9.0, 8.0, 7.0, 6.0, 5.0, 4.0, 3.0] {
        nested = 1.0 - x * (1.0 / n) * nested;
    }
    (1.0 - x * nested / 2.0, nested / 2.0)
}

/// [`phi`] without branches, for vector lanes: by scaling and squaring. It is NaN where the shot has all but stopped.
#[inline(always)]
pub(super) fn phi_in_lanes(x: f64) -> (f64, f64) {
    const DOUBLINGS: i32 = 4;
    let mut x = x / f64::from(1 << DOUBLINGS);
    let (mut first, mut second) = series(if x <= SERIES_BELOW { x } else { f64::NAN });
    for _ in 0..DOUBLINGS {
        (first, second, x) = (first * (1.0 - x * first / 2.0), second / 2.0 + first * first / 4.0, 2.0 * x);
    }
    (first, second)
}

/// For vector lanes.
#[inline(always)]
pub fn growth(drag: f64, time: f64) -> Growth {
    let (first, second) = phi_in_lanes(drag * time);
    let weights = Weights { velocity: time * first, acceleration: time * time * second };
    Growth {
        weights,
        rates: Weights { velocity: 1.0 - drag * weights.velocity, acceleration: weights.velocity },
    }
}

pub fn weights(drag: f64, time: f64) -> Weights {
    let (first, second) = phi(drag * time);
    Weights { velocity: time * first, acceleration: time * time * second }
}

pub fn bend(drag: f64, from: f64, to: f64) -> Bend {
    // B'' = exp(-c t), and B never strays farther than that over c² from its asymptote.
    let sag = (-drag * from).exp() * ((to - from).powi(2) / 8.0).min(drag.powi(-2));
    Bend { sag, drag }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_series_meets_the_formula() {
        let (below, above) = (phi(SERIES_BELOW.next_down()), phi(SERIES_BELOW));
        assert!((below.0 - above.0).abs() < 2e-15 && (below.1 - above.1).abs() < 2e-15);
    }

    #[test]
    fn a_tiny_drag_keeps_its_digits() {
        // B = t²/2 - c t³/6 + c² t⁴/24 - ...
        let fall = weights(1e-9, 10.0).acceleration;
        assert!((fall - (50.0 - 1e-6 / 6.0)).abs() < 2e-14);
    }
}
