//! The one policy for arcs and grazes, whichever search proposes the shots.

use super::candidates::Candidates;
use crate::aim::budget::{IterationBudget, SearchStop};
use crate::aim::context::SolveContext;
use crate::aim::judge::{Centre, Verdict};
use crate::aim::problem::Problem;
use crate::aim::propose::{AtOnce, Proposer, Slew, launch};
use crate::aim::solution::Outcome;

/// The shot that a search settled on, before any handicap.
pub struct Decision {
    pub verdict: Verdict,
    pub alternatives: Vec<Verdict>,
    pub iterations: u32,
}

impl Decision {
    #[inline(always)]
    pub fn reach(context: SolveContext<'_>) -> Self {
        Self::by_shortcut(context).unwrap_or_else(|| Self::by_search(context))
    }

    #[inline(always)]
    fn by_shortcut(context: SolveContext<'_>) -> Option<Self> {
        let Problem { shooter, limits, include_alternatives, .. } = context.problem;
        if *include_alternatives || shooter.slewing_turret().is_some() {
            return None;
        }
        let budget = IterationBudget::new(limits.max_iterations, context.work);
        let verdict = Verdict::judge(
            context,
            &Centre,
            launch::shortcut(&context.launching_at(shooter.delay), &budget)?,
        );
        (verdict.outcome == Outcome::Hit).then(|| Self {
            verdict,
            alternatives: Vec::new(),
            iterations: budget.used(),
        })
    }

    #[inline(never)]
    fn by_search(context: SolveContext<'_>) -> Self {
        let problem = context.problem;
        let budget = IterationBudget::new(problem.limits.max_iterations, context.work);
        let mut candidates = Candidates::new(context);
        let proposer: &mut dyn Proposer = match problem.shooter.slewing_turret() {
            Some(turret) => &mut Slew::new(context, turret, &budget),
            None => &mut AtOnce::new(context, &budget),
        };
        let cut_short = search(problem, proposer, &mut candidates).is_err() && candidates.settled().is_none();

        let (chosen, alternatives) = candidates.finish();
        let attempt = |outcome| Verdict::attempt(context, proposer.nearest().attempt, outcome);
        let verdict = match chosen {
            Some(chosen) if cut_short => Verdict { outcome: Outcome::IterationLimit, ..chosen },
            Some(chosen) => chosen,
            None if cut_short => attempt(Outcome::IterationLimit),
            None => attempt(Outcome::Unreachable),
        };
        Self { verdict, alternatives, iterations: budget.used() }
    }
}

/// Grazes are looked for only if no shot meets the centre.
fn search(
    problem: &Problem<'_>,
    proposer: &mut dyn Proposer,
    candidates: &mut Candidates<'_>,
) -> Result<(), SearchStop> {
    let touching = problem.touching_distance();
    if !proposer.dead_on(candidates)? && proposer.nearest().shortfall <= touching {
        proposer.within(touching, candidates)?;
    }
    Ok(())
}
