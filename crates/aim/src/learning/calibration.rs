//! Logistic regression of hits on claimed chances, updated one shot at a time by a Kalman filter.

use glam::{DMat2, DVec2};

use crate::chance::{log_odds, logistic};

/// The variances of the offset and the slope before any shot.
const PRIOR_VARIANCE: DVec2 = DVec2::new(1.0, 0.1);
/// Each shot adds this fraction of the prior variances, so that the filter follows a target that changes.
const PROCESS_NOISE: f64 = 7.5e-4;
/// The slope stays positive, so that a higher claim always gives a higher chance.
const LEAST_SLOPE: f64 = 0.1;
/// In log odds. No claim is taken as surer than this, either way.
const MAX_LOG_ODDS: f64 = 6.0;

#[derive(Clone, Copy)]
pub struct Calibration {
    /// The offset and the slope, on log odds.
    line: DVec2,
    covariance: DMat2,
}

impl Default for Calibration {
    fn default() -> Self {
        Self { line: DVec2::Y, covariance: DMat2::from_diagonal(PRIOR_VARIANCE) }
    }
}

impl Calibration {
    /// The offset, the slope, their variances and their covariance.
    pub fn to_array(self) -> [f64; 5] {
        let Self { line, covariance } = self;
        [line.x, line.y, covariance.x_axis.x, covariance.y_axis.y, covariance.x_axis.y]
    }

    /// `None` unless shots could have led to these.
    pub fn from_array([offset, slope, first, second, shared]: [f64; 5]) -> Option<Self> {
        let (line, variances) = (DVec2::new(offset, slope), DVec2::new(first, second));
        let is_sound = line.abs().max_element() < 1e6
            && line.is_finite()
            && slope >= LEAST_SLOPE
            && (variances.cmpge(DVec2::ZERO) & variances.cmple(2.0 * PRIOR_VARIANCE)).all()
            && shared * shared <= first * second;
        is_sound.then(|| Self { line, covariance: DMat2::from_cols_array(&[first, shared, shared, second]) })
    }

    pub fn apply(&self, claim: f64) -> f64 {
        // A shot that cannot hit stays so, however flat the line.
        let floor = logistic(-MAX_LOG_ODDS);
        logistic(self.line.dot(inputs(claim))) * (claim / floor).min(1.0)
    }

    /// The claim that becomes `chance`.
    pub fn invert(&self, chance: f64) -> f64 {
        logistic((log_odds(chance) - self.line.x) / self.line.y)
    }

    /// Turns an earlier [`Self::update`] by a miss into one by a hit.
    pub fn turn_to_hit(&mut self, claim: f64) {
        self.line +=
            Some(self.covariance * inputs(claim)).filter(|gain| gain.is_finite()).unwrap_or_default();
        self.line.y = self.line.y.max(LEAST_SLOPE);
    }

    pub fn update(&mut self, claim: f64, hit: bool, weight: f64) {
        let inputs = inputs(claim);
        if !inputs.is_finite() {
            return;
        }
        let (chance, spread) = (logistic(self.line.dot(inputs)), self.covariance * inputs);
        let information = weight * chance * (1.0 - chance);
        let gain = spread / (1.0 + information * inputs.dot(spread));
        self.line += gain * (weight * (f64::from(hit) - chance));
        self.line.y = self.line.y.max(LEAST_SLOPE);
        self.covariance -= DMat2::from_cols(gain * spread.x, gain * spread.y) * information;
        if self.covariance.x_axis.x < PRIOR_VARIANCE.x && self.covariance.y_axis.y < PRIOR_VARIANCE.y {
            self.covariance += DMat2::from_diagonal(PRIOR_VARIANCE * (PROCESS_NOISE * weight));
        }
    }
}

fn inputs(claim: f64) -> DVec2 {
    DVec2::new(1.0, log_odds(claim).clamp(-MAX_LOG_ODDS, MAX_LOG_ODDS))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::Rng;

    #[test]
    fn it_finds_the_true_chance_of_each_claim() {
        let (mut calibration, mut rng) = (Calibration::default(), Rng::new(1));
        let truth = |claim: f64| logistic(-1.5 + 0.5 * log_odds(claim));
        for _ in 0..3000 {
            let claim = 0.05 + 0.9 * rng.uniform();
            calibration.update(claim, rng.uniform() < truth(claim), 1.0);
        }
        for claim in [0.1, 0.5, 0.8] {
            assert!((calibration.apply(claim) - truth(claim)).abs() < 0.05, "{claim}");
        }
    }
}
