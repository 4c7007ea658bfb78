//! Hitboxes and obstacles as distance fields.

use glam::{DQuat, DVec3};

use super::proto::{Capsule, Cuboid, Hitbox, Obstacle, Orientation, Sphere, hitbox, obstacle};
use super::{vector, wire};

#[derive(Clone, Copy, Debug)]
pub enum Solid {
    Cuboid {
        centre: DVec3,
        half_extents: DVec3,
        rotation: DQuat,
    },
    /// A sphere is one with no length.
    Capsule {
        start: DVec3,
        end: DVec3,
        radius: f64,
    },
    HalfSpace {
        point: DVec3,
        normal: DVec3,
    },
}

impl Solid {
    pub fn ball(centre: DVec3, radius: f64) -> Self {
        Self::Capsule { start: centre, end: centre, radius }
    }

    pub fn of_hitbox(hitbox: &Hitbox) -> Self {
        Self::of(match hitbox.shape.unwrap() {
            hitbox::Shape::Cuboid(cuboid) => obstacle::Shape::Cuboid(cuboid),
            hitbox::Shape::Sphere(sphere) => obstacle::Shape::Sphere(sphere),
            hitbox::Shape::Capsule(capsule) => obstacle::Shape::Capsule(capsule),
        })
    }

    pub fn of(shape: obstacle::Shape) -> Self {
        match shape {
            obstacle::Shape::Cuboid(Cuboid { center, half_extents, rotation }) => Self::Cuboid {
                centre: vector(center),
                half_extents: vector(half_extents),
                rotation: rotation.map_or(DQuat::IDENTITY, |q| DQuat::from_xyzw(q.x, q.y, q.z, q.w)),
            },
            obstacle::Shape::Sphere(Sphere { center, radius }) => Self::ball(vector(center), radius),
            obstacle::Shape::Capsule(Capsule { start, end, radius }) => {
                Self::Capsule { start: vector(start), end: vector(end), radius }
            }
            obstacle::Shape::HalfSpace(plane) => {
                Self::HalfSpace { point: vector(plane.point), normal: vector(plane.normal).normalize() }
            }
            other => panic!("{other:?} is not one solid"),
        }
    }

    pub fn to_obstacle(self, id: &str) -> Obstacle {
        let shape = match self {
            Self::Cuboid { centre, half_extents, rotation: q } => obstacle::Shape::Cuboid(Cuboid {
                center: wire(centre),
                half_extents: wire(half_extents),
                rotation: Some(Orientation { x: q.x, y: q.y, z: q.z, w: q.w }),
            }),
            Self::Capsule { start, end, radius } if start == end => {
                obstacle::Shape::Sphere(Sphere { center: wire(start), radius })
            }
            Self::Capsule { start, end, radius } => {
                obstacle::Shape::Capsule(Capsule { start: wire(start), end: wire(end), radius })
            }
            Self::HalfSpace { point, normal } => obstacle::Shape::HalfSpace(super::proto::HalfSpace {
                point: wire(point),
                normal: wire(normal),
            }),
        };
        Obstacle { id: id.to_owned(), shape: Some(shape), ..Obstacle::default() }
    }

    pub fn to_hitbox(self, id: &str, value: f64) -> Hitbox {
        let shape = match self.to_obstacle(id).shape.unwrap() {
            obstacle::Shape::Cuboid(cuboid) => hitbox::Shape::Cuboid(cuboid),
            obstacle::Shape::Sphere(sphere) => hitbox::Shape::Sphere(sphere),
            obstacle::Shape::Capsule(capsule) => hitbox::Shape::Capsule(capsule),
            _ => panic!("a hitbox has bounds"),
        };
        Hitbox { id: id.to_owned(), shape: Some(shape), value: Some(value) }
    }

    /// A bounded one, turned about the origin.
    pub fn turned(self, turn: DQuat) -> Self {
        match self {
            Self::Cuboid { centre, half_extents, rotation } => {
                Self::Cuboid { centre: turn * centre, half_extents, rotation: turn * rotation }
            }
            Self::Capsule { start, end, radius } => {
                Self::Capsule { start: turn * start, end: turn * end, radius }
            }
            Self::HalfSpace { .. } => panic!("it has no bounds"),
        }
    }

    /// A ball that holds it.
    pub fn bounds(&self) -> (DVec3, f64) {
        match *self {
            Self::Cuboid { centre, half_extents, .. } => (centre, half_extents.length()),
            Self::Capsule { start, end, radius } => (start.midpoint(end), start.distance(end) / 2.0 + radius),
            Self::HalfSpace { point, .. } => (point, f64::INFINITY),
        }
    }

    /// Negative inside.
    pub fn distance(&self, point: DVec3) -> f64 {
        match *self {
            Self::Cuboid { centre, half_extents, rotation } => {
                let outside = (rotation.inverse() * (point - centre)).abs() - half_extents;
                outside.max(DVec3::ZERO).length() + outside.max_element().min(0.0)
            }
            Self::Capsule { start, end, radius } => super::mesh::to_segment(point, start, end) - radius,
            Self::HalfSpace { point: origin, normal } => (point - origin).dot(normal),
        }
    }

    /// Its nearest point, found down the slope of the distance.
    pub fn nearest(&self, point: DVec3) -> DVec3 {
        let step = 1e-7 * (1.0 + point.length());
        let slope =
            DVec3::AXES.map(|axis| self.distance(point + axis * step) - self.distance(point - axis * step));
        point - DVec3::from(slope).normalize_or_zero() * self.distance(point).max(0.0)
    }
}

/// Sphere tracing: the first fraction at which `clearance` is gone. It changes by at most `rate` in all.
pub fn trace(rate: f64, precision: f64, clearance: impl Fn(f64) -> f64) -> Option<f64> {
    let mut fraction = 0.0;
    while fraction <= 1.0 {
        let left = clearance(fraction);
        if left <= precision / 16.0 {
            return Some(fraction);
        }
        fraction += left.max(precision) / rate;
    }
    None
}
