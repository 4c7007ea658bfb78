//! `Surroundings` and its obstacles.

use std::sync::Arc;

use leadshot_aim::scene::{Heightfield, Mesh, Obstacle, Shape, Solid, Voxels};

use super::ceilings::Ceilings;
use super::error::Reason;
use super::proto::obstacle::Shape as Given;
use super::refusal::Refusal;
use super::{check, proto, shapes, terrain};
use crate::formats::Named;

/// `None` for an empty name.
pub fn level(name: &str, levels: &Named<Obstacle>) -> Result<Option<Arc<Obstacle>>, Refusal> {
    let unknown = || {
        Refusal::not_found(
            Reason::UnknownLevel,
            "surroundings.level",
            name,
            "no such level was loaded (--levels)",
        )
    };
    (!name.is_empty()).then(|| levels.get(name).cloned().ok_or_else(unknown)).transpose()
}

pub fn obstacles(surroundings: &proto::Surroundings) -> Result<Vec<Obstacle>, Refusal> {
    check::each(&surroundings.obstacles, "surroundings.obstacles", obstacle)
}

/// About the bytes that its parts will take, known before they are built. A solid has none.
pub fn shape_bytes(obstacle: &proto::Obstacle) -> usize {
    let bytes = match &obstacle.shape {
        Some(Given::Mesh(mesh)) => Mesh::memory(mesh.vertices.len() / 3, mesh.triangles.len() / 3),
        Some(Given::Heightfield(heightfield)) => Heightfield::memory(heightfield.heights.len()),
        Some(Given::Voxels(voxels)) => Voxels::memory(terrain::voxel_counts(voxels), &voxels.runs),
        _ => 0.0,
    };
    bytes as usize
}

/// Counts the shapes of one request or tick against their ceiling.
#[derive(Default)]
pub struct ShapeBytes(pub usize);

impl ShapeBytes {
    pub fn add(&mut self, obstacle: &proto::Obstacle, ceilings: &Ceilings) -> Result<(), Refusal> {
        let (total, most) = (self.0.saturating_add(shape_bytes(obstacle)), ceilings.max_shape_bytes);
        if total > most as usize {
            let complaint = format_args!(
                "brings the shapes sent together to {total} bytes, above the ceiling of {most} (--max-shape-bytes)"
            );
            return Err(Refusal::new(Reason::AboveCeiling, "", complaint));
        }
        self.0 = total;
        Ok(())
    }

    pub fn of(surroundings: &proto::Surroundings, ceilings: &Ceilings) -> Result<Self, Refusal> {
        let mut bytes = Self::default();
        bytes.add_all(surroundings, ceilings).map(|()| bytes)
    }

    pub fn add_all(
        &mut self,
        surroundings: &proto::Surroundings,
        ceilings: &Ceilings,
    ) -> Result<(), Refusal> {
        check::each(&surroundings.obstacles, "surroundings.obstacles", |obstacle| {
            self.add(obstacle, ceilings)
        })
        .map(drop)
    }
}

/// Paths in refusals start inside the obstacle. Its [`ShapeBytes`] have been counted.
pub fn obstacle(obstacle: &proto::Obstacle) -> Result<Obstacle, Refusal> {
    // An id is copied into the answer to every shot that it blocks.
    check::name(&obstacle.id, "id")?;
    let velocity = check::vector(obstacle.velocity, "velocity")?;
    let not_a_friend = |shape| check::excludes(shape, &[(obstacle.friendly, "friendly")]);
    let shape = match check::required(obstacle.shape.as_ref(), "shape")? {
        Given::Cuboid(cuboid) => Shape::Solid(shapes::cuboid(cuboid)?),
        Given::Sphere(sphere) => Shape::Solid(shapes::sphere(sphere)?),
        Given::Capsule(capsule) => Shape::Solid(shapes::capsule(capsule)?),
        Given::HalfSpace(half_space) => {
            not_a_friend("half_space")?;
            Shape::Solid(Solid::HalfSpace {
                point: check::vector(half_space.point, "half_space.point")?,
                normal: check::direction(half_space.normal, "half_space.normal")?,
            })
        }
        Given::Mesh(mesh) => {
            not_a_friend("mesh")?;
            Shape::Mesh(Box::new(terrain::mesh(mesh)?))
        }
        Given::Heightfield(heightfield) => {
            not_a_friend("heightfield")?;
            Shape::Heightfield(Box::new(terrain::heightfield(heightfield)?))
        }
        Given::Voxels(voxels) => {
            not_a_friend("voxels")?;
            Shape::Voxels(terrain::voxels(voxels)?)
        }
    };
    Ok(Obstacle { id: obstacle.id.clone(), shape, velocity, friendly: obstacle.friendly, carrier: None })
}
