//! Seeded values.

use glam::DVec3;

use crate::rng::Rng;

pub fn between(rng: &mut Rng, low: f64, high: f64) -> f64 {
    low + (high - low) * rng.uniform()
}

/// Uniform in the logarithm.
pub fn scale(rng: &mut Rng, low: f64, high: f64) -> f64 {
    between(rng, low.ln(), high.ln()).exp()
}

pub fn vector(rng: &mut Rng, size: f64) -> DVec3 {
    DVec3::from([(); 3].map(|()| between(rng, -size, size)))
}
