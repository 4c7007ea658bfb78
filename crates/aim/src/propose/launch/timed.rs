//! Launches whose flight time is known, so that there is nothing to search for.

use super::free_speed::{Timed, any_way};
use crate::budget::IterationBudget;
use crate::context::{Aim, LaunchFrame};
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
    flight_time: f64,
    query: Query,
    budget: &IterationBudget<'_>,
    on_shot: OnShot<'_>,
) -> Report {
    let shots = any_way(frame);
    match shots.recall(flight_time).map_or_else(|| shots.arriving_at(flight_time, budget), Ok) {
        Ok(timed) => offer(timed.aim, shortfall(frame, &timed), query, budget, on_shot),
        Err(stop) => Report::stopped(stop, shots.roughly(flight_time).aim),
    }
}

/// An offset barrel has no line through a point that is too near to its axis, and so misses that by more.
pub fn shortfall(frame: &LaunchFrame<'_>, timed: &Timed) -> f64 {
    if frame.sight_through(timed.offset).1 { timed.shortfall } else { frame.miss_distance(&timed.aim) }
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
