//! Ranges in on a target by trial shots, as a gunner does: each trial shot corrects both the
//! direction and the flight time of the next.
//!
//! That finds some shot. It is the earliest if the reach has all along grown faster than the target
//! could move against its centre, and the lob if the reach is falling away faster than it grows and
//! the target can follow. Both are judged on the shot's own sphere, and so have a margin.

use glam::DVec3;

use super::trial_shots::INTEGRATED_POLISH;
use crate::budget::IterationBudget;
use crate::context::{Aim, LaunchFrame};
use crate::flight::{Arrival, BasicForces, TrialFlight};
use crate::numbers::direction_of;
use crate::propose::corrector::Corrector;
use crate::strategy::Strategy;

/// Three to five trials are usual. A shot that needs more than this is left to the search.
const MAX_TRIALS: u32 = 12;
/// The proofs look at one trial's sphere and not at the true reach, so they must hold by this factor.
const MARGIN: f64 = 1.25;
/// A trial need be no more exact than this fraction of the last one's miss.
const ROUGHNESS: f64 = 0.01;

pub fn shortcut(
    frame: &LaunchFrame<'_>,
    flight: &impl TrialFlight,
    speed: f64,
    lob: bool,
    budget: &IterationBudget<'_>,
) -> Option<Aim> {
    let (limits, top_speed) = (frame.problem.limits, |time: f64| frame.target_top_speed(time));
    let (law, starts_slow) = (flight.law(), top_speed(0.0) >= speed);
    let has_thrust = law.thrust.acceleration > 0.0;
    // With thrust the proofs are rules of thumb, which only a strategy that may overlook a shot can use.
    let can_prove =
        if has_thrust { !lob && frame.problem.strategy == Strategy::Shooting } else { !starts_slow };
    if !can_prove {
        return None;
    }
    let (mut time, direction) = first_guess(frame, flight, speed, lob)?;
    let (mut corrector, mut miss) = (Corrector::new(direction), speed * time);
    for _ in 0..MAX_TRIALS {
        budget.spend().ok().filter(|()| time > 0.0 && time < limits.max_time)?;
        let exactness = (miss * ROUGHNESS).max(limits.tolerance);
        let start = frame.start(speed, corrector.direction);
        let arrival = flight.arrival(start, time, exactness, budget.work)?;
        let (wait, offset) = meeting(frame, &arrival, time);
        let wanted = direction_of(offset)?;
        let error =
            flight.anisotropy(&start, time) * arrival.reach.radius * wanted.distance(corrector.direction);
        // What the expansion in `meeting` leaves out.
        let truncation_error = flight.truncation_error(&arrival, speed, wait);
        let unmet = (offset.length() - arrival.radius_after(wait)).abs();
        (time, miss) = (time + wait, error + truncation_error + unmet);
        if miss <= limits.tolerance * INTEGRATED_POLISH && exactness == limits.tolerance {
            let stays_away = (top_speed(time) + arrival.drift) * time < frame.target_at(0.0).length() / 2.0;
            let certain = match lob {
                false if starts_slow && !stays_away => false,
                true => is_last(&arrival, law, wanted, top_speed(limits.max_time)),
                false => arrival.growth > MARGIN * (top_speed(time) + arrival.drift + arrival.fall),
            };

            return certain.then(|| frame.aim(time, wanted, speed));
        }
        corrector.turn(wanted - corrector.direction);
    }
    None
}

fn first_guess(
    frame: &LaunchFrame<'_>,
    flight: &impl TrialFlight,
    speed: f64,
    lob: bool,
) -> Option<(f64, DVec3)> {
    let (cap, flight) = (flight.max_speed(), flight.law());
    let speed = speed.min(cap);
    let time = if lob {
        lob_time(speed, flight.terminal_speed(), flight.gravity.length())
    } else {
        let level = |time: f64| {
            let distance = frame.target_at(time).length();
            let burnt = speed + flight.thrust.acceleration * flight.thrust.burn_time;
            let speed = speed
                .midpoint((speed * speed + 2.0 * flight.thrust.acceleration * distance).sqrt())
                .min(burnt.min(cap));
            let slowing = (flight.quadratic + flight.linear / speed) * distance;
            distance / speed * (1.0 + slowing / 2.0 * (1.0 + slowing / 3.0))
        };
        level(level(0.0))
    };
    let slowed =
        1.0 + (flight.linear + flight.quadratic * if lob { speed / 2.0 } else { speed }) * time / 3.5;
    let centre = (frame.muzzle(speed).inherited + flight.gravity * (time / 2.0)) * (time / slowed);
    Some((time, direction_of(frame.target_at(time) - centre)?))
}

/// How much later than `time` the trial's sphere meets the target, and the target's offset from its
/// centre then. The sphere's motion is taken to the second order.
fn meeting(frame: &LaunchFrame<'_>, arrival: &Arrival, time: f64) -> (f64, DVec3) {
    let Arrival { reach, velocity, acceleration, growth, drag, .. } = *arrival;
    let moment = time * 1e-6;
    let target = frame.target_at(time);
    let closing = (frame.target_at(time + moment) - target) / moment - velocity;
    let (mut wait, mut offset) = (0.0, target - reach.centre);
    for _ in 0..3 {
        let (direction, distance) = offset.normalize_and_length();
        let gap = distance - arrival.radius_after(wait);
        let step = gap / ((closing - acceleration * wait).dot(direction) - growth * (1.0 - drag * wait));
        wait = (wait - step).max(-time / 3.0).min(time / 3.0);
        offset =
            frame.target_at(time + wait) - (reach.centre + (velocity + acceleration * (wait / 2.0)) * wait);
        if step.abs() < 1e-5 * time {
            break;
        }
    }
    (wait, offset)
}

fn is_last(arrival: &Arrival, flight: &BasicForces, direction: DVec3, target_speed: f64) -> bool {
    let (fall, upright) =
        (arrival.fall.min(flight.terminal_speed()), -direction.dot(flight.gravity.normalize()));
    falls_away(fall, upright, target_speed + arrival.drift, arrival.growth)
}

/// Whether a reach has left a target for good. Its centre falls at `fall`, the target is above that by the cosine
/// `upright` and moves at up to `sideways`, and its radius has this `growth`.
#[inline(always)]
pub fn falls_away(fall: f64, upright: f64, sideways: f64, growth: f64) -> bool {
    // The target is carried no farther off than this.
    let steepness = upright.min((1.0 - (sideways / fall).powi(2)).max(0.0).sqrt());
    fall * steepness > MARGIN * (sideways + growth)
}

/// A little less than a shot straight up takes to come back.
pub fn lob_time(speed: f64, terminal_speed: f64, gravity: f64) -> f64 {
    let terminal = terminal_speed.min(1e3 * speed);
    0.96 * terminal / gravity * ((speed / terminal).atan() + (speed / terminal).asinh())
}
