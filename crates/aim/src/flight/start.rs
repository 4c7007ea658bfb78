//! Where and how a flight begins.

use glam::{DVec3, DVec4};

use super::runge_kutta::State;
use crate::mount::Muzzle;

/// The beginning of a flight, or of its leg after a bounce.
#[derive(Clone, Copy)]
pub struct Start {
    pub muzzle: Muzzle,
    /// The barrel's.
    pub direction: DVec3,
    /// Seconds since the launch.
    pub age: f64,
    /// In the world, at the launch.
    pub pivot: DVec3,
    /// From there to the point that the flight is measured from: the barrel's root, or the bounce.
    pub origin: DVec3,
}

impl Start {
    /// A launch from the world's origin.
    pub fn new(muzzle: Muzzle, direction: DVec3) -> Self {
        Self { muzzle, direction, age: 0.0, pivot: DVec3::ZERO, origin: DVec3::ZERO }
    }

    /// The projectile's, in the world.
    pub(super) fn position(&self) -> DVec3 {
        self.pivot + self.origin + self.muzzle.position(self.direction)
    }

    /// A velocity here has a fourth part: how much of it is along the barrel's direction, and would turn
    /// with the barrel. Its integral is the radius of the sphere that fits the reach around this shot.
    pub(super) fn state(&self) -> State<DVec4> {
        let Self { muzzle, direction, .. } = *self;
        State {
            position: direction.extend(1.0) * muzzle.radius_after(0.0),
            velocity: muzzle.inherited.extend(0.0) + direction.extend(1.0) * muzzle.speed,
        }
    }
}
