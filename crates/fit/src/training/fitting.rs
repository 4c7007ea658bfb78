//! Fits the numbers that are built into the forecasts, and reports them beside the present ones.

use std::sync::Arc;

use glam::DVec2;
use leadshot_aim::forecast::{self, Tuning};
use leadshot_aim::model::Model;
use leadshot_aim::{MotionKind, Problem, WorkBudget};
use rayon::prelude::*;

use super::examples::frame;
use super::held_back::{USUAL, logistic_regression};
use super::pipeline::{thinned, train};
use super::trials::{self, Aimer, TrialResult, Weapon};
use crate::tracks::Track;

/// Shots a game that the fit looks at. Each try of a number flies them all.
const SHOTS: usize = 1500;
/// A ridge penalty so small that it only keeps the regression from being singular.
const LEAST_RIDGE: f64 = 1e-3;

pub struct Game {
    pub train: Vec<Track>,
    pub test: Vec<Track>,
    pub weapon: Weapon,
}

fn results(games: &[Game], tracks: fn(&Game) -> &[Track], tuning: &Tuning) -> Vec<TrialResult> {
    let solve = |problem: &Problem<'_>, work: &WorkBudget<'_>| match &problem.target.motion {
        MotionKind::History(history) => forecast::solve(problem, history, tuning, work),
        _ => unreachable!("a predictor is given a history"),
    };
    let of_game = |game: &Game| {
        let shots = thinned(trials::trials(tracks(game), game.weapon, 0), SHOTS);
        shots
            .par_iter()
            .map(|shot| shot.score_by(&Aimer::Predictor(None), game.weapon, solve))
            .collect::<Vec<_>>()
    };
    games.iter().flat_map(of_game).collect()
}

fn miss_rate(results: &[TrialResult]) -> f64 {
    results.iter().filter(|result| !result.hit).count() as f64 / results.len() as f64
}

fn log_loss(results: &[TrialResult]) -> f64 {
    let likelihood =
        |result: &TrialResult| (f64::from(!result.hit) - result.chance.unwrap_or(0.0)).abs().max(1e-6);
    -results.iter().map(|result| likelihood(result).ln()).sum::<f64>() / results.len() as f64
}

/// Coordinate descent, from the present values, on the `numbers` of a tuning.
fn descend(
    tuning: &mut Tuning,
    numbers: fn(&mut Tuning) -> &mut [f64],
    steps: &[f64],
    loss: impl Fn(&Tuning) -> f64,
) {
    let mut least = loss(tuning);
    for step in steps {
        for (index, change) in (0..numbers(tuning).len()).flat_map(|index| [(index, *step), (index, -step)]) {
            let mut tried = tuning.clone();
            numbers(&mut tried)[index] += change;
            let loss = loss(&tried);
            if loss < least {
                (*tuning, least) = (tried, loss);
            }
        }
    }
}

/// The ensemble's priors are fitted for hits, and then its chances for log loss.
pub fn untrained(games: &[Game]) -> String {
    let mut tuning = Tuning::FITTED;
    let on_train = |tuning: &Tuning| results(games, |game| &game.train, tuning);
    descend(&mut tuning, |tuning| &mut tuning.priors, &[1.0, 0.5], |tuning| miss_rate(&on_train(tuning)));
    descend(
        &mut tuning,
        |tuning| &mut tuning.weights,
        &[0.1, 0.05, 0.02],
        |tuning| log_loss(&on_train(tuning)),
    );
    let unled = |game: &Game| {
        let shots = trials::trials(&game.train, game.weapon, 0).into_iter();
        shots.map(|shot| (shot.distance, shot.score(&Aimer::NoLead, game.weapon).hit)).collect::<Vec<_>>()
    };
    let unled: Vec<_> = games.iter().flat_map(unled).collect();
    descend(
        &mut tuning,
        |tuning| std::slice::from_mut(&mut tuning.blind_time),
        &[0.1, 0.05, 0.02, 0.01],
        |tuning| {
            let claim =
                |&(time, hit): &(f64, bool)| TrialResult { hit, chance: Some(tuning.blind_chance(time)) };
            log_loss(&unled.iter().map(claim).collect::<Vec<_>>())
        },
    );
    let report = |(name, tuning): (&str, &Tuning)| {
        let results = results(games, |game| &game.test, tuning);
        let (hits, loss) = (100.0 * (1.0 - miss_rate(&results)), log_loss(&results));
        format!(
            "{name}: {tuning:.2?}\nOn the test tracks it hits {hits:.1}%, with a log loss of {loss:.4}.\n"
        )
    };
    [("Now", &Tuning::FITTED), ("Fitted", &tuning)].map(report).concat()
}

/// The calibration that a game's model needs before and after it has learnt what was held back.
pub fn calibration(game: &Game) -> Option<String> {
    let training = train(&game.train, frame(&game.train, game.weapon.up)?, game.weapon, &|_| ())?;
    let shots = trials::trials(&game.test, game.weapon, 0);
    let needed = |model: &Model| {
        let aimer = Aimer::Predictor(Some(Arc::new(Model { calibration: [0.0, 1.0], ..model.clone() })));
        let results: Vec<_> = shots.par_iter().map(|shot| shot.score(&aimer, game.weapon)).collect();
        DVec2::from(logistic_regression(&results, LEAST_RIDGE))
    };
    let (before, after) = (needed(&training.validated), needed(&training.model));
    let applied = DVec2::from(training.model.calibration) - DVec2::from(training.validated.calibration);
    Some(format!(
        "Calibration needed {before:.2}, usual {USUAL}; shift needed {:.2}, applied {applied:.2}\n",
        after - before
    ))
}
