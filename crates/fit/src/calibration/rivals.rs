//! What the flights could not tell apart from the chosen spec, and whether that matters.

use std::collections::HashSet;

use glam::DVec3;
use leadshot_aim::{WorkBudget, direction_of};

use super::candidate::{Candidate, SPEED};
use super::flights::Log;

/// Degrees, for the shots by which two specs are compared.
const ELEVATIONS: [f64; 3] = [0.0, 30.0, 60.0];

/// The names of other rules that fit as well. A name is only in the first list that applies to it.
#[derive(Default)]
pub struct Rivals {
    /// They fly the same.
    pub alike: Vec<&'static str>,
    /// They fly the same from another muzzle speed.
    pub other_speed: Vec<&'static str>,
    /// The least and the greatest of those speeds.
    pub speeds: Option<(f64, f64)>,
    /// They fly differently at another elevation, or for longer.
    pub apart: Vec<&'static str>,
    /// The farthest that any of those is from the chosen spec, at twice the log's duration.
    pub distance: f64,
    /// Whether a faster launch that a cap cuts at once would leave the same flights.
    pub capped_launch: bool,
}

impl Rivals {
    pub(super) fn of(
        chosen: &Candidate,
        others: &[Candidate],
        log: &Log,
        tolerance: f64,
        work: &WorkBudget<'_>,
    ) -> Self {
        let (mut rivals, time) = (Self::default(), 2.0 * log.duration());
        for other in others {
            let Some(distance) = distance(chosen, other, time, work) else { continue };
            let speed = other.constants[SPEED];
            let list = if distance > tolerance {
                rivals.distance = rivals.distance.max(distance);
                &mut rivals.apart
            } else if (speed - chosen.constants[SPEED]).abs() * log.duration() > tolerance {
                let (least, most) = rivals.speeds.unwrap_or((speed, speed));
                rivals.speeds = Some((least.min(speed), most.max(speed)));
                &mut rivals.other_speed
            } else {
                &mut rivals.alike
            };
            list.push(other.rule.name());
        }
        let mut named = HashSet::from([chosen.rule.name()]);
        for list in [&mut rivals.alike, &mut rivals.other_speed, &mut rivals.apart] {
            list.retain(|name| named.insert(name));
        }
        rivals
    }
}

/// The farthest apart that the two are at `time`, fired the same way.
fn distance(one: &Candidate, other: &Candidate, time: f64, work: &WorkBudget<'_>) -> Option<f64> {
    let up = direction_of(-one.gravity()).unwrap_or(DVec3::Y);
    ELEVATIONS.map(f64::to_radians).into_iter().try_fold(0.0, |farthest: f64, elevation| {
        let aim = up.any_orthonormal_vector() * elevation.cos() + up * elevation.sin();
        Some(farthest.max(one.fly(aim, &[time], work)?[0].distance(other.fly(aim, &[time], work)?[0])))
    })
}
