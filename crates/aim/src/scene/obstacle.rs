//! One named thing in a scene.

use glam::DVec3;
use parry3d_f64::bounding_volume::Aabb;
use parry3d_f64::shape::Triangle;

use super::heightfield::Heightfield;
use super::mesh::Mesh;
use super::solid::Solid;
use super::voxels::Voxels;

/// A level is also an obstacle, whose id is the level's name.
pub struct Obstacle {
    pub id: String,
    pub shape: Shape,
    pub velocity: DVec3,
    pub friendly: bool,
    /// What moves it, in place of a velocity. Only a shot's own obstacles have one, and they are solids.
    pub carrier: Option<Box<dyn Carrier>>,
}

/// A rigid motion that turns.
pub trait Carrier: Send + Sync {
    /// A point of the world at `time`, in the frame in which the carried shape is given.
    fn back(&self, point: DVec3, time: f64) -> DVec3;

    /// A direction of that frame, in the world at `time`.
    fn turned(&self, direction: DVec3, time: f64) -> DVec3;

    /// A bound on the sag of a straight move between two times and points, once it is taken [`Self::back`].
    fn sag(&self, ends: [(f64, DVec3); 2]) -> f64;
}

pub enum Shape {
    Solid(Solid),
    Mesh(Box<Mesh>),
    Heightfield(Box<Heightfield>),
    Voxels(Voxels),
}

/// The convex parts that shapes are made of.
#[derive(Clone, Copy)]
pub enum Part {
    Solid(Solid),
    /// Two-sided.
    Triangle(Triangle),
    /// A cuboid of voxels, which leaves no gap between itself and others.
    Block(Solid),
}

impl Obstacle {
    pub fn still(id: String, shape: Shape) -> Self {
        Self { id, shape, velocity: DVec3::ZERO, friendly: false, carrier: None }
    }

    /// At time zero. `None` if the shape is unbounded.
    pub(super) fn bounds(&self) -> Option<Aabb> {
        match &self.shape {
            Shape::Solid(solid) => solid.bounds(),
            Shape::Mesh(mesh) => Some(Aabb::new(mesh.tree().bounds[0], mesh.tree().bounds[1])),
            Shape::Heightfield(heightfield) => Some(heightfield.bounds()),
            Shape::Voxels(voxels) => Some(voxels.bounds()),
        }
    }
}
