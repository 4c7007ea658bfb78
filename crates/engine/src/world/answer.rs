//! The last step of a tick: its shots, and then its assignment.

use std::sync::Arc;

use crate::calls::{Assignment, Batch};
use crate::job::{Job, Kind};
use crate::wire::{Error, Reason, write_assigned};

/// Which of a tick's jobs one is.
#[derive(Clone, Copy)]
pub enum TickStage {
    /// With their number.
    Shots(usize),
    /// Only if the tick has one.
    Assignment,
}

/// An `InterceptStreamResponse` in the making. Run each job that it gives, and tell it the result. A job
/// that fails says so in the response, and the tick's changes are kept.
pub struct TickAnswer {
    shots: Arc<Batch>,
    assignment: Option<Assignment>,
    /// `None` until the shots have been answered.
    response: Option<Vec<u8>>,
}

impl TickAnswer {
    pub(super) fn new(shots: Batch, assignment: Option<Assignment>) -> Self {
        Self { shots: Arc::new(shots), assignment, response: None }
    }

    /// Answers with no solving, because a later tick has arrived.
    pub fn skip_as_stale(&mut self) {
        self.assignment = None;
        self.record(Err(Reason::Stale.error("a later tick had arrived")));
    }

    /// `None` once the response is whole.
    pub fn next_job(&mut self) -> Option<(Job, TickStage)> {
        Some(match self.response {
            None => {
                (Job(Kind::Batch(Arc::clone(&self.shots))), TickStage::Shots(self.shots.items.item_count()))
            }
            Some(_) => (Job(Kind::Assignment(self.assignment.take()?.into())), TickStage::Assignment),
        })
    }

    /// Takes the output of the last job, or why it has none.
    pub fn record(&mut self, result: Result<Vec<u8>, Error>) {
        let ceilings = &self.shots.library.ceilings;
        match &mut self.response {
            None => {
                let failed = |error| self.shots.fail_all(error, ceilings.max_response_bytes);
                self.response = Some(result.unwrap_or_else(failed));
            }
            Some(response) => {
                let fits = |assigned: Vec<u8>| {
                    ceilings.check_response(response.len() + assigned.len()).map(|()| assigned)
                };
                write_assigned(result.and_then(fits).map_err(Into::into), response);
            }
        }
    }

    /// Encoded.
    pub fn into_response(self) -> Vec<u8> {
        self.response.unwrap_or_default()
    }
}
