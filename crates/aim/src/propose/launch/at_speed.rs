//! The shots at one muzzle speed, by the search that suits the flight.

use super::{fixed_speed, trial_shots};
use crate::budget::IterationBudget;
use crate::context::LaunchFrame;
use crate::flight::Flight;
use crate::propose::query::{OnShot, Query, Report};

pub fn find(
    frame: &LaunchFrame<'_>,
    speed: f64,
    query: Query,
    budget: &IterationBudget<'_>,
    on_shot: OnShot<'_>,
) -> Report {
    match &frame.problem.projectile.flight {
        Flight::Linear(flight) => fixed_speed::find(frame, flight, speed, query, budget, on_shot),
        Flight::Quadratic(flight) => trial_shots::find(frame, flight, speed, query, budget, on_shot),
        Flight::Simulated(flight) => trial_shots::find(frame, &**flight, speed, query, budget, on_shot),
    }
}
