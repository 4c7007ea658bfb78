//! The search for a shooter that fires as soon as its delay, or its wait, is over.

use super::arcs::{Proposer, Receiver};
use super::launch;
use super::query::{Query, Report, SearchEnd};
use crate::budget::{IterationBudget, SearchStop};
use crate::context::{LaunchFrame, SolveContext};

pub struct AtOnce<'a> {
    frame: LaunchFrame<'a>,
    budget: &'a IterationBudget<'a>,
    nearest: Option<Report>,
}

impl<'a> AtOnce<'a> {
    pub fn new(context: SolveContext<'a>, budget: &'a IterationBudget<'a>) -> Self {
        Self { frame: context.first_launch(), budget, nearest: None }
    }
}

impl Proposer for AtOnce<'_> {
    fn exact(&mut self, receiver: &mut dyn Receiver) -> Result<bool, SearchStop> {
        let problem = self.frame.problem;
        let mut last = None;
        let report = launch::find(&self.frame, Query::whole(&self.frame), self.budget, &mut |aim| {
            last = Some(aim);
            receiver.offer(aim);
            // Shots come earliest first, so after one that has expired they all have.
            let enough = receiver.deadline().is_finite() || aim.flight_time > problem.projectile.lifetime;
            if enough && !receiver.wants_lob() { Err(SearchStop::Satisfied) } else { Ok(()) }
        });
        self.nearest = Some(report);
        match (report.ending, last) {
            (SearchEnd::Stopped(SearchStop::Exhausted), _) => return Err(SearchStop::Exhausted),
            (SearchEnd::OutOfReach, Some(lob)) if receiver.wants_lob() => receiver.offer_lob(lob),
            _ => {}
        }
        Ok(last.is_some())
    }

    /// One launch time has one nearest miss, which the first search has found if it was as long.
    fn within(&mut self, miss: f64, max_time: f64, receiver: &mut dyn Receiver) -> Result<bool, SearchStop> {
        let whole = Query::whole(&self.frame);
        let Report { attempt, ending, .. } = match max_time < whole.max_time {
            true => launch::find(&self.frame, Query { max_time, ..whole }, self.budget, &mut |_| {
                Err(SearchStop::Satisfied)
            }),
            false => self.nearest(),
        };
        let in_time = attempt.flight_time <= max_time;
        let grazes = in_time && self.frame.miss_distance(&attempt) <= miss;
        if grazes {
            receiver.offer(attempt);
            if receiver.wants_lob() && ending == SearchEnd::OutOfReach {
                receiver.offer_lob(attempt);
            }
        }
        if !grazes && ending == SearchEnd::Stopped(SearchStop::Exhausted) {
            Err(SearchStop::Exhausted)
        } else {
            Ok(grazes)
        }
    }

    fn nearest(&self) -> Report {
        self.nearest.expect("the exact search comes first")
    }
}
