//! Forecasts without a model: tries simple predictors on the target's own past, and trusts those
//! that would have hit.

mod backtest;
mod period;
mod regularity;
mod standings;

use glam::DVec3;

use super::approach::Approach;
use super::body::Body;
use super::confines::Confines;
use super::forecaster::{Forecaster, Guess, MAX_GUESSES};
use super::path::{self, Path};
use super::predictor::{PREDICTORS, Predictor};
use super::scenarios::{Scenarios, stratified};
use super::tuning::Tuning;
use crate::budget::WorkBudget;
use crate::chance::{log_odds, logistic};
use crate::history::History;
use crate::motion::Motion;
use crate::problem::Problem;
use crate::track::Trail;
use crate::track::teleports::quantile;
use standings::Standings;

/// A path that a wall stops before the shot arrives keeps this fraction of its merit and its chance.
/// Players do run into walls, but more often turn first.
const STOPPED: f64 = 0.6;
/// The prior of [`regularity::EXACT`], in hits, at a regularity of 0 and of 1.
const EXACT_PRIOR: (f64, f64) = (-4.0, 9.0);
/// In radii. Predictions that end about this near to each other are blended: one shot could hit both.
const NEARBY: f64 = 2.0;
/// In hits. A predictor that is this far behind counts `1 / e` in a blend: that is about the noise in a score.
const BLEND_TEMPERATURE: f64 = 2.0;
/// Units of work in looking for a period.
const PERIOD_WORK: u64 = 500;
/// With fewer backtests than this, a chance is drawn down toward that of a blind shot.
const ENOUGH_TRIES: f64 = 3.0;
/// The kernel's bandwidth, as a fraction of the median error. It keeps a shot from being fitted to a few
/// errors.
const BANDWIDTH: f64 = 0.4;
/// With no past to go by, an error's deviation is this fraction of the lead.
const BLIND_SPREAD: f64 = 0.6;
/// Over twice the flight time, this many keep the chords of a tight circle well within a radius.
const PATH_POINTS: u32 = 96;

pub struct Ensemble<'a> {
    trail: Trail<'a>,
    up: DVec3,
    history: &'a History,
    body: &'a Body<'a>,
    /// Each with its prior.
    predictors: Vec<(Predictor, f64)>,
    /// From 0 for a player to 1 for a machine.
    regularity: f64,
    confines: Option<Confines<'a>>,
    tuning: &'a Tuning,
    problem: &'a Problem<'a>,
    work: &'a WorkBudget<'a>,
}

impl<'a> Ensemble<'a> {
    pub fn new(
        history: &'a History,
        body: &'a Body<'a>,
        tuning: &'a Tuning,
        problem: &'a Problem<'a>,
        work: &'a WorkBudget<'a>,
    ) -> Self {
        let (trail, up) = (history.trail(), history.up);
        work.charge(PERIOD_WORK);
        let repeating = period::find(history.raw_trail()).map(|period| Predictor::Repeating { period });
        let regularity = regularity::regularity(history.raw_trail(), up);
        let exact = (regularity > 0.0)
            .then_some((regularity::EXACT, EXACT_PRIOR.0 + (EXACT_PRIOR.1 - EXACT_PRIOR.0) * regularity));
        let mut confines = body.confines.clone();
        confines.iter_mut().for_each(|confines| confines.slides_along_walls = regularity < 1.0);
        Self {
            regularity,
            confines,
            trail,
            up,
            history,
            body,
            predictors: PREDICTORS.into_iter().chain(repeating).zip(tuning.priors).chain(exact).collect(),
            tuning,
            problem,
            work,
        }
    }

    /// A chance that rests on few backtests, drawn down toward that of a blind shot.
    fn tempered(&self, chance: f64, tries: f64, approach: &Approach) -> f64 {
        let blind = chance.min(self.tuning.blind_chance(approach.time));
        blind + (chance - blind) * (tries / ENOUGH_TRIES).min(1.0)
    }

    /// In radii: how far off `predictor` has been over the last `span` seconds, scaled up by this `power` of the
    /// time to a shot of `time`.
    fn surprise(&self, predictor: Predictor, span: f64, power: f64, time: f64) -> f64 {
        let known = self.trail.until(self.trail.count_by(-span).max(1) - 1);
        let (elapsed, moved) = (-known.now(), self.trail.here() - known.here());
        // With one sample to go by, nothing was predicted.
        let Some(prediction) = predictor.fit(known, self.up).filter(|_| known.times.len() > 1) else {
            return 0.0;
        };
        let error = self.body.intended(prediction.displacement(elapsed) - moved).length();
        (error - self.history.noise()).max(0.0) * (time / elapsed).powf(power)
            / self.problem.forecast_radius()
    }

    /// The variances that noise in the latest samples gives a prediction: along a level axis, and upward. Backtests
    /// do not see it, as their samples have been smoothed by what came after.
    fn noise_variances(&self, predictor: Predictor, approach: &Approach) -> [f64; 2] {
        if matches!(predictor, Predictor::Repeating { .. } | Predictor::Circling { window: 0.5.. }) {
            // These go by far more than the latest samples.
            return [0.0; 2];
        }
        let [level, height] = self.history.uncertainty(approach.time);
        [level / 2.0, if self.body.knows_height(self.history) { 0.0 } else { height }]
    }

    /// As [`Standings`] takes them.
    fn doubts(&self, time: f64) -> Vec<f64> {
        // Clean samples show a change of plan at once.
        let span = if self.history.noise() > 0.0 { 0.2 } else { 0.06 };
        let doubt = |&(predictor, _): &(Predictor, f64)| {
            // The error of a repeated path is in its timing, and does not grow.
            let power = if matches!(predictor, Predictor::Repeating { .. }) { 0.0 } else { 2.0 };
            let surprise = self.surprise(predictor, span, power, time);
            1.0 - (1.0 + surprise * surprise).recip().max(0.0)
        };
        self.predictors.iter().map(doubt).collect()
    }

    /// The predicted path, moved by `nudge` a second, and when a wall stops it.
    fn path(&self, predictor: Predictor, nudge: DVec3, approach: &Approach) -> Option<(Path, f64)> {
        let prediction = predictor.fit(self.trail, self.up)?;
        let step = (2.0 * approach.time + 0.5) / f64::from(PATH_POINTS);
        let times = (1..=PATH_POINTS).map(|index| step * f64::from(index));
        let times = times.chain([path::last_impact(self.problem).max(step * f64::from(PATH_POINTS + 1))]);
        let mut points: Vec<_> =
            times.map(|time| (time, prediction.displacement(time) + nudge * time)).collect();
        self.work.charge(PATH_POINTS.into());
        self.body.obey(&mut points, predictor.knows_jumps());
        let confine =
            |confines| self.body.confine(confines, &mut points, predictor.knows_jumps(), 1.3 * approach.time);
        let stopped_at = self.confines.as_ref().map_or(f64::INFINITY, confine);
        Some((Path::through(points), stopped_at))
    }

    /// The fraction of a path's merit that the walls leave it.
    fn kept(&self, stopped_at: f64, approach: &Approach) -> f64 {
        if stopped_at < approach.time && self.body.time_in_air(stopped_at) < stopped_at {
            STOPPED + (1.0 - STOPPED) * self.regularity
        } else {
            1.0
        }
    }
}

impl Forecaster for Ensemble<'_> {
    fn guesses(&self, approach: &Approach, most: usize) -> Vec<Guess> {
        let backtests = backtest::moments(self.trail, self.body, approach, self.problem.forecast_radius());
        let standings =
            Standings::of(&self.predictors, self.body, self.doubts(approach.time), &backtests, self.work);
        let (Standings { scores, tries, prior_weight, .. }, ranked) = (&standings, standings.ranked());
        let standing = |key: usize, kept: f64| standings.standing(key, kept);
        let ends: Vec<_> = self
            .predictors
            .iter()
            .map(|(predictor, _)| Some(predictor.fit(self.trail, self.up)?.displacement(approach.time)))
            .collect();
        // A guess is nudged toward trusted predictions that end nearby, since their errors partly cancel.
        let nudge = |key: usize| {
            let (mut pull, mut total) = (DVec3::ZERO, 0.0);
            for (other, end) in ends.iter().enumerate() {
                let Some(apart) = end.zip(ends[key]).map(|(end, own)| end - own) else { continue };
                let nearness = apart.length_squared() / (NEARBY * self.problem.forecast_radius()).powi(2);
                let weight = ((standing(other, 1.0) - standing(key, 1.0)).min(0.0) / BLEND_TEMPERATURE
                    - nearness / 2.0)
                    .exp();
                (pull, total) = (pull + apart * weight, total + weight);
            }
            Some(
                pull * (prior_weight.sqrt() * tries.min(1.0) * (1.0 - self.regularity)
                    / total
                    / approach.time),
            )
            .filter(|nudge| nudge.is_finite())
            .unwrap_or_default()
        };
        let guess = |key: usize| {
            let (path, stopped_at) = self.path(self.predictors[key].0, nudge(key), approach)?;
            let kept = self.kept(stopped_at, approach);
            Some((standing(key, kept), Guess { path, merit: scores[key].rate() * kept, key, stopped_at }))
        };
        // A wall can lower a standing, so more are tried until none that is left could be among the best.
        let mut guesses = Vec::<(f64, Guess)>::new();
        for key in ranked {
            if guesses.len() == MAX_GUESSES
                || guesses.get(most - 1).is_some_and(|last| last.0 >= standing(key, 1.0))
            {
                break;
            }
            guesses.extend(guess(key));
            guesses.sort_by(|one, other| other.0.total_cmp(&one.0));
        }
        guesses.into_iter().map(|(_, guess)| guess).take(most).collect()
    }

    fn chance(&self, guess: &Guess, approach: &Approach) -> f64 {
        let predictor = self.predictors[guess.key].0;
        let aside = approach.point - guess.path.displacement(approach.time);
        let score = backtest::score(
            predictor,
            self.body,
            backtest::moments(self.trail, self.body, approach, self.problem.forecast_radius()).iter(),
            aside,
            self.work,
        );
        let in_radii = |velocity: DVec3| {
            self.body.intended(velocity).length() * approach.time / self.problem.forecast_radius()
        };
        let lead = in_radii(self.trail.velocity(0.0, 0.2));
        let swerve = in_radii(self.trail.velocity(0.0, 0.1) - self.trail.velocity(-0.1, 0.1));
        let features = [
            1.0,
            log_odds((score.hits + 0.3) / (score.tries + 1.0)),
            score.rate().powi(8),
            (1.0 - score.rate().powi(2)) * lead.ln_1p(),
            self.surprise(predictor, 0.3, 1.5, approach.time).ln_1p(),
            swerve.ln_1p(),
        ];
        let odds = features.iter().zip(self.tuning.weights).map(|(feature, weight)| feature * weight).sum();
        // The regression was fitted to shots aimed at the guess, so a wide shot is capped at its backtests'
        // hit rate.
        let wide = aside.reject_from_normalized(approach.direction).length() > self.problem.forecast_radius();
        let chance = if wide { logistic(odds).min(score.rate()) } else { logistic(odds) };
        // This is close to the chance that a normal error is within the radius.
        let within =
            |variance: f64| (1.0 + 1.2 * variance / self.problem.forecast_radius().powi(2)).powf(-0.5);
        let chance = chance.min(self.noise_variances(predictor, approach).map(within).iter().product());
        self.tempered(chance, score.tries, approach) * self.kept(guess.stopped_at, approach)
    }

    /// The guess, off by a kernel density estimate of the errors that its predictor has made.
    fn scenarios(&self, guess: &Guess, approach: &Approach) -> Scenarios {
        let backtests = backtest::moments(self.trail, self.body, approach, self.problem.forecast_radius());
        let (mut weights, errors): (Vec<_>, Vec<_>) =
            backtest::errors(self.predictors[guess.key].0, self.body, &backtests, approach.time).unzip();
        let vertical = |error: DVec3| error.project_onto_normalized(self.up);
        let typical = |part: &dyn Fn(DVec3) -> DVec3| {
            quantile(errors.iter().map(|&error| part(error).length()).collect(), 0.5).unwrap_or(0.0)
        };
        let (level, upright) = (typical(&|error| error - vertical(error)), typical(&vertical));
        // With too few backtests, the missing weight goes to a target that may go any way at its present
        // speed.
        weights.push((ENOUGH_TRIES - weights.iter().sum::<f64>()).max(0.0));
        let free_time = approach.time - self.body.time_in_air(approach.time) * (1.0 - self.body.control());
        let blind = BLIND_SPREAD * self.body.intended(self.trail.velocity(0.0, 0.3)).length() * free_time;

        let variances = self.noise_variances(self.predictors[guess.key].0, approach);
        let [level_noise, upright_noise] =
            variances.map(|variance| (variance + self.history.noise().powi(2) / 3.0).sqrt());

        let mut scenarios = Scenarios::default();
        scenarios.paths.push(guess.path.clone());
        for ((index, deviate), sign) in stratified(&weights).zip([1.0, -1.0].into_iter().cycle()) {
            let aside = deviate - vertical(deviate);
            let error = errors.get(index).map_or(aside * blind, |&error| {
                // The target has turned since, so an error is as likely the other way.
                vertical(error)
                    + (error - vertical(error)) * sign
                    + (aside * level + vertical(deviate) * upright) * BANDWIDTH
            });
            scenarios
                .add(1.0, (error + aside * level_noise + vertical(deviate) * upright_noise) / approach.time);
        }
        scenarios
    }

    /// The scenarios already allow for a short history, unless the target is at rest and so shows no speed.
    fn calibrated(&self, fraction: f64, approach: &Approach) -> f64 {
        if self.trail.velocity(0.0, 0.3) != DVec3::ZERO {
            return fraction;
        }
        let backtests = backtest::moments(self.trail, self.body, approach, self.problem.forecast_radius());
        self.tempered(fraction, backtests.iter().map(|backtest| backtest.weight).sum(), approach)
    }
}
