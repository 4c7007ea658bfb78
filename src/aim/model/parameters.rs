//! Everything that training learns.

use std::sync::Arc;

use glam::DVec3;

use super::frame::LevelFrame;
use super::neighbour_index::{NeighbourIndex, Replay};
use super::network::Network;

#[derive(Clone)]
pub struct Model {
    pub frame: LevelFrame,
    /// The mean and the spread of each input.
    pub norms: Vec<(f32, f32)>,
    pub networks: Vec<Network>,
    pub neighbour_index: Option<(Arc<NeighbourIndex>, Replay)>,
    /// The log odds of a hit are the first plus the second times those that the paths give.
    pub calibration: [f64; 2],
}

impl Model {
    pub fn up(&self) -> DVec3 {
        self.frame.up
    }
}
