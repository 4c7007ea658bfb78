//! Replays a shot at moments in the target's own past.

use std::f64::consts::FRAC_1_SQRT_2;

use glam::{DVec2, DVec3};

use crate::budget::WorkBudget;
use crate::forecast::approach::Approach;
use crate::forecast::body::{Body, PastFall};
use crate::forecast::predictor::Predictor;
use crate::track::Trail;

/// Over ten seconds that is one every quarter of a second. Closer ones would repeat each other.
const BACKTESTS: usize = 40;
/// Seconds. A backtest this old counts half.
const MEMORY: f64 = 4.0;
/// A backtest counts this much if it began in the air and the target is on the ground, or the other way round.
const OTHER_FOOTING: f64 = 0.25;
/// Units of work in one predictor's backtest.
const BACKTEST_WORK: u64 = 3;

/// A moment in the past, and what the target did next.
pub struct Backtest<'a> {
    known: Trail<'a>,
    /// How far ahead it looks: as far as the shot does, if the trail is long enough.
    horizon: f64,
    moved: DVec3,
    velocity: DVec3,
    fall: Option<PastFall>,
    /// The direction in which the shot would have passed.
    passing: DVec3,
    /// The square of the miss that counts as a hit.
    allowed: f64,
    pub weight: f64,
}

/// Weighted counts.
#[derive(Clone, Copy, Default)]
pub struct BacktestScore {
    pub hits: f64,
    pub tries: f64,
}

impl BacktestScore {
    pub fn rate(self) -> f64 {
        if self.tries > 0.0 { self.hits / self.tries } else { 0.0 }
    }
}

/// Backtests spread evenly over the trail, for a shot that hits within `radii`.
pub fn moments<'a>(trail: Trail<'a>, body: &Body<'_>, approach: &Approach, radii: f64) -> Vec<Backtest<'a>> {
    let horizon = approach.time.min(trail.duration() / 2.0);
    // A miss grows faster than the time does.
    let allowed = radii.powi(2) * (horizon / approach.time).min(1.0).powi(3);
    let spacing = (trail.duration() - horizon) / BACKTESTS as f64;
    let sample_before = |step: usize| trail.count_by(-horizon - spacing * step as f64);
    let mut ends: Vec<_> = (0..BACKTESTS).map(sample_before).filter(|&count| count > 1).collect();
    ends.dedup();
    let speed = body.intended(trail.velocity(0.0, 0.2)).length();
    let backtest = |count: usize| {
        let known = trail.until(count - 1);
        let then = known.now();
        let velocity = known.velocity(then, 0.2);
        let unlike = (body.intended(velocity).length() - speed) * horizon;
        Backtest {
            known,
            horizon,
            velocity,
            moved: trail.at(then + horizon) - known.here(),
            fall: body.past_fall(trail, then, horizon),
            passing: approach.passing(trail.velocity(then + horizon, 0.2)),
            allowed,
            // Backtests that overlap are not separate evidence.
            weight: (spacing / 0.25).min(1.0)
                / (1.0 - (then + horizon) / MEMORY)
                / (1.0 + 0.1 * unlike * unlike / allowed).sqrt(),
        }
    };
    let mut backtests: Vec<_> = ends.into_iter().map(backtest).collect();
    // Those that began as the target is now, in the air or on the ground, take most of the weight.
    let total = |backtests: &[Backtest<'_>]| backtests.iter().map(|backtest| backtest.weight).sum::<f64>();
    let before = total(&backtests);
    let unlike = backtests.iter_mut().filter(|backtest| backtest.fall.is_some() != body.is_in_air());
    unlike.for_each(|backtest| backtest.weight *= OTHER_FOOTING);
    let scale = before / total(&backtests);
    backtests.iter_mut().for_each(|backtest| backtest.weight *= scale);
    backtests
}

impl Backtest<'_> {
    /// How far the target went from where `predictor` said.
    fn error(&self, predictor: Predictor, body: &Body<'_>) -> Option<DVec3> {
        let (prediction, end) = (predictor.fit(self.known, body.up)?, (self.horizon, self.moved));
        Some(
            self.moved
                - body.obeyed_in_the_past(
                    self.fall,
                    |time| prediction.displacement(time),
                    end,
                    predictor.knows_jumps(),
                ),
        )
    }

    /// Its weight, and the error scaled up to `time`: ahead of the target, to its left, and upward.
    pub fn error_by_heading(&self, predictor: Predictor, body: &Body<'_>, time: f64) -> Option<(f64, DVec3)> {
        let error = self.error(predictor, body)? * (time / self.horizon).max(1.0).powf(1.5);
        let (level, rise) = (error.reject_from_normalized(body.up), error.dot(body.up));
        let parts = match self.velocity.reject_from_normalized(body.up).try_normalize() {
            Some(ahead) => DVec2::new(level.dot(ahead), level.dot(body.up.cross(ahead))),
            None => DVec2::splat(level.length() * FRAC_1_SQRT_2),
        };
        // A short look ahead says little of a long one.
        Some((self.weight * (self.horizon / time).min(1.0), parts.extend(rise)))
    }
}

/// How `predictor` would have done.
pub fn score<'a>(
    predictor: Predictor,
    body: &Body<'_>,
    backtests: impl ExactSizeIterator<Item = &'a Backtest<'a>>,
    work: &WorkBudget<'_>,
) -> BacktestScore {
    work.charge(BACKTEST_WORK * backtests.len() as u64);
    let mut score = BacktestScore::default();
    for backtest in backtests {
        let Some(error) = backtest.error(predictor, body) else { continue };
        let miss = error.reject_from_normalized(backtest.passing).length_squared();
        // Near misses count a little, and dead centre more than a graze, which steadies the choice.
        let miss = miss / backtest.allowed;
        let hit = 1.0 / (1.0 + miss * miss.sqrt());
        if hit.is_finite() && backtest.weight.is_finite() {
            score.hits += hit * backtest.weight;
            score.tries += backtest.weight;
        }
    }
    score
}
