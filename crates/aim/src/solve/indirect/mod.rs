//! Shots that are not aimed straight at a point: they bounce, burst in the air, or home.
//!
//! A fan of rough trial shots finds starts, the corrector improves them, and the judge flies the result.

mod bank;
mod missile;
mod rebounds;

use super::candidates::MAX_ALTERNATIVES;
use super::damage::AS_GOOD_AS_A_BLAST;
use super::decision::Decision;
use crate::budget::IterationBudget;
use crate::context::SolveContext;
use crate::flight::{Flight, TrialFlight};
use crate::judge::{Damage, Verdict};
use crate::problem::ArcChoice;
use crate::solution::Outcome;

pub use rebounds::redirect;

/// Whether a direct shot may have been overlooked, because the reach is far from a sphere.
fn is_anisotropic(context: SolveContext<'_>, direct: &Verdict) -> bool {
    /// Below this the trial shots settle on the one direction that there is.
    const MAX_ANISOTROPY: f64 = 0.3;
    let (problem, aim) = (context.problem, direct.aim);
    let Flight::Simulated(flight) = &problem.projectile.flight else { return false };
    let wants_another = match direct.outcome {
        Outcome::Hit => false,
        Outcome::Unreachable | Outcome::IterationLimit => problem.arc != ArcChoice::High,
        // There are ways round a planet on every side, and all arrive at about one time.
        _ => problem.arc == ArcChoice::EarliestClear && flight.forces.are_sensitive(),
    };
    let start = context.first_launch().start(aim.speed, aim.direction);
    wants_another && flight.anisotropy(&start, aim.flight_time.max(1.0)) > MAX_ANISOTROPY
}

/// At one speed, with no waiting.
pub fn decide<'a>(context: SolveContext<'a>, budget: &'a IterationBudget<'a>) -> Decision {
    let (problem, projectile) = (context.problem, &context.problem.projectile);
    if projectile.homing.is_some() {
        return missile::decide(context, budget);
    }
    // A fan may be needed, so iterations are kept for one.
    let is_warped =
        matches!(&projectile.flight, Flight::Simulated(flight) if !flight.forces.others.is_empty());
    // A turret searches once for each launch time, so its direct shot takes more of them.
    let share = match (projectile.is_indirect(), is_warped, context.awaited_turret()) {
        (false, false, _) => (1, 1),
        (false, true, Some(_)) => (3, 4),
        _ => (1, 2),
    };
    let mut direct = budget.with_share(share, |budget| Decision::direct(context, budget));
    let is_anisotropic = is_anisotropic(context, &direct.verdict);
    let can_bounce = projectile.bounce.is_some() && problem.has_scene();
    let prefers_surface = can_bounce && projectile.splash.is_some_and(|splash| splash.prefer_surface);
    let may_improve = projectile.fuse.is_finite()
        && direct.verdict.damage() < AS_GOOD_AS_A_BLAST * Damage::of(context).of_nearest_blast();
    let wants_more = !direct.hits() || prefers_surface || may_improve || problem.include_alternatives;
    if !wants_more || !(can_bounce || projectile.fuse.is_finite() || is_anisotropic) {
        return direct;
    }
    let fewest = if prefers_surface { usize::MAX } else { usize::from(!is_anisotropic) };
    let mut found = bank::search(context, &direct.verdict.aim, fewest, budget);
    if found.is_empty() {
        if !direct.hits() && budget.is_spent() && !budget.is_ample() {
            direct.verdict.outcome = Outcome::IterationLimit;
        }
        return direct;
    }
    let (bounces, first) = &found[0];
    let is_better = *bounces == 0 && first.damage() > direct.verdict.damage();
    if !direct.hits() || first.is_preferred_burst(problem) || is_better {
        let other = std::mem::replace(&mut direct.verdict, found.remove(0).1);
        direct.alternatives.extend(Some(other).filter(|other| other.hits() && !is_better));
    }
    direct.alternatives.extend(found.into_iter().filter(|found| found.0 > 0).map(|found| found.1));
    direct.alternatives.sort_by(|one, other| one.aim.impact_time().total_cmp(&other.aim.impact_time()));
    direct.alternatives.truncate(if problem.include_alternatives { MAX_ALTERNATIVES } else { 0 });
    direct
}
