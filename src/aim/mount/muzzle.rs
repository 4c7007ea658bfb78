//! The end of the barrel, relative to the pivot.

use glam::DVec3;

/// What all the shots that a weapon could fire at once have in common.
#[derive(Clone, Copy)]
pub struct Muzzle {
    /// The velocity that a projectile takes from the shooter.
    pub inherited: DVec3,
    pub speed: f64,
    pub(super) barrel_length: f64,
}

impl Muzzle {
    /// Where a shot along the unit vector `direction` starts.
    #[inline(always)]
    pub fn position(&self, direction: DVec3) -> DVec3 {
        direction * self.barrel_length
    }

    /// The reach sphere's radius once the shots have gone `flown` along their directions.
    #[inline(always)]
    pub fn radius_after(&self, flown: f64) -> f64 {
        self.barrel_length + flown
    }

    /// How far beyond the muzzle a point is that is `distance` from the pivot. Negative behind it.
    #[inline(always)]
    pub fn gap_to(&self, distance: f64) -> f64 {
        distance - self.barrel_length
    }

    /// Whether a point is more than `touching` beyond the muzzle. A nearer one is hit at once or is
    /// behind it, so the fast paths leave it to the search.
    #[inline(always)]
    pub fn is_short_of(&self, point: DVec3, touching: f64) -> bool {
        point.length_squared() > self.radius_after(touching).powi(2)
    }
}
