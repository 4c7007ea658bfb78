//! Every aim's results on the same shots.

use std::sync::Arc;

use leadshot_aim::model::Model;
use rayon::prelude::*;

use super::replay::learning_in_play;
use super::trials::{Aimer, Trial, TrialResult, Weapon, classic_aims};
use crate::tracks::Track;

/// Consecutive shots are correlated, so standard errors are clustered over runs of this many.
const RUN: usize = 10;

pub struct Comparison<'a> {
    pub trials: &'a [Trial<'a>],
    pub entries: Vec<Entry>,
}

pub struct Entry {
    pub aimer: Aimer,
    scores: Vec<TrialResult>,
}

#[derive(Clone, Copy)]
pub struct Rate {
    pub shots: usize,
    pub fraction: f64,
    /// Half the width of its 95% interval.
    pub margin: f64,
    /// The mean `hit_probability`.
    pub claimed: f64,
}

impl<'a> Comparison<'a> {
    pub fn new(trials: &'a [Trial<'a>], weapon: Weapon, model: Option<Arc<Model>>) -> Self {
        let aimers = classic_aims()
            .chain([Aimer::Predictor(None)])
            .chain(model.map(|model| Aimer::Predictor(Some(model))));
        let entry = |aimer| Entry {
            scores: trials.par_iter().map(|trial| trial.score(&aimer, weapon)).collect(),
            aimer,
        };
        Self { trials, entries: aimers.map(entry).collect() }
    }

    /// Adds a last entry that learns from `tracks` as it goes. The trials are theirs, in order.
    pub fn with_learning(mut self, tracks: &[Track], weapon: Weapon) -> Self {
        self.entries
            .push(Entry { aimer: Aimer::Learner, scores: learning_in_play(tracks, self.trials, weapon) });
        self
    }

    /// The same entries, on the later half of the trials.
    pub fn second_half(&self) -> Self {
        let half = self.trials.len() / 2;
        let later =
            |entry: &Entry| Entry { aimer: entry.aimer.clone(), scores: entry.scores[half..].to_vec() };
        Self { trials: &self.trials[half..], entries: self.entries.iter().map(later).collect() }
    }

    pub fn predictors(&self) -> impl Iterator<Item = &Entry> {
        self.entries[classic_aims().count()..].iter()
    }

    pub fn best_classic(&self) -> &Entry {
        let hits = |entry: &&Entry| entry.scores.iter().filter(|score| score.hit).count();
        self.entries[..classic_aims().count()].iter().max_by_key(hits).expect("there are seven")
    }

    /// Over the shots that `counts` picks.
    pub fn rate(&self, entry: &Entry, counts: impl Fn(&Trial<'_>, &TrialResult) -> bool) -> Rate {
        let picked = self
            .trials
            .iter()
            .zip(&entry.scores)
            .enumerate()
            .filter(|(_, (trial, score))| counts(trial, score));
        let picked: Vec<_> = picked
            .map(|(index, (_, score))| (index / RUN, f64::from(score.hit), score.chance.unwrap_or(0.0)))
            .collect();
        let count = picked.len().max(1) as f64;
        let fraction = picked.iter().map(|shot| shot.1).sum::<f64>() / count;
        let runs = picked.chunk_by(|one, other| one.0 == other.0);
        let squares: f64 =
            runs.map(|run| run.iter().map(|shot| shot.1 - fraction).sum::<f64>().powi(2)).sum();
        // The 1 keeps a few shots that all agree from looking certain.
        let margin = (1.96 * (squares + 1.0).sqrt() / count).min(1.0);
        Rate {
            shots: picked.len(),
            fraction,
            margin,
            claimed: picked.iter().map(|shot| shot.2).sum::<f64>() / count,
        }
    }
}
