//! Trains one network: AdamW on batches, with dropout, mirroring and an average of recent weights.

use glam::Vec3A;
use leadshot_aim::Rng;
use leadshot_aim::model::network::{Layer, Network, OUTPUTS_PER_COMPONENT, Shape, read_outputs};
use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, ArrayView2, ArrayViewMut2, Axis, s};

use super::examples::Example;
use super::likelihood;

/// Examples in a step: enough for the matrix products to run at full speed.
pub const BATCH: usize = 128;
/// AdamW's learning rate, after warming up. Averaging the weights stands in for decaying it.
const RATE: f32 = 1.5e-3;
/// AdamW's decay, which is strong because a game's recordings are few.
const WEIGHT_DECAY: f32 = 0.1;
/// With the least data: the fraction of hidden units dropped.
const DROPOUT: f32 = 0.25;
/// With the least data: the most noise added to a normalised input.
const NOISE: f32 = 0.5;
/// The inputs before this one describe the last instants, which noise would hide.
const FIRST_NOISY_INPUT: usize = 15;

pub struct Trainer<'a> {
    /// Their inputs are normalised.
    examples: &'a [Example],
    shape: Shape,
    weights: Vec<f32>,
    average: Vec<f32>,
    gradient: Vec<f32>,
    /// Running means of the gradient and of its square.
    moments: Vec<(f32, f32)>,
    values: Array2<f32>,
    gradients: Array2<f32>,
    steps: i32,
    rng: Rng,
    scarcity: f32,
}

impl<'a> Trainer<'a> {
    /// `scarcity`, from 0 to 1, is how hard to guard against learning the examples by heart.
    pub fn new(examples: &'a [Example], shape: Shape, scarcity: f32, seed: u64) -> Self {
        let (mut rng, layers) = (Rng::new(seed), shape.layers());
        let mut random = |size: f32| size * (2.0 * rng.uniform() as f32 - 1.0);
        let mut weights = Vec::new();
        for layer in &layers {
            let size = if layer.is_hidden { (3.0 / layer.reads.len() as f32).sqrt() } else { 0.003 };
            weights.extend((0..layer.reads.len() * layer.writes.len()).map(|_| random(size)));
            weights.resize(layer.weights.end, 0.0);
        }
        // Each component starts out swerving its own way.
        let biases = weights.len() - layers[2].writes.len();
        for row in weights[biases..].as_chunks_mut::<OUTPUTS_PER_COMPONENT>().0 {
            let swerve = [random(0.3), random(0.3), random(0.05)];
            row[1..].as_chunks_mut().0.fill([swerve[0], swerve[1], swerve[2], -1.2, -1.2, -2.0]);
        }
        let values = Array2::zeros((BATCH, layers[2].writes.end));
        Self {
            examples,
            shape,
            average: weights.clone(),
            gradient: vec![0.0; weights.len()],
            moments: vec![(0.0, 0.0); weights.len()],
            weights,
            gradients: values.clone(),
            values,
            steps: 0,
            rng,
            scarcity,
        }
    }

    pub fn network(&self) -> Network {
        Network { shape: self.shape, weights: self.average.clone() }
    }

    pub fn step(&mut self) {
        let layers = self.shape.layers();
        let batch = self.draw_batch();
        layers.iter().for_each(|layer| self.forward(layer));
        self.gradients.fill(0.0);
        let outputs = layers[2].writes.clone();
        for ((values, mut gradients), (ground_speed, future)) in
            self.values.rows().into_iter().zip(self.gradients.rows_mut()).zip(batch)
        {
            let components = read_outputs(
                &values.as_slice().expect("rows are contiguous")[outputs.clone()],
                ground_speed,
                f32::MIN,
            );
            likelihood::gradient(
                &components,
                &future,
                &mut gradients.as_slice_mut().expect("rows are contiguous")[outputs.clone()],
            );
        }
        layers.iter().rev().for_each(|layer| self.backward(layer));
        self.update();
    }

    /// Fills in the inputs, and returns each row's ground speed and future.
    fn draw_batch(&mut self) -> Vec<(f32, Vec<(f32, Vec3A)>)> {
        let mut inputs = self.values.slice_mut(s![.., self.shape.input_range()]);
        let draw = |mut row: ndarray::ArrayViewMut1<'_, f32>| {
            let example = &self.examples[(self.rng.uniform() * self.examples.len() as f64) as usize];
            let mirror = Vec3A::new(1.0, if self.rng.uniform() < 0.5 { -1.0 } else { 1.0 }, 1.0);
            for (index, (input, value)) in row.iter_mut().zip(&example.inputs).enumerate() {
                let noise = if index < FIRST_NOISY_INPUT { 0.0 } else { NOISE * self.scarcity };
                *input = value * mirror[index % 3] + noise * (2.0 * self.rng.uniform() as f32 - 1.0);
            }
            (
                example.ground_speed,
                example.future.iter().map(|&(time, point)| (time, point * mirror)).collect(),
            )
        };
        inputs.rows_mut().into_iter().map(draw).collect()
    }

    fn forward(&mut self, layer: &Layer) {
        let weights = matrix(&self.weights, layer);
        let (reads, mut writes) =
            self.values.multi_slice_mut((s![.., layer.reads.clone()], s![.., layer.writes.clone()]));
        writes.assign(&weights.row(layer.reads.len()));
        general_mat_mul(1.0, &reads, &weights.slice(s![..-1, ..]), 1.0, &mut writes);
        if layer.is_hidden {
            let dropout = DROPOUT * self.scarcity;
            writes.map_inplace(|value| {
                *value = value.max(0.0) * f32::from(self.rng.uniform() >= dropout.into()) / (1.0 - dropout)
            });
        }
    }

    fn backward(&mut self, layer: &Layer) {
        let (reads, writes) = (s![.., layer.reads.clone()], s![.., layer.writes.clone()]);
        let (mut by_reads, mut by_writes) = self.gradients.multi_slice_mut((reads, writes));
        if layer.is_hidden {
            let dropout = DROPOUT * self.scarcity;
            by_writes.zip_mut_with(&self.values.slice(writes), |slope, &value| {
                *slope *= f32::from(value > 0.0) / (1.0 - dropout)
            });
        }
        let shape = (layer.reads.len() + 1, layer.writes.len());
        let mut gradient = ArrayViewMut2::from_shape(shape, &mut self.gradient[layer.weights.clone()])
            .expect("it is the layer's size");
        general_mat_mul(
            1.0,
            &self.values.slice(reads).t(),
            &by_writes,
            0.0,
            &mut gradient.slice_mut(s![..-1, ..]),
        );
        gradient.row_mut(layer.reads.len()).assign(&by_writes.sum_axis(Axis(0)));
        if layer.reads != self.shape.input_range() {
            general_mat_mul(
                1.0,
                &by_writes,
                &matrix(&self.weights, layer).slice(s![..-1, ..]).t(),
                1.0,
                &mut by_reads,
            );
        }
    }

    fn update(&mut self) {
        self.steps += 1;
        let rate = RATE * (self.steps as f32 / 100.0).min(1.0);
        let unbiased = (1.0 - 0.99_f32.powi(self.steps)).sqrt() / (1.0 - 0.9_f32.powi(self.steps));
        let freshness = (8.0 / self.steps as f32).min(1.0);
        for layer in self.shape.layers() {
            let biases = layer.weights.end - layer.writes.len();
            // The outputs are sensitive, and the biases have far to go.
            let factor = if layer.is_hidden { 1.0 } else { 0.3 };
            for (range, decay, factor) in
                [(layer.weights.start..biases, WEIGHT_DECAY, factor), (biases..layer.weights.end, 0.0, 2.0)]
            {
                let weights = self.weights[range.clone()].iter_mut().zip(&mut self.average[range.clone()]);
                for ((weight, average), (slope, (mean, square))) in
                    weights.zip(self.gradient[range.clone()].iter().zip(&mut self.moments[range]))
                {
                    // The small constants keep a dead unit's moments from becoming subnormal, and slow.
                    *mean += 0.1 * (slope - *mean) + 1e-20;
                    *square += 0.01 * (slope * slope - *square) + 1e-20;
                    *weight -= rate * (factor * unbiased * *mean / (square.sqrt() + 1e-4) + decay * *weight);
                    *average += freshness * (*weight - *average);
                }
            }
        }
    }
}

fn matrix<'a>(weights: &'a [f32], layer: &Layer) -> ArrayView2<'a, f32> {
    ArrayView2::from_shape((layer.reads.len() + 1, layer.writes.len()), &weights[layer.weights.clone()])
        .expect("it is the layer's size")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn backpropagation_matches_finite_differences() {
        // The second of each three is zero, so that the example is its own mirror image.
        let future = vec![(0.1, Vec3A::new(0.06, 0.0, 0.01)), (0.2, Vec3A::new(0.1, 0.0, 0.0))];
        let examples = [Example { inputs: vec![0.4, 0.0, -0.7, 0.9, 0.0, 0.2], ground_speed: 0.5, future }];
        let mut trainer = Trainer::new(&examples, Shape { inputs: 6, hidden: 8, components: 2 }, 0.0, 1);
        trainer.weights.iter_mut().for_each(|weight| *weight += 0.2 * (trainer.rng.uniform() as f32 - 0.5));
        let before = Network { shape: trainer.shape, weights: trainer.weights.clone() };
        trainer.step();
        for (index, gradient) in trainer.gradient.iter().enumerate() {
            let nudged = |by: f32| {
                let mut network = before.clone();
                network.weights[index] += by;
                likelihood::loss(&network.components(&examples[0].inputs, 0.5, f32::MIN), &examples[0].future)
            };
            let error = (nudged(2e-3) - nudged(-2e-3)) / 4e-3 - gradient / BATCH as f32;
            assert!(error.abs() < 1e-3, "weight {index}: {error}");
        }
    }
}
