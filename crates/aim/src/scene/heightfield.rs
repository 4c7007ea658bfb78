//! Terrain, as a quadtree of the least and greatest heights.

use glam::{DMat3, DVec3, UVec3};
use parry3d_f64::bounding_volume::Aabb;
use parry3d_f64::shape::Triangle;

use super::convex::Move;
use super::index::Probe;
use super::mesh::has_area;
use super::pyramid::{self, Child, Contents, Pyramid};

/// Where a heightfield's vertices are.
#[derive(Clone, Copy)]
pub struct Lattice {
    pub origin: DVec3,
    /// Its columns are one column's step, one row's, and one unit of height. They are about at right angles.
    pub steps: DMat3,
    /// At least two.
    pub columns: u32,
    pub flip_diagonals: bool,
}

pub struct Heightfield {
    lattice: Lattice,
    heights: Vec<f64>,
    cells: UVec3,
    /// The lengths of the steps. Boxes are in a frame that has these along its axes, where a ball is still a ball.
    scale: DVec3,
    to_local: DMat3,
    /// The most that `to_local` lengthens anything, as the steps are not exactly at right angles.
    stretch: f64,
    /// From level 1 up, each node's least and greatest height.
    levels: Vec<Vec<[f64; 2]>>,
}

impl Heightfield {
    /// About the bytes that so many heights take, with their quadtree.
    pub fn memory(heights: usize) -> f64 {
        (size_of::<Self>() + 2 * size_of::<f64>() * heights) as f64
    }

    /// `heights` has two whole rows or more.
    pub fn new(lattice: Lattice, heights: Vec<f64>) -> Self {
        let cells = UVec3::new(lattice.columns - 1, heights.len() as u32 / lattice.columns - 1, 1);
        let scale = DVec3::from([0, 1, 2].map(|axis| lattice.steps.col(axis).length()));
        let to_local = (lattice.steps * DMat3::from_diagonal(scale.recip())).inverse();
        // Gershgorin's bound on the largest singular value.
        let stretch = ((to_local.transpose() * to_local).abs() * DVec3::ONE).max_element().sqrt();
        let mut terrain = Self { lattice, heights, cells, scale, to_local, stretch, levels: Vec::new() };
        for (level, nodes) in (1..).zip(pyramid::levels(cells).skip(1)) {
            let range = |index| {
                let below = terrain.below(level, pyramid::cell_of(index, nodes));
                enclosing(below.flat_map(|cell| terrain.range(level - 1, cell)))
            };
            let ranges = (0..nodes.element_product()).map(range).collect();
            terrain.levels.push(ranges);
        }
        terrain
    }

    /// The cells of the level below that make up this one.
    fn below(&self, level: u32, cell: UVec3) -> impl Iterator<Item = UVec3> + use<> {
        let cells = pyramid::cells_at(self.cells, level - 1);
        CORNERS.map(|corner| 2 * cell + corner).into_iter().filter(move |child| child.cmplt(cells).all())
    }

    fn height(&self, vertex: UVec3) -> f64 {
        self.heights[(vertex.y * self.lattice.columns + vertex.x) as usize]
    }

    fn range(&self, level: u32, cell: UVec3) -> [f64; 2] {
        match level.checked_sub(1) {
            None => enclosing(CORNERS.map(|corner| self.height(cell + corner))),
            Some(stored) => {
                self.levels[stored as usize]
                    [pyramid::index_of(cell, pyramid::cells_at(self.cells, level)) as usize]
            }
        }
    }

    fn local_bounds(&self, level: u32, cell: UVec3) -> [DVec3; 2] {
        let ([low, high], width) = (self.range(level, cell), (1_u64 << level) as f64);
        let corner =
            |far: f64, height| ((cell.as_dvec3() + far) * width).min(self.cells.as_dvec3()).with_z(height);
        [corner(0.0, low) * self.scale, corner(1.0, high) * self.scale]
    }

    pub(super) fn bounds(&self) -> Aabb {
        let [least, most] = self.local_bounds(self.top(), UVec3::ZERO).map(|corner| corner / self.scale);
        Aabb::from_points(
            Aabb::new(least, most).vertices().map(|corner| self.lattice.origin + self.lattice.steps * corner),
        )
    }

    /// The same probe in the frame of the quadtree's boxes.
    pub(super) fn localize<'a>(&self, probe: &Probe<'a>) -> Probe<'a> {
        let Move { from, shift } = probe.path;
        let path = Move { from: self.to_local * (from - self.lattice.origin), shift: self.to_local * shift };
        Probe::new(path, probe.radius * self.stretch, probe.work)
    }

    /// Each cell has two.
    pub(super) fn triangle(&self, index: u32) -> Triangle {
        let (cell, Lattice { origin, steps, flip_diagonals, .. }) =
            (pyramid::cell_of(index / 2, self.cells), self.lattice);
        let first = 2 * (index as usize % 2) + usize::from(flip_diagonals);
        let [a, b, c] = [0, 1, 2].map(|turn| {
            let vertex = cell + CORNERS[(first + turn) % 4];
            origin + steps * vertex.as_dvec3().with_z(self.height(vertex))
        });
        Triangle::new(a, b, c)
    }
}

/// In order around a cell.
const CORNERS: [UVec3; 4] = [UVec3::ZERO, UVec3::X, UVec3::new(1, 1, 0), UVec3::Y];

fn enclosing(heights: impl IntoIterator<Item = f64>) -> [f64; 2] {
    heights.into_iter().fold([f64::MAX, f64::MIN], |[low, high], height| [low.min(height), high.max(height)])
}

impl Pyramid for Heightfield {
    fn top(&self) -> u32 {
        self.levels.len() as u32
    }

    fn children(&self, level: u32, cell: UVec3, mut visit: impl FnMut(Child)) {
        if level == 0 {
            let (bounds, first) = (self.local_bounds(0, cell), 2 * pyramid::index_of(cell, self.cells));
            for index in (first..first + 2).filter(|&index| has_area(&self.triangle(index))) {
                visit(Child { contents: Contents::Piece(index), bounds });
            }
        } else {
            for child in self.below(level, cell) {
                visit(Child { contents: Contents::Cell(child), bounds: self.local_bounds(level - 1, child) });
            }
        }
    }
}
