//! A block of cubes, as an octree. A node that is solid throughout is one piece.

use glam::{BVec3, DQuat, DVec3, UVec3};
use parry3d_f64::bounding_volume::Aabb;

use super::pyramid::{self, Child, Contents, Node, Pyramid};
use super::solid::Solid;

pub struct Voxels {
    origin: DVec3,
    size: f64,
    counts: UVec3,
    /// From level 1 up. The cubes themselves are level 0.
    levels: Vec<Vec<Octants>>,
}

/// A bit for each of a node's eight children, with x changing fastest.
#[derive(Clone, Copy, Default)]
struct Octants {
    any_solid: u8,
    all_solid: u8,
}

const OCTANTS: UVec3 = UVec3::splat(2);

impl Voxels {
    /// The bytes that so many cubes take, whichever are solid.
    pub fn memory(counts: UVec3) -> f64 {
        let nodes = Self::node_counts(counts.max(UVec3::ONE)).map(|nodes| nodes.as_dvec3().element_product());
        nodes.map(|nodes| nodes * size_of::<Octants>() as f64 + 2.0 * size_of::<Vec<Octants>>() as f64).sum()
    }

    fn node_counts(counts: UVec3) -> impl Iterator<Item = UVec3> {
        pyramid::levels(pyramid::cells_at(counts, 1))
    }

    /// `runs` are of empty cubes and of solid ones in turn. They add up to all the cubes, whose number fits a `u32`.
    pub fn new(origin: DVec3, size: f64, counts: UVec3, runs: &[u32]) -> Self {
        let empty = |nodes: UVec3| vec![Octants::default(); nodes.element_product() as usize];
        let mut voxels =
            Self { origin, size, counts, levels: Self::node_counts(counts).map(empty).collect() };
        let mut start = 0;
        for pair in runs.chunks_exact(2) {
            let first = start + pair[0];
            start = first + pair[1];
            voxels.mark(0, first..start, |_| (true, true));
        }
        for level in 1..voxels.top() {
            let nodes = std::mem::take(&mut voxels.levels[level as usize - 1]);
            let summary = |index: u32| nodes[index as usize];
            voxels.mark(level, 0..nodes.len() as u32, |index| {
                (summary(index).any_solid != 0, summary(index).all_solid == u8::MAX)
            });
            voxels.levels[level as usize - 1] = nodes;
        }
        voxels
    }

    /// Tells the parents of some cells of `level` whether any of each is solid, and whether all is.
    fn mark(&mut self, level: u32, indices: std::ops::Range<u32>, solid: impl Fn(u32) -> (bool, bool)) {
        let [cells, parents] = [level, level + 1].map(|level| pyramid::cells_at(self.counts, level));
        let mut index = indices.start;
        while index < indices.end {
            let cell = pyramid::cell_of(index, cells);
            let row =
                &mut self.levels[level as usize][pyramid::index_of((cell / 2).with_x(0), parents) as usize..];
            let first_octant = pyramid::index_of((cell % 2).with_x(0), OCTANTS);
            for x in cell.x..cells.x.min(cell.x + (indices.end - index)) {
                let ((any, all), octant) = (solid(index), first_octant + x % 2);
                row[x as usize / 2].any_solid |= u8::from(any) << octant;
                row[x as usize / 2].all_solid |= u8::from(all) << octant;
                index += 1;
            }
        }
    }

    pub(super) fn bounds(&self) -> Aabb {
        Aabb::new(self.origin, self.origin + self.counts.as_dvec3() * self.size)
    }

    /// Along each axis.
    pub(super) fn is_one_layer(&self) -> BVec3 {
        self.counts.cmpeq(UVec3::ONE)
    }

    fn corners(&self, level: u32, cell: UVec3) -> [DVec3; 2] {
        let width = (1_u64 << level) as f64 * self.size;
        [0.0, 1.0].map(|far| self.origin + (cell.as_dvec3() + far) * width)
    }

    pub(super) fn block(&self, Node { level, index }: Node) -> Solid {
        let [least, most] =
            self.corners(level, pyramid::cell_of(index, pyramid::cells_at(self.counts, level)));
        Solid::Cuboid {
            centre: least.midpoint(most),
            half_extents: (most - least) / 2.0,
            rotation: DQuat::IDENTITY,
        }
    }
}

impl Pyramid for Voxels {
    fn top(&self) -> u32 {
        self.levels.len() as u32
    }

    fn children(&self, level: u32, cell: UVec3, mut visit: impl FnMut(Child)) {
        let [nodes, cells] = [level, level - 1].map(|level| pyramid::cells_at(self.counts, level));
        let Octants { any_solid, all_solid } =
            self.levels[level as usize - 1][pyramid::index_of(cell, nodes) as usize];
        for octant in (0..8).filter(|octant| any_solid >> octant & 1 == 1) {
            let child = 2 * cell + pyramid::cell_of(octant, OCTANTS);
            let contents = match all_solid >> octant & 1 {
                1 => Contents::Piece(Node { level: level - 1, index: pyramid::index_of(child, cells) }),
                _ => Contents::Cell(child),
            };
            visit(Child { contents, bounds: self.corners(level - 1, child) });
        }
    }
}
