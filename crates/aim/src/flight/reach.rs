//! What every kind of flight has or gives.

use glam::DVec3;

/// The shot fired along the unit vector `u` is at `centre + radius * u`, from the pivot.
#[derive(Clone, Copy)]
pub struct Reach {
    pub centre: DVec3,
    pub radius: f64,
}

/// An acceleration along the barrel's direction at launch.
#[derive(Clone, Copy)]
pub struct Thrust {
    pub acceleration: f64,
    /// Infinite if it lasts the whole flight.
    pub burn_time: f64,
}
