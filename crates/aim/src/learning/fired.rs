//! A shot that the game has really fired.

use glam::DVec3;

use super::wave::Pass;
use crate::track::Trail;

#[derive(Clone, Copy)]
pub struct FiredShot {
    /// On the track's clock.
    pub time: f64,
    pub position: DVec3,
    pub velocity: DVec3,
    /// Its flight time and impact point, if it may not fly straight.
    pub impact: Option<(f64, DVec3)>,
    pub hit: Option<bool>,
}

impl FiredShot {
    pub fn is(&self, other: &Self) -> bool {
        (self.time, self.position) == (other.time, other.position)
    }

    /// Whether the shot hit: as the game reported, or else by passing within `radius` by `time`. `None` if it
    /// is too soon to say.
    pub(super) fn result(&self, trail: Trail<'_>, time: f64, radius: Option<f64>) -> Option<bool> {
        // Most are in flight, and this is far quicker than finding when they will pass.
        let has_far_to_go = self.impact.is_none()
            && self.velocity.length() * (time - self.time) < 0.5 * self.position.distance(trail.here());
        if self.hit.is_none() && has_far_to_go {
            return None;
        }
        match (self.hit, self.pass(trail)) {
            // It may have missed only because the target was dead by then.
            (Some(false), Some(pass)) if pass.time > trail.now() => None,
            (None, Some(pass)) if pass.time <= time => Some(pass.miss(trail) <= radius?),
            (told, _) => told,
        }
    }

    /// How the shot passes the target. The time is an underestimate until the trail reaches it. `None` if the
    /// flight is not known.
    fn pass(&self, trail: Trail<'_>) -> Option<Pass> {
        let (flight_time, point) = self.impact.or_else(|| {
            let speed = Some(self.velocity.length()).filter(|&speed| speed > 0.0)?;
            let flight_time =
                (0..6).fold(0.0, |time, _| trail.at(self.time + time).distance(self.position) / speed);
            Some((flight_time, self.position + self.velocity * flight_time))
        })?;
        let (direction, range) = (point - self.position).normalize_and_length();
        Some(Pass { time: self.time + flight_time, point, direction, slowness: flight_time / range })
    }
}
