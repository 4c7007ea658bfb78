//! The shots that have been tried on one arc.

use crate::budget::{IterationBudget, SearchStop};
use crate::context::{Aim, SolveContext};
use crate::judge::{Damage, Goal, Score, Verdict};
use crate::propose::{Branch, Proposal, on_branch, on_branch_near};

pub struct Trials<'g, 'a> {
    /// It aims at the target's centre.
    pub context: SolveContext<'a>,
    pub goal: &'g Damage<'a>,
    pub branch: Branch,
    pub budget: &'a IterationBudget<'a>,
    used_before: u32,
    /// Whether any shot gets to its aim point within the projectile's lifetime and fuse.
    has_timely_shot: bool,
    /// While this is set, a hit counts only if it bursts on the surroundings.
    pub surfaces_only: bool,
    /// The hit that does most damage.
    pub best: Option<Verdict>,
    /// The first shot that would have done damage, and was ruled out.
    pub failure: Option<Verdict>,
    pub first_aim: Option<Aim>,
    /// When the first shot on the arc leaves, if it exists at any point that was tried.
    pub launch_time: Option<f64>,
    /// The same for the arc before.
    pub launch_time_before: Option<f64>,
}

impl<'g, 'a> Trials<'g, 'a> {
    pub fn new(
        context: SolveContext<'a>,
        goal: &'g Damage<'a>,
        branch: Branch,
        budget: &'a IterationBudget<'a>,
    ) -> Self {
        Self {
            context,
            goal,
            branch,
            budget,
            used_before: budget.used(),
            has_timely_shot: false,
            surfaces_only: false,
            best: None,
            failure: None,
            first_aim: None,
            launch_time: None,
            launch_time_before: None,
        }
    }

    pub fn has_iterations(&self) -> Result<(), SearchStop> {
        if self.budget.is_spent() { Err(SearchStop::Exhausted) } else { Ok(()) }
    }

    pub fn damage(&self) -> f64 {
        self.best.as_ref().map_or(0.0, Verdict::damage)
    }

    /// Whether the arc is one after the first. Only the first and the lob are looked for at the edge of range.
    pub fn is_later_arc(&self) -> bool {
        matches!(self.branch, Branch::Nth(1..))
    }

    /// Whether this arc has been searched for long and has had no shot, or only ones that end too soon to do
    /// damage. Just out of range, each point takes a hundred iterations, or a thousand for a turret.
    pub fn is_hopeless(&self) -> bool {
        const DEAR: u32 = 2000;
        self.budget.used() - self.used_before >= DEAR
            && (self.launch_time.is_none() || (self.best.is_none() && !self.has_timely_shot))
    }

    pub fn propose(&mut self, point: SolveContext<'_>) -> Result<Proposal, SearchStop> {
        let nearest_miss = self.first_aim.filter(|_| self.is_hopeless()).map(|aim| aim.launch_time);
        let proposal = match self.launch_time.or(self.launch_time_before).or(nearest_miss) {
            Some(near) => on_branch_near(point, self.branch, near, self.budget)?,
            None => on_branch(point, self.branch, self.budget)?,
        };
        self.first_aim.get_or_insert(proposal.aim());
        self.launch_time = self.launch_time.or(proposal.shot().map(|aim| aim.launch_time));
        self.has_timely_shot |=
            proposal.shot().is_some_and(|aim| aim.flight_time <= point.problem.longest_flight());
        Ok(proposal)
    }

    /// Flies a shot, and keeps it if it is the best so far.
    pub fn fly(&mut self, aim: Aim) -> Score<'a> {
        let frame = self.context.launching_at(aim.launch_time);
        let score = self.goal.score(&frame, aim);
        if score.arrives && (score.contact.is_some() || !self.surfaces_only) {
            let verdict = Verdict::of(&frame, &score);
            if !verdict.hits() {
                // That a damaging shot is unsafe says more than that another one is blocked.
                let does_more = |first: &Verdict| first.damage() == 0.0 && verdict.damage() > 0.0;
                if self.failure.as_ref().is_none_or(|first| self.goal.blast.is_some() && does_more(first)) {
                    self.failure = Some(verdict);
                }
            } else if self.best.as_ref().is_none_or(|best| verdict.damage() > best.damage()) {
                self.best = Some(verdict);
            }
        }
        score
    }
}
