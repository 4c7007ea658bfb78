//! Tells a machine's movement from a player's.
//!
//! A scripted mover holds its speed and its rate of turn exactly until it changes them, and runs into
//! walls. A few seconds show that, where backtests of whole shots would need far longer.

use glam::DVec3;

use crate::forecast::predictor::EXACT;
use crate::track::Trail;

/// [`EXACT`] is tested this many seconds ahead, at `TRIES` past moments.
const HORIZON: f64 = 0.13;
const TRIES: u32 = 24;
/// A prediction is exact if it is off by less than this fraction of the way.
const SLACK: f64 = 0.004;

/// Players are exact less often than the first of these, and machines more often than the second.
const REGULAR: (f64, f64) = (0.2, 0.4);

/// From 0 for a player to 1 for a machine.
pub fn regularity(trail: Trail<'_>, up: DVec3) -> f64 {
    let (mut exact, mut moving) = (0.0, 0.0);
    let spacing = (trail.duration() / f64::from(TRIES)).max(HORIZON / 2.0);
    for back in 0..TRIES {
        // Most targets are players, which a third of the tries shows.
        if exact == 0.0 && moving >= f64::from(TRIES / 3) {
            break;
        }
        let count = trail.count_by(trail.now() - HORIZON - spacing * f64::from(back));
        let Some(known) = count.checked_sub(1).map(|last| trail.until(last)) else { break };
        let moved = trail.at(known.now() + HORIZON) - known.here();
        if let Some(prediction) = EXACT.fit(known, up).filter(|_| moved != DVec3::ZERO) {
            moving += 1.0;
            exact += f64::from(prediction.displacement(HORIZON).distance(moved) <= SLACK * moved.length());
        }
    }
    ((exact / (moving + 1.0) - REGULAR.0) / (REGULAR.1 - REGULAR.0)).clamp(0.0, 1.0)
}
