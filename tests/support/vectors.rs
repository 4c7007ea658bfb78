//! Vectors to and from the wire.

use glam::DVec3;

use super::proto;

pub fn vector(value: Option<proto::Vec3>) -> DVec3 {
    value.map_or(DVec3::ZERO, |value| DVec3::new(value.x, value.y, value.z))
}

pub fn wire(DVec3 { x, y, z }: DVec3) -> Option<proto::Vec3> {
    Some(proto::Vec3 { x, y, z })
}
