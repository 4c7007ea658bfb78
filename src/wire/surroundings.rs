//! `Surroundings` and its obstacles.

use glam::{DQuat, DVec3};

use super::catalog::Catalog;
use super::proto::obstacle::Shape;
use super::reason::Reason;
use super::refusal::Refusal;
use super::{check, proto};
use crate::aim::scene::{Obstacle, Scene, Solid};

/// How far from 1 a quaternion's length may be. Rounding stays well inside, and mistakes do not.
const UNIT_SLACK: f64 = 0.01;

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
        Shape::Cuboid(cuboid) => Solid::Cuboid {
            centre: check::vector(cuboid.center, "cuboid.center")?,
            half_extents: half_extents(cuboid.half_extents)?,
            rotation: cuboid.rotation.map_or(Ok(DQuat::IDENTITY), rotation)?,
        },
        Shape::Sphere(sphere) => {
            let centre = check::vector(sphere.center, "sphere.center")?;
            Solid::Capsule {
                start: centre,
                end: centre,
                radius: check::non_negative(sphere.radius, "sphere.radius")?,
            }
        }
        Shape::Capsule(capsule) => Solid::Capsule {
            start: check::vector(capsule.start, "capsule.start")?,
            end: check::vector(capsule.end, "capsule.end")?,
            radius: check::non_negative(capsule.radius, "capsule.radius")?,
        },
        Shape::HalfSpace(half_space) => Solid::HalfSpace {
            point: check::vector(half_space.point, "half_space.point")?,
            normal: check::direction(half_space.normal, "half_space.normal")?,
        },
    };
    Ok(Obstacle { id: obstacle.id.clone(), solid, velocity: check::vector(obstacle.velocity, "velocity")? })
}

fn half_extents(value: Option<proto::Vec3>) -> Result<DVec3, Refusal> {
    let proto::Vec3 { x, y, z } = check::required(value, "cuboid.half_extents")?;
    Ok(DVec3::new(
        check::non_negative(x, "cuboid.half_extents.x")?,
        check::non_negative(y, "cuboid.half_extents.y")?,
        check::non_negative(z, "cuboid.half_extents.z")?,
    ))
}

fn rotation(proto::Orientation { x, y, z, w }: proto::Orientation) -> Result<DQuat, Refusal> {
    let rotation = DQuat::from_xyzw(
        check::number(x, "cuboid.rotation.x")?,
        check::number(y, "cuboid.rotation.y")?,
        check::number(z, "cuboid.rotation.z")?,
        check::number(w, "cuboid.rotation.w")?,
    );
    match rotation.length() {
        length if (length - 1.0).abs() <= UNIT_SLACK => Ok(rotation / length),
        length => {
            Err(Refusal::invalid("cuboid.rotation", format_args!("must have length 1, and has {length:?}")))
        }
    }
}
