//! The shapes of obstacles.

use glam::{DQuat, DVec3};
use parry3d_f64::bounding_volume::Aabb;
use parry3d_f64::math::Pose;
use parry3d_f64::shape::Cuboid;

use super::convex::{Convex, Move, Nearest, sweep_from};
use crate::numbers::direction_of;
use crate::plane::Plane;

#[derive(Clone, Copy)]
pub enum Solid {
    Cuboid {
        centre: DVec3,
        half_extents: DVec3,
        rotation: DQuat,
    },
    /// A sphere, if its two ends are one.
    Capsule {
        start: DVec3,
        end: DVec3,
        radius: f64,
    },
    /// `normal` is a unit vector.
    HalfSpace {
        point: DVec3,
        normal: DVec3,
    },
}

impl Solid {
    pub(super) fn bounds(&self) -> Option<Aabb> {
        match *self {
            Self::Cuboid { centre, half_extents, rotation } => {
                Some(Cuboid::new(half_extents).aabb(&Pose::from_parts(centre, rotation)))
            }
            Self::Capsule { start, end, radius } => {
                Some(Aabb::new(start.min(end) - radius, start.max(end) + radius))
            }
            Self::HalfSpace { .. } => None,
        }
    }

    /// Its centre. This and the measures below are for solids that are bounded.
    pub fn middle(&self) -> DVec3 {
        match *self {
            Self::Cuboid { centre: point, .. } | Self::HalfSpace { point, .. } => point,
            Self::Capsule { start, end, .. } => start.midpoint(end),
        }
    }

    /// The solid as a Minkowski sum: its middle, plus up to one of each vector either way, plus a ball of
    /// this radius.
    pub fn spans(&self) -> ([DVec3; 3], f64) {
        match *self {
            Self::Cuboid { half_extents, rotation, .. } => {
                (DVec3::AXES.map(|axis| rotation * (axis * half_extents)), 0.0)
            }
            Self::Capsule { start, end, radius } => ([(end - start) / 2.0, DVec3::ZERO, DVec3::ZERO], radius),
            Self::HalfSpace { .. } => ([DVec3::ZERO; 3], f64::INFINITY),
        }
    }

    /// How far it reaches from its middle along a unit vector: its support function.
    pub fn extent_along(&self, direction: DVec3) -> f64 {
        let (spans, radius) = self.spans();
        radius + spans.iter().map(|span| span.dot(direction).abs()).sum::<f64>()
    }

    /// Half its width where it is thinnest, leaving out the ways in which it is flat.
    pub fn least_half_width(&self) -> f64 {
        match self.spans() {
            (spans, 0.0) => spans
                .iter()
                .map(|span| span.length())
                .filter(|&length| length > 0.0)
                .reduce(f64::min)
                .unwrap_or(0.0),
            (_, radius) => radius,
        }
    }

    pub fn farthest_from(&self, point: DVec3) -> f64 {
        let ((spans, radius), middle) = (self.spans(), self.middle() - point);
        // The spans are at right angles, so each is taken the way that leads away.
        radius + spans.iter().fold(middle, |corner, span| corner + *span * span.dot(middle).signum()).length()
    }

    /// The farthest from the origin that it reaches along a plane.
    pub fn farthest_in(&self, plane: Plane) -> f64 {
        let ((spans, radius), middle) = (self.spans(), plane.project(self.middle()));
        let away = |corner: DVec3, span: DVec3| corner + span * span.dot(middle).signum();
        radius + spans.map(|span| plane.project(span)).into_iter().fold(middle, away).length()
    }

    /// The index of a cuboid's own axis that is most nearly along `direction`.
    pub fn axis_nearest(&self, direction: DVec3) -> Option<usize> {
        let Self::Cuboid { rotation, .. } = self else { return None };
        Some((rotation.inverse() * direction).abs().max_position())
    }

    /// With `depth` taken off all round. What is thinner than that keeps its middle.
    pub fn eroded(self, depth: f64) -> Self {
        match self {
            Self::Cuboid { centre, half_extents, rotation } => {
                Self::Cuboid { centre, half_extents: (half_extents - depth).max(DVec3::ZERO), rotation }
            }
            Self::Capsule { start, end, radius } => {
                Self::Capsule { start, end, radius: (radius - depth).max(0.0) }
            }
            Self::HalfSpace { point, normal } => Self::HalfSpace { point: point - normal * depth, normal },
        }
    }
}

/// For a box about the origin, along the axes.
#[inline]
fn nearest_on_box(point: DVec3, half_extents: DVec3) -> Nearest {
    let beyond = point.abs() - half_extents;
    let outside = beyond.max(DVec3::ZERO);
    let (normal, distance) = match outside.normalize_and_length() {
        (_, 0.0) => (DVec3::AXES[beyond.max_position()], beyond.max_element()),
        apart => apart,
    };
    let on_edge = outside.cmpgt(DVec3::ZERO).bitmask().count_ones() > 1;
    Nearest { distance, normal: normal.copysign(point), on_edge }
}

/// By the slab method, as if the ball were a cube. That is exact on a face, and otherwise a start.
#[inline]
fn sweep_box(path: Move, half_extents: DVec3, radius: f64) -> Option<f64> {
    let (reach, per_length) = (half_extents + radius, path.per_length());
    let (low, high) = ((-reach - path.from) * per_length, (reach - path.from) * per_length);
    let (enters, leaves) = (low.min(high).max_element().max(0.0), low.max(high).min_element().min(1.0));
    (enters <= leaves).then_some(())?;
    if path.at(enters).abs().cmpgt(half_extents).bitmask().count_ones() <= 1 {
        return Some(enters);
    }
    sweep_from(enters, path, radius, |point| nearest_on_box(point, half_extents))
}

impl Convex for Solid {
    #[inline]
    fn sweep(&self, path: Move, radius: f64) -> Option<f64> {
        let Self::Cuboid { centre, half_extents, rotation } = *self else {
            return sweep_from(0.0, path, radius, |point| self.nearest(point));
        };
        let local = |vector| if rotation == DQuat::IDENTITY { vector } else { rotation.inverse() * vector };
        sweep_box(Move { from: local(path.from - centre), shift: local(path.shift) }, half_extents, radius)
    }

    #[inline]
    #[allow(clippy::manual_clamp, reason = "`clamp` keeps a NaN")]
    fn nearest(&self, point: DVec3) -> Nearest {
        match *self {
            Self::Cuboid { centre, half_extents, rotation } => {
                if rotation == DQuat::IDENTITY {
                    return nearest_on_box(point - centre, half_extents);
                }
                let local = nearest_on_box(rotation.inverse() * (point - centre), half_extents);
                Nearest { normal: rotation * local.normal, ..local }
            }
            Self::Capsule { start, end, radius } => {
                let (axis, offset) = (end - start, point - start);
                // For a sphere that is zero over zero, which `max` turns into zero.
                let away = offset - axis * (offset.dot(axis) / axis.length_squared()).max(0.0).min(1.0);
                let across =
                    || direction_of(end - start).map_or(DVec3::X, |axis| axis.any_orthonormal_vector());
                let normal = away.try_normalize().unwrap_or_else(across);
                Nearest { distance: away.length() - radius, normal, on_edge: false }
            }
            Self::HalfSpace { point: on_plane, normal } => {
                Nearest { distance: (point - on_plane).dot(normal), normal, on_edge: false }
            }
        }
    }
}
