//! A grid of cubes, as the cuboids that its solid runs make, in a packed R-tree. It costs what its runs do, whatever
//! its volume.

use glam::{BVec3, DQuat, DVec3, UVec3};
use parry3d_f64::bounding_volume::Aabb;

use super::pyramid::{self, Child, Contents, Pyramid};
use super::solid::Solid;

/// The children of a node.
const FAN_OUT: usize = 8;
/// Covers a block, its share of the tree, and the room to sort it in.
const BYTES_A_BLOCK: usize = 36;

/// The least and the greatest cube of a cuboid.
type Cubes = [UVec3; 2];

pub struct Voxels {
    origin: DVec3,
    size: f64,
    counts: UVec3,
    /// The indices of each one's least and greatest cube.
    blocks: Vec<[u32; 2]>,
    /// The bounds of the nodes, level by level, up to the one below the root.
    levels: Vec<Vec<Cubes>>,
}

/// The first and last indices of the cuboids that the solid runs make. A run has at most five: the rest of a row and
/// of a layer, whole layers, whole rows, and the start of a row.
fn blocks_of(counts: UVec3, runs: &[u32]) -> impl Iterator<Item = [u64; 2]> {
    let row = u64::from(counts.x.max(1));
    let (layer, mut end) = (row * u64::from(counts.y.max(1)), 0);
    runs.as_chunks().0.iter().flat_map(move |&[empty, solid]| {
        let mut start = end + u64::from(empty);
        end = start + u64::from(solid);
        std::iter::from_fn(move || {
            let (first, left) = (start, Some(end - start).filter(|&left| left > 0)?);
            start += if left >= layer && start % layer == 0 {
                left - left % layer
            } else if left >= row && start % row == 0 {
                (left - left % row).min(layer - start % layer)
            } else {
                left.min(row - start % row)
            };
            Some([first, start - 1])
        })
    })
}

/// Joins the cuboids that lie end to end along `axis`, which is y or z, and are alike across it.
fn join(blocks: &mut Vec<Cubes>, axis: usize) {
    let across = |[least, most]: &Cubes| [least.x, most.x, least[3 - axis], most[3 - axis]];
    blocks.sort_unstable_by_key(|block| (across(block), block[0][axis]));
    blocks.dedup_by(|next, last| {
        let is_joined = across(next) == across(last) && next[0][axis] == last[1][axis] + 1;
        last[1] = if is_joined { next[1] } else { last[1] };
        is_joined
    });
}

fn enclosing(blocks: impl Iterator<Item = Cubes>) -> Cubes {
    blocks.fold([UVec3::MAX, UVec3::ZERO], |all, [least, most]| [all[0].min(least), all[1].max(most)])
}

/// Orders them so that those of each node lie near each other.
fn pack(blocks: &mut [Cubes]) {
    if blocks.len() > FAN_OUT {
        let middle = |[least, most]: &Cubes| least + (most - least) / 2;
        let [least, most] = enclosing(blocks.iter().map(|block| [middle(block); 2]));
        let (axis, per_child) =
            ((most - least).max_position(), FAN_OUT.pow((blocks.len() - 1).ilog(FAN_OUT)));
        let cut = blocks.len().div_ceil(per_child) / 2 * per_child;
        blocks.select_nth_unstable_by_key(cut, |block| middle(block)[axis]);
        pack(&mut blocks[..cut]);
        pack(&mut blocks[cut..]);
    }
}

impl Voxels {
    /// About the bytes that these take. They need not have been checked.
    pub fn memory(counts: UVec3, runs: &[u32]) -> f64 {
        (size_of::<Self>() + BYTES_A_BLOCK * blocks_of(counts, runs).count()) as f64
    }

    /// `runs` are of empty cubes and of solid ones in turn. They add up to all the cubes, whose number fits a `u32`.
    pub fn new(origin: DVec3, size: f64, counts: UVec3, runs: &[u32]) -> Self {
        let cubes = |ends: [u64; 2]| ends.map(|index| pyramid::cell_of(index as u32, counts));
        let mut level = Vec::with_capacity(blocks_of(counts, runs).count());
        level.extend(blocks_of(counts, runs).map(cubes));
        join(&mut level, 1);
        join(&mut level, 2);
        pack(&mut level);
        let blocks = level.iter().map(|ends| ends.map(|cube| pyramid::index_of(cube, counts))).collect();
        let parents = |level: &Vec<Cubes>| {
            let bounds = level.chunks(FAN_OUT).map(|children| enclosing(children.iter().copied()));
            (level.len() > FAN_OUT).then(|| bounds.collect())
        };
        Self {
            origin,
            size,
            counts,
            blocks,
            levels: std::iter::successors(parents(&level), parents).collect(),
        }
    }

    pub(super) fn bounds(&self) -> Aabb {
        Aabb::new(self.origin, self.origin + self.counts.as_dvec3() * self.size)
    }

    /// Along each axis.
    pub(super) fn is_one_layer(&self) -> BVec3 {
        self.counts.cmpeq(UVec3::ONE)
    }

    fn corners(&self, [least, most]: Cubes) -> [DVec3; 2] {
        [self.origin + least.as_dvec3() * self.size, self.origin + (most.as_dvec3() + 1.0) * self.size]
    }

    fn corners_of_block(&self, index: usize) -> [DVec3; 2] {
        self.corners(self.blocks[index].map(|index| pyramid::cell_of(index, self.counts)))
    }

    pub(super) fn block(&self, index: u32) -> Solid {
        let [least, most] = self.corners_of_block(index as usize);
        Solid::Cuboid {
            centre: least.midpoint(most),
            half_extents: (most - least) / 2.0,
            rotation: DQuat::IDENTITY,
        }
    }
}

/// Each level is one row of cells.
impl Pyramid for Voxels {
    fn top(&self) -> u32 {
        self.levels.len() as u32
    }

    fn children(&self, level: u32, cell: UVec3, mut visit: impl FnMut(Child)) {
        let nodes = level.checked_sub(1).map(|below| &self.levels[below as usize]);
        let first = FAN_OUT * cell.x as usize;
        for index in first..nodes.map_or(self.blocks.len(), Vec::len).min(first + FAN_OUT) {
            visit(match nodes {
                None => {
                    Child { contents: Contents::Piece(index as u32), bounds: self.corners_of_block(index) }
                }
                Some(nodes) => Child {
                    contents: Contents::Cell(UVec3::X * index as u32),
                    bounds: self.corners(nodes[index]),
                },
            });
        }
    }
}
