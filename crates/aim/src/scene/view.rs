//! What one shot sees of a scene.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use glam::DVec3;

use super::convex::{Move, Nearest};
use super::index::Probe;
use super::layout::Layout;
use super::obstacle::Obstacle;
use super::piece::Piece;
use super::set::Scene;
use crate::budget::WorkBudget;
use crate::plane::Plane;

/// A scene less the obstacles that one shot ignores, and with those that are its own.
#[derive(Clone, Copy)]
pub struct SceneView<'a> {
    scene: &'a Scene,
    ignored: &'a [&'a str],
    level: Option<&'a Obstacle>,
    own: &'a [Obstacle],
    /// In a 2D game, cuboids have no end along this plane's normal.
    plane: Option<&'a Plane>,
}

impl<'a> SceneView<'a> {
    /// `ignored` is sorted.
    pub fn new(scene: &'a Scene, ignored: &'a [&'a str]) -> Self {
        Self { scene, ignored, level: scene.level.as_deref(), own: &[], plane: None }
    }

    /// `own` are a few solids, which every query tries.
    pub fn adding(view: Option<Self>, own: &'a [Obstacle]) -> Self {
        static EMPTY: Scene = Scene::empty();
        Self { own, ..view.unwrap_or(Self::new(&EMPTY, &[])) }
    }

    pub fn extruded(self, plane: &'a Plane) -> Self {
        Self { plane: Some(plane), ..self }
    }

    /// Of the scene, with what is ignored and without what is its own.
    pub fn layout(&self) -> Layout {
        self.scene.layout()
    }

    /// `None` if the scene has nothing but its level.
    pub fn without_level(self) -> Option<Self> {
        (!self.scene.loose.is_empty() || !self.scene.indices.is_empty() || !self.own.is_empty())
            .then_some(Self { level: None, ..self })
    }

    fn counts(&self, obstacle: &Obstacle) -> bool {
        match obstacle.id.as_str() {
            // An empty string points at no memory, which makes `memcmp` many times slower on some processors.
            "" => self.ignored.first().is_none_or(|first| !first.is_empty()),
            id => self.ignored.binary_search(&id).is_err(),
        }
    }

    fn counted(self, slots: &'a BTreeSet<u32>) -> impl Iterator<Item = &'a Obstacle> {
        slots.iter().map(|&slot| self.scene.obstacle(slot)).filter(move |obstacle| self.counts(obstacle))
    }

    pub fn friends(self, work: &WorkBudget<'_>) -> impl Iterator<Item = Piece<'a>> + use<'a> {
        work.charge(self.scene.friends.len() as u64);
        self.counted(&self.scene.friends).map(move |obstacle| Piece::whole(obstacle, self.plane))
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
        self.first(Move::between(point, point), [time; 2], radius, work, |piece| {
            let nearest = piece.nearest_at(point, time);
            found.borrow_mut().extend((nearest.distance <= radius).then_some((piece, nearest)));
            None::<(f64, ())>
        });
        found.into_inner()
    }

    /// The lowest score that `score` gives to any piece near `path`, and what came with it. The path
    /// begins and ends at `times`.
    ///
    /// Pieces are passed over on the understanding that a score is never less than the fraction of
    /// `path` at which a ball of `radius` first touches the piece.
    pub fn first<T>(
        &self,
        path: Move,
        times: [f64; 2],
        radius: f64,
        work: &WorkBudget<'_>,
        score: impl Fn(Piece<'a>) -> Option<(f64, T)>,
    ) -> Option<(f64, T)> {
        let (scene, probe) = (self.scene, Probe::new(path, radius, work));
        work.charge((2 * (scene.loose.len() + self.own.len()) + scene.indices.len().max(1)) as u64)
            .then_some(())?;
        // Ties go to the least id, so that it does not matter in what order obstacles were put.
        let best = Cell::new(None::<(f64, &str, T)>);
        let enter = |obstacle: &'a Obstacle, probe: &Probe<'_>| {
            let (score, found) = Piece::first_of(obstacle, self.plane, probe, &score)?;
            let kept = best.take().filter(|best| (best.0, best.1) <= (score, &obstacle.id));
            best.set(kept.or(Some((score, &obstacle.id, found))));
            Some((score.next_up(), ()))
        };
        let enter = |obstacle: &'a Obstacle| match obstacle.velocity {
            DVec3::ZERO => enter(obstacle, &probe),
            velocity => enter(obstacle, &Probe::new(path.relative_to(velocity, times), radius, work)),
        };
        self.counted(&scene.loose).chain(self.own).for_each(|obstacle| _ = enter(obstacle));
        for (&top_speed, index) in &scene.indices {
            // None of them can have gone farther than this from where it is listed.
            let strayed = f64::from_bits(top_speed) * times[0].abs().max(times[1].abs());
            index.first(&probe.widened(strayed), self.plane, |slot| {
                enter(Some(scene.obstacle(slot)).filter(|found| self.counts(found))?)
            });
        }
        let level = self.level.and_then(|level| Piece::first_of(level, self.plane, &probe, &score));
        let obstacle = best.into_inner().map(|(score, _, found)| (score, found));
        obstacle.into_iter().chain(level).min_by(|one, other| one.0.total_cmp(&other.0))
    }
}
