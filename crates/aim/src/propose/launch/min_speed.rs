//! The lowest muzzle speed that hits.
//!
//! Each flight time needs one speed. A moving target can give that function many minima, so it is
//! searched by branch and bound: a stretch of time is dropped once the best speed so far is proved
//! to reach the target nowhere in it.

use super::fixed_speed::ReachGap;
use super::shot_search::ShotSearch;
use super::timed;
use crate::budget::{IterationBudget, SearchStop};
use crate::context::LaunchFrame;
use crate::flight::LinearFlight;
use crate::propose::query::{OnShot, Query, Report, SearchEnd};
use crate::roots::{self, Chord, Gap, Sample};
use crate::strategy::Strategy;

/// Relative to the distance, an improvement smaller than this is rounding.
const RELATIVE_PRECISION: f64 = 1e-12;

pub fn find(
    frame: &LaunchFrame<'_>,
    flight: &LinearFlight,
    query: Query,
    budget: &IterationBudget<'_>,
    on_shot: OnShot<'_>,
) -> Report {
    // A shot that expires first is not one that hits, and a faster one would.
    let problem = frame.problem;
    let max_time = problem.limits.max_time.min(problem.projectile.lifetime);
    let dropped = ReachGap { frame, flight, muzzle: frame.muzzle(0.0) };

    // No speed is lower than none, so first see whether a dropped projectile hits.
    let exact = Query { strategy: Strategy::Bracketing, graze: 0.0, miss_precision: None, ..query };
    let shots = ShotSearch { frame, gap: &dropped, times: 0.0..=max_time, query: exact };
    let drop = shots.iterate(max_time, budget, &mut |_| Err(SearchStop::Satisfied));
    let mut best_time = drop.attempt.flight_time;
    let searched = match drop.ending {
        SearchEnd::Stopped(SearchStop::Satisfied) | SearchEnd::InReach => Ok(()),
        SearchEnd::OutOfReach | SearchEnd::Stopped(SearchStop::Exhausted) => {
            minimise(&dropped, max_time, budget, &mut best_time)
        }
    };

    let (attempt, shortfall) = timed::arriving_at(frame, flight, best_time);
    match searched {
        Ok(()) => timed::offer(attempt, shortfall, query, budget, on_shot),
        Err(stop) => Report { ending: SearchEnd::Stopped(stop), attempt, shortfall },
    }
}

fn minimise(
    dropped: &ReachGap<'_>,
    max_time: f64,
    budget: &IterationBudget<'_>,
    best_time: &mut f64,
) -> Result<(), SearchStop> {
    let ReachGap { frame, flight, muzzle } = *dropped;
    let carry = |sample: &Sample| flight.law.weights(sample.time).velocity;
    let speed_for = |sample: &Sample| muzzle.gap_to(sample.offset.length()) / carry(sample);
    *best_time = max_time;
    let ends = [dropped.sample(0.0, budget)?, dropped.sample(max_time, budget)?];
    let mut best_speed = speed_for(&ends[1]);
    roots::subdivide(ends, |from, to| {
        let at_best = |sample: &Sample| {
            Sample::new(
                sample.time,
                sample.offset,
                muzzle.sphere_radius(muzzle.radius_after(best_speed * carry(sample))),
            )
        };
        let sag = ReachGap { muzzle: frame.muzzle(best_speed), ..*dropped }.sag(&at_best(from), &at_best(to));
        let precision = (frame.problem.limits.tolerance * roots::POLISH).max(to.gap * RELATIVE_PRECISION);
        let promising = Chord::new(&at_best(from), &at_best(to)).lowest().1 - sag < -precision;
        let Some(time) = roots::midpoint(from.time, to.time).filter(|_| promising) else { return Ok(None) };
        let sample = dropped.sample(time, budget)?;
        let speed = speed_for(&sample);
        if speed < best_speed {
            (*best_time, best_speed) = (time, speed);
        }
        Ok(Some(sample))
    })
}
