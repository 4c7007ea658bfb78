//! The goal of meeting a ball: its centre if possible, and otherwise its rim.

use super::goal::{Goal, Score};
use crate::context::{Aim, LaunchFrame};
use crate::fly::{Trajectory, separation};
use crate::scene::Contact;

pub struct Centre;

impl<'a> Goal<'a> for Centre {
    #[inline(always)]
    fn score(&self, frame: &LaunchFrame<'a>, aim: Aim) -> Score<'a> {
        let aim = if aim.flight_time > frame.problem.projectile.lifetime {
            within_lifetime(frame, aim)
        } else {
            aim
        };
        let contact_distance = frame.contact_distance;
        let Trajectory { curve, contact } = Trajectory::fly(frame, &aim, aim.flight_time);
        let score = Score::unmet(frame, aim, curve.along(1.0));
        let blocks = |contact: &Contact<'_>| {
            // The target may be standing on the surface that the shot ends on.
            let touches = |fraction| {
                separation::closest_approach(frame, &curve, fraction).1 <= contact_distance.max(contact.gap)
            };
            !contact.fraction.is_some_and(touches)
        };
        let arrives =
            score.miss_distance + curve.error_at(aim.flight_time) + frame.rounding(&aim) <= contact_distance;
        let contact = contact.filter(blocks);
        Score { arrives, blocked: contact.is_some(), contact, ..score }
    }
}

/// The same shot, timed at its closest approach in its lifetime if it touches the target by then.
#[cold]
fn within_lifetime(frame: &LaunchFrame<'_>, aim: Aim) -> Aim {
    let curve = frame.curve(&aim, frame.problem.projectile.lifetime);
    let (fraction, miss) = separation::closest_approach(frame, &curve, 1.0);
    let touches =
        miss + curve.error_at(fraction * curve.duration()) + frame.rounding(&aim) <= frame.contact_distance;
    if touches { Aim { flight_time: fraction * curve.duration(), ..aim } } else { aim }
}
