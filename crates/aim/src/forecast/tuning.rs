//! The untrained forecast's fitted numbers. `evals/recordings.sh --fit` fits them to recordings.

use super::predictor::PREDICTORS;

#[derive(Clone, Debug)]
pub struct Tuning {
    /// The prior, in hits, of each of the ensemble's predictors and then of the repeating one. A predictor
    /// that is seldom right for real players must prove itself.
    pub priors: [f64; PREDICTORS.len() + 1],
    /// The coefficients of a logistic regression of hits on the features in the ensemble's `chance`.
    pub weights: [f64; 6],
    /// Seconds. A shot of this long that knows only where a player is hits half the time.
    pub blind_time: f64,
}

impl Tuning {
    /// Fitted to recordings of Quake, Rocket League and Ultimate together.
    pub const FITTED: Self = Self {
        priors: [
            -3.8, -3.9, -3.9, -3.1, -1.9, 0.0, -1.1, -4.3, -0.1, -1.7, -3.8, -3.5, -2.0, -0.8, -3.0, -3.0,
        ],
        weights: [1.15, 0.47, 1.27, -0.34, -0.59, -0.41],
        blind_time: 0.35,
    };

    /// The chance of a hit for a shot of `time` that knows only where the player is.
    pub fn blind_chance(&self, time: f64) -> f64 {
        1.0 / (1.0 + (time / self.blind_time).powi(2))
    }
}
