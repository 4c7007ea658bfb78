//! The function whose roots are looked for, and its samples.

use glam::DVec3;

use crate::budget::{IterationBudget, SearchStop};

/// Roots are polished to this fraction of the tolerance, which costs about one more sample and makes
/// times and directions agree between strategies.
pub const POLISH: f64 = 1e-3;

/// Vague samples are no closer together than this fraction of their time.
const VAGUE_SPACING: f64 = 0.05;

/// The function `gap(t) = |offset(t)| - reach(t)`.
pub trait Gap {
    /// Evaluates it, at the cost of at least one iteration.
    fn sample(&self, time: f64, budget: &IterationBudget<'_>) -> Result<Sample, SearchStop>;

    /// Between two samples, how far `offset` and `reach` together can stray from the straight
    /// lines that join their values.
    fn sag(&self, from: &Sample, to: &Sample) -> f64;

    /// The fraction of the tolerance to which a root is worth polishing.
    fn polish(&self) -> f64 {
        POLISH
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub time: f64,
    pub offset: DVec3,
    pub reach: f64,
    pub gap: f64,
    /// The estimated error of `gap`, where it is not exact.
    pub error: f64,
    /// Whether the trials behind it did not settle, so that the next may differ however near in time it is.
    pub is_vague: bool,
}

impl Sample {
    #[inline]
    pub fn new(time: f64, offset: DVec3, reach: f64) -> Self {
        Self { time, offset, reach, gap: offset.length() - reach, error: 0.0, is_vague: false }
    }

    pub fn out_of_reach(&self) -> bool {
        self.gap > 0.0
    }

    pub fn crosses(&self, other: &Self) -> bool {
        self.out_of_reach() != other.out_of_reach()
    }

    /// Whether a sample between this and a `later` one could tell more.
    pub fn is_apart_from(&self, later: &Self) -> bool {
        !(self.is_vague || later.is_vague) || later.time - self.time > VAGUE_SPACING * later.time
    }

    pub fn miss(&self) -> f64 {
        self.gap.abs()
    }
}

/// The time halfway between two others, unless no `f64` lies between them.
pub fn midpoint(from: f64, to: f64) -> Option<f64> {
    Some(from.midpoint(to)).filter(|&middle| from < middle && middle < to)
}
