//! The evidence that a model does not fit one target.
//!
//! A network is as sure of itself outside its training data as inside. So a history is compared with that data, and the
//! model is backtested on the history's own past by a sequential probability ratio test, which for most targets ends at
//! the first moment.

use glam::{DVec3, Vec3A};

use crate::budget::WorkBudget;
use crate::forecast::predictor::{PREDICTORS, Predictor};
use crate::history::History;
use crate::model::component::{Component, KNOTS};
use crate::model::{Model, Prediction};
use crate::numbers::exp;
use crate::track::{REMEMBERED, Trail, teleports};

/// The evidence for each factor of e by which a target's brisk speed is outside a model's range.
const BY_SPEED: f64 = 24.0;
/// That range, in the model's root mean square speeds. It reaches higher where the recorded speeds do.
const LIKE_SPEEDS: [f64; 2] = [0.1, 1.4];
/// Its lower end for a model that uses position, which wrong units mislead far more than a slow target does.
const SLOWEST_IN_PLACE: f64 = 0.92;
/// Seconds of history that show a target to be slow.
const SHOWS_PACE: f64 = 5.0;
/// More evidence than any record outweighs.
const CERTAIN: f64 = 100.0;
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

/// In log odds. Zero if there is none.
pub fn of(
    (model, prediction): (&Model, &Prediction),
    history: &History,
    radii: f64,
    work: &WorkBudget<'_>,
) -> f64 {
    let (trail, frame) = (history.raw_trail(), &model.frame);
    let is_placed = model.neighbour_index.is_some();
    if is_idle(trail, radii)
        || (is_placed && trail.here().distance(frame.centre) > FARTHEST * frame.spread.length())
    {
        return CERTAIN;
    }
    let radius = (radii / frame.speed) as f32;
    let retraces = prediction.retracing <= radius;
    let slowest = if is_placed && !retraces { SLOWEST_IN_PLACE } else { LIKE_SPEEDS[0] };
    let by_speed = unlike_speed(trail, frame.speed, [slowest, model.high_speed().max(LIKE_SPEEDS[1])]);
    if by_speed >= 2.0 * REJECTION_THRESHOLD || retraces || needs_no_backtest(model, prediction, trail, radii)
    {
        return by_speed;
    }
    by_speed + backtested(model, trail, radii, work)
}

/// A backtest runs the model again, which is a third of a shot's cost. It would pass at once if the model
/// claims little and no simple predictor does better.
fn needs_no_backtest(model: &Model, prediction: &Prediction, trail: Trail<'_>, radii: f64) -> bool {
    let radius = (radii / model.frame.speed) as f32;
    let is_simple =
        |(known, moved)| PREDICTORS.iter().any(|predictor| foresaw(predictor, model, known, moved, radii));
    likeliest(&prediction.components, radius).1 < LOW_CLAIM && !past_moment(trail, 1).is_some_and(is_simple)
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

fn unlike_speed(trail: Trail<'_>, typical: f64, [slowest, fastest]: [f64; 2]) -> f64 {
    let windows = 0..(trail.duration().min(REMEMBERED) / SPEED_WINDOW).max(1.0) as u32;
    let speeds: Vec<_> =
        windows.map(|back| trail.velocity(-SPEED_WINDOW * f64::from(back), SPEED_WINDOW).length()).collect();
    let brisk = teleports::brisk_speed(&speeds) / typical;
    let too_slow =
        if brisk > 0.0 { (slowest / brisk).ln() * (trail.duration() / SHOWS_PACE).min(1.0) } else { 0.0 };
    (BY_SPEED * too_slow.max((brisk / fastest).ln())).clamp(0.0, CERTAIN)
}

fn backtested(model: &Model, trail: Trail<'_>, radii: f64, work: &WorkBudget<'_>) -> f64 {
    let (mut evidence, mut unbeaten) = (0.0_f64, PREDICTORS.to_vec());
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
            return CERTAIN;
        } else if evidence < LEAST_GAIN * f64::from(tried) {
            break;
        }
    }
    evidence.max(0.0)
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
                * exp(-off.dot(off / variance) / 2.0)
        };
        components.iter().map(of_component).sum::<f32>()
    };
    let heavy = components.iter().filter(|component| component.weight * components.len() as f32 >= 0.5);
    let best = heavy
        .map(|component| (component.points[LEG], chance(component.points[LEG])))
        .max_by(|one, other| one.1.total_cmp(&other.1));
    best.map_or((Vec3A::ZERO, 0.0), |(point, chance)| (point, chance.min(MAX_CLAIM).into()))
}
