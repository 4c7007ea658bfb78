//! A target's recent samples, and the model to forecast them with.

use std::sync::Arc;

use glam::DVec3;

use super::parameters::Model;
use crate::aim::track::{Trail, teleports};

pub struct History {
    /// Increasing, and ending at zero.
    times: Vec<f64>,
    positions: Vec<DVec3>,
    /// A unit vector.
    pub up: DVec3,
    pub model: Option<Arc<Model>>,
}

impl History {
    pub fn new(trail: Trail<'_>, up: DVec3, model: Option<Arc<Model>>) -> Self {
        let recent = teleports::since_last(trail.recent());
        let times = recent.times.iter().map(|time| time - recent.now()).collect();
        Self { times, positions: recent.positions.to_vec(), up, model }
    }

    pub fn trail(&self) -> Trail<'_> {
        Trail { times: &self.times, positions: &self.positions }
    }
}
