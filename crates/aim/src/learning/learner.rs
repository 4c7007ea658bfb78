//! All that is known of one name.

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

/// What a shot at one track is told by its world.
#[derive(Clone)]
pub struct LearnerSnapshot {
    pub learner: Arc<Learner>,
    /// For the world to know the track by.
    pub track: u64,
    /// Of its newest sample, on its own clock.
    pub now: f64,
    /// For the random aim, which holds for a while, and for whatever changes with each sample.
    pub seed: u64,
    pub digest: u64,
    /// Whether the virtual guns are to compete. If not, only the best takes aim.
    pub is_contest_due: bool,
    pub(super) enemy: Option<DVec3>,
    pub(super) since_shot: f64,
}

impl LearnerSnapshot {
    /// A shot is about to be fired at it, so it is most like the moments at which others were.
    pub fn present(&self, trail: Trail<'_>, view: Option<SceneView<'_>>, work: &WorkBudget<'_>) -> Moment {
        Moment { fired_at: true, ..self.learner.moment(trail, self.enemy, self.since_shot, view, work) }
    }
}
