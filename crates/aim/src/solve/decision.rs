//! The one policy for arcs and grazes, whichever search proposes the shots.

use super::candidates::Candidates;
use super::damage;
use crate::budget::{IterationBudget, SearchStop};
use crate::context::{Aim, SolveContext};
use crate::judge::{Centre, Verdict};
use crate::problem::{ArcChoice, Problem};
use crate::propose::{Branch, Proposer, SHORTFALL_PRECISION, by_shortcut, count_shortcut, with_proposer};
use crate::solution::Outcome;

/// In radii. A graze keeps a tenth to spare if it can, with a little over for the search's precision.
const DEEP_GRAZE: f64 = 0.895;

/// The shot that a search settled on, before any handicap.
pub struct Decision {
    pub verdict: Verdict,
    pub alternatives: Vec<Verdict>,
    pub branch: Branch,
}

/// A whole search.
pub type Decide = for<'a> fn(SolveContext<'a>, &'a IterationBudget<'a>) -> Decision;

impl Decision {
    pub fn only(verdict: Verdict) -> Self {
        Self { verdict, alternatives: Vec::new(), branch: Branch::Nth(0) }
    }

    pub fn hits(&self) -> bool {
        self.verdict.hits()
    }

    /// Among the shots that go straight to an aim point, at one speed and with no waiting.
    #[inline(always)]
    pub fn direct<'a>(context: SolveContext<'a>, budget: &'a IterationBudget<'a>) -> Self {
        if context.problem.counts_damage() {
            Self::for_damage(context, budget)
        } else {
            Self::at_centre(context, budget)
        }
    }

    /// At a ball, whatever the target's shape.
    #[inline(always)]
    pub fn at_centre(context: SolveContext<'_>, budget: &IterationBudget<'_>) -> Self {
        Self::by_shortcut(context, budget).unwrap_or_else(|| Self::by_search(context, budget))
    }

    #[inline(always)]
    pub(super) fn by_shortcut(context: SolveContext<'_>, budget: &IterationBudget<'_>) -> Option<Self> {
        let Problem { arc, include_alternatives, .. } = *context.problem;
        let aim =
            if include_alternatives { None } else { by_shortcut(context, arc == ArcChoice::High, budget) }?;
        let verdict = Verdict::judge(context, &Centre, aim);
        let hits = verdict.hits() && count_shortcut(context, budget);
        hits.then(|| Self {
            verdict,
            alternatives: Vec::new(),
            branch: if arc == ArcChoice::High { Branch::Lob } else { Branch::Nth(0) },
        })
    }

    #[inline(never)]
    pub(super) fn by_search(context: SolveContext<'_>, budget: &IterationBudget<'_>) -> Self {
        let mut candidates = Candidates::new(context);
        with_proposer(context, budget, |proposer| {
            let searched = search(context, proposer, &mut candidates, budget);
            Self::among(context, candidates, searched, proposer.nearest().attempt)
        })
    }

    #[inline(never)]
    fn for_damage<'a>(context: SolveContext<'a>, budget: &'a IterationBudget<'a>) -> Self {
        let (mut candidates, mut nearest) = (Candidates::new(context), None);
        let searched = damage::search(context, budget, &mut candidates, &mut nearest);
        // With no iterations even for one search, a search that has none gives its last resort.
        let attempt = nearest.unwrap_or_else(|| Self::by_search(context, budget).verdict.aim);
        Self::among(context, candidates, searched, attempt)
    }

    fn among(
        context: SolveContext<'_>,
        candidates: Candidates<'_>,
        searched: Result<(), SearchStop>,
        attempt: Aim,
    ) -> Self {
        // A shot that expires is settled only once it is known that no graze comes before it.
        let cut_short = searched.is_err() && (candidates.settled().is_none() || candidates.has_expired());
        let (branch, (chosen, alternatives)) = (candidates.branch, candidates.finish());
        let verdict = match chosen {
            Some(chosen) if cut_short => Verdict { outcome: Outcome::IterationLimit, ..chosen },
            Some(chosen) => chosen,
            None => Verdict::attempt(
                context,
                attempt,
                if cut_short { Outcome::IterationLimit } else { Outcome::Unreachable },
            ),
        };
        Self { verdict, alternatives, branch }
    }
}

/// Grazes are looked for only if no shot meets the centre, or the first that does expires.
fn search(
    context: SolveContext<'_>,
    proposer: &mut dyn Proposer,
    candidates: &mut Candidates<'_>,
    budget: &IterationBudget<'_>,
) -> Result<(), SearchStop> {
    let problem = context.problem;
    let (max_time, lifetime) = (problem.limits.max_time, problem.projectile.lifetime);
    if !proposer.exact(candidates)? {
        graze(context, max_time, proposer, candidates, budget)?;
    }
    // The lob is a shot of its own, for which no shorter flight can stand in.
    if candidates.has_expired() && problem.arc != ArcChoice::High {
        graze(context, lifetime, proposer, candidates, budget)?;
    }
    Ok(())
}

/// A turret fires at the first graze that it is offered, so the deep ones are looked for first.
fn graze(
    context: SolveContext<'_>,
    max_time: f64,
    proposer: &mut dyn Proposer,
    candidates: &mut Candidates<'_>,
    budget: &IterationBudget<'_>,
) -> Result<(), SearchStop> {
    let problem = context.problem;
    let (contact_distance, nearest) = (problem.contact_distance(), proposer.nearest().shortfall);
    if context.awaited_turret().is_none() {
        return if nearest <= contact_distance {
            proposer.within(contact_distance, max_time, candidates).map(drop)
        } else {
            Ok(())
        };
    }
    // The judge allows for integration and rounding, which take less than this.
    let rim = contact_distance - problem.limits.tolerance / 4.0;
    let deep = DEEP_GRAZE * contact_distance;
    // A turret knows its nearest miss only roughly.
    let possible = |miss: &f64| nearest * (1.0 - SHORTFALL_PRECISION) <= *miss && *miss <= rim;
    for miss in [deep, deep.midpoint(rim), rim].into_iter().filter(possible) {
        if (miss == rim || !budget.has_run_long()) && proposer.within(miss, max_time, candidates)? {
            break;
        }
    }
    Ok(())
}
