//! All that has been learnt under one `learn_as` name.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::DVec3;

use super::fired::FiredShot;
use super::memory::{Capacity, Memory};
use super::moment::{Moment, Told};
use super::record::Record;
use super::scale::Scale;
use crate::budget::WorkBudget;
use crate::scene::SceneView;
use crate::track::Trail;

#[derive(Clone, Default)]
pub struct Learner {
    pub(super) memory: Memory,
    pub record: Record,
    /// The latest shots that were taken for misses because their tracks ended, each with its claim.
    written_off: VecDeque<(FiredShot, f64)>,
}

/// A written-off shot can be turned to a hit until there have been this many more.
const MOST_WRITTEN_OFF: usize = 64;

impl Learner {
    /// About how many bytes it takes.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.memory.bytes() + self.written_off.capacity() * size_of::<(FiredShot, f64)>()
    }

    /// `moments` are the oldest first.
    pub fn remembering(moments: Vec<Moment>, up: Option<DVec3>, record: Record) -> Self {
        Self { memory: Memory::of(moments, up), record, written_off: VecDeque::new() }
    }

    /// For the learner of tracks that are being observed.
    pub fn replace_with(&mut self, mut new: Self) {
        new.memory.follow(&self.memory);
        *self = new;
    }

    /// The oldest first.
    pub fn moments(&self) -> &VecDeque<Moment> {
        self.memory.moments()
    }

    /// As the first request gave it.
    pub fn up(&self) -> Option<DVec3> {
        self.memory.up()
    }

    /// Counts a shot whose track has ended as a miss, for now.
    pub(super) fn write_off(&mut self, shot: FiredShot, claim: f64) {
        self.record.calibration.update(claim, false, 1.0);
        self.written_off.truncate(MOST_WRITTEN_OFF - 1);
        self.written_off.push_front((shot, claim));
    }

    /// Takes in the game's word on a shot that may have been written off.
    pub fn add_late_result(&mut self, shot: &FiredShot) {
        let place = self.written_off.iter().position(|(other, _)| other.is(shot));
        if let Some((_, chance)) = place.and_then(|place| self.written_off.remove(place))
            && shot.hit == Some(true)
        {
            self.record.calibration.turn_to_hit(chance);
        }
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
        Told { enemy, velocity }: Told,
        since_shot: f64,
        view: Option<SceneView<'_>>,
        work: &WorkBudget<'_>,
    ) -> Moment {
        let from_enemy = enemy.map(|enemy| (trail.here() - enemy).as_vec3());
        let mut moment = Moment { from_enemy, since_shot: since_shot as f32, ..Moment::new(trail) };
        moment.velocities[0] = velocity.map_or(moment.velocities[0], |velocity| velocity.as_vec3());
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
    /// Whether the virtual guns are to compete. If not, only those with a share take aim.
    pub is_contest_due: bool,
    pub(super) enemy: Option<DVec3>,
    pub(super) since_shot: f64,
}

impl LearnerSnapshot {
    /// The present moment. It is marked as fired at, since a shot is about to be, so that it matches past
    /// moments that were.
    pub fn present(
        &self,
        trail: Trail<'_>,
        velocity: Option<DVec3>,
        view: Option<SceneView<'_>>,
        work: &WorkBudget<'_>,
    ) -> Moment {
        Moment {
            fired_at: true,
            ..self.learner.moment(trail, Told { enemy: self.enemy, velocity }, self.since_shot, view, work)
        }
    }
}
