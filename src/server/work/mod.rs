//! Decides where solving runs.
//!
//! Cost is measured, not guessed: every call starts on the runtime's own thread with a small
//! allowance of work, and whatever is left when that runs out goes to the pool.

mod job;
mod offload;

use std::sync::Arc;

use tonic::Status;

use super::pool::SLICE_WORK;
use super::state::Server;
use crate::aim::WorkBudget;
use crate::service::Unanswered;
use crate::wire::panicked;
use job::{USUAL_OUTPUT, check_size};

pub use job::Job;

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
    check_size(server, &job, response.len() - start)?;
    if done < job.parts() {
        // As if the rest were like those so far.
        let estimate = allowance.saturating_mul(job.parts() as u64) / (done as u64 + 1);
        let progress = offload::Progress { done, written: response.len() - start, estimate };
        // Boxed, or every cheap call would carry room for it.
        Box::pin(offload::run(server, job, progress, &mut response)).await?;
    }
    Ok(response)
}

/// Runs work that can be neither shed nor stopped halfway, and whose `cost` the ceilings bound.
pub async fn run_whole<T: Send + 'static>(
    server: &Server,
    cost: u64,
    task: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Status> {
    if cost <= INLINE_WORK {
        return Ok(task());
    }
    let slice = server.pool.slice(cost > SLICE_WORK).await;
    tokio::task::spawn_blocking(move || (task(), slice).0).await.map_err(|_| panicked())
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
