//! Ranks the predictors by their backtests.
//!
//! All are tried on a sample of the moments. Only those that then lead are tried on the rest, since
//! how far behind the others are matters little.

use glam::DVec3;

use super::backtest::{self, Backtest, BacktestScore};
use crate::budget::WorkBudget;
use crate::forecast::body::Body;
use crate::forecast::predictor::Predictor;

/// The sample has about this many moments.
const SAMPLE: usize = 8;
/// So many leaders are tried on every moment.
const FINALISTS: usize = 3;

pub struct Standings<'a> {
    /// Each with its prior.
    predictors: &'a [(Predictor, f64)],
    pub scores: Vec<BacktestScore>,
    /// The total weight of the backtests.
    pub tries: f64,
    /// Falls from 1 to 0 as the best predictor's hit rate nears 1.
    pub prior_weight: f64,
    /// For each predictor, from 0 to 1: how surely its very latest error would be a miss.
    doubts: Vec<f64>,
}

impl<'a> Standings<'a> {
    pub fn of(
        predictors: &'a [(Predictor, f64)],
        body: &Body<'_>,
        doubts: Vec<f64>,
        backtests: &[Backtest<'_>],
        work: &WorkBudget<'_>,
    ) -> Self {
        let stride = backtests.len().div_ceil(SAMPLE).max(1);
        let score = |key: usize, first: usize| {
            backtest::score(
                predictors[key].0,
                body,
                backtests.iter().skip(first).step_by(stride),
                DVec3::ZERO,
                work,
            )
        };
        let scores = (0..predictors.len()).map(|key| score(key, 0)).collect();
        let tries =
            backtests.iter().map(|backtest| backtest.weight).filter(|weight| weight.is_finite()).sum();
        let (mut standings, mut is_whole) =
            (Self { predictors, scores, tries, prior_weight: 1.0, doubts }, vec![false; predictors.len()]);
        loop {
            standings.prior_weight =
                1.0 - standings.scores.iter().map(|score| score.rate()).fold(0.0, f64::max).powi(2);
            let mut finalists = standings.ranked().into_iter().take(FINALISTS);
            let Some(key) = finalists.find(|&key| !is_whole[key]) else { return standings };
            is_whole[key] = true;
            for BacktestScore { hits, tries } in (1..stride).map(|first| score(key, first)) {
                standings.scores[key].hits += hits;
                standings.scores[key].tries += tries;
            }
        }
    }

    /// A predictor's hits, scaled by `kept`, plus its prior. For a target that has been easy to hit, the hits
    /// of a predictor that has just gone wrong are out of date.
    pub fn standing(&self, key: usize, kept: f64) -> f64 {
        kept * self.scores[key].rate() * self.tries * (1.0 - (1.0 - self.prior_weight) * self.doubts[key])
            + self.predictors[key].1 * self.prior_weight * self.tries.min(1.0)
    }

    /// The best first. With no evidence, that is the first of the list.
    pub fn ranked(&self) -> Vec<usize> {
        let standings: Vec<_> = (0..self.scores.len()).map(|key| self.standing(key, 1.0)).collect();
        let mut ranked: Vec<_> = (0..standings.len()).collect();
        ranked.sort_by(|&one, &other| standings[other].total_cmp(&standings[one]));
        ranked
    }
}
