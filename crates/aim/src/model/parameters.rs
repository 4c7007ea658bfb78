//! Everything that training learns, and what it predicts.

use std::sync::Arc;

use glam::DVec3;

use super::component::Component;
use super::frame::{LevelFrame, LocalFrame};
use super::inputs;
use super::neighbour_index::{NeighbourIndex, Replay};
use super::network::Network;
use crate::budget::WorkBudget;
use crate::track::Trail;

/// Units of work in running a model.
const MODEL_WORK: u64 = 1000;
/// A component with less of the weight than this is not worth its time.
const NEGLIGIBLE: f32 = 0.002;

#[derive(Clone)]
pub struct Model {
    pub frame: LevelFrame,
    /// The mean and the spread of each input.
    pub norms: Vec<(f32, f32)>,
    pub networks: Vec<Network>,
    pub neighbour_index: Option<(Arc<NeighbourIndex>, Replay)>,
    /// Platt scaling: the offset and the slope that turn the paths' log odds of a hit into the true ones.
    pub calibration: [f64; 2],
}

pub struct Prediction {
    pub local_frame: LocalFrame,
    /// The paths that the target may take, in that frame.
    pub components: Vec<Component>,
    /// As [`NeighbourIndex::retracing`], or infinite.
    pub retracing: f32,
}

impl Model {
    /// The trail has two samples or more.
    pub fn predict(&self, trail: Trail<'_>, work: &WorkBudget<'_>) -> Prediction {
        work.charge(MODEL_WORK);
        let local_frame = self.frame.local_frame(trail);
        let mut inputs = inputs::of_movement(trail, &local_frame);
        let mut retracing = f32::INFINITY;
        let neighbours = self.neighbour_index.as_ref().map(|(neighbour_index, replay)| {
            let neighbours = neighbour_index.neighbours(&self.frame, trail, &local_frame, 0..0);
            inputs::add_place(&mut inputs, &local_frame, &neighbours);
            retracing = neighbour_index.retracing(&self.frame, trail, &neighbours);
            (neighbours, replay)
        });
        inputs::normalise(&mut inputs, &self.norms);
        let mut components: Vec<_> = self
            .networks
            .iter()
            .flat_map(|network| network.components(&inputs, local_frame.ground_speed(), NEGLIGIBLE))
            .collect();
        components.iter_mut().for_each(|component| component.weight /= self.networks.len() as f32);
        if let Some((neighbours, replay)) = neighbours {
            replay.join(&neighbours, &mut components);
        }
        components.retain(|component| component.weight > NEGLIGIBLE);
        Prediction { local_frame, components, retracing }
    }

    /// The ground speed that few recorded players pass, as a multiple of the frame's. It is the networks' first input.
    pub fn high_speed(&self) -> f64 {
        let (mean, spread) = self.norms[0];
        (mean + 2.0 * spread).into()
    }

    pub fn up(&self) -> DVec3 {
        self.frame.up
    }
}
