//! Launches whose flight time is known, so that there is nothing to search for.

use super::fixed_speed::ReachGap;
use crate::budget::IterationBudget;
use crate::context::{Aim, LaunchFrame};
use crate::flight::LinearFlight;
use crate::numbers::MAX_MAGNITUDE;
use crate::propose::query::{OnShot, Query, Report, SearchEnd};

pub fn find_beam(
    frame: &LaunchFrame<'_>,
    query: Query,
    budget: &IterationBudget<'_>,
    on_shot: OnShot<'_>,
) -> Report {
    let target = frame.target_at(0.0);
    // A target nearer than the muzzle is behind the beam.
    let shortfall = (-frame.muzzle(0.0).gap_to(target.length())).max(0.0);
    let aim = frame.aim_through(0.0, target, 0.0);
    let shortfall = if frame.sight_through(target).1 { shortfall } else { frame.miss_distance(&aim) };
    offer(aim, shortfall, query, budget, on_shot)
}

pub fn find(
    frame: &LaunchFrame<'_>,
    flight: &LinearFlight,
    flight_time: f64,
    query: Query,
    budget: &IterationBudget<'_>,
    on_shot: OnShot<'_>,
) -> Report {
    let (aim, shortfall) = arriving_at(frame, flight, flight_time);
    offer(aim, shortfall, query, budget, on_shot)
}

/// The shot that comes nearest to the target at exactly `time`, and by how much it misses.
pub fn arriving_at(frame: &LaunchFrame<'_>, flight: &LinearFlight, time: f64) -> (Aim, f64) {
    let dropped = ReachGap { frame, flight, muzzle: frame.muzzle(0.0) }.at(time);
    let carry = flight.law.weights(time).velocity;
    let gap = frame.muzzle(0.0).gap_to(dropped.offset.length());
    let speed = if gap > 0.0 { (gap / carry).min(MAX_MAGNITUDE) } else { 0.0 };
    let (toward, is_exact) = frame.sight_through(dropped.offset);
    let aim = frame.aim(time, toward, speed);
    (aim, if is_exact { (gap - speed * carry).abs() } else { frame.miss_distance(&aim) })
}

/// Hands over a launch's only shot, if it is one.
pub fn offer(
    aim: Aim,
    shortfall: f64,
    query: Query,
    budget: &IterationBudget<'_>,
    on_shot: OnShot<'_>,
) -> Report {
    let possible = shortfall <= query.graze && aim.flight_time <= query.max_time;
    let result = budget.spend().and_then(|()| if possible { on_shot(aim) } else { Ok(()) });
    Report {
        ending: result.map_or_else(SearchEnd::Stopped, |()| SearchEnd::OutOfReach),
        attempt: aim,
        shortfall,
    }
}
