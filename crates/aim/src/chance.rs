//! Chances and their log odds.

/// The chance that has these log odds.
pub fn logistic(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

pub fn log_odds(chance: f64) -> f64 {
    (chance / (1.0 - chance)).ln().clamp(-12.0, 12.0)
}
