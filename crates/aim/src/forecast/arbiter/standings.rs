//! Ranks the predictors by their backtests.
//!
//! All are tried on a sample of the moments. Only those that then lead are tried on the rest, since
//! how far behind the others are matters little.

use super::softmax::softmax;
use crate::budget::WorkBudget;
use crate::forecast::backtest::{self, Backtest, BacktestScore};
use crate::forecast::body::Body;
use crate::forecast::predictor::Predictor;
use crate::forecast::tuning::Tuning;
use crate::history::History;

/// The sample has about this many moments.
const SAMPLE: usize = 8;
/// So many leaders are tried on every moment.
const FINALISTS: usize = 3;

pub struct Standings<'a> {
    /// Each with its prior.
    predictors: &'a [(Predictor, f64)],
    scores: Vec<BacktestScore>,
    /// The total weight of the backtests.
    tries: f64,
    /// Falls from 1 to 0 as the best predictor's hit rate nears 1.
    prior_weight: f64,
    /// The [`doubt`] of each predictor.
    doubts: Vec<f64>,
}

impl<'a> Standings<'a> {
    /// For a shot that lands at `time`, and hits within `radius`.
    pub fn of(
        predictors: &'a [(Predictor, f64)],
        history: &History,
        body: &Body<'_>,
        (time, radius): (f64, f64),
        backtests: &[Backtest<'_>],
        work: &WorkBudget<'_>,
    ) -> Self {
        let doubts =
            predictors.iter().map(|&(predictor, _)| doubt(predictor, history, body, time, radius)).collect();
        let stride = backtests.len().div_ceil(SAMPLE).max(1);
        let score = |key: usize, first: usize| {
            backtest::score(predictors[key].0, body, backtests.iter().skip(first).step_by(stride), work)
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

    /// A predictor's hits plus its prior. For a target that has been easy to hit, the hits
    /// of a predictor that has just gone wrong are out of date.
    fn standing(&self, key: usize) -> f64 {
        self.scores[key].rate() * self.tries * (1.0 - (1.0 - self.prior_weight) * self.doubts[key])
            + self.predictors[key].1 * self.prior_weight * self.tries.min(1.0)
    }

    /// The best first. With no evidence, that is the first of the list.
    fn ranked(&self) -> Vec<usize> {
        let standings: Vec<_> = (0..self.scores.len()).map(|key| self.standing(key)).collect();
        let mut ranked: Vec<_> = (0..standings.len()).collect();
        ranked.sort_by(|&one, &other| standings[other].total_cmp(&standings[one]));
        ranked
    }

    /// The best first. Their errors partly cancel, so they are blended, unless the best is nearly always right.
    pub fn shares(&self, body: &Body<'_>, tuning: &Tuning) -> Vec<(Predictor, f64)> {
        let blend = self.prior_weight.sqrt() * self.tries.min(1.0) * (1.0 - body.regularity);
        let temperature = (tuning.temperature * blend).max(1e-9);
        let ranked = self.ranked().into_iter();
        let mut shares: Vec<_> =
            ranked.map(|key| (self.predictors[key].0, self.standing(key) / temperature)).collect();
        shares.truncate(if blend > 0.0 { usize::MAX } else { 1 });
        softmax(&mut shares);
        shares.retain(|share| share.1 > 0.0);
        shares
    }
}

/// From 0 to 1: how surely the predictor's very latest error would grow to a miss by `time`.
fn doubt(predictor: Predictor, history: &History, body: &Body<'_>, time: f64, radius: f64) -> f64 {
    // Clean samples show a change of plan at once.
    let (trail, span) = (history.trail(), if history.noise() > 0.0 { 0.2 } else { 0.06 });
    let known = trail.until(trail.count_by(-span).max(1) - 1);
    let (elapsed, moved) = (-known.now(), trail.here() - known.here());
    // With one sample to go by, nothing was predicted.
    let Some(prediction) = predictor.fit(known, body.up).filter(|_| known.times.len() > 1) else {
        return 0.0;
    };
    let error = body.intended(prediction.displacement(elapsed) - moved).length();
    // The error of a repeated path is in its timing, and does not grow.
    let growth =
        if matches!(predictor, Predictor::Repeating { .. }) { 1.0 } else { (time / elapsed).powi(2) };
    let miss = (error - history.noise()).max(0.0) * growth / radius;
    1.0 - (1.0 + miss * miss).recip().max(0.0)
}
