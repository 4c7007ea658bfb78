//! Finds the shot that does most damage, on each arc in turn.
//!
//! It only chooses aim points: the exact search solves for each, and the judge flies it. A shot that
//! fails teaches what is in the way, which rules out most other points without solving for them.

mod bursts;
mod differentials;
mod hitboxes;
mod obstructions;
mod outline;
mod surfaces;
mod trials;

use super::candidates::Candidates;
use crate::budget::{IterationBudget, SearchStop};
use crate::context::{Aim, SolveContext};
use crate::judge::Damage;
use crate::problem::{ArcChoice, Splash};
use crate::propose::Branch;
use trials::Trials;

pub use surfaces::near;

/// A target that circles has an arc for each lap. Past this many, the flight is too long to be wanted.
const MAX_ARCS: usize = 9;
/// A touch that does this much is within a tenth of any blast, so no surface need be looked at.
pub const AS_GOOD_AS_A_BLAST: f64 = 0.91;

/// Offers each arc's best shot, and leaves the nearest attempt in `nearest`.
pub fn search<'a>(
    context: SolveContext<'a>,
    budget: &'a IterationBudget<'a>,
    candidates: &mut Candidates<'a>,
    nearest: &mut Option<Aim>,
) -> Result<(), SearchStop> {
    let (problem, goal) = (context.problem, Damage::of(context));
    let lob = (problem.arc == ArcChoice::High).then_some(Branch::Lob);
    let mut launch_time_before = None;
    for branch in lob.into_iter().chain((0..MAX_ARCS).map(Branch::Nth)) {
        let mut trials = Trials::new(context, &goal, branch, budget);
        trials.launch_time_before = launch_time_before;
        let searched = on_one_arc(&mut trials);
        launch_time_before = trials.launch_time.filter(|_| branch != Branch::Lob);
        *nearest = nearest.or(trials.first_aim);
        // An arc that was cut short may yet have had a hit, so its failure is not its outcome.
        if let Some(verdict) = trials.best.or(trials.failure.filter(|_| searched.is_ok())) {
            candidates.consider(verdict, branch);
        }
        searched?;
        let wants_more =
            problem.include_alternatives || (branch != Branch::Lob && candidates.settled().is_none());
        // Each later arc takes longer still.
        let outlasts = branch != Branch::Lob
            && trials.first_aim.is_some_and(|aim| aim.flight_time > 2.0 * problem.longest_flight());
        if !wants_more || outlasts || trials.launch_time.is_none() {
            break;
        }
    }
    Ok(())
}

fn on_one_arc(trials: &mut Trials<'_, '_>) -> Result<(), SearchStop> {
    let bursts_on_surfaces = trials.context.problem.projectile.bounce.is_none();
    let Some(blast) = trials.goal.blast.as_ref().filter(|_| bursts_on_surfaces) else {
        return hitboxes::search(trials);
    };
    if blast.splash.prefer_surface {
        trials.surfaces_only = true;
        bursts::search(trials, blast)?;
        trials.surfaces_only = false;
        return if trials.damage() >= Splash::WORTH_PREFERRING { Ok(()) } else { hitboxes::search(trials) };
    }
    hitboxes::search(trials)?;
    if trials.damage() >= AS_GOOD_AS_A_BLAST * trials.goal.of_nearest_blast() {
        Ok(())
    } else {
        bursts::search(trials, blast)
    }
}
