//! A bounding volume hierarchy over obstacles, asked what a moving ball meets first.

use arrayvec::ArrayVec;
use glam::DVec3;
use parry3d_f64::bounding_volume::Aabb;
use parry3d_f64::partitioning::{Bvh, BvhBuildStrategy, BvhNode};

use super::convex::Move;
use crate::budget::WorkBudget;
use crate::plane::Plane;

/// Units of work in trying one piece. Trying a box is about one.
pub const PIECE_WORK: u64 = 3;

#[derive(Clone, Default)]
pub struct Index(Bvh);

impl Index {
    /// From each piece's number and bounds.
    pub fn new(mut bounds: impl Iterator<Item = (usize, Aabb)>) -> Self {
        let first: ArrayVec<_, 3> = bounds.by_ref().take(3).collect();
        if first.is_full() {
            return Self(Bvh::from_iter(BvhBuildStrategy::Binned, first.into_iter().chain(bounds)));
        }
        // parry's builder takes it that one or two leaves are numbered from zero.
        let mut index = Self::default();
        first.into_iter().for_each(|(number, bounds)| index.insert(number as u32, bounds));
        index
    }

    pub fn insert(&mut self, number: u32, bounds: Aabb) {
        self.0.insert(bounds, number);
    }

    pub fn remove(&mut self, number: u32) {
        self.0.remove(number);
    }

    /// As [`super::SceneView::first`], with pieces known by their numbers. With a `plane`, each box is stretched along
    /// the normal as far as the probe.
    pub fn first<T>(
        &self,
        probe: &Probe<'_>,
        plane: Option<&Plane>,
        score: impl Fn(u32) -> Option<(f64, T)>,
    ) -> Option<(f64, T)> {
        let box_score = |node: &BvhNode, _| {
            let mut bounds = [node.mins(), node.maxs()];
            if let Some(Plane { normal }) = plane {
                let shift = (probe.path.from - node.center()).project_onto_normalized(*normal);
                let margin = normal.abs() * normal.abs().dot(bounds[1] - bounds[0]);
                bounds = [
                    bounds[0] + shift.min(DVec3::ZERO) - margin,
                    bounds[1] + shift.max(DVec3::ZERO) + margin,
                ];
            }
            probe.entry(bounds).unwrap_or(f64::MAX)
        };
        let piece_score = |index, _| probe.work.charge(PIECE_WORK).then(|| score(index))?;
        self.0.find_best(f64::MAX, box_score, piece_score).map(|(_, best)| best)
    }
}

/// A moving ball, ready to be tried against many boxes.
pub struct Probe<'a> {
    pub path: Move,
    pub radius: f64,
    per_length: DVec3,
    pub work: &'a WorkBudget<'a>,
}

impl<'a> Probe<'a> {
    #[inline]
    pub fn new(path: Move, radius: f64, work: &'a WorkBudget<'a>) -> Self {
        Self { path, radius, per_length: path.per_length(), work }
    }

    #[inline]
    pub fn widened(&self, by: f64) -> Self {
        Self { radius: self.radius + by, ..*self }
    }

    /// The fractions of the path between which the cube around the ball overlaps a box, if it does.
    #[inline]
    pub fn span(&self, [least, most]: [DVec3; 2]) -> Option<(f64, f64)> {
        let Self { path, radius, per_length, work } = *self;
        work.charge(1).then_some(())?;
        let near = (least - radius - path.from) * per_length;
        let far = (most + radius - path.from) * per_length;
        let (enters, leaves) = (near.min(far).max_element().max(0.0), near.max(far).min_element().min(1.0));
        (enters <= leaves).then_some((enters, leaves))
    }

    /// A lower bound on the fraction of the path at which the ball touches a box, if it can.
    #[inline]
    pub fn entry(&self, [least, most]: [DVec3; 2]) -> Option<f64> {
        let (&Self { path, radius, .. }, (enters, leaves)) = (self, self.span([least, most])?);
        // `span` took the ball for a cube. One step of `Convex::sweep` discards most boxes that only the
        // cube's corners touch, which on a fine mesh is most boxes.
        let point = path.at(enters);
        let away = point - point.max(least).min(most);
        let squared = away.length_squared();
        if squared <= radius * radius {
            return Some(enters);
        }
        let (clearance, closing) = (squared - radius * squared.sqrt(), -away.dot(path.shift));
        let rounding = 1e-6 * squared;
        if clearance <= rounding {
            return Some(enters);
        }
        (closing * (leaves - enters) >= clearance - rounding)
            .then(|| enters + (clearance - rounding) / closing)
    }
}
