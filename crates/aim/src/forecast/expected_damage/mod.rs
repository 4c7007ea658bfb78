//! The shot that does most damage on average over a forecast's scenarios.

mod cloud;
mod optimiser;

use super::approach::Approach;
use super::mixture::Mixture;
use crate::budget::IterationBudget;
use crate::context::SolveContext;
use crate::judge::Verdict;
use crate::solution::Solution;
use crate::solve::{Decision, Odds, describe};
use cloud::{Cloud, Expectation};
use optimiser::{Optimiser, end_of};

/// The shots for which a scenario to report is sought.
const WITNESSED_STARTS: usize = 3;

/// `decision` is a shot at the path that `context` follows. `None` if no shot is expected to do more than `least`.
pub fn best_shot<'a>(
    context: SolveContext<'a>,
    mixture: &Mixture<'_>,
    decision: &Decision,
    least: f64,
    budget: &'a IterationBudget<'a>,
) -> Option<Solution> {
    let context = context.firing_as(&decision.verdict.aim);
    let approach = Approach::of(context, &decision.verdict.aim);
    let scenarios = mixture.scenarios();
    let cloud = Cloud::new(context, &scenarios, approach.time);
    let (branch, launch_time) = (decision.branch, approach.launch_time);
    let optimiser = Optimiser { context, cloud: &cloud, branch, launch_time, budget };
    let starts = optimiser.improved_starts(decision, approach.direction);
    let mut worthy =
        starts.iter().map(|start| &start.shot).filter(|shot| shot.damage > least).take(WITNESSED_STARTS);
    let (best, (path, verdict)) = worthy.find_map(|shot| Some((shot, optimiser.witness(shot, mixture)?)))?;

    let context = SolveContext { motion: &path, ..context };
    let rejudged = decision.alternatives.iter().map(|other| Verdict::judge(context, &cloud.goal, other.aim));
    let decision = Decision { verdict, alternatives: rejudged.filter(Verdict::hits).collect(), branch };
    Some(describe(context, decision, budget, |Verdict { aim, .. }| {
        match aim.direction == best.aim.direction {
            true => odds(mixture, best),
            false => odds(mixture, &cloud.expect(*aim, end_of(context, aim), None)),
        }
    }))
}

/// `decision` as it is, with what is to be expected of it.
pub fn described(
    context: SolveContext<'_>,
    mixture: &Mixture<'_>,
    decision: Decision,
    budget: &IterationBudget<'_>,
) -> Solution {
    let (context, scenarios) = (context.firing_as(&decision.verdict.aim), mixture.scenarios());
    let cloud = Cloud::new(context, &scenarios, decision.verdict.aim.impact_time());
    describe(context, decision, budget, |Verdict { aim, .. }| {
        odds(mixture, &cloud.expect(*aim, end_of(context, aim), None))
    })
}

fn odds(mixture: &Mixture<'_>, &Expectation { damage, fraction, .. }: &Expectation<'_>) -> Option<Odds> {
    let chance = mixture.calibrated(fraction);
    Some(Odds { chance, damage: Some(if fraction > 0.0 { damage * chance / fraction } else { 0.0 }) })
}
