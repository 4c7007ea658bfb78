//! A bounding volume hierarchy, asked what a moving ball meets first.

use glam::DVec3;
use parry3d_f64::bounding_volume::Aabb;
use parry3d_f64::partitioning::{Bvh, BvhBuildStrategy, BvhNode};

use super::convex::Move;
use crate::aim::budget::WorkBudget;

/// Units of work in trying one piece. Trying a box is about one.
const PIECE_WORK: u64 = 3;

pub struct Index(Bvh);

impl Index {
    pub fn new(bounds: impl Iterator<Item = Aabb>) -> Self {
        Self(Bvh::from_iter(BvhBuildStrategy::Binned, bounds.enumerate()))
    }

    /// As [`super::SceneView::first`], with pieces known by their place among the bounds.
    pub fn first<T>(
        &self,
        path: Move,
        radius: f64,
        work: &WorkBudget<'_>,
        score: impl Fn(u32) -> Option<(f64, T)>,
    ) -> Option<(f64, T)> {
        // Finite, so that a move along one of a box's faces does not multiply zero by infinity.
        let per_length = path.shift.recip().clamp(DVec3::splat(-1e200), DVec3::splat(1e200));
        let box_score = |node: &BvhNode, _| {
            let entry = work.charge(1).then(|| entry(node, path, per_length, radius)).flatten();
            entry.unwrap_or(f64::MAX)
        };
        let piece_score = |index, _| work.charge(PIECE_WORK).then(|| score(index))?;
        self.0.find_best(f64::MAX, box_score, piece_score).map(|(_, best)| best)
    }
}

/// A lower bound on the fraction of `path` at which the ball touches the node's box, if it can.
fn entry(node: &BvhNode, path: Move, per_length: DVec3, radius: f64) -> Option<f64> {
    let near = (node.mins() - radius - path.from) * per_length;
    let far = (node.maxs() + radius - path.from) * per_length;
    let (enters, leaves) = (near.min(far).max_element().max(0.0), near.max(far).min_element().min(1.0));
    if enters > leaves {
        return None;
    }
    // That took the ball for a cube. One step of `Convex::sweep` discards most of what only the
    // cube's corners touch, which on a fine mesh is most of everything.
    let point = path.at(enters);
    let away = point - point.max(node.mins()).min(node.maxs());
    let squared = away.length_squared();
    if squared <= radius * radius {
        return Some(enters);
    }
    let (clearance, closing) = (squared - radius * squared.sqrt(), -away.dot(path.shift));
    let rounding = 1e-6 * squared;
    if clearance <= rounding {
        return Some(enters);
    }
    (closing * (leaves - enters) >= clearance - rounding).then(|| enters + (clearance - rounding) / closing)
}
