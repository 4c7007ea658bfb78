//! `Surroundings` and its obstacles.

use super::catalog::Catalog;
use super::proto::obstacle::Shape;
use super::reason::Reason;
use super::refusal::Refusal;
use super::{check, proto, shapes};
use crate::aim::scene::{Obstacle, Scene, Solid};

/// `None` if there is nothing in them.
pub fn scene(surroundings: &proto::Surroundings, catalog: &dyn Catalog) -> Result<Option<Scene>, Refusal> {
    let proto::Surroundings { level, obstacles } = surroundings;
    if level.is_empty() && obstacles.is_empty() {
        return Ok(None);
    }
    let unknown = || {
        Refusal::not_found(
            Reason::UnknownLevel,
            "surroundings.level",
            level,
            "no such level was loaded (--levels)",
        )
    };
    let level = (!level.is_empty()).then(|| catalog.level(level).ok_or_else(unknown)).transpose()?;
    let obstacles = check::each(obstacles, "surroundings.obstacles", obstacle)?;
    Ok(Some(Scene::new(level, obstacles)))
}

fn obstacle(obstacle: &proto::Obstacle) -> Result<Obstacle, Refusal> {
    // An id is copied into the answer to every shot that it blocks.
    check::name(&obstacle.id, "id")?;
    let solid = match check::required(obstacle.shape.as_ref(), "shape")? {
        Shape::Cuboid(cuboid) => shapes::cuboid(cuboid)?,
        Shape::Sphere(sphere) => shapes::sphere(sphere)?,
        Shape::Capsule(capsule) => shapes::capsule(capsule)?,
        Shape::HalfSpace(_) if obstacle.friendly => {
            return Err(Refusal::conflict("friendly", "does not go with half_space"));
        }
        Shape::HalfSpace(half_space) => Solid::HalfSpace {
            point: check::vector(half_space.point, "half_space.point")?,
            normal: check::direction(half_space.normal, "half_space.normal")?,
        },
    };
    Ok(Obstacle {
        id: obstacle.id.clone(),
        solid,
        velocity: check::vector(obstacle.velocity, "velocity")?,
        friendly: obstacle.friendly,
    })
}
