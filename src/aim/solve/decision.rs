//! The one policy for arcs and grazes, whichever search proposes the shots.

use super::candidates::Candidates;
use crate::aim::budget::{IterationBudget, SearchStop};
use crate::aim::context::SolveContext;
use crate::aim::judge::{Centre, Verdict};
use crate::aim::problem::{ArcChoice, Problem};
use crate::aim::propose::{AtOnce, Proposer, SHORTFALL_PRECISION, Slew, launch};
use crate::aim::solution::Outcome;
use crate::aim::strategy::Strategy;

/// In radii. A graze keeps a tenth to spare if it can, with a little over for the search's precision.
const DEEP_GRAZE: f64 = 0.895;

/// The shot that a search settled on, before any handicap.
pub struct Decision {
    pub verdict: Verdict,
    pub alternatives: Vec<Verdict>,
}

impl Decision {
    pub fn hits(&self) -> bool {
        self.verdict.outcome == Outcome::Hit
    }

    #[inline(always)]
    pub fn reach(context: SolveContext<'_>, budget: &IterationBudget<'_>) -> Self {
        Self::by_shortcut(context, budget).unwrap_or_else(|| Self::by_search(context, budget))
    }

    #[inline(always)]
    fn by_shortcut(context: SolveContext<'_>, budget: &IterationBudget<'_>) -> Option<Self> {
        let Problem { shooter, strategy, include_alternatives, .. } = context.problem;
        if *include_alternatives || shooter.slewing_turret().is_some() {
            return None;
        }
        let verdict =
            Verdict::judge(context, &Centre, launch::shortcut(&context.launching_at(shooter.delay), budget)?);
        // A polynomial is one iteration, whether this or the search solves it.
        let hits =
            verdict.outcome == Outcome::Hit && (*strategy != Strategy::ClosedForm || budget.count_one());
        hits.then(|| Self { verdict, alternatives: Vec::new() })
    }

    #[inline(never)]
    fn by_search(context: SolveContext<'_>, budget: &IterationBudget<'_>) -> Self {
        let problem = context.problem;
        let mut candidates = Candidates::new(context);
        let proposer: &mut dyn Proposer = match problem.shooter.slewing_turret() {
            Some(turret) => &mut Slew::new(context, turret, budget),
            None => &mut AtOnce::new(context, budget),
        };
        // A shot that expires is settled only once it is known that no graze comes before it.
        let cut_short = search(problem, proposer, &mut candidates).is_err()
            && (candidates.settled().is_none() || candidates.has_expired());

        let (chosen, alternatives) = candidates.finish();
        let attempt = |outcome| Verdict::attempt(context, proposer.nearest().attempt, outcome);
        let verdict = match chosen {
            Some(chosen) if cut_short => Verdict { outcome: Outcome::IterationLimit, ..chosen },
            Some(chosen) => chosen,
            None if cut_short => attempt(Outcome::IterationLimit),
            None => attempt(Outcome::Unreachable),
        };
        Self { verdict, alternatives }
    }
}

/// Grazes are looked for only if no shot meets the centre, or the first that does expires.
fn search(
    problem: &Problem<'_>,
    proposer: &mut dyn Proposer,
    candidates: &mut Candidates<'_>,
) -> Result<(), SearchStop> {
    let (max_time, lifetime) = (problem.limits.max_time, problem.projectile.lifetime);
    if !proposer.dead_on(candidates)? {
        graze(problem, max_time, proposer, candidates)?;
    }
    // The lob is a shot of its own, for which no shorter flight can stand in.
    if candidates.has_expired() && problem.arc != ArcChoice::High {
        graze(problem, lifetime, proposer, candidates)?;
    }
    Ok(())
}

/// A turret fires at the first graze that it is offered, so the deep ones are looked for first.
fn graze(
    problem: &Problem<'_>,
    max_time: f64,
    proposer: &mut dyn Proposer,
    candidates: &mut Candidates<'_>,
) -> Result<(), SearchStop> {
    let (touching, nearest) = (problem.touching_distance(), proposer.nearest().shortfall);
    if problem.shooter.slewing_turret().is_none() {
        return if nearest <= touching {
            proposer.within(touching, max_time, candidates).map(drop)
        } else {
            Ok(())
        };
    }
    // The judge allows for integration and rounding, which take less than this.
    let rim = touching - problem.limits.tolerance / 4.0;
    let deep = DEEP_GRAZE * touching;
    // A turret knows its nearest miss only roughly.
    let possible = |miss: &f64| nearest * (1.0 - SHORTFALL_PRECISION) <= *miss && *miss <= rim;
    for miss in [deep, deep.midpoint(rim), rim].into_iter().filter(possible) {
        if proposer.within(miss, max_time, candidates)? {
            break;
        }
    }
    Ok(())
}
