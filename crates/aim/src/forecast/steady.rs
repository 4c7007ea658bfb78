//! What it is worth that an aim stays near the last one, so that a barrel can follow the answers.
//!
//! Only a leap costs anything. A pull on every small move would make the aim lag behind its target.

use glam::Vec3A;

use crate::numbers::exp;

/// Radians. A move of up to `FREE` in one tick is no leap, and the worth fades over about `FADE` more.
const FREE: f32 = 7_f32.to_radians();
const FADE: f32 = 1.5_f32.to_radians();
/// How sharply the worth falls, as a gaussian's precision.
pub const PRECISION: f32 = 1.0 / (FADE * FADE);
/// The most chance, or damage, that is given up so as not to leap.
const WORTH: f32 = 0.2;
/// Nor is an aim kept if another has over ten times its chance.
const MOST_TIMES: f32 = 9.0;

/// What is added to the `chance` of a shot along `direction`.
pub fn bonus(previous: Option<Vec3A>, direction: Vec3A, chance: f32) -> f32 {
    previous.map_or(0.0, |previous| {
        let nearness = exp(-followed(previous, direction).distance_squared(direction) * PRECISION / 2.0);
        nearness * WORTH.min(MOST_TIMES * chance)
    })
}

/// As far toward `direction` as is no leap.
pub fn followed(previous: Vec3A, direction: Vec3A) -> Vec3A {
    previous.move_towards(direction, FREE)
}
