//! A hitbox's outline, seen along an arriving shot, and the point that is deepest in its open part.

use glam::{DVec2, DVec3};

use crate::numbers::direction_of;
use crate::plane::Plane;
use crate::roots::bisect;
use crate::scene::{Convex, Move, Solid};

/// A Fibonacci lattice has this many points, each this many rows from the last. No two share a row or
/// a column, so a twentieth of an outline holds about seven, even as a strip along an edge.
const POINTS: usize = 144;
const STRIDE: usize = 89;
/// Halvings in finding each side of an open part, which places a point to a few hundredths.
const BISECTIONS: u32 = 4;
/// For margins, an outline counts as at least this wide for its length, since a flat one has no width.
const NARROWEST: f64 = 0.125;

/// Places on it are from -1 to 1 along each side of the rectangle that bounds it.
pub struct Outline<'a> {
    solid: &'a Solid,
    radius: f64,
    /// The middle of the rectangle, which stands just in front of the solid, and half of each side.
    front: DVec3,
    sides: [DVec3; 2],
    /// From the rectangle to just behind the solid.
    through: DVec3,
}

impl<'a> Outline<'a> {
    /// For a projectile of `radius` that arrives along the unit vector `direction`. In a `plane`, the outline is a line.
    pub fn new(solid: &'a Solid, radius: f64, direction: DVec3, plane: Option<&Plane>) -> Self {
        let flat = solid.spans().0.map(|span| span.reject_from_normalized(direction));
        let longest =
            flat.into_iter().max_by(|one, other| one.length_squared().total_cmp(&other.length_squared()));
        let along = longest
            .and_then(direction_of)
            .filter(|along| along.dot(direction).abs() < 1e-3)
            .unwrap_or_else(|| direction.any_orthonormal_vector());
        let [along, across] =
            plane.map_or([along, direction.cross(along)], |plane| [plane.across(direction), DVec3::ZERO]);
        let [depth, sides @ ..] =
            [direction, along, across].map(|axis| axis * (solid.extent_along(axis) + radius));
        Self { solid, radius, front: solid.middle() - depth, sides, through: 2.0 * depth }
    }

    /// A shot that reaches any of the solid passes between these.
    pub fn corners(&self) -> [DVec3; 4] {
        [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)]
            .map(|(x, y)| self.front + self.sides[0] * x + self.sides[1] * y)
    }

    /// Where the projectile's centre is as it touches the solid at `place`, if it does there.
    pub fn touch(&self, place: DVec2) -> Option<DVec3> {
        let path = Move {
            from: self.front + self.sides[0] * place.x + self.sides[1] * place.y,
            shift: self.through,
        };
        self.solid.sweep(path, self.radius).map(|fraction| path.at(fraction))
    }

    /// The lattice's places that are on the solid, with their touches. The rest are closed from the start.
    pub fn lattice(&self) -> Lattice {
        let place = |index: usize| {
            (DVec2::new(index as f64, (index * STRIDE % POINTS) as f64) + 0.5) * (2.0 / POINTS as f64) - 1.0
        };
        let [length, width] = self.sides.map(DVec3::length);
        let points = (0..POINTS).map(place).map(|place| (place, self.touch(place))).collect();
        Lattice { points, scale: DVec2::new(length, width).max(DVec2::splat(NARROWEST * length.max(width))) }
    }

    /// Moves an open place to the middle of the open part that it is in, along each side in turn.
    pub fn centred(&self, mut place: DVec2, is_open: impl Fn(DVec3) -> bool) -> DVec2 {
        let open = |place: DVec2| self.touch(place).is_some_and(&is_open);
        for axis in [DVec2::X, DVec2::Y] {
            let [ahead, behind] = [axis, -axis]
                .map(|way| bisect([0.0, 1.0 - place.dot(way)], BISECTIONS, |far| open(place + way * far))[0]);
            place =
                Some(place + axis * (ahead - behind) / 2.0).filter(|&middle| open(middle)).unwrap_or(place);
        }
        place
    }
}

pub struct Lattice {
    /// Each place, and its touch for as long as it is open.
    points: Vec<(DVec2, Option<DVec3>)>,
    /// Turns places into lengths.
    scale: DVec2,
}

impl Lattice {
    pub fn close(&mut self, is_closed: impl Fn(DVec2, DVec3) -> bool) {
        for (place, touch) in &mut self.points {
            *touch = touch.filter(|&touch| !is_closed(*place, touch));
        }
    }

    /// The open place that is farthest from any closed one, and from the rectangle's edge.
    pub fn deepest(&self) -> Option<DVec2> {
        let closed: Vec<_> =
            self.points.iter().filter(|point| point.1.is_none()).map(|point| point.0 * self.scale).collect();
        let mut best = (None, -1.0);
        for &(place, _) in self.points.iter().filter(|point| point.1.is_some()) {
            let mut margin = ((1.0 - place.abs()) * self.scale).min_element().powi(2);
            for other in &closed {
                margin = margin.min(other.distance_squared(place * self.scale));
                if margin <= best.1 {
                    break;
                }
            }
            if margin > best.1 {
                best = (Some(place), margin);
            }
        }
        best.0
    }
}
