//! How far a target may stray from a simple predictor's path, going by that predictor's errors in its past.

use arrayvec::ArrayVec;
use glam::{DMat3, DVec3};

use super::known::Known;
use crate::forecast::backtest::Backtest;
use crate::forecast::guess::Spread;
use crate::forecast::predictor::Predictor;
use crate::model::east_of;

/// In radii. The errors are divided at these sizes, into hits, near misses and the rest, and each group gives a spread.
const SIZES: [f64; 2] = [1.0, 3.0];
/// The fraction of the errors that are taken to have no bearing on the heading.
const TURNED: f64 = 0.3;

/// For a shot that lands at `time`.
pub fn spreads(
    known: &Known<'_>,
    predictor: Predictor,
    backtests: &[Backtest<'_>],
    time: f64,
) -> ArrayVec<Spread, 4> {
    let Known { history, body, tuning, problem, .. } = known;
    let (trail, up) = (history.trail(), body.up);
    let velocity = history.velocity.unwrap_or_else(|| trail.velocity(0.0, 0.2));
    let heading = velocity.reject_from_normalized(up).try_normalize();
    let ahead = heading.unwrap_or_else(|| east_of(up));
    let axes = DMat3::from_cols(ahead, up.cross(ahead), up) / time.max(1e-9);

    let free_time = time - body.time_in_air(time) * (1.0 - body.control());
    let lead = body.intended(velocity).length() * free_time;
    let mut groups = [(0.0, DVec3::ZERO); SIZES.len() + 1];
    let errors = backtests.iter().filter_map(|backtest| backtest.error_by_heading(predictor, body, time));
    for (weight, error) in errors.filter(|(weight, error)| weight.is_finite() && error.is_finite()) {
        let group =
            &mut groups[SIZES.partition_point(|size| size * problem.forecast_radius() < error.length())];
        *group = (group.0 + weight, group.1 + error * error * weight);
    }
    let tries: f64 = groups.iter().map(|group| group.0).sum();
    // Only a player who has been hard to foretell is the harder for its speed.
    let erratic = (tries - groups[0].0) / (tries + tuning.unknown_tries) * (1.0 - body.regularity);
    let unrest = (tuning.by_lead * lead * erratic).powi(2);
    let (unrest, noise) = (
        DVec3::new(unrest + history.pace_variance(time), unrest, 0.0),
        noise_variances(known, predictor, time),
    );
    let spread = |share: f64, variances: DVec3| {
        // With no heading, an error is as likely one way as another. With one, it may yet turn.
        let level = DVec3::splat(variances.x.midpoint(variances.y)).with_z(variances.z);
        let variances = variances.lerp(level, if heading.is_some() { TURNED } else { 1.0 });
        Spread { share, axes: axes * DMat3::from_diagonal((variances + unrest).max(noise).sqrt()) }
    };

    // With few backtests, most of the weight goes to a target that may go any way.
    let total = tries + tuning.unknown_tries;
    let size = if problem.radii() > 0.0 { problem.radii() } else { problem.forecast_radius() };
    let blind = (tuning.blind_by_lead * lead).max(tuning.blind_by_radius * size * free_time);
    let scale = (tuning.by_error * tuning.for_machines.powf(body.regularity)).powi(2);
    let seen = groups.into_iter().filter(|group| group.0 > 0.0);
    let seen = seen.map(|(weight, squares)| spread(weight / total, squares / weight * scale));
    seen.chain([spread(tuning.unknown_tries / total, DVec3::new(blind, blind, 0.0).powf(2.0))]).collect()
}

/// What noise in the latest samples may cause. Backtests do not see it, as their samples have been smoothed by what came
/// after.
fn noise_variances(Known { history, body, .. }: &Known<'_>, predictor: Predictor, time: f64) -> DVec3 {
    if matches!(predictor, Predictor::Repeating { .. } | Predictor::Circling { window: 0.5.. }) {
        // These go by far more than the latest samples.
        return DVec3::ZERO;
    }
    let [level, height] = history.uncertainty(time);
    DVec3::new(level / 2.0, level / 2.0, if body.knows_height(time) { 0.0 } else { height })
}
