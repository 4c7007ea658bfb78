//! Searches a tree that has no pointers, since a cell's place in its level tells its children.
//!
//! parry has heightfields and voxels, but its BVH over their cells would take over ten times the memory.

use arrayvec::ArrayVec;
use glam::{DVec3, UVec3};

use super::index::{PIECE_WORK, Probe};

/// Something within a cell, and the least and greatest corners of a box around it.
pub struct Child {
    pub contents: Contents,
    pub bounds: [DVec3; 2],
}

#[derive(Clone, Copy)]
pub enum Contents {
    Piece(u32),
    /// A cell of the level below.
    Cell(UVec3),
}

pub trait Pyramid {
    /// The level that has one cell.
    fn top(&self) -> u32;

    fn children(&self, level: u32, cell: UVec3, visit: impl FnMut(Child));
}

/// The cells along each axis, at each level from `cells` itself up to the first that has only one.
pub fn levels(cells: UVec3) -> impl Iterator<Item = UVec3> {
    std::iter::successors(Some(cells), |&cells| (cells != UVec3::ONE).then(|| cells_at(cells, 1)))
}

pub fn cells_at(cells: UVec3, level: u32) -> UVec3 {
    ((cells - 1).as_u64vec3() >> level).as_uvec3() + 1
}

/// With x changing fastest.
pub fn index_of(cell: UVec3, cells: UVec3) -> u32 {
    cell.x + cells.x * (cell.y + cells.y * cell.z)
}

pub fn cell_of(index: u32, cells: UVec3) -> UVec3 {
    UVec3::new(index % cells.x, index / cells.x % cells.y, index / cells.x / cells.y)
}

/// As [`super::SceneView::first`].
pub fn first<T>(
    pyramid: &impl Pyramid,
    probe: &Probe<'_>,
    score: &impl Fn(u32) -> Option<(f64, T)>,
) -> Option<(f64, T)> {
    let mut best = None;
    descend(pyramid, pyramid.top(), UVec3::ZERO, probe, score, &mut best);
    best
}

fn descend<T>(
    pyramid: &impl Pyramid,
    level: u32,
    cell: UVec3,
    probe: &Probe<'_>,
    score: &impl Fn(u32) -> Option<(f64, T)>,
    best: &mut Option<(f64, T)>,
) {
    let mut touched = ArrayVec::<_, 8>::new();
    pyramid.children(level, cell, |Child { contents, bounds }| {
        touched.extend(probe.entry(bounds).map(|entry| (entry, contents)));
    });
    touched.sort_by(|one, other| one.0.total_cmp(&other.0));
    for (entry, contents) in touched {
        let to_beat = best.as_ref().map_or(f64::MAX, |best| best.0);
        match contents {
            _ if entry >= to_beat => break,
            Contents::Cell(cell) => descend(pyramid, level - 1, cell, probe, score, best),
            Contents::Piece(index) => {
                probe.work.charge(PIECE_WORK);
                if let Some(better) = score(index).filter(|found| found.0 < to_beat) {
                    *best = Some(better);
                }
            }
        }
    }
}
