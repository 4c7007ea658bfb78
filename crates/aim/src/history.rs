//! A target's recent samples, and what else there is to forecast them with.

use std::sync::Arc;

use glam::DVec3;

use super::learning::LearnerSnapshot;
use super::model::Model;
use super::track::{Trail, teleports};

#[derive(Clone)]
pub struct History {
    /// Increasing, and ending at zero.
    times: Vec<f64>,
    positions: Vec<DVec3>,
    /// A unit vector.
    pub up: DVec3,
    pub model: Option<Arc<Model>>,
    pub learnt: Option<Box<LearnerSnapshot>>,
    /// For a world's track, the time of the newest sample on the track's clock.
    pub clock: Option<f64>,
    /// How long before time zero that sample was taken.
    pub age: f64,
}

impl History {
    pub fn new(
        trail: Trail<'_>,
        up: DVec3,
        model: Option<Arc<Model>>,
        learnt: Option<LearnerSnapshot>,
    ) -> Self {
        let recent = teleports::since_last(trail.recent());
        let times = recent.times.iter().map(|time| time - recent.now()).collect();
        Self {
            times,
            positions: recent.positions.to_vec(),
            up,
            model,
            learnt: learnt.map(Box::new),
            clock: None,
            age: 0.0,
        }
    }

    pub fn move_samples(&mut self, moved: impl Fn(DVec3) -> DVec3) {
        self.positions.iter_mut().for_each(|position| *position = moved(*position));
    }

    pub fn trail(&self) -> Trail<'_> {
        Trail { times: &self.times, positions: &self.positions }
    }
}
