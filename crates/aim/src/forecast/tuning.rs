//! The forecast's fitted numbers. `evals/recordings.sh --fit` fits them to recordings.

use super::predictor::PREDICTORS;

#[derive(Clone, Debug)]
pub struct Tuning {
    /// The prior, in hits, of each simple predictor and then of the repeating one. A predictor that is seldom right
    /// for real players must prove itself.
    pub priors: [f64; PREDICTORS.len() + 1],
    /// In hits. A predictor that is this far behind has `1 / e` of the best one's share.
    pub temperature: f64,
    /// What goes into a predictor's spread: its past errors, and the lead at an erratic player.
    pub by_error: f64,
    pub by_lead: f64,
    /// A further factor on the errors at a machine, whose forecast is not widened by blending.
    pub for_machines: f64,
    /// The chance that a target does something new counts for this many backtests. It then strays by the greater of
    /// this fraction of the lead, and this many radii a second.
    pub unknown_tries: f64,
    pub blind_by_lead: f64,
    pub blind_by_radius: f64,
}

impl Tuning {
    /// Fitted to recordings of Quake, Rocket League and Ultimate, and to bots that dodge, together.
    pub const FITTED: Self = Self {
        priors: [
            -3.8, -3.9, -3.9, -3.1, -1.9, 0.0, -2.1, -4.3, 0.9, -1.7, -3.8, -3.5, -3.0, -0.8, 0.5, -2.0, -3.0,
        ],
        temperature: 2.35,
        by_error: 0.8,
        for_machines: 1.56,
        by_lead: 0.1,
        unknown_tries: 0.63,
        blind_by_lead: 0.26,
        blind_by_radius: 4.0,
    };
}
