//! All that has been learnt under one `learn_as` name.

use std::sync::Arc;

use glam::DVec3;

use super::memory::{Capacity, Memory};
use super::moment::Moment;
use super::record::Record;
use super::scale::Scale;
use crate::budget::WorkBudget;
use crate::scene::SceneView;
use crate::track::Trail;

#[derive(Clone, Default)]
pub struct Learner {
    pub(super) memory: Memory,
    pub record: Record,
}

impl Learner {
    /// About how many bytes it takes.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.memory.bytes()
    }

    pub fn shrink_to(&mut self, capacity: Capacity) {
        self.memory.fit(capacity);
    }

    /// `None` until something has moved.
    pub fn scale(&self) -> Option<&Scale> {
        self.memory.scale()
    }

    /// The moment at the end of a trail.
    pub(super) fn moment(
        &self,
        trail: Trail<'_>,
        enemy: Option<DVec3>,
        since_shot: f64,
        view: Option<SceneView<'_>>,
        work: &WorkBudget<'_>,
    ) -> Moment {
        let from_enemy = enemy.map(|enemy| (trail.here() - enemy).as_vec3());
        let mut moment = Moment { from_enemy, since_shot: since_shot as f32, ..Moment::new(trail) };
        if let Some((view, scale)) = view.zip(self.scale()) {
            moment.measure_room(view, scale.up.as_vec3(), scale.speed, work);
        }
        moment
    }
}

/// A learner and the state of one track, as a request for a shot sees them.
#[derive(Clone)]
pub struct LearnerSnapshot {
    pub learner: Arc<Learner>,
    /// The track's serial number in its world.
    pub track: u64,
    /// The time of the track's newest sample, on the track's clock.
    pub now: f64,
    /// Seeds the random aim, and stays the same for a while.
    pub seed: u64,
    /// A hash of the track's samples, which changes with each one.
    pub digest: u64,
    /// Whether the virtual guns are to compete. If not, only the best takes aim.
    pub is_contest_due: bool,
    pub(super) enemy: Option<DVec3>,
    pub(super) since_shot: f64,
}

impl LearnerSnapshot {
    /// The present moment. It is marked as fired at, since a shot is about to be, so that it matches past
    /// moments that were.
    pub fn present(&self, trail: Trail<'_>, view: Option<SceneView<'_>>, work: &WorkBudget<'_>) -> Moment {
        Moment { fired_at: true, ..self.learner.moment(trail, self.enemy, self.since_shot, view, work) }
    }
}
