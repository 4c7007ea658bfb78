//! The solids that obstacles and hitboxes are made of.

use glam::{DQuat, DVec3};
use leadshot_aim::scene::Solid;
use leadshot_aim::{Hitbox, Rotation};

use super::ceilings::{Ceilings, too_many};
use super::refusal::Refusal;
use super::{check, proto};

/// How far from 1 a quaternion's length may be. Rounding stays well inside, and mistakes do not.
const UNIT_SLACK: f64 = 0.01;

pub fn cuboid(cuboid: &proto::Cuboid) -> Result<Solid, Refusal> {
    Ok(Solid::Cuboid {
        centre: check::vector(cuboid.center, "cuboid.center")?,
        half_extents: half_extents(cuboid.half_extents)?,
        rotation: cuboid.rotation.map_or(Ok(DQuat::IDENTITY), orientation)?,
    })
}

pub fn sphere(sphere: &proto::Sphere) -> Result<Solid, Refusal> {
    let centre = check::vector(sphere.center, "sphere.center")?;
    Ok(Solid::Capsule {
        start: centre,
        end: centre,
        radius: check::non_negative(sphere.radius, "sphere.radius")?,
    })
}

pub fn capsule(capsule: &proto::Capsule) -> Result<Solid, Refusal> {
    Ok(Solid::Capsule {
        start: check::vector(capsule.start, "capsule.start")?,
        end: check::vector(capsule.end, "capsule.end")?,
        radius: check::non_negative(capsule.radius, "capsule.radius")?,
    })
}

fn half_extents(value: Option<proto::Vec3>) -> Result<DVec3, Refusal> {
    let proto::Vec3 { x, y, z } = check::required(value, "cuboid.half_extents")?;
    Ok(DVec3::new(
        check::non_negative(x, "cuboid.half_extents.x")?,
        check::non_negative(y, "cuboid.half_extents.y")?,
        check::non_negative(z, "cuboid.half_extents.z")?,
    ))
}

fn orientation(proto::Orientation { x, y, z, w }: proto::Orientation) -> Result<DQuat, Refusal> {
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

pub fn rotation(turn: &proto::Turn) -> Result<Rotation, Refusal> {
    Ok(Rotation { axis: check::direction(turn.axis, "axis")?, rate: check::number(turn.rate, "rate")? })
}

pub fn hitboxes(
    hitboxes: &[proto::Hitbox],
    field: &str,
    ceilings: &Ceilings,
) -> Result<Vec<Hitbox>, Refusal> {
    use proto::hitbox::Shape;
    if hitboxes.len() > ceilings.max_hitboxes as usize {
        return Err(too_many(field, ceilings.max_hitboxes, "--max-hitboxes"));
    }
    check::each(hitboxes, field, |hitbox| {
        check::name(&hitbox.id, "id")?;
        let solid = match check::required(hitbox.shape.as_ref(), "shape")? {
            Shape::Cuboid(given) => cuboid(given)?,
            Shape::Sphere(given) => sphere(given)?,
            Shape::Capsule(given) => capsule(given)?,
        };
        Ok(Hitbox {
            id: hitbox.id.clone(),
            solid,
            value: check::non_negative(hitbox.value.unwrap_or(1.0), "value")?,
        })
    })
}
