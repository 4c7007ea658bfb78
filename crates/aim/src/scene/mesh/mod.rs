//! A mesh of two-sided triangles.

mod build;
mod tree;
mod triangle;

use glam::DVec3;
use parry3d_f64::shape::Triangle;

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
