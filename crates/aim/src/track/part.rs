//! One part of a motion, which is fitted by itself.

use std::ops::{Add, AddAssign, Div, Mul, Sub};

use glam::DVec3;

/// A vector, or a height. That is a single number, and so is quicker to fit.
pub trait Part:
    Copy
    + Default
    + PartialEq
    + AddAssign
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<f64, Output = Self>
    + Div<f64, Output = Self>
{
    fn dot(self, other: Self) -> f64;

    fn length_squared(self) -> f64 {
        self.dot(self)
    }
}

impl Part for f64 {
    fn dot(self, other: Self) -> f64 {
        self * other
    }
}

impl Part for DVec3 {
    fn dot(self, other: Self) -> f64 {
        Self::dot(self, other)
    }
}
