//! Fits the numbers that are built into the forecasts, and reports them beside the present ones.

use std::f64::consts::{PI, TAU};
use std::sync::Arc;

use glam::{DVec2, DVec3};
use leadshot_aim::forecast::{self, Tuning};
use leadshot_aim::model::Model;
use leadshot_aim::{History, MotionKind, Rng, WorkBudget};
use rayon::prelude::*;

use super::examples::frame;
use super::held_back::{USUAL, logistic_regression};
use super::pipeline::{thinned, train};
use super::trials::{self, Aimer, Trial, TrialResult, Weapon};
use crate::tracks::Track;

/// Shots a game that the fit looks at. Each try of a number flies them all.
const SHOTS: usize = 3000;
/// Seconds. One shot in twelve has each of these histories, as at a player who has just appeared.
const SHORT_HISTORIES: [f64; 3] = [0.0, 0.3, 1.0];
/// A smaller gain in the miss rate, or in log loss, is within the luck of those shots.
const NOISE: f64 = 2e-3;
/// A ridge penalty so small that it only keeps the regression from being singular.
const LEAST_RIDGE: f64 = 1e-3;

pub struct Game {
    pub train: Vec<Track>,
    pub test: Vec<Track>,
    pub weapon: Weapon,
}

impl Game {
    /// Bots that strafe and swerve at random. Recorded players are not being shot at, and are easier to foretell.
    pub fn dodgers() -> Self {
        let track = |place: usize| {
            let (mut rng, mut velocity, mut position) = (Rng::new(place as u64), DVec3::X, DVec3::ZERO);
            let (speed, leg, mut until) = (4.0 + 4.0 * rng.uniform(), 0.5 + 1.5 * rng.uniform(), 0.0);
            let times: Vec<_> = (0..900).map(|step| f64::from(step) / 30.0).collect();
            let step = |&time: &f64| {
                if time >= until {
                    let turn = if place.is_multiple_of(2) { PI } else { TAU * rng.uniform() };
                    (velocity, until) = (velocity.rotate_z(turn), time + 0.15 + leg * rng.uniform());
                }
                position += velocity * speed / 30.0;
                position
            };
            Track { file: 0, line: 0, place, positions: times.iter().map(step).collect(), times }
        };
        let weapon = Weapon { speed: 25.0, radius: 0.5, up: DVec3::Z };
        Self { train: (0..60).map(track).collect(), test: (60..120).map(track).collect(), weapon }
    }
}

fn results(games: &[Game], tracks: fn(&Game) -> &[Track], tuning: &Tuning) -> Vec<TrialResult> {
    let fire = |(index, shot): (usize, &Trial<'_>), weapon: Weapon| {
        let past = shot.track.trail().until(shot.index);
        let seen = SHORT_HISTORIES.get(index % 12).map_or(past, |seconds| past.since(past.now() - seconds));
        let problem =
            shot.problem(MotionKind::History(History::new(seen, weapon.up, None, None).into()), weapon);
        let MotionKind::History(history) = &problem.target.motion else { unreachable!("it was given one") };
        shot.judge(
            &forecast::solve(
                &problem,
                history,
                tuning,
                &problem.budget(problem.limits.max_iterations, &WorkBudget::new(u64::MAX, &|| None)),
            )
            .shot,
            weapon,
        )
    };
    let of_game = |game: &Game| {
        let shots = thinned(trials::trials(tracks(game), game.weapon, 0), SHOTS);
        shots.par_iter().enumerate().map(|shot| fire(shot, game.weapon)).collect::<Vec<_>>()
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

/// Coordinate descent, from the present values, until no `step` of any of these `numbers` gains more than [`NOISE`].
fn descend(
    tuning: &mut Tuning,
    numbers: fn(&mut Tuning) -> Vec<&mut f64>,
    step: fn(f64, f64) -> f64,
    loss: impl Fn(&Tuning) -> f64,
) {
    let mut least = loss(tuning);
    loop {
        let before = least;
        for (index, sign) in (0..numbers(tuning).len()).flat_map(|index| [(index, 1.0), (index, -1.0)]) {
            let mut tried = tuning.clone();
            let number = numbers(&mut tried).swap_remove(index);
            *number = (step(*number, sign) * 100.0).round() / 100.0;
            let loss = loss(&tried);
            if loss < least - NOISE {
                (*tuning, least) = (tried, loss);
            }
        }
        if least == before {
            return;
        }
    }
}

/// The predictors' priors are fitted for hits, and then their spreads for log loss.
pub fn untrained(games: &[Game]) -> String {
    let mut tuning = Tuning::FITTED;
    let on_train = |tuning: &Tuning| results(games, |game| &game.train, tuning);
    descend(
        &mut tuning,
        |tuning| tuning.priors.iter_mut().collect(),
        |prior, sign| prior + sign,
        |tuning| miss_rate(&on_train(tuning)),
    );
    descend(
        &mut tuning,
        |tuning| {
            let Tuning {
                temperature,
                by_error,
                for_machines,
                by_lead,
                unknown_tries,
                blind_by_lead,
                blind_by_radius,
                ..
            } = tuning;
            vec![temperature, by_error, for_machines, by_lead, unknown_tries, blind_by_lead, blind_by_radius]
        },
        |number, sign| number * 1.25_f64.powf(sign),
        |tuning| {
            // A claim is easier to get right for a worse aim, so misses count too.
            let results = on_train(tuning);
            log_loss(&results) + miss_rate(&results)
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
