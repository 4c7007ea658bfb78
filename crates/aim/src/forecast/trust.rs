//! Whether a model's word can be taken for one target.
//!
//! A network is as sure of itself outside its training data as inside. So a history must be like
//! that data, and the model is backtested on the history's own past by a sequential probability ratio
//! test, which for most targets ends at the first moment.

use std::ops::RangeInclusive;

use glam::{DVec3, Vec3A};

use super::predictor::{PREDICTORS, Predictor};
use crate::budget::WorkBudget;
use crate::history::History;
use crate::model::component::{Component, KNOTS};
use crate::model::{Model, Prediction};
use crate::problem::Problem;
use crate::track::{REMEMBERED, Trail, teleports};

/// The speeds that a model suits, as multiples of its root mean square speed. Players' 90th-percentile speeds
/// in three games lie well inside.
const LIKE_SPEEDS: RangeInclusive<f64> = 0.1..=3.2;
/// In spreads of the recorded positions. Farther out, a model that uses position is on another level.
const FARTHEST: f64 = 5.0;
/// Seconds. A target that has stood still for this long is expected to go on doing so.
const IDLE: f64 = 3.0;
/// Seconds over which speeds are measured, so that noise in the samples is not speed.
const SPEED_WINDOW: f64 = 0.25;
/// The leg at whose end a backtest is scored: about 0.6 s, which is a usual flight.
const LEG: usize = 3;
const HORIZON: f64 = KNOTS[LEG] as f64;
/// A model that claims a lower chance than this need not be backtested. The sequential test goes on after a
/// miss only if the claim was about a half or more, so it would pass such a model at once.
const LOW_CLAIM: f64 = 0.3;
/// Backtests do not overlap, so this many reach back about five seconds.
const BACKTESTS: u32 = 8;
/// A model that is wrong about a target is taken to hit this fraction of what it claims.
const WHEN_WRONG: f64 = 0.2;
/// A miss adds this to the log likelihood ratio if some simple predictor has hit at every one of the model's
/// misses.
const OUTDONE_EVIDENCE: f64 = 0.9;
/// At this log likelihood ratio, about 100 to 1, the model is set aside.
const REJECTION_THRESHOLD: f64 = 4.5;
/// The test passes the model early if the evidence grows by less than this a backtest, too slowly to reach
/// the threshold.
const LEAST_GAIN: f64 = REJECTION_THRESHOLD / BACKTESTS as f64;

/// The history's model and what it predicts, if it has one that suits it.
pub fn prediction<'a>(
    history: &'a History,
    problem: &Problem<'_>,
    work: &WorkBudget<'_>,
) -> Option<(&'a Model, Prediction)> {
    let (trail, radii) = (history.raw_trail(), problem.forecast_radius());
    let model = history
        .model
        .as_deref()
        .filter(|model| !is_idle(trail, radii) && is_like_the_training_data(model, trail))?;
    let prediction = model.predict(trail, work);
    (needs_no_backtest(model, &prediction, trail, radii) || passes_backtests(model, trail, radii, work))
        .then_some((model, prediction))
}

/// A backtest runs the model again, which is a third of a shot's cost. It would pass at once if the target has
/// just gone the way of a recorded player, or if the model claims little and no simple predictor does better.
fn needs_no_backtest(model: &Model, prediction: &Prediction, trail: Trail<'_>, radii: f64) -> bool {
    let radius = (radii / model.frame.speed) as f32;
    let is_simple =
        |(known, moved)| PREDICTORS.iter().any(|predictor| foresaw(predictor, model, known, moved, radii));
    prediction.retracing <= radius
        || (likeliest(&prediction.components, radius).1 < LOW_CLAIM
            && !past_moment(trail, 1).is_some_and(is_simple))
}

/// The trail as it was `back` horizons ago, and how far the target went in the next horizon.
fn past_moment(trail: Trail<'_>, back: u32) -> Option<(Trail<'_>, DVec3)> {
    let samples = trail.count_by(-HORIZON * f64::from(back));
    let known = (samples >= 2).then(|| trail.until(samples - 1))?;
    Some((known, trail.at(known.now() + HORIZON) - known.here()))
}

fn foresaw(predictor: &Predictor, model: &Model, known: Trail<'_>, moved: DVec3, radii: f64) -> bool {
    predictor.fit(known, model.up()).is_some_and(|fit| fit.displacement(HORIZON).distance(moved) <= radii)
}

/// Recordings have few players who stay put, so a model expects every one to start moving.
fn is_idle(trail: Trail<'_>, radii: f64) -> bool {
    let first = trail.count_by(-IDLE);
    first > 0
        && trail.positions[first - 1..].iter().all(|position| position.distance(trail.here()) <= radii / 4.0)
}

fn is_like_the_training_data(model: &Model, trail: Trail<'_>) -> bool {
    let windows = 0..(trail.duration().min(REMEMBERED) / SPEED_WINDOW).max(1.0) as u32;
    let speeds: Vec<_> =
        windows.map(|back| trail.velocity(-SPEED_WINDOW * f64::from(back), SPEED_WINDOW).length()).collect();
    let (frame, brisk) = (&model.frame, teleports::brisk_speed(&speeds));
    let on_the_level = trail.here().distance(frame.centre) <= FARTHEST * frame.spread.length();
    (brisk == 0.0 || LIKE_SPEEDS.contains(&(brisk / frame.speed)))
        && (on_the_level || model.neighbour_index.is_none())
}

fn passes_backtests(model: &Model, trail: Trail<'_>, radii: f64, work: &WorkBudget<'_>) -> bool {
    let (mut evidence, mut unbeaten) = (0.0, PREDICTORS.to_vec());
    for tried in 1..=BACKTESTS {
        let Some((known, moved)) = past_moment(trail, tried) else { break };
        let Prediction { local_frame, components, .. } = model.predict(known, work);
        let radius = (radii / model.frame.speed) as f32;
        let (mode, claim) = likeliest(&components, radius);
        let hit = mode.distance((local_frame.from_game * moved).as_vec3a()) <= radius;
        unbeaten.retain(|predictor| hit || foresaw(predictor, model, known, moved, radii));
        evidence += match hit {
            true => WHEN_WRONG.ln(),
            false => {
                ((1.0 - WHEN_WRONG * claim) / (1.0 - claim)).ln()
                    + OUTDONE_EVIDENCE * f64::from(!unbeaten.is_empty())
            }
        };
        if evidence >= REJECTION_THRESHOLD {
            return false;
        } else if evidence < LEAST_GAIN * f64::from(tried) {
            break;
        }
    }
    true
}

/// The point that the target is likeliest to be within `radius` of, and roughly how likely.
fn likeliest(components: &[Component], radius: f32) -> (Vec3A, f64) {
    /// Claims are capped, so that one miss alone cannot reject the model.
    const MAX_CLAIM: f32 = 0.95;
    // A ball is taken for a Gaussian of about its size.
    let ball = Vec3A::splat(radius * radius / 2.0);
    let chance = |point: Vec3A| {
        let of_component = |component: &Component| {
            let variance = component.deviation(LEG, KNOTS[LEG]).powf(2.0) + ball;
            let off = point - component.points[LEG];
            component.weight
                * (ball / variance).element_product().sqrt()
                * (-off.dot(off / variance) / 2.0).exp()
        };
        components.iter().map(of_component).sum::<f32>()
    };
    let heavy = components.iter().filter(|component| component.weight * components.len() as f32 >= 0.5);
    let best = heavy
        .map(|component| (component.points[LEG], chance(component.points[LEG])))
        .max_by(|one, other| one.1.total_cmp(&other.1));
    best.map_or((Vec3A::ZERO, 0.0), |(point, chance)| (point, chance.min(MAX_CLAIM).into()))
}
