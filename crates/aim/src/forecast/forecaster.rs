//! What every way of forecasting gives.

use super::approach::Approach;
use super::path::Path;
use super::scenarios::Scenarios;

pub struct Guess {
    pub path: Path,
    /// Comparable between guesses, and no more.
    pub merit: f64,
    /// Identifies the guess to the forecaster that made it.
    pub key: usize,
    /// When a wall stops the path, if its chance is to allow for that, and otherwise infinite.
    pub stopped_at: f64,
}

impl Guess {
    pub fn new(path: Path, merit: f64) -> Self {
        Self { path, merit, key: 0, stopped_at: f64::INFINITY }
    }
}

pub trait Forecaster {
    /// Between one and `most` guesses, the best first, for shots that come in about as `approach` does.
    fn guesses(&self, approach: &Approach, most: usize) -> Vec<Guess>;

    /// The chance that the shot which comes in along `approach` hits.
    fn chance(&self, guess: &Guess, approach: &Approach) -> f64;

    /// The ways in which the target may go, for shots that come in about as `approach` does.
    fn scenarios(&self, guess: &Guess, approach: &Approach) -> Scenarios;

    /// The true chance of what happens in this fraction of the scenarios.
    fn calibrated(&self, fraction: f64, approach: &Approach) -> f64;
}

/// The most paths that are tried for one shot. Each costs a solve.
pub const MAX_GUESSES: usize = 8;
