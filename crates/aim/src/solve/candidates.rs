//! Chooses among the shots that a search finds.

use crate::context::{Aim, SolveContext};
use crate::judge::{Centre, Verdict};
use crate::problem::ArcChoice;
use crate::propose::{Branch, Receiver};
use crate::solution::Outcome;

/// The contract promises no more.
pub const MAX_ALTERNATIVES: usize = 8;
/// Impacts closer together than this, in seconds, are one shot found twice.
const SAME_IMPACT: f64 = 1e-9;

pub struct Candidates<'a> {
    context: SolveContext<'a>,
    /// The best shot so far that the arc allows.
    chosen: Option<Verdict>,
    /// Its arc, as far as the search said.
    pub branch: Branch,
    /// When they are asked for: the shots that hit, earliest first, the chosen one included.
    hits: Vec<Verdict>,
}

impl<'a> Candidates<'a> {
    pub fn new(context: SolveContext<'a>) -> Self {
        Self {
            context,
            chosen: None,
            branch: if context.problem.arc == ArcChoice::High { Branch::Lob } else { Branch::Nth(0) },
            hits: Vec::new(),
        }
    }

    pub fn consider(&mut self, verdict: Verdict, branch: Branch) {
        let problem = self.context.problem;
        if problem.include_alternatives && verdict.hits() && branch != Branch::Lob {
            self.keep_alternative(&verdict);
        }
        let rank = |verdict: &Verdict| {
            (problem.arc == ArcChoice::EarliestClear && !verdict.hits(), verdict.aim.impact_time())
        };
        let better = self.chosen.as_ref().is_none_or(|chosen| rank(&verdict) < rank(chosen));
        if branch == Branch::Lob || (better && problem.arc != ArcChoice::High) {
            (self.chosen, self.branch) = (Some(verdict), branch);
        }
    }

    fn keep_alternative(&mut self, verdict: &Verdict) {
        if !self.hits.iter().any(|hit| same_shot(hit, verdict)) {
            let place = self.hits.partition_point(|hit| hit.aim.impact_time() < verdict.aim.impact_time());
            self.hits.insert(place, verdict.clone());
            self.hits.truncate(MAX_ALTERNATIVES + 1);
        }
    }

    /// The chosen shot, if no later one could take its place.
    pub fn settled(&self) -> Option<&Verdict> {
        let any_will_do = self.context.problem.arc != ArcChoice::EarliestClear;
        self.chosen.as_ref().filter(|chosen| any_will_do || chosen.outcome == Outcome::Hit)
    }

    pub fn has_expired(&self) -> bool {
        self.chosen.as_ref().is_some_and(|chosen| chosen.outcome == Outcome::Expired)
    }

    /// The chosen shot, and the others that hit.
    pub fn finish(mut self) -> (Option<Verdict>, Vec<Verdict>) {
        if let Some(chosen) = &self.chosen {
            self.hits.retain(|hit| !same_shot(hit, chosen));
        }
        self.hits.truncate(MAX_ALTERNATIVES);
        (self.chosen, self.hits)
    }
}

impl Receiver for Candidates<'_> {
    fn offer(&mut self, aim: Aim) {
        if aim.impact_time() < self.deadline() {
            self.consider(Verdict::judge(self.context, &Centre, aim), Branch::Nth(0));
        }
    }

    fn deadline(&self) -> f64 {
        let problem = self.context.problem;
        let last_word = match problem.arc {
            _ if problem.include_alternatives => self.hits.get(MAX_ALTERNATIVES),
            ArcChoice::High => return 0.0,
            ArcChoice::Low | ArcChoice::EarliestClear => self.settled(),
        };
        last_word.map_or(f64::INFINITY, |verdict| verdict.aim.impact_time())
    }

    fn wants_lob(&self) -> bool {
        self.context.problem.arc == ArcChoice::High
    }

    fn offer_lob(&mut self, aim: Aim) {
        self.consider(Verdict::judge(self.context, &Centre, aim), Branch::Lob);
    }
}

fn same_shot(one: &Verdict, other: &Verdict) -> bool {
    (one.aim.impact_time() - other.aim.impact_time()).abs() <= SAME_IMPACT
}
