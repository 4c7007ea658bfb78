//! A forecast as weighted paths, which any goal can be scored against.

use std::sync::LazyLock;

use glam::DVec3;

use super::guess::Point;
use super::path::Path;
use crate::motion::Motion;
use crate::numbers::MAX_MAGNITUDE;

/// A mixture is drawn from this many times, which tells a chance to a few points. A `u128` has a bit for each.
const DRAWS: u32 = 96;

#[derive(Default)]
pub struct Scenarios {
    pub paths: Vec<Path>,
    /// Each one's weight, the index of its path, and its drift.
    drawn: Vec<(f64, usize, DVec3)>,
}

/// A path, and a steady drift away from it.
#[derive(Clone, Copy)]
pub struct Scenario<'a> {
    path: &'a Path,
    pub drift: DVec3,
    /// They add up to one.
    pub weight: f64,
}

impl Scenarios {
    /// Adds one that drifts from the last path. Absurd samples give absurd numbers, which are left out.
    pub fn add(&mut self, weight: f64, drift: DVec3) {
        if weight > 0.0 && weight.is_finite() {
            let drift = if drift.abs().element_sum() <= MAX_MAGNITUDE { drift } else { DVec3::ZERO };
            self.drawn.push((weight, self.paths.len() - 1, drift));
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Scenario<'_>> {
        let total: f64 = self.drawn.iter().map(|drawn| drawn.0).sum();
        self.drawn.iter().map(move |&(weight, path, drift)| Scenario {
            path: &self.paths[path],
            drift,
            weight: weight / total,
        })
    }
}

impl Scenario<'_> {
    /// How long before time zero the newest sample was taken.
    pub fn age(&self) -> f64 {
        self.path.age
    }

    /// From the newest sample, as a guess has them.
    pub fn points(&self) -> Vec<Point> {
        self.path.points().map(|(time, point)| (time, point + self.drift * time)).collect()
    }
}

impl Motion for Scenario<'_> {
    fn displacement(&self, time: f64) -> DVec3 {
        self.path.displacement(time) + self.drift * (self.path.age + time)
    }

    fn sag(&self, from: f64, to: f64) -> f64 {
        self.path.sag(from, to)
    }

    fn travel(&self, time: f64) -> f64 {
        self.path.travel(time) + self.drift.length() * time
    }
}

/// Standard normal, from a low-discrepancy sequence.
static DEVIATES: LazyLock<[DVec3; DRAWS as usize]> = LazyLock::new(|| {
    /// Roberts' R3 sequence steps by the inverse powers of the root of x⁴ = x + 1.
    const STEP: DVec3 = DVec3::new(0.819_172_513_396_164_4, 0.671_043_606_703_789_2, 0.549_700_477_901_970_2);
    // Tukey's lambda approximation of the normal quantile.
    let quantile = |uniform: f64| 4.91 * (uniform.powf(0.14) - (1.0 - uniform).powf(0.14));
    std::array::from_fn(|draw| (STEP * draw as f64 + 0.5).fract().map(quantile))
});

/// Systematic sampling: indices in order, each about as often as its weight says, and each with a deviate.
pub fn stratified(weights: &[f64]) -> impl Iterator<Item = (usize, DVec3)> {
    let total: f64 = weights.iter().sum();
    let (mut index, mut passed) = (0, 0.0);
    (0..if weights.is_empty() { 0 } else { DRAWS }).map(move |draw| {
        while index + 1 < weights.len()
            && passed + weights[index] < total * (f64::from(draw) + 0.5) / f64::from(DRAWS)
        {
            passed += weights[index];
            index += 1;
        }
        (index, DEVIATES[draw as usize])
    })
}
