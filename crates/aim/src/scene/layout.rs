//! Where obstacles' centres lie, which shows whether they all share a plane.

use glam::{BVec3, DVec3};

use super::obstacle::{Obstacle, Shape};
use super::solid::Solid;
use crate::plane::Plane;

#[derive(Clone, Copy)]
pub struct Layout {
    /// The corners of a box around the centres. It has no end along an axis that something moves or leans along.
    least: DVec3,
    most: DVec3,
    /// For each axis, whether some cuboid has no thickness along it.
    pub has_flat_cuboid: BVec3,
}

fn for_each_plane(holds: impl Fn(Plane) -> bool) -> BVec3 {
    DVec3::AXES.map(|normal| holds(Plane { normal })).into()
}

impl Layout {
    pub const EMPTY: Self =
        Self { least: DVec3::INFINITY, most: DVec3::NEG_INFINITY, has_flat_cuboid: BVec3::FALSE };

    pub fn of_point(point: DVec3) -> Self {
        Self { least: point, most: point, ..Self::EMPTY }
    }

    pub fn of(obstacle: &Obstacle) -> Self {
        let layout = match &obstacle.shape {
            Shape::Solid(solid) => Self::of_solid(solid),
            // A tile map is one layer of voxels, wherever in that the game's plane lies.
            Shape::Voxels(voxels) => {
                let (centre, is_layer) = (voxels.bounds().center(), voxels.is_one_layer());
                let or_free = |free: DVec3| DVec3::select(is_layer, free, centre);
                Self { least: or_free(Self::EMPTY.least), most: or_free(Self::EMPTY.most), ..Self::EMPTY }
            }
            _ => obstacle.bounds().map_or(Self::EMPTY, |bounds| Self::of_point(bounds.center())),
        };
        layout.only_where(obstacle.velocity.cmpeq(DVec3::ZERO))
    }

    pub fn of_solid(solid: &Solid) -> Self {
        let is_square =
            |vector: DVec3| for_each_plane(|plane| plane.contains(vector) || plane.is_normal_to(vector));
        match *solid {
            Solid::Cuboid { centre, half_extents, rotation } => {
                let axes = DVec3::AXES.map(|axis| rotation * axis);
                let along = |plane: Plane| axes.iter().position(|&axis| plane.is_normal_to(axis));
                let has_flat_cuboid = match half_extents.min_element() {
                    0.0 => for_each_plane(|plane| along(plane).is_some_and(|axis| half_extents[axis] == 0.0)),
                    _ => BVec3::FALSE,
                };
                let is_upright = is_square(axes[0]) & is_square(axes[1]);
                Self { has_flat_cuboid, ..Self::of_point(centre) }.only_where(is_upright)
            }
            Solid::Capsule { start, end, .. } => {
                Self::of_point(solid.middle()).only_where(is_square(end - start))
            }
            Solid::HalfSpace { normal, .. } => Self::EMPTY.only_where(is_square(normal)),
        }
    }

    /// The same, with no end along the other axes.
    fn only_where(self, axes: BVec3) -> Self {
        Self {
            least: DVec3::select(axes, self.least, DVec3::NEG_INFINITY),
            most: DVec3::select(axes, self.most, DVec3::INFINITY),
            ..self
        }
    }

    pub fn shifted(self, by: DVec3) -> Self {
        Self { least: self.least + by, most: self.most + by, ..self }
    }

    pub fn merged(self, other: Self) -> Self {
        Self {
            least: self.least.min(other.least),
            most: self.most.max(other.most),
            has_flat_cuboid: self.has_flat_cuboid | other.has_flat_cuboid,
        }
    }

    /// For each axis, whether every centre is this near to zero along it.
    pub fn is_within(self, distance: f64) -> BVec3 {
        self.most.max(-self.least).cmple(DVec3::splat(distance))
    }

    /// Whether the centres differ by more than rounding along every axis.
    pub(super) fn is_scattered(self) -> bool {
        (self.most - self.least).min_element() > 1e-3
    }
}
