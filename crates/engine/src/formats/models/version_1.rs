//! The contents of a version 1 model, which are a protobuf message.

use std::sync::Arc;

use glam::{DVec3, Vec3A};
use leadshot_aim::model::neighbour_index::{NeighbourIndex, Replay};
use leadshot_aim::model::network::{Network, Shape};
use leadshot_aim::model::{LevelFrame, Model, inputs};
use prost::Message;

/// No file that leadshot wrote has a layer near this wide.
const WIDEST: u32 = 4096;

#[derive(Message)]
struct Contents {
    /// Up, centre, spread, speed, spacing, and then the calibration.
    #[prost(double, repeated, tag = "1")]
    frame: Vec<f64>,
    /// Each input's mean and spread.
    #[prost(float, repeated, tag = "2")]
    norms: Vec<f32>,
    #[prost(uint32, tag = "3")]
    hidden: u32,
    #[prost(uint32, tag = "4")]
    components: u32,
    /// Each network's, one after the other.
    #[prost(float, repeated, tag = "5")]
    weights: Vec<f32>,
    /// These three are empty in a model that does not know the place.
    #[prost(float, repeated, tag = "6")]
    replay: Vec<f32>,
    #[prost(float, repeated, tag = "7")]
    points: Vec<f32>,
    #[prost(uint32, repeated, tag = "8")]
    ends: Vec<u32>,
}

pub fn encode(model: &Model) -> Vec<u8> {
    let (LevelFrame { up, centre, spread, speed, spacing }, shape) = (model.frame, model.networks[0].shape);
    let mut contents = Contents {
        frame: [up, centre, spread]
            .iter()
            .flat_map(DVec3::to_array)
            .chain([speed, spacing])
            .chain(model.calibration)
            .collect(),
        norms: model.norms.iter().flat_map(|&(mean, spread)| [mean, spread]).collect(),
        hidden: shape.hidden as u32,
        components: shape.components as u32,
        weights: model.networks.iter().flat_map(|network| network.weights.iter().copied()).collect(),
        ..Contents::default()
    };
    if let Some((
        neighbour_index,
        Replay { reach, network_weight, joining, matching, sigma, vertical_sigma },
    )) = &model.neighbour_index
    {
        contents.replay = vec![*reach, *network_weight, *joining, *matching, *sigma, *vertical_sigma];
        contents.points = neighbour_index.points.iter().flat_map(Vec3A::to_array).collect();
        contents.ends.clone_from(&neighbour_index.ends);
    }
    contents.encode_to_vec()
}

/// `None` for anything that could make a forecast panic.
pub fn decode(bytes: &[u8]) -> Option<Model> {
    let Contents { frame, norms, hidden, components, weights, replay, points, ends } =
        Contents::decode(bytes).ok()?;
    let (&[up, centre, spread, [speed, spacing, offset]], &[slope]) = frame.as_chunks() else { return None };
    let inputs = if replay.is_empty() { inputs::MOVEMENT } else { inputs::WITH_PLACE };
    let shape = Shape { inputs, hidden: hidden as usize, components: components as usize };
    let fits = frame.iter().all(|number| number.is_finite())
        && [&norms, &weights, &replay, &points].into_iter().flatten().all(|number| number.is_finite())
        && DVec3::from(up).is_normalized()
        && speed > 0.0
        && norms.len() == 2 * inputs
        && [hidden, components].iter().all(|width| (1..=WIDEST).contains(width))
        && !weights.is_empty()
        && weights.len().is_multiple_of(shape.weight_count())
        && ends.is_sorted()
        && 3 * ends.last().map_or(0, |&end| end as usize) == points.len();
    if !fits {
        return None;
    }
    let neighbour_index = match replay[..] {
        [] => None,
        [reach, network_weight, joining, matching, sigma, vertical_sigma] => {
            let neighbour_index =
                NeighbourIndex::new(points.chunks(3).map(Vec3A::from_slice).collect(), ends);
            Some((
                Arc::new(neighbour_index),
                Replay { reach, network_weight, joining, matching, sigma, vertical_sigma },
            ))
        }
        _ => return None,
    };
    Some(Model {
        frame: LevelFrame { up: up.into(), centre: centre.into(), spread: spread.into(), speed, spacing },
        norms: norms.chunks(2).map(|norm| (norm[0], norm[1])).collect(),
        networks: weights
            .chunks(shape.weight_count())
            .map(|weights| Network { shape, weights: weights.to_vec() })
            .collect(),
        neighbour_index,
        calibration: [offset, slope],
    })
}

#[cfg(test)]
mod tests {
    use leadshot_aim::model::{component, inputs, neighbour_index};

    /// A file's weights mean something only with these. To change one, begin a new version.
    #[test]
    fn what_the_networks_see_and_say_is_as_version_1_has_it() {
        assert_eq!(component::KNOTS, [0.12, 0.27, 0.44, 0.62, 0.82, 1.05, 1.4, 2.0, 3.0]);
        assert_eq!(
            inputs::LAGS,
            [0.0, 0.04, 0.08, 0.14, 0.22, 0.3, 0.4, 0.52, 0.66, 0.82, 1.0, 1.3, 1.7, 2.2, 3.0, 4.0]
        );
        assert_eq!((inputs::MOVEMENT, inputs::WITH_PLACE), (51, 72));
        assert_eq!((neighbour_index::STEP, component::LEAST_SIGMA), (0.06, 0.02));
    }
}
