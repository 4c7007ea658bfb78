//! A piece of the scene as a standing capsule meets it.

use glam::DVec3;

use crate::numbers::direction_of;
use crate::roots::Bracket;
use crate::scene::{Convex, Nearest, Piece};

/// The slope of the distance along the axis is brought this near to zero, so that a normal is level
/// to within what a walker can tell.
const LEVEL: f64 = 1e-9;
/// The secant method needs a handful. Bisection at a crease ends after about this many.
const MAX_STEPS: u32 = 50;

/// The piece, swept down the capsule's axis: their Minkowski sum. To that the capsule is only its
/// lower ball, so everything that moves a ball works unchanged.
#[derive(Clone, Copy)]
pub struct Stretched<'a> {
    pub piece: Piece<'a>,
    /// From the centre of the lower ball to that of the upper one. Zero for a ball.
    pub axis: DVec3,
}

impl Stretched<'_> {
    /// The nearest point, and the fraction of the way up the axis at which the capsule is nearest.
    pub fn nearest_along(&self, point: DVec3) -> (Nearest, f64) {
        // The distance is convex along the axis, so the least is where its slope is zero.
        let at = |fraction: f64| self.piece.nearest(point + self.axis * fraction);
        let bottom = at(0.0);
        if self.axis == DVec3::ZERO {
            return (bottom, 0.0);
        }
        let up = self.axis.normalize();
        let slope = |nearest: &Nearest| nearest.normal.dot(up);
        if slope(&bottom) >= -LEVEL {
            return (bottom, 0.0);
        }
        let top = at(1.0);
        if slope(&top) <= LEVEL {
            return (top, 1.0);
        } else if !top.on_edge
            && !bottom.on_edge
            && top.normal.dot(bottom.normal) < LEVEL - 1.0
            && at(bottom.distance.abs() / (top.distance.abs() + bottom.distance.abs())).distance
                <= LEVEL * self.axis.length()
        {
            // The axis goes through a floor or a ceiling, and is pushed out the shorter way.
            let (near, far, fraction) =
                if bottom.distance <= top.distance { (bottom, top, 0.0) } else { (top, bottom, 1.0) };
            return (Nearest { distance: -near.distance.abs(), ..far }, fraction);
        }
        let (mut bracket, mut best) =
            (Bracket::new((0.0, slope(&bottom)), (1.0, slope(&top))), (bottom, 0.0));
        for _ in 0..MAX_STEPS {
            let Some(fraction) = bracket.guess().filter(|_| slope(&best.0).abs() > LEVEL) else { break };
            best = (at(fraction), fraction);
            bracket.record(fraction, slope(&best.0));
        }
        let normal = direction_of(best.0.normal.reject_from_normalized(up)).unwrap_or(best.0.normal);
        (Nearest { normal, ..best.0 }, best.1)
    }
}

impl Convex for Stretched<'_> {
    #[inline]
    fn nearest(&self, point: DVec3) -> Nearest {
        self.nearest_along(point).0
    }
}
