//! A mixture density network: two hidden layers, each of which also sees the inputs.

use std::ops::Range;

use glam::Vec3A;
use multiversion::multiversion;

use super::component::{Component, LEGS, leg_times};
use crate::numbers::exp;

/// For each component: its log weight, and for each leg a velocity and a log sigma.
pub const OUTPUTS_PER_COMPONENT: usize = 1 + 6 * LEGS;

#[derive(Clone)]
pub struct Network {
    pub shape: Shape,
    /// For each layer, a row for each value that it reads, and then one of biases.
    pub weights: Vec<f32>,
}

#[derive(Clone, Copy)]
pub struct Shape {
    pub inputs: usize,
    pub hidden: usize,
    pub components: usize,
}

/// Values lie in one row: the first hidden layer, the inputs, the second, and the outputs.
pub struct Layer {
    pub reads: Range<usize>,
    pub writes: Range<usize>,
    pub weights: Range<usize>,
    pub is_hidden: bool,
}

impl Shape {
    pub fn input_range(self) -> Range<usize> {
        self.hidden..self.hidden + self.inputs
    }

    pub fn layers(self) -> [Layer; 3] {
        let inputs = self.input_range();
        let second = inputs.end..inputs.end + self.hidden;
        let outputs = second.end..second.end + self.components * OUTPUTS_PER_COMPONENT;
        let mut used = 0;
        [
            (inputs.clone(), 0..self.hidden, true),
            (0..inputs.end, second.clone(), true),
            (inputs.start..second.end, outputs, false),
        ]
        .map(|(reads, writes, is_hidden)| {
            let weights = used..used + (reads.len() + 1) * writes.len();
            used = weights.end;
            Layer { reads, writes, weights, is_hidden }
        })
    }

    pub fn weight_count(self) -> usize {
        self.layers()[2].weights.end
    }
}

impl Network {
    /// Runs the network. The components' weights add up to one before those of `least` or less are dropped.
    pub fn components(&self, inputs: &[f32], ground_speed: f32, least: f32) -> Vec<Component> {
        let layers = self.shape.layers();
        let mut values = vec![0.0; layers[2].writes.end];
        values[self.shape.input_range()].copy_from_slice(inputs);
        for layer in &layers {
            let [reads, writes] = values
                .get_disjoint_mut([layer.reads.clone(), layer.writes.clone()])
                .expect("a layer does not read itself");
            apply(&self.weights[layer.weights.clone()], reads, writes);
            if layer.is_hidden {
                writes.iter_mut().for_each(|value| *value = value.max(0.0));
            }
        }
        read_outputs(&values[layers[2].writes.clone()], ground_speed, least)
    }
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn apply(weights: &[f32], reads: &[f32], writes: &mut [f32]) {
    writes.fill(0.0);
    for (row, &value) in weights.chunks_exact(writes.len()).zip(reads.iter().chain(&[1.0])) {
        if value != 0.0 {
            writes.iter_mut().zip(row).for_each(|(sum, weight)| *sum += weight * value);
        }
    }
}

pub fn read_outputs(outputs: &[f32], ground_speed: f32, least: f32) -> Vec<Component> {
    let rows = outputs.as_chunks::<OUTPUTS_PER_COMPONENT>().0;
    let highest = rows.iter().map(|row| row[0]).fold(f32::MIN, f32::max);
    let total: f32 = rows.iter().map(|row| exp(row[0] - highest)).sum();
    let component = |(row, weight): (&[f32; OUTPUTS_PER_COMPONENT], f32)| {
        let mut component = Component { weight, points: [Vec3A::ZERO; LEGS], sigma: [Vec3A::ZERO; LEGS] };
        for (leg, outputs) in row[1..].as_chunks::<6>().0.iter().enumerate() {
            let velocity = Vec3A::from_slice(outputs) + Vec3A::X * ground_speed;
            component.points[leg] = component.start_of(leg) + velocity * leg_times(leg).1;
            component.sigma[leg] = Vec3A::from_slice(&outputs[3..]).map(|log| exp(log.min(3.0)));
        }
        component
    };
    rows.iter()
        .map(|row| (row, exp(row[0] - highest) / total))
        .filter(|&(_, weight)| weight > least)
        .map(component)
        .collect()
}
