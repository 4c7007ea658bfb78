//! What a network is shown of a moment.

use glam::Vec3A;

use super::component::KNOTS;
use super::frame::LocalFrame;
use super::neighbour_index::{Neighbour, Replay};
use crate::numbers::ln;
use crate::track::Trail;

/// Seconds into the past. The mean velocity between each two is an input.
pub const LAGS: [f64; 16] =
    [0.0, 0.04, 0.08, 0.14, 0.22, 0.3, 0.4, 0.52, 0.66, 0.82, 1.0, 1.3, 1.7, 2.2, 3.0, 4.0];
/// The knots at which the neighbours' mean path is an input.
const SUMMARISED: [usize; 3] = [1, 3, 5];

/// Inputs come in threes. In a mirror, the second of each three changes its sign.
pub const MOVEMENT: usize = 3 * (LAGS.len() + 1);
pub const WITH_PLACE: usize = MOVEMENT + 3 * (4 + SUMMARISED.len());

pub fn of_movement(trail: Trail<'_>, local_frame: &LocalFrame) -> Vec<f32> {
    let velocity = local_frame.from_level * local_frame.velocity;
    let mut inputs = Vec::with_capacity(WITH_PLACE);
    inputs.extend([velocity.x, 0.0, velocity.z]);
    inputs.extend([ln(velocity.x + 0.02), 0.0, trail.duration().min(2.0) as f32]);
    let mut later = velocity;
    // Changes, since the velocities themselves are too much alike to learn from quickly.
    for lags in LAGS.windows(2) {
        let then =
            (local_frame.from_game * trail.velocity(trail.now() - lags[0], lags[1] - lags[0])).as_vec3a();
        inputs.extend((then - std::mem::replace(&mut later, then)).to_array());
    }
    inputs
}

pub fn add_place(inputs: &mut Vec<f32>, local_frame: &LocalFrame, neighbours: &[Neighbour]) {
    let replay = Replay::PLAIN;
    let support: f32 = neighbours.iter().map(|neighbour| replay.weight(neighbour)).sum();
    let (position, heading) = (local_frame.position, local_frame.from_level.row(0));
    inputs.extend(position.to_array());
    inputs.extend((local_frame.from_level * position).with_z(position.x.abs()).to_array());
    inputs.extend(heading.with_z(position.y.abs()).to_array());
    // The 1 tells the level from its mirror image.
    inputs.extend([ln(support + 0.01), 1.0, 0.0]);
    for knot in SUMMARISED {
        let time = KNOTS[knot];
        let swerve = |neighbour| {
            replay.weight(neighbour)
                * (replay.point(neighbour, knot) / time - Vec3A::X * local_frame.ground_speed())
        };
        inputs.extend((neighbours.iter().map(swerve).sum::<Vec3A>() / (support + 0.3)).to_array());
    }
}

/// Scales inputs to about -1 to 1, and reins in the wild ones.
pub fn normalise(inputs: &mut [f32], norms: &[(f32, f32)]) {
    for (input, (mean, spread)) in inputs.iter_mut().zip(norms) {
        let standard = (*input - mean) / spread;
        *input = if standard.abs() < 1e9 { standard / (1.0 + standard * standard / 9.0).sqrt() } else { 0.0 };
    }
}
