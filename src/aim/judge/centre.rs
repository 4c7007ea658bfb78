//! The goal of meeting a ball: its centre if possible, and otherwise its rim.

use super::goal::{Goal, Score};
use crate::aim::context::{Aim, LaunchFrame};
use crate::aim::fly::{Contact, Trajectory, separation};

/// A search can land this fraction past the end of a lifetime that the exact shot just meets.
const LIFETIME_OVERRUN: f64 = 1e-3;

pub struct Centre;

impl Goal for Centre {
    #[inline(always)]
    fn score<'a>(&self, frame: &LaunchFrame<'a>, aim: Aim) -> Score<'a> {
        let (aim, touching) = (within_lifetime(frame, aim), frame.problem.touching_distance());
        let Trajectory { curve, contact } = Trajectory::fly(frame, &aim, aim.flight_time);
        let miss_distance = curve.along(1.0).distance(frame.target_at(aim.flight_time));
        let blocks = |contact: &Contact<'_>| {
            // The target may be standing on the surface that the shot ends on.
            let touches =
                |fraction| separation::closest_approach(frame, &curve, fraction) <= touching.max(contact.gap);
            !contact.fraction.is_some_and(touches)
        };
        let arrives = miss_distance + curve.error() + frame.rounding(&aim) <= touching;
        Score { aim, miss_distance, arrives, blocker: contact.filter(blocks) }
    }
}

/// The same shot, timed at the last instant of its life if it is dead on by then.
#[inline(always)]
fn within_lifetime(frame: &LaunchFrame<'_>, aim: Aim) -> Aim {
    let problem = frame.problem;
    let lifetime = problem.projectile.lifetime;
    if aim.flight_time > lifetime && aim.flight_time <= lifetime * (1.0 + LIFETIME_OVERRUN) {
        let earlier = Aim { flight_time: lifetime, ..aim };
        if frame.miss_distance(&earlier) <= problem.limits.tolerance / 2.0 {
            return earlier;
        }
    }
    aim
}
