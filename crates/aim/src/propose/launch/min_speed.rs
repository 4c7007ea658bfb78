//! The lowest muzzle speed that hits.
//!
//! Each flight time needs one speed. A moving target can give that function many minima, so it is
//! searched by branch and bound: a stretch of time is dropped once the best speed so far is shown
//! to reach the target nowhere in it. Where shots must be flown, those bounds are loose and each sample is dear. There
//! the minimum beside that of a vacuum is found first, and the rest is searched for a while.

use glam::DVec3;

use super::free_speed::{FreeSpeed, Pointing, Timed, any_way};
use super::{at_speed, timed};
use crate::budget::{IterationBudget, SearchStop};
use crate::context::LaunchFrame;
use crate::flight::Flight;
use crate::numbers::MAX_MAGNITUDE;
use crate::propose::query::{OnShot, Query, Report, SearchEnd};
use crate::roots::{self, Chord, Sample};
use crate::strategy::Strategy;

/// Relative to the distance, an improvement smaller than this is rounding.
const RELATIVE_PRECISION: f64 = 1e-12;
/// Each search of flown shots over all flight times takes at most one part in this many of the iterations.
const PARTS: u32 = 12;
/// The same for a turret, which searches again at each launch time.
const PARTS_FOR_A_TURRET: u32 = 48;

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
    let is_flown = !matches!(frame.problem.projectile.flight, Flight::Linear(_));
    let for_flown = if frame.problem.shooter.slewing_turret().is_some() { PARTS_FOR_A_TURRET } else { PARTS };
    let drop = budget.with_part(if is_flown { for_flown } else { 1 }, |budget| {
        at_speed::find(frame, 0.0, exact, budget, &mut |_| Err(SearchStop::Satisfied))
    });
    let mut best = None;
    let searched = match drop.ending {
        SearchEnd::Stopped(SearchStop::Satisfied) | SearchEnd::InReach => Ok(()),
        SearchEnd::OutOfReach | SearchEnd::Stopped(SearchStop::Exhausted) => {
            let shots = any_way(frame);
            best = is_flown.then(|| near_a_vacuum(&shots, max_time, budget)).flatten();
            let is_found = |best: &Option<Timed>| is_flown && best.is_some_and(|best| shots.arrives(&best));
            let parts = match (is_found(&best), is_flown) {
                (true, _) if budget.has_run_long() => u32::MAX,
                (true, _) => for_flown,
                (false, true) => 2,
                (false, false) => 1,
            };
            let searched = budget.with_part(parts, |budget| minimise(&shots, max_time, budget, &mut best));
            if is_found(&best) { Ok(()) } else { searched }
        }
    };

    let (attempt, shortfall) =
        best.map_or((drop.attempt, drop.shortfall), |best| (best.aim, timed::shortfall(frame, &best)));
    match searched {
        Ok(()) => timed::offer(attempt, shortfall, query, budget, on_shot),
        Err(stop) => Report { ending: SearchEnd::Stopped(stop), attempt, shortfall },
    }
}

/// Lower is better.
fn rank<P: Fn(DVec3) -> Pointing>(shots: &FreeSpeed<'_, P>, timed: &Timed) -> (f64, f64) {
    (if shots.arrives(timed) { 0.0 } else { timed.shortfall }, timed.aim.speed)
}

/// The best shot whose flight time is near the one that would need least speed with only gravity.
fn near_a_vacuum<P: Fn(DVec3) -> Pointing>(
    shots: &FreeSpeed<'_, P>,
    max_time: f64,
    budget: &IterationBudget<'_>,
) -> Option<Timed> {
    /// The golden sections find the time to a few parts in ten thousand, and so the speed to the square of that.
    const SECTIONS: u32 = 17;
    let speed = |time: &f64| shots.roughly(*time).aim.speed;
    let times = (0..32).map(|step| max_time * 0.75_f64.powi(step));
    let usual = times.min_by(|one, other| speed(one).total_cmp(&speed(other)))?;
    let mut best = None::<Timed>;
    roots::minimise([usual / 2.5, max_time.min(2.0 * usual)].map(f64::ln), SECTIONS, |log| {
        let Ok(timed) = shots.arriving_at(log.exp(), budget) else { return f64::MAX };
        best = best.filter(|best| rank(shots, best) <= rank(shots, &timed)).or(Some(timed));
        if shots.arrives(&timed) { timed.aim.speed } else { MAX_MAGNITUDE + timed.shortfall }
    });
    best
}

/// Leaves the slowest shot in `best`, or else the one that comes nearest.
fn minimise<P: Fn(DVec3) -> Pointing>(
    shots: &FreeSpeed<'_, P>,
    max_time: f64,
    budget: &IterationBudget<'_>,
    best: &mut Option<Timed>,
) -> Result<(), SearchStop> {
    let (frame, muzzle) = (shots.frame, shots.frame.muzzle(0.0));
    *best = best.or_else(|| shots.recall(max_time));
    let ends = [shots.arriving_at(0.0, budget)?, shots.arriving_at(max_time, budget)?];
    let best = best.insert(best.filter(|best| rank(shots, best) <= rank(shots, &ends[1])).unwrap_or(ends[1]));
    roots::subdivide(&ends, |from, to| {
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
        let Some(time) = roots::midpoint(from.time, to.time).filter(|_| promising) else { return Ok(None) };
        let timed = shots.arriving_at(time, budget)?;
        if rank(shots, &timed) < rank(shots, best) {
            *best = timed;
        }
        Ok(Some(timed))
    })
}
