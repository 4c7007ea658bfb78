//! One step of the Dormand-Prince 5(4) pair.

use std::iter::Sum;
use std::ops::{Add, Mul};

/// Each row weights the stages before it. The last row is also the fifth-order solution.
const STAGES: [[f64; 6]; 6] = [
    [1.0 / 5.0, 0.0, 0.0, 0.0, 0.0, 0.0],
    [3.0 / 40.0, 9.0 / 40.0, 0.0, 0.0, 0.0, 0.0],
    [44.0 / 45.0, -56.0 / 15.0, 32.0 / 9.0, 0.0, 0.0, 0.0],
    [19372.0 / 6561.0, -25360.0 / 2187.0, 64448.0 / 6561.0, -212.0 / 729.0, 0.0, 0.0],
    [9017.0 / 3168.0, -355.0 / 33.0, 46732.0 / 5247.0, 49.0 / 176.0, -5103.0 / 18656.0, 0.0],
    [35.0 / 384.0, 0.0, 500.0 / 1113.0, 125.0 / 192.0, -2187.0 / 6784.0, 11.0 / 84.0],
];
/// The fraction of the step at which each of those stages is.
const NODES: [f64; 6] = [1.0 / 5.0, 3.0 / 10.0, 4.0 / 5.0, 8.0 / 9.0, 1.0, 1.0];
/// The fifth-order weights less the fourth-order ones.
const ERROR: [f64; 7] =
    [71.0 / 57600.0, 0.0, -71.0 / 16695.0, 71.0 / 1920.0, -17253.0 / 339_200.0, 22.0 / 525.0, -1.0 / 40.0];

#[derive(Clone, Copy)]
pub struct State<V> {
    pub position: V,
    pub velocity: V,
}

pub struct Step<V> {
    pub state: State<V>,
    /// An estimate.
    pub error: State<V>,
    /// At its start and at its end.
    pub accelerations: [V; 2],
}

/// Goes `length` seconds on. `acceleration` is given the seconds into the step, and the state then.
#[inline]
pub fn step<V>(state: State<V>, length: f64, acceleration: impl Fn(f64, State<V>) -> V) -> Step<V>
where
    V: Copy + Add<Output = V> + Mul<f64, Output = V> + Sum,
{
    let weigh = |weights: &[f64], stages: &[V]| {
        weights.iter().zip(stages).map(|(&weight, &stage)| stage * (weight * length)).sum::<V>()
    };
    let mut velocities = [state.velocity; 7];
    let (mut accelerations, mut reached) = ([acceleration(0.0, state); 7], state);
    for (done, weights) in (1..).zip(&STAGES) {
        reached = State {
            position: state.position + weigh(&weights[..done], &velocities),
            velocity: state.velocity + weigh(&weights[..done], &accelerations),
        };
        velocities[done] = reached.velocity;
        accelerations[done] = acceleration(NODES[done - 1] * length, reached);
    }
    Step {
        state: reached,
        error: State { position: weigh(&ERROR, &velocities), velocity: weigh(&ERROR, &accelerations) },
        accelerations: [accelerations[0], accelerations[6]],
    }
}

/// The factor on a step's length that should bring its `error` to what is `allowed`.
#[inline]
pub fn rescaling(error: f64, allowed: f64) -> f64 {
    // A step that overflowed has a NaN for its error, and must shrink too.
    let scale = if error.is_nan() { 0.0 } else { 0.9 * f64::from(((allowed / error) as f32).powf(0.2)) };
    scale.clamp(0.1, 10.0)
}
