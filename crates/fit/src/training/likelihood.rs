//! How well components foretold what happened, and how to change a network's outputs to do better.

use glam::Vec3A;
use leadshot_aim::model::component::{Component, LEAST_SIGMA, LEGS, leg_times};
use leadshot_aim::model::network::OUTPUTS_PER_COMPONENT;

/// Most shots land within about a second.
const LEG_WEIGHTS: [f32; LEGS] = [0.3, 0.6, 1.0, 1.0, 1.0, 0.8, 0.4, 0.2, 0.1];
/// Added to every density, so that unforeseeable moves do not widen every component.
const OUTLIER_DENSITY: f32 = 0.02;

/// A component's weighted density at a point, less a constant factor, and the point's distance from
/// it in standard deviations.
fn density(component: &Component, leg: usize, (time, point): (f32, Vec3A)) -> (f32, Vec3A) {
    let deviation = component.deviation(leg, time);
    let off = (point - component.at(leg, time)) / deviation;
    (component.weight * (-off.length_squared().min(100.0) / 2.0).exp() / deviation.element_product(), off)
}

/// The weighted negative log likelihood.
pub fn loss(components: &[Component], future: &[(f32, Vec3A)]) -> f32 {
    let on_leg = |(leg, &truth): (usize, &(f32, Vec3A))| {
        let total: f32 = components.iter().map(|component| density(component, leg, truth).0).sum();
        -LEG_WEIGHTS[leg] * (total + OUTLIER_DENSITY).ln()
    };
    future.iter().enumerate().map(on_leg).sum()
}

/// Writes the gradient of [`loss`] by the outputs that `components` were read from.
pub fn gradient(components: &[Component], future: &[(f32, Vec3A)], gradient: &mut [f32]) {
    gradient.fill(0.0);
    let rows = gradient.as_chunks_mut::<OUTPUTS_PER_COMPONENT>().0;
    // Each component's gradient by its position, over the later legs, which an earlier velocity moves.
    let mut later = vec![Vec3A::ZERO; components.len()];
    let mut densities = Vec::with_capacity(components.len());
    for (leg, &(time, point)) in future.iter().enumerate().rev() {
        densities.clear();
        densities.extend(components.iter().map(|component| density(component, leg, (time, point))));
        let total: f32 = densities.iter().map(|(density, _)| density).sum();
        let scale = LEG_WEIGHTS[leg] / (total + OUTLIER_DENSITY);
        let (start, length) = leg_times(leg);
        for (index, (component, &(density, off))) in components.iter().zip(&densities).enumerate() {
            let (credit, deviation) = (density * scale, component.deviation(leg, time));
            let by_position = -credit * off / deviation;
            let outputs = &mut rows[index][1 + 6 * leg..];
            (by_position * (time - start) + later[index] * length).write_to_slice(outputs);
            (credit * (1.0 - off * off) * (1.0 - LEAST_SIGMA / deviation)).write_to_slice(&mut outputs[3..]);
            later[index] += by_position;
            rows[index][0] += component.weight * total * scale - credit;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use leadshot_aim::Rng;
    use leadshot_aim::model::network::read_outputs;

    #[test]
    fn the_gradient_matches_finite_differences() {
        let mut rng = Rng::new(3);
        let outputs: Vec<_> = (0..2 * OUTPUTS_PER_COMPONENT).map(|_| rng.uniform() as f32 - 0.8).collect();
        let future: Vec<_> = (0..LEGS)
            .map(leg_times)
            .map(|(start, length)| (start + length / 2.0, Vec3A::splat(start / 4.0)))
            .collect();
        let mut gradients = vec![0.0; outputs.len()];
        gradient(&read_outputs(&outputs, 0.5, f32::MIN), &future, &mut gradients);
        for (index, slope) in gradients.into_iter().enumerate() {
            let nudged = |by: f32| {
                let mut outputs = outputs.clone();
                outputs[index] += by;
                loss(&read_outputs(&outputs, 0.5, f32::MIN), &future)
            };
            assert!(((nudged(0.01) - nudged(-0.01)) / 0.02 - slope).abs() < 2e-3, "output {index}");
        }
    }
}
