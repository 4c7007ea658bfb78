//! A whole scene, and what one shot sees of it.

use std::cell::RefCell;
use std::sync::Arc;

use glam::DVec3;

use super::convex::{Move, Nearest};
use super::index::Index;
use super::level::Level;
use super::piece::{Obstacle, Piece};
use crate::aim::budget::WorkBudget;

/// Surroundings, prepared once for any number of shots.
pub struct Scene {
    level: Option<Arc<Level>>,
    /// The obstacles that are bounded, stand still and are not friends, and the index over them.
    indexed: Vec<Obstacle>,
    index: Index,
    /// The rest, which every query tries.
    loose: Vec<Obstacle>,
}

impl Scene {
    pub fn new(level: Option<Arc<Level>>, obstacles: Vec<Obstacle>) -> Self {
        let (indexed, loose): (Vec<_>, _) = obstacles.into_iter().partition(|obstacle| {
            obstacle.velocity == DVec3::ZERO && !obstacle.friendly && obstacle.solid.bounds().is_some()
        });
        let index = Index::new(indexed.iter().filter_map(|obstacle| obstacle.solid.bounds()));
        Self { level, indexed, index, loose }
    }
}

/// A scene less the obstacles that one shot ignores.
#[derive(Clone, Copy)]
pub struct SceneView<'a> {
    scene: &'a Scene,
    ignored: &'a [&'a str],
}

impl<'a> SceneView<'a> {
    /// `ignored` is sorted.
    pub fn new(scene: &'a Scene, ignored: &'a [&'a str]) -> Self {
        Self { scene, ignored }
    }

    fn counts(&self, obstacle: &Obstacle) -> bool {
        self.ignored.binary_search(&obstacle.id.as_str()).is_err()
    }

    pub fn friends(self, work: &WorkBudget<'_>) -> impl Iterator<Item = &'a Obstacle> + use<'a> {
        work.charge(self.scene.loose.len() as u64);
        self.scene.loose.iter().filter(move |obstacle| obstacle.friendly && self.counts(obstacle))
    }

    /// Every piece that is within `radius` of `point` at `time`, and its nearest point.
    pub fn near(
        &self,
        point: DVec3,
        radius: f64,
        time: f64,
        work: &WorkBudget<'_>,
    ) -> Vec<(Piece<'a>, Nearest)> {
        let found = RefCell::new(Vec::new());
        self.first(Move::between(point, point), radius, work, |piece| {
            let nearest = piece.nearest_at(point, time);
            found.borrow_mut().extend((nearest.distance <= radius).then_some((piece, nearest)));
            None::<(f64, ())>
        });
        found.into_inner()
    }

    /// The lowest score that `score` gives to any piece near `path`, and what came with it.
    ///
    /// Pieces are passed over on the understanding that a score is never less than the fraction of
    /// `path` at which a ball of `radius` first touches the piece.
    pub fn first<T>(
        &self,
        path: Move,
        radius: f64,
        work: &WorkBudget<'_>,
        score: impl Fn(Piece<'a>) -> Option<(f64, T)>,
    ) -> Option<(f64, T)> {
        let scene = self.scene;
        let obstacle =
            |obstacle: &'a Obstacle| self.counts(obstacle).then(|| score(Piece::Obstacle(obstacle)))?;
        work.charge(2 * scene.loose.len() as u64 + 1);
        let indexed = scene.index.first(path, radius, work, |index| obstacle(&scene.indexed[index as usize]));
        let level = scene.level.as_deref().and_then(|level| {
            level.index().first(path, radius, work, |index| score(Piece::Triangle(level, index)))
        });
        let all = scene.loose.iter().filter_map(obstacle).chain(indexed).chain(level);
        all.min_by(|one, other| one.0.total_cmp(&other.0))
    }
}
