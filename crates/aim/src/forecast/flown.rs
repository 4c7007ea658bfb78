//! The odds of a shot for which no straight line stands, as one that bounces, homes or has a fuse. It is flown
//! against a sample of the scenarios.

use super::mixture::Mixture;
use crate::budget::IterationBudget;
use crate::context::{Aim, LaunchFrame, SolveContext};
use crate::fly::Trajectory;
use crate::judge::{Damage, Verdict};
use crate::solve::Odds;

/// Unless the aim is given, and the odds are all that is asked, only one scenario in this many is flown. They
/// come in the order of their components, so that is a fair sample.
const EVERY: usize = 4;
/// So many are flown even with no iterations left.
const FEWEST: usize = 2;

pub fn odds(
    context: SolveContext<'_>,
    mixture: &Mixture<'_>,
    aim: &Aim,
    budget: &IterationBudget<'_>,
) -> Odds {
    let (problem, scenarios) = (context.problem, mixture.scenarios());
    let may_burst_later = problem.projectile.fuse.is_finite()
        || (problem.given.is_some() && problem.projectile.splash.is_some());
    let until =
        problem.longest_flight().min(if may_burst_later { f64::INFINITY } else { 2.0 * aim.flight_time });
    let (mut total, mut hit, mut damage) = (f64::MIN_POSITIVE, 0.0, 0.0);
    let (goal, frame) = (Damage::of(context), context.launching_at(aim.launch_time));
    let fly = || Trajectory::along(&frame, aim, frame.curve_beyond(aim, until, frame.beam_length()), 1.0);
    // Only a missile's flight depends on its target.
    let shared = problem.projectile.homing.is_none().then(fly);
    let sample: Vec<_> = scenarios.iter().step_by(if problem.given.is_some() { 1 } else { EVERY }).collect();
    // By reversed bits, which leaves a fair sample wherever the iterations run out.
    let order = (0..=u8::MAX).map(|place| usize::from(place.reverse_bits()));
    for (flown, &scenario) in order.filter_map(|index| sample.get(index)).enumerate() {
        if flown >= FEWEST && budget.is_spent() {
            break;
        }
        let frame = LaunchFrame { motion: &scenario, ..frame };
        let score = match &shared {
            Some(Trajectory { curve, contact }) => goal.score_flown(&frame, *aim, curve, |end| {
                contact.filter(|contact| contact.fraction <= Some(end))
            }),
            None => goal.score_along(&frame, *aim, frame.curve_beyond(aim, until, 0.0)),
        };
        let weight = scenario.weight * f64::from(Verdict::would_hit(&frame, &score));
        (total, hit, damage) =
            (total + scenario.weight, hit + weight, damage + weight * score.damage.unwrap_or(0.0));
    }
    let chance = mixture.calibrated(hit / total);
    Odds {
        chance,
        damage: problem.counts_damage().then_some(if hit > 0.0 { damage * chance / hit } else { 0.0 }),
    }
}
