//! Whether a target is in the habit of stopping at ledges, as mobs are, or of going over them.

use glam::DVec3;

use super::confines::Confines;
use crate::track::Trail;

/// Seconds between the moments that are looked at, and that each looks ahead.
const SPACING: f64 = 0.25;
const AHEAD: f64 = 0.3;
/// It has turned back if it went less than this fraction of the way.
const BALKED: f64 = 0.8;

/// True if it has turned back at more ledges than it has gone over.
pub fn stops_at_ledges(trail: Trail<'_>, confines: &Confines<'_>, up: DVec3) -> bool {
    let moments =
        (0..).map(|back| -AHEAD - SPACING * f64::from(back)).take_while(|&time| time > trail.times[0]);
    let onward = |time: f64| trail.velocity(time, SPACING / 2.0).reject_from_normalized(up) * AHEAD;
    let (turns, others): (Vec<_>, Vec<_>) = moments.partition(|&time| {
        let onward = onward(time);
        (trail.at(time + AHEAD) - trail.at(time)).dot(onward) < BALKED * onward.length_squared()
    });
    let is_at_ledge = |&time: &f64| confines.is_ledge(trail.at(time) - trail.here(), onward(time));
    // Each look is a cast, and most targets have turned back at none.
    let balks = turns.into_iter().filter(is_at_ledge).count();
    others.into_iter().filter(is_at_ledge).take(balks).count() < balks
}
