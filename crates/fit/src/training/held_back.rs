//! Fits a model's few remaining numbers to the moments that were held back.

use glam::{DMat2, DVec2};
use leadshot_aim::chance::{log_odds, logistic};
use leadshot_aim::model::component::Component;
use leadshot_aim::model::neighbour_index::{Neighbour, Replay};

use super::examples::Example;
use super::likelihood;
use super::trials::TrialResult;

/// The offset and slope that models of several games have needed. `fitting` measures them.
pub const USUAL: DVec2 = DVec2::new(0.2, 1.07);
/// The ridge penalty that draws the fit toward [`USUAL`]. It counts for about two thousand shots.
const RIDGE: f64 = 500.0;

/// A held-back moment, with its neighbours and what a network made of it.
pub struct Case<'a> {
    pub example: &'a Example,
    pub neighbours: &'a [Neighbour],
    pub components: Vec<Component>,
}

/// The best way to replay neighbours, found by coordinate descent, and its mean loss.
pub fn replay(cases: &[Case<'_>]) -> (Replay, f32) {
    let loss = |replay: &Replay| {
        let of_case = |case: &Case<'_>| {
            let mut components = case.components.clone();
            replay.join(case.neighbours, &mut components);
            likelihood::loss(&components, &case.example.future)
        };
        cases.iter().map(of_case).sum::<f32>() / cases.len() as f32
    };
    let settings: [fn(&mut Replay) -> &mut f32; 6] = [
        |replay| &mut replay.network_weight,
        |replay| &mut replay.sigma,
        |replay| &mut replay.vertical_sigma,
        |replay| &mut replay.reach,
        |replay| &mut replay.joining,
        |replay| &mut replay.matching,
    ];
    let mut best = (Replay::PLAIN, loss(&Replay::PLAIN));
    for factor in [2.0, 2.0, 1.5, 1.5, 1.2] {
        for setting in settings {
            for factor in [factor, 1.0 / factor] {
                let mut tried = best.0;
                *setting(&mut tried) *= factor;
                let loss = loss(&tried);
                if loss < best.1 {
                    best = (tried, loss);
                    break;
                }
            }
        }
    }
    best
}

/// Logistic regression of hits on the log odds that were claimed. Few shots are held back, and one
/// is much like the next, so the fit is drawn toward what models of several games have needed.
pub fn calibration(scores: &[TrialResult]) -> [f64; 2] {
    logistic_regression(scores, RIDGE)
}

/// By Newton's method, with a `ridge` penalty toward [`USUAL`].
pub fn logistic_regression(scores: &[TrialResult], ridge: f64) -> [f64; 2] {
    let mut fit = USUAL;
    for _ in 0..20 {
        let (mut slope, mut curvature) = ((fit - USUAL) * ridge, DMat2::IDENTITY * ridge);
        for score in scores {
            let claim = DVec2::new(1.0, log_odds(score.chance.unwrap_or_default()));
            let chance = logistic(fit.dot(claim));
            slope += claim * (chance - f64::from(score.hit));
            curvature += DMat2::from_cols(claim * claim.x, claim * claim.y) * (chance * (1.0 - chance));
        }
        fit -= (curvature.inverse() * slope).clamp_length_max(0.5);
    }
    [fit.x, fit.y.max(0.1)]
}

/// Raises a calibration for the saved model, which has learnt from more data than the calibrated one and so
/// hits more often. The gain is greater if it leans on neighbours, which are then closer. `fitting` measures
/// these shifts.
pub fn after_learning_more([offset, slope]: [f64; 2], leans_on_neighbours: bool) -> [f64; 2] {
    if leans_on_neighbours { [offset + 0.2, slope + 0.08] } else { [offset + 0.05, slope] }
}
