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
    let balks = |time: f64| {
        let (from, onward) =
            (trail.at(time), trail.velocity(time, SPACING / 2.0).reject_from_normalized(up) * AHEAD);
        let went = (trail.at(time + AHEAD) - from).dot(onward) / onward.length_squared();
        confines.is_ledge(from - trail.here(), onward).then_some(if went < BALKED { 1 } else { -1 })
    };
    moments.filter_map(balks).sum::<i32>() > 0
}
