//! A mesh of two-sided triangles.

mod build;
mod tree;

use glam::DVec3;
use parry3d_f64::query::PointQuery;
use parry3d_f64::shape::Triangle;

use super::convex::{Convex, Move, Nearest};
use tree::Tree;

/// A triangle whose height is less than this fraction of its length has no usable normal.
const THINNEST: f64 = 1e-10;
/// Covers a triangle's corner indices and its share of the tree.
const BYTES_A_TRIANGLE: usize = 200;

pub struct Mesh {
    vertices: Vec<DVec3>,
    triangles: Vec<[u32; 3]>,
    tree: Tree,
}

impl Mesh {
    /// About the bytes that one takes, with its tree.
    pub fn memory(vertices: usize, triangles: usize) -> f64 {
        (size_of::<Self>() + size_of::<DVec3>() * vertices + BYTES_A_TRIANGLE * triangles) as f64
    }

    /// Every corner is an index into `vertices`. Triangles without area are dropped.
    pub fn new(mut vertices: Vec<DVec3>, mut triangles: Vec<[u32; 3]>) -> Self {
        triangles.retain(|&corners| has_area(&triangle(&vertices, corners)));
        vertices.shrink_to_fit();
        triangles.shrink_to_fit();
        let tree = Tree::new(triangles.iter().map(|corners| corners.map(|corner| vertices[corner as usize])));
        Self { vertices, triangles, tree }
    }

    pub fn triangle_count(&self) -> usize {
        self.triangles.len()
    }

    pub fn triangle(&self, index: u32) -> Triangle {
        triangle(&self.vertices, self.triangles[index as usize])
    }

    pub(super) fn tree(&self) -> &Tree {
        &self.tree
    }
}

pub(super) fn has_area(triangle: &Triangle) -> bool {
    triangle.scaled_normal().length() > THINNEST * triangle.perimeter().powi(2)
}

fn triangle(vertices: &[DVec3], corners: [u32; 3]) -> Triangle {
    let [a, b, c] = corners.map(|corner| vertices[corner as usize]);
    Triangle::new(a, b, c)
}

impl Convex for Triangle {
    /// False if the ball is outside one edge for as long as it is near the triangle's plane.
    #[inline]
    fn may_touch(&self, Move { from, shift }: Move, radius: f64) -> bool {
        let (face, start) = (self.scaled_normal().normalize(), from - self.a);
        // The thinnest triangle's normal is a millionth out.
        let radius = radius
            + 1e-5 * (radius + (start.abs() + shift.abs()).element_sum())
            + 1e-14 * from.abs().max_element();
        let (height, per_climb) = (start.dot(face), shift.dot(face).recip().clamp(-1e200, 1e200));
        let (one, other) = ((-radius - height) * per_climb, (radius - height) * per_climb);
        let (enters, leaves) = (one.min(other).max(0.0), one.max(other).min(1.0));
        let is_beyond = |corner: DVec3, next: DVec3| {
            let outward = (next - corner).cross(face);
            let (apart, rate) = ((from - corner).dot(outward), shift.dot(outward));
            let least = apart + rate * if rate > 0.0 { enters } else { leaves };
            least * least.abs() > radius * radius * outward.length_squared()
        };
        (enters <= leaves)
            & !(is_beyond(self.a, self.b) | is_beyond(self.b, self.c) | is_beyond(self.c, self.a))
    }

    fn nearest(&self, point: DVec3) -> Nearest {
        let away = point - self.project_local_point(point, true).point;
        let face = self.scaled_normal().normalize();
        let (distance, height) = (away.length(), (point - self.a).dot(face));
        // Over a face, its own normal has none of the rounding that a short `away` has.
        if away.reject_from_normalized(face).length()
            <= 1e-6 * distance + 4.0 * f64::EPSILON * point.abs().max_element()
        {
            Nearest { distance: height.abs(), normal: face * height.signum(), on_edge: false }
        } else {
            Nearest { distance, normal: away / distance, on_edge: true }
        }
    }
}
