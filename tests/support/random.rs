//! Seeded random values.

use glam::DVec3;
use rand::{Rng, SeedableRng};

pub struct Random {
    generator: rand_pcg::Pcg64,
    /// Whether its directions keep to the xy plane.
    pub is_flat: bool,
}

/// How many cases a seeded test tries: `quick`, unless `PLANTED_SHOTS` asks for a long run.
pub fn case_count(quick: u64) -> u64 {
    std::env::var("PLANTED_SHOTS").map_or(quick, |count| count.parse().unwrap())
}

/// That many cases, each from a seed of its own.
pub fn cases<T>(quick: u64, make: impl Fn(&mut Random) -> T) -> Vec<T> {
    (0..case_count(quick)).map(|seed| make(&mut Random::new(seed))).collect()
}

impl Random {
    pub fn new(seed: u64) -> Self {
        Self { generator: rand_pcg::Pcg64::seed_from_u64(seed), is_flat: false }
    }

    pub fn uniform(&mut self, low: f64, high: f64) -> f64 {
        self.generator.random_range(low..high)
    }

    /// Uniform in the logarithm.
    pub fn scale(&mut self, low: f64, high: f64) -> f64 {
        self.uniform(low.ln(), high.ln()).exp()
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        self.generator.random_bool(probability)
    }

    /// `value` with this probability, and otherwise zero.
    pub fn sometimes<T: Default>(&mut self, probability: f64, value: impl FnOnce(&mut Self) -> T) -> T {
        if self.chance(probability) { value(self) } else { T::default() }
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.generator.random_range(0..count)
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    pub fn direction(&mut self) -> DVec3 {
        let (z, angle) = (self.uniform(-1.0, 1.0), self.uniform(0.0, std::f64::consts::TAU));
        let z = if self.is_flat { 0.0 } else { z };
        DVec3::new(angle.cos(), angle.sin(), 0.0) * (1.0 - z * z).sqrt() + DVec3::Z * z
    }

    pub fn vector(&mut self, longest: f64) -> DVec3 {
        self.direction() * self.uniform(0.0, longest)
    }

    /// Along one of the six half axes, or now and then along none.
    pub fn axis(&mut self) -> DVec3 {
        let any = self.direction();
        self.pick(&[DVec3::X, DVec3::Y, DVec3::Z, -DVec3::X, -DVec3::Y, -DVec3::Z, any])
    }
}
