//! Sweeps a ball against anything convex whose nearest point is known.

use glam::DVec3;

/// Newton's method halves the distance even at a tangent, so this many steps exhaust an `f64`.
const MAX_STEPS: u32 = 64;
/// A ball within this fraction of its radius from a surface touches it.
pub const CONTACT: f64 = 1e-8;

/// A straight move.
#[derive(Clone, Copy)]
pub struct Move {
    pub from: DVec3,
    pub shift: DVec3,
}

impl Move {
    pub fn between(from: DVec3, to: DVec3) -> Self {
        Self { from, shift: to - from }
    }

    /// As something of this `velocity` sees it, if it begins and ends at `times`.
    #[inline]
    pub fn relative_to(self, velocity: DVec3, [start, end]: [f64; 2]) -> Self {
        Self { from: self.from - velocity * start, shift: self.shift - velocity * (end - start) }
    }

    #[inline]
    pub fn at(&self, fraction: f64) -> DVec3 {
        self.from + self.shift * fraction
    }

    /// Finite, so that a move along one of a box's faces does not multiply zero by infinity.
    #[inline]
    pub fn per_length(&self) -> DVec3 {
        self.shift.recip().clamp(DVec3::splat(-1e200), DVec3::splat(1e200))
    }
}

/// The point of a surface that is nearest to some other point.
#[derive(Clone, Copy)]
pub struct Nearest {
    /// Negative inside a solid.
    pub distance: f64,
    /// A unit vector out of the surface.
    pub normal: DVec3,
    /// Whether the point is on an edge or a corner, and not on a face.
    pub on_edge: bool,
}

impl Nearest {
    /// The shape's point that is nearest to `from`, where this was measured. Inside, that is `from` itself.
    pub fn point(&self, from: DVec3) -> DVec3 {
        from - self.normal * self.distance.max(0.0)
    }
}

pub trait Convex {
    fn nearest(&self, point: DVec3) -> Nearest;

    /// The fraction of `path` at which a ball of `radius` first touches this.
    fn sweep(&self, path: Move, radius: f64) -> Option<f64> {
        sweep_from(0.0, path, radius, |point| self.nearest(point))
    }
}

/// As [`Convex::sweep`], for a ball that touches no sooner than `fraction`.
///
/// Distance from a convex shape is convex along a line. So Newton's method, from the start,
/// never steps past the contact, and finds a flat face in one step. On exact
/// projections this is several times faster than parry's general shape cast, whose normals can
/// be half a degree out: enough to catch a walker on the wall that it slides along.
#[inline]
pub fn sweep_from(
    mut fraction: f64,
    path: Move,
    radius: f64,
    nearest: impl Fn(DVec3) -> Nearest,
) -> Option<f64> {
    for _ in 0..MAX_STEPS {
        let Nearest { distance, normal, .. } = nearest(path.at(fraction));
        let (clearance, closing) = (distance - radius, -normal.dot(path.shift));
        if clearance <= radius * CONTACT {
            break;
        } else if closing * (1.0 - fraction) < clearance {
            return None;
        }
        let before = fraction;
        fraction += clearance / closing;
        if path.at(fraction) == path.at(before) {
            break;
        }
    }
    Some(fraction)
}
