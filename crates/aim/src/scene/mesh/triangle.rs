//! The nearest point of a two-sided triangle, and a ball's first touch of it.

use glam::DVec3;
use parry3d_f64::shape::Triangle;

use crate::scene::convex::{CONTACT, Convex, Move, Nearest, sweep_from};

struct Edge {
    start: DVec3,
    along: DVec3,
    /// In the triangle's plane, away from it, and as long as the edge.
    outward: DVec3,
}

#[inline(always)]
fn edges(&Triangle { a, b, c }: &Triangle, face: DVec3) -> [Edge; 3] {
    let edge =
        |start: DVec3, end: DVec3| Edge { start, along: end - start, outward: (end - start).cross(face) };
    [edge(a, b), edge(b, c), edge(c, a)]
}

#[inline(always)]
fn is_over(edges: &[Edge; 3], point: DVec3) -> bool {
    edges.iter().fold(true, |is_over, edge| is_over & ((point - edge.start).dot(edge.outward) <= 0.0))
}

#[inline]
#[allow(clippy::manual_clamp, reason = "`clamp` keeps a NaN")]
fn nearest(edges: &[Edge; 3], face: DVec3, point: DVec3) -> Nearest {
    let height = (point - edges[0].start).dot(face);
    let on_face = Nearest { distance: height.abs(), normal: face * height.signum(), on_edge: false };
    if is_over(edges, point) {
        return on_face;
    }
    let from = |Edge { start, along, .. }: &Edge| {
        let offset = point - *start;
        offset - *along * (offset.dot(*along) / along.length_squared()).max(0.0).min(1.0)
    };
    let nearer =
        |one: DVec3, other: DVec3| if one.length_squared() <= other.length_squared() { one } else { other };
    let away = nearer(nearer(from(&edges[0]), from(&edges[1])), from(&edges[2]));
    let distance = away.length();
    // At the very edge, the face's own normal has none of the rounding that a short `away` has.
    let rounding = 1e-6 * distance + 4.0 * f64::EPSILON * point.abs().max_element();
    if away.reject_from_normalized(face).length_squared() <= rounding * rounding {
        on_face
    } else {
        Nearest { distance, normal: away * distance.recip(), on_edge: true }
    }
}

impl Convex for Triangle {
    fn nearest(&self, point: DVec3) -> Nearest {
        let face = self.scaled_normal().normalize();
        nearest(&edges(self, face), face, point)
    }

    /// Most balls never reach its plane, or reach it outside one edge, or land on the face. Only the rest are iterated.
    fn sweep(&self, path: Move, radius: f64) -> Option<f64> {
        let (Move { from, shift }, [one, other]) = (path, [self.b - self.a, self.c - self.a]);
        let (scaled, start) = (one.cross(other), from - self.a);
        let per_area = scaled.length_recip();
        // The thinner the triangle, the more rounding tilts its normal.
        let tilt = 8.0 * f64::EPSILON * (one.length_squared() + other.length_squared()) * per_area;
        let padded = radius * (1.0 + CONTACT)
            + tilt * (radius + (start.abs() + shift.abs()).element_sum())
            + 1e-14 * from.abs().max_element();
        let face = scaled * per_area;
        let (height, per_climb) = (start.dot(face), shift.dot(face).recip().clamp(-1e200, 1e200));
        let (low, high) = ((-padded - height) * per_climb, (padded - height) * per_climb);
        let (enters, leaves) = (low.min(high).max(0.0), low.max(high).min(1.0));
        if enters > leaves {
            return None;
        }
        let edges = edges(self, face);
        let stays_beyond = |Edge { start, outward, .. }: &Edge| {
            let (apart, rate) = ((from - *start).dot(*outward), shift.dot(*outward));
            let least = apart + rate * if rate > 0.0 { enters } else { leaves };
            least * least.abs() > padded * padded * outward.length_squared()
        };
        if stays_beyond(&edges[0]) | stays_beyond(&edges[1]) | stays_beyond(&edges[2]) {
            return None;
        }
        let lands = (radius.copysign(height) - height) * per_climb;
        if enters > 0.0 && lands <= 1.0 && is_over(&edges, path.at(lands)) {
            return Some(lands);
        }
        sweep_from(enters, path, radius, |point| nearest(&edges, face, point))
    }
}
