//! Turns a direction aside.

use std::f64::consts::TAU;

use glam::DVec3;

/// The unit vector at right angles to `direction` that is `turns` of the way round it.
pub fn side_of(direction: DVec3, turns: f64) -> DVec3 {
    let (one, other) = direction.any_orthonormal_pair();
    let (sin, cos) = (turns * TAU).sin_cos();
    one * cos + other * sin
}

pub fn tilt(direction: DVec3, side: DVec3, radians: f64) -> DVec3 {
    let (sin, cos) = radians.sin_cos();
    direction * cos + side * sin
}
