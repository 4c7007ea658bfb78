//! The range of the numbers that are computed with.

use glam::DVec3;

/// The largest magnitude of any input. Fourth powers of its products still fit an `f64`.
pub const MAX_MAGNITUDE: f64 = 1e12;

/// The direction of `vector`, however short it is, unless it is zero.
#[inline]
pub fn direction_of(vector: DVec3) -> Option<DVec3> {
    let squared = vector.length_squared();
    if (1e-200..1e200).contains(&squared) {
        return Some(vector / squared.sqrt());
    }
    // Squares of tiny components underflow, and would leave the result far from unit length.
    let scaled = vector / vector.abs().max_element();
    Some(scaled / scaled.length()).filter(|direction| direction.is_finite())
}

/// A bound on the rounding in a position that was summed from vectors of these `lengths` in all.
#[inline(always)]
pub fn rounding_error(lengths: f64) -> f64 {
    4.0 * f64::EPSILON * lengths
}

/// By way of double precision, since platforms round the last digit of their own single-precision one differently,
/// and that would show in a forecast's direction.
pub fn exp(power: f32) -> f32 {
    f64::from(power).exp() as f32
}

/// As [`exp`].
pub fn ln(number: f32) -> f32 {
    f64::from(number).ln() as f32
}
