//! The convex parts that a scene is made of.

use glam::DVec3;

use super::convex::{Convex, Nearest};
use super::level::Level;
use super::solid::Solid;

pub struct Obstacle {
    pub id: String,
    pub solid: Solid,
    pub velocity: DVec3,
    pub friendly: bool,
}

/// One convex part of a scene.
#[derive(Clone, Copy)]
pub enum Piece<'a> {
    Obstacle(&'a Obstacle),
    Triangle(&'a Level, u32),
}

impl<'a> Piece<'a> {
    /// The obstacle's id, or the level's name.
    pub fn name(self) -> &'a str {
        match self {
            Self::Obstacle(obstacle) => &obstacle.id,
            Self::Triangle(level, _) => level.name(),
        }
    }

    pub fn is_friendly(self) -> bool {
        matches!(self, Self::Obstacle(obstacle) if obstacle.friendly)
    }

    /// With the piece where it is at `time`.
    pub fn nearest_at(self, point: DVec3, time: f64) -> Nearest {
        self.nearest(point - self.velocity() * time)
    }

    pub fn velocity(self) -> DVec3 {
        match self {
            Self::Obstacle(obstacle) => obstacle.velocity,
            Self::Triangle(..) => DVec3::ZERO,
        }
    }
}

/// At time zero.
impl Convex for Piece<'_> {
    fn nearest(&self, point: DVec3) -> Nearest {
        match *self {
            Self::Obstacle(obstacle) => obstacle.solid.nearest(point),
            Self::Triangle(level, index) => level.triangle(index).nearest(point),
        }
    }
}
