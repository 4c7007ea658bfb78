//! The end of the barrel, relative to the pivot.

use glam::DVec3;

/// What all the shots that a weapon could fire at once have in common.
#[derive(Clone, Copy)]
pub struct Muzzle {
    /// The velocity that a projectile takes from the shooter.
    pub inherited: DVec3,
    pub speed: f64,
    pub(super) barrel_length: f64,
    /// How far the barrel's line passes from the pivot.
    pub(super) muzzle_offset: f64,
}

impl Muzzle {
    /// For a projectile that is already in flight.
    pub fn moving_at(velocity: DVec3) -> Self {
        Self { inherited: velocity, speed: 0.0, barrel_length: 0.0, muzzle_offset: 0.0 }
    }

    /// Where a shot along the unit vector `direction` starts, from the root of the barrel.
    #[inline(always)]
    pub fn position(&self, direction: DVec3) -> DVec3 {
        direction * self.barrel_length
    }

    /// How far along the barrel's line a shot is, once it has gone `flown` in that direction.
    #[inline(always)]
    pub fn radius_after(&self, flown: f64) -> f64 {
        self.barrel_length + flown
    }

    /// The radius of the sphere that shots lie on, when they are this far `along` their barrels' lines.
    #[inline(always)]
    pub fn sphere_radius(&self, along: f64) -> f64 {
        if self.muzzle_offset == 0.0 { along } else { along.hypot(self.muzzle_offset) }
    }

    /// What an offset muzzle adds to the sag of a radius that goes between these two.
    #[inline]
    pub fn sphere_sag(&self, from: f64, to: f64) -> f64 {
        if self.muzzle_offset == 0.0 {
            return 0.0;
        }
        let curvature = self.muzzle_offset.powi(2) / from.min(to).powi(3);
        (curvature * (self.gap_to(to) - self.gap_to(from)).powi(2) / 8.0).min(self.muzzle_offset)
    }

    /// How far beyond the muzzle a point is that is `distance` from the pivot. Negative behind it.
    #[inline(always)]
    pub fn gap_to(&self, distance: f64) -> f64 {
        if self.muzzle_offset == 0.0 {
            return distance - self.barrel_length;
        }
        let squared = (distance - self.muzzle_offset) * (distance + self.muzzle_offset);
        squared.abs().sqrt().copysign(squared) - self.barrel_length
    }

    /// Whether a point is more than `contact_distance` beyond the muzzle. A nearer one is hit at once or is
    /// behind it, so the fast paths leave it to the search.
    #[inline(always)]
    pub fn is_short_of(&self, point: DVec3, contact_distance: f64) -> bool {
        point.length_squared() > self.radius_after(contact_distance).powi(2)
    }
}
