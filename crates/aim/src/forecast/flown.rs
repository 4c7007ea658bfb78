//! The odds of a shot for which no straight line stands, as one that bounces, homes or has a fuse. It is flown
//! against a sample of the scenarios.

use super::mixture::Mixture;
use crate::context::{Aim, SolveContext};
use crate::judge::{Damage, Verdict};
use crate::solve::Odds;

/// Unless the aim is given, and the odds are all that is asked, only one scenario in this many is flown. They
/// come in the order of their components, so that is a fair sample.
const EVERY: usize = 4;

pub fn odds(context: SolveContext<'_>, mixture: &Mixture<'_>, aim: &Aim) -> Odds {
    let (problem, scenarios) = (context.problem, mixture.scenarios());
    let may_burst_later = problem.projectile.fuse.is_finite()
        || (problem.given.is_some() && problem.projectile.splash.is_some());
    let until =
        problem.longest_flight().min(if may_burst_later { f64::INFINITY } else { 2.0 * aim.flight_time });
    let (mut total, mut hit, mut damage) = (f64::MIN_POSITIVE, 0.0, 0.0);
    for scenario in scenarios.iter().step_by(if problem.given.is_some() { 1 } else { EVERY }) {
        let context = SolveContext { motion: &scenario, ..context };
        let frame = context.launching_at(aim.launch_time);
        let curve = frame.curve_beyond(aim, until, frame.beam_length());
        let verdict = Verdict::of(&frame, &Damage::of(context).score_along(&frame, *aim, curve));
        let weight = scenario.weight * f64::from(verdict.hits());
        (total, hit, damage) = (total + scenario.weight, hit + weight, damage + weight * verdict.damage());
    }
    let chance = mixture.calibrated(hit / total);
    Odds {
        chance,
        damage: problem.counts_damage().then_some(if hit > 0.0 { damage * chance / hit } else { 0.0 }),
    }
}
