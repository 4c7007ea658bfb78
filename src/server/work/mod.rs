//! Decides where solving runs.
//!
//! Cost is measured, not guessed: every call starts on the runtime's own thread with a small
//! allowance of work, and whatever is left when that runs out goes to the pool.

mod job;
mod offload;

use std::sync::Arc;

use tonic::Status;

use super::state::Server;
use crate::aim::WorkBudget;
use crate::service::Unanswered;
use job::USUAL_OUTPUT;

pub use job::{Job, check_size};

/// Units of work, about 0.5 ms: enough for a thousand plain shots.
const INLINE_WORK: u64 = 20_000;
/// While the pool is full, less is spent on finding out that a call must be shed.
const INLINE_WORK_WHEN_FULL: u64 = 2500;

/// No more parts than this fit the allowance, so no more room is set aside at first.
const MOST_INLINE_PARTS: usize = 1500;

/// Appends the job's output to `response`.
pub async fn run(server: &Arc<Server>, job: Job, mut response: Vec<u8>) -> Result<Vec<u8>, Status> {
    let allowance = if server.pool.is_full() { INLINE_WORK_WHEN_FULL } else { INLINE_WORK };
    let allowance = allowance.min(server.settings.max_work);
    let start = response.len();
    response.reserve(USUAL_OUTPUT * job.parts().min(MOST_INLINE_PARTS));
    let done = run_inline(server, &job, allowance, &mut response)?;
    if done < job.parts() {
        // As if the rest were like those so far.
        let estimate = allowance.saturating_mul(job.parts() as u64) / (done as u64 + 1);
        let progress = offload::Progress { done, written: response.len() - start, estimate };
        // Boxed, or every cheap call would carry room for it.
        Box::pin(offload::run(server, job, progress, &mut response)).await?;
    }
    check_size(server, response.len() - start).map(|()| response)
}

/// How many of the job's parts fit the allowance.
fn run_inline(server: &Server, job: &Job, allowance: u64, response: &mut Vec<u8>) -> Result<usize, Status> {
    let work = WorkBudget::new(allowance, &|| None);
    for part in 0..job.parts() {
        match job.run(part, server, &work, response) {
            Ok(()) => {}
            Err(Unanswered::Interrupted) => return Ok(part),
            Err(Unanswered::Refused(refusal)) => return Err(refusal.into()),
        }
    }
    Ok(job.parts())
}
