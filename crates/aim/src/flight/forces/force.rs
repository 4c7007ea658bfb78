//! What a force that acts with gravity must say of itself.

use glam::DVec3;

use crate::plane::Plane;

/// A projectile at one moment, as a force sees it.
pub struct Situation {
    /// Seconds since the launch.
    pub age: f64,
    /// In the world.
    pub position: DVec3,
    pub velocity: DVec3,
    /// Its velocity through the air.
    pub air: DVec3,
    /// The direction in which it was fired.
    pub barrel: DVec3,
}

/// The most that forces can do in some region. They size steps and searches, and need not be tight.
#[derive(Clone, Copy, Default)]
pub struct Bounds {
    pub acceleration: f64,
    /// The reciprocal of the time in which the acceleration can change by its own size.
    pub rate: f64,
}

pub trait Force: Send + Sync {
    fn acceleration(&self, at: &Situation) -> DVec3;

    /// Within `distance` of `position`, for a projectile that is no faster than `airspeed`.
    fn bounds(&self, position: DVec3, distance: f64, airspeed: f64) -> Bounds;

    /// Whether a shot in the plane through `pivot` stays there. Gravity is in that plane.
    fn keeps_to(&self, plane: Plane, pivot: DVec3) -> bool;

    /// Whether it can magnify an error many times over. Such a flight is checked against a finer one.
    fn is_sensitive(&self) -> bool {
        false
    }
}
