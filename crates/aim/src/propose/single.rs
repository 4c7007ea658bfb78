//! The shot of one arc at one aim point, for goals that try many points.

use super::arcs::{Branch, Proposer, Receiver};
use super::at_once::AtOnce;
use super::launch;
use super::slew::{self, CatchUp, Slew};
use crate::budget::{IterationBudget, SearchStop};
use crate::context::{Aim, SolveContext};
use crate::strategy::Strategy;

#[derive(Clone, Copy)]
pub enum Proposal {
    Shot(Aim),
    /// There is none, and this comes nearest.
    Miss(Aim),
}

impl Proposal {
    pub fn aim(self) -> Aim {
        let (Self::Shot(aim) | Self::Miss(aim)) = self;
        aim
    }

    pub fn shot(self) -> Option<Aim> {
        if let Self::Shot(aim) = self { Some(aim) } else { None }
    }
}

struct Picker {
    branch: Branch,
    offered: usize,
    picked: Option<Aim>,
}

impl Receiver for Picker {
    fn offer(&mut self, aim: Aim) {
        self.picked = self.picked.or((self.branch == Branch::Nth(self.offered)).then_some(aim));
        self.offered += 1;
    }

    fn deadline(&self) -> f64 {
        if self.picked.is_some() || self.wants_lob() { 0.0 } else { f64::INFINITY }
    }

    fn wants_lob(&self) -> bool {
        self.branch == Branch::Lob
    }

    fn offer_lob(&mut self, aim: Aim) {
        self.picked = Some(aim);
    }
}

/// Runs `search` with the proposer that suits the shooter.
pub fn with_proposer<T>(
    context: SolveContext<'_>,
    budget: &IterationBudget<'_>,
    search: impl FnOnce(&mut dyn Proposer) -> T,
) -> T {
    match context.awaited_turret() {
        Some(turret) => search(&mut Slew::new(context, turret, budget)),
        None => search(&mut AtOnce::new(context, budget)),
    }
}

/// The first shot or the lob, where it needs no search.
#[inline(always)]
pub fn by_shortcut(context: SolveContext<'_>, lob: bool, budget: &IterationBudget<'_>) -> Option<Aim> {
    // With no closure, which the compiler would not inline.
    match context.awaited_turret() {
        Some(_) if lob => None,
        Some(turret) => slew::shortcut(context, turret, budget),
        None => launch::shortcut(&context.first_launch(), lob, budget),
    }
}

/// False if there is no iteration left for it. A polynomial is one, whether a shortcut or the search solves it.
#[inline(always)]
pub fn count_shortcut(context: SolveContext<'_>, budget: &IterationBudget<'_>) -> bool {
    context.first_launch().strategy() != Strategy::ClosedForm || budget.count_one()
}

pub fn on_branch(
    context: SolveContext<'_>,
    branch: Branch,
    budget: &IterationBudget<'_>,
) -> Result<Proposal, SearchStop> {
    let quick = matches!(branch, Branch::Nth(0) | Branch::Lob)
        .then(|| by_shortcut(context, branch == Branch::Lob, budget));
    if let Some(aim) = quick.flatten().filter(|_| count_shortcut(context, budget)) {
        return Ok(Proposal::Shot(aim));
    }
    with_proposer(context, budget, |proposer| {
        let mut picker = Picker { branch, offered: 0, picked: None };
        let searched = proposer.exact(&mut picker);
        picker.picked.map_or_else(
            || searched.map(|_| Proposal::Miss(proposer.nearest().attempt)),
            |aim| Ok(Proposal::Shot(aim)),
        )
    })
}

/// As [`on_branch`], where a shot much like this one is known to leave at `near`. A turret then fires at the same
/// chance, which the secant method finds in a few steps, where a search over all launch times takes hundreds.
pub fn on_branch_near(
    context: SolveContext<'_>,
    branch: Branch,
    near: f64,
    budget: &IterationBudget<'_>,
) -> Result<Proposal, SearchStop> {
    /// Seconds that the launch may be late by, at each step. They grow, as the aim is only exact to the tolerance.
    const SLACKS: [f64; 7] = [1e-6, 1e-6, 1e-6, 1e-6, 1e-5, 1e-4, 1e-4];
    let (mut catch_up, mut unready) = (CatchUp::new(context.problem, near), None);
    for slack in SLACKS.into_iter().filter(|_| context.awaited_turret().is_some()) {
        let proposal =
            on_branch(SolveContext { held_until: Some(catch_up.time), ..context }, branch, budget)?;
        let Proposal::Shot(aim) = proposal else { return Ok(proposal) };
        let lag = context.problem.shooter.lag(catch_up.time, aim.direction);
        if catch_up.is_on_time(lag, slack) {
            return Ok(proposal);
        }
        unready = Some(aim);
        if !catch_up.advance(lag, slack) {
            break;
        }
    }
    match unready.filter(|_| budget.has_run_long()) {
        Some(aim) => Ok(Proposal::Miss(aim)),
        None => on_branch(context, branch, budget),
    }
}
