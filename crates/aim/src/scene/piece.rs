//! The convex parts of a scene's obstacles, and the search among one obstacle's.

use glam::DVec3;

use super::convex::{Convex, Move, Nearest};
use super::index::Probe;
use super::obstacle::{Obstacle, Part, Shape};
use super::pyramid;
use super::solid::Solid;
use crate::numbers::MAX_MAGNITUDE;
use crate::plane::Plane;

/// In a 2D game a block of voxels is this fraction deeper, so that a plane along its face cuts it.
const DEEPER: f64 = 1.02;

/// One convex part of an obstacle.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    pub obstacle: &'a Obstacle,
    /// Which part it is.
    index: u32,
    /// That of a 2D game.
    plane: Option<&'a Plane>,
}

impl<'a> Piece<'a> {
    /// For an obstacle that is one solid.
    pub(super) fn whole(obstacle: &'a Obstacle, plane: Option<&'a Plane>) -> Self {
        Self { obstacle, index: 0, plane }
    }

    /// As [`super::SceneView::first`] within one obstacle, for a probe in the obstacle's own frame.
    #[inline]
    pub(super) fn first_of<T>(
        obstacle: &'a Obstacle,
        plane: Option<&'a Plane>,
        probe: &Probe<'_>,
        score: impl Fn(Self) -> Option<(f64, T)>,
    ) -> Option<(f64, T)> {
        let score = |index| score(Self { obstacle, index, plane });
        match &obstacle.shape {
            Shape::Solid(_) => score(0),
            Shape::Mesh(mesh) => mesh.tree().first(probe, score),
            Shape::Heightfield(heightfield) => {
                pyramid::first(&**heightfield, &heightfield.localize(probe), &score)
            }
            Shape::Voxels(voxels) => pyramid::first(voxels, probe, &score),
        }
    }

    /// At time zero.
    #[inline]
    pub fn part(self) -> Part {
        match &self.obstacle.shape {
            Shape::Solid(solid) => Part::Solid(self.in_plane(*solid, |_| 4.0 * MAX_MAGNITUDE)),
            Shape::Mesh(mesh) => Part::Triangle(mesh.triangle(self.index)),
            Shape::Heightfield(heightfield) => Part::Triangle(heightfield.triangle(self.index)),
            Shape::Voxels(voxels) => {
                Part::Block(self.in_plane(voxels.block(self.index), |half| DEEPER * half))
            }
        }
    }

    /// In a 2D game, a cuboid's half depth becomes what `depth` makes of it.
    #[inline]
    fn in_plane(self, mut solid: Solid, depth: impl FnOnce(f64) -> f64) -> Solid {
        if let Some(axis) = self.plane.and_then(|plane| solid.axis_nearest(plane.normal))
            && let Solid::Cuboid { half_extents, .. } = &mut solid
        {
            half_extents[axis] = depth(half_extents[axis]);
        }
        solid
    }

    /// Whether a face with this normal is a polygon of a 2D game.
    pub fn is_polygon(self, normal: DVec3) -> bool {
        self.plane.is_some_and(|plane| plane.is_normal_to(normal))
    }

    /// Whether it is all of its obstacle.
    pub fn is_whole(self) -> bool {
        matches!(self.obstacle.shape, Shape::Solid(_))
    }

    /// The obstacle's id, or the level's name.
    pub fn name(self) -> &'a str {
        &self.obstacle.id
    }

    pub fn is_friendly(self) -> bool {
        self.obstacle.friendly
    }

    /// With the piece where it is at `time`.
    pub fn nearest_at(self, point: DVec3, time: f64) -> Nearest {
        let Some(carrier) = &self.obstacle.carrier else {
            return self.nearest(point - self.velocity() * time);
        };
        let nearest = self.nearest(carrier.back(point, time));
        Nearest { normal: carrier.turned(nearest.normal, time), ..nearest }
    }

    pub fn is_still(self) -> bool {
        self.velocity() == DVec3::ZERO && self.obstacle.carrier.is_none()
    }

    pub fn velocity(self) -> DVec3 {
        self.obstacle.velocity
    }
}

/// At time zero.
impl Convex for Piece<'_> {
    fn nearest(&self, point: DVec3) -> Nearest {
        self.part().nearest(point)
    }

    fn sweep(&self, path: Move, radius: f64) -> Option<f64> {
        self.part().sweep(path, radius)
    }
}

impl Convex for Part {
    #[inline]
    fn sweep(&self, path: Move, radius: f64) -> Option<f64> {
        match self {
            Self::Solid(solid) | Self::Block(solid) => solid.sweep(path, radius),
            Self::Triangle(triangle) => triangle.sweep(path, radius),
        }
    }

    #[inline]
    fn nearest(&self, point: DVec3) -> Nearest {
        match self {
            Self::Solid(solid) | Self::Block(solid) => solid.nearest(point),
            Self::Triangle(triangle) => triangle.nearest(point),
        }
    }
}
