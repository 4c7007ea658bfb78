//! Where a projectile meets the surroundings.

use glam::DVec3;

use super::piece::Piece;

#[derive(Clone, Copy)]
pub struct Contact<'a> {
    /// How far along the curve it is. `None` if the barrel is stopped, and nothing flies.
    pub fraction: Option<f64>,
    /// Seconds after the launch.
    pub time: f64,
    /// Of the projectile's centre, in the world.
    pub position: DVec3,
    /// A unit vector out of the surface.
    pub normal: DVec3,
    pub piece: Piece<'a>,
    /// A thin shot is stopped this far short of a surface, or less.
    pub gap: f64,
}

impl Contact<'_> {
    /// A point there that is surely outside the surface, on the side that the shot came from.
    pub fn outside(&self) -> DVec3 {
        self.position + self.normal * self.gap
    }
}
