//! The lowest muzzle speed that hits.
//!
//! Each flight time needs one speed. A moving target can give that function many minima, so it is
//! searched by branch and bound: a stretch of time is dropped once the best speed so far is shown
//! to reach the target nowhere in it.

use super::free_speed::{Timed, any_way};
use super::{at_speed, timed};
use crate::budget::{IterationBudget, SearchStop};
use crate::context::LaunchFrame;
use crate::propose::query::{OnShot, Query, Report, SearchEnd};
use crate::roots::{self, Chord, Sample};
use crate::strategy::Strategy;

/// Relative to the distance, an improvement smaller than this is rounding.
const RELATIVE_PRECISION: f64 = 1e-12;

pub fn find(
    frame: &LaunchFrame<'_>,
    query: Query,
    budget: &IterationBudget<'_>,
    on_shot: OnShot<'_>,
) -> Report {
    // A shot that expires first is not one that hits, and a faster one would.
    let max_time = frame.problem.longest_flight().min(frame.problem.projectile.flight.longest());

    // No speed is lower than none, so first see whether a dropped projectile hits.
    let exact = Query { strategy: Strategy::Bracketing, max_time, graze: 0.0, miss_precision: None, ..query };
    let drop = at_speed::find(frame, 0.0, exact, budget, &mut |_| Err(SearchStop::Satisfied));
    let mut best = None;
    let searched = match drop.ending {
        SearchEnd::Stopped(SearchStop::Satisfied) | SearchEnd::InReach => Ok(()),
        SearchEnd::OutOfReach | SearchEnd::Stopped(SearchStop::Exhausted) => {
            minimise(frame, max_time, budget, &mut best)
        }
    };

    let (attempt, shortfall) =
        best.map_or((drop.attempt, drop.shortfall), |best| (best.aim, timed::shortfall(frame, &best)));
    match searched {
        Ok(()) => timed::offer(attempt, shortfall, query, budget, on_shot),
        Err(stop) => Report { ending: SearchEnd::Stopped(stop), attempt, shortfall },
    }
}

/// Leaves the slowest shot in `best`, or else the one that comes nearest.
fn minimise(
    frame: &LaunchFrame<'_>,
    max_time: f64,
    budget: &IterationBudget<'_>,
    best: &mut Option<Timed>,
) -> Result<(), SearchStop> {
    const FOUND_BY: u32 = 2000;
    let (shots, muzzle, used_before) = (any_way(frame), frame.muzzle(0.0), budget.used());
    let rank = |timed: &Timed| (if shots.arrives(timed) { 0.0 } else { timed.shortfall }, timed.aim.speed);
    *best = shots.recall(max_time);
    let ends = [shots.arriving_at(0.0, budget)?, shots.arriving_at(max_time, budget)?];
    let best = best.insert(ends[1]);
    roots::subdivide(ends, |from, to| {
        // Until some speed is known to hit, each time is measured at the most that it can have.
        let at_best = |timed: &Timed| {
            let spared =
                if shots.arrives(best) { (timed.aim.speed - best.aim.speed) * timed.carry } else { 0.0 };
            // A shot that is held down by a cap gains nothing by more speed.
            let spared = if shots.arrives(timed) { spared } else { spared.max(0.0) };
            Sample::new(
                timed.aim.flight_time,
                timed.offset,
                muzzle.sphere_radius((timed.radius - spared).max(0.0)),
            )
        };
        let (from, to) = (at_best(from), at_best(to));
        let sag = shots.sag_at(best.aim.speed, from.time, to.time) + muzzle.sphere_sag(from.reach, to.reach);
        let precision =
            (frame.problem.limits.tolerance * shots.polish()).max(to.offset.length() * RELATIVE_PRECISION);
        let promising = Chord::new(&from, &to).lowest().1 - sag < -precision;
        // Under some forces the bounds are too loose ever to prove a speed the lowest, long after it is found.
        let is_settled = budget.used() - used_before >= FOUND_BY && shots.arrives(best);
        let Some(time) = roots::midpoint(from.time, to.time).filter(|_| promising && !is_settled) else {
            return Ok(None);
        };
        let timed = shots.arriving_at(time, budget)?;
        if rank(&timed) < rank(best) {
            *best = timed;
        }
        Ok(Some(timed))
    })
}
