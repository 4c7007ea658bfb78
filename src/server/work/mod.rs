//! Decides where solving runs.
//!
//! Cost is measured, not guessed: every call starts on the runtime's own thread with a small
//! allowance of work, and whatever is left when that runs out goes to the pool. A tick like one that
//! overran goes straight there, so that if it is to be shed, nothing has been spent on it.

mod offload;
mod task;

use std::sync::Arc;

use leadshot_engine::Error;
use leadshot_engine::host::{Unanswered, WorkBudget};

use super::pool::SLICE_WORK;
use super::state::Server;
use task::USUAL_OUTPUT;

pub use task::Task;

/// Units of work, about 0.5 ms: enough for a thousand plain shots.
const INLINE_WORK: u64 = 20_000;
/// While the pool is full, less is spent on finding out that a call must be shed.
const INLINE_WORK_WHEN_FULL: u64 = 2500;

/// No more parts than this fit the allowance, so no more room is set aside at first.
const MOST_INLINE_PARTS: usize = 1500;

/// Appends the task's output to `response`.
pub async fn run(server: &Arc<Server>, task: Task, response: Vec<u8>) -> Result<Vec<u8>, Error> {
    run_expecting(server, task, 0, response).await.map(|(response, _)| response)
}

/// Likewise for a task that should take about `expected` units of work. It also returns those that it took.
pub async fn run_expecting(
    server: &Arc<Server>,
    task: Task,
    expected: u64,
    mut response: Vec<u8>,
) -> Result<(Vec<u8>, u64), Error> {
    let allowance = if server.pool.is_full() { INLINE_WORK_WHEN_FULL } else { INLINE_WORK };
    let allowance = if expected > allowance { 0 } else { allowance.min(server.ceilings.max_work) };
    let start = response.len();
    response.reserve(USUAL_OUTPUT * task.parts().min(MOST_INLINE_PARTS));
    let (stopped_at, mut spent) =
        if allowance > 0 { run_inline(server, &task, allowance, &mut response)? } else { (Some(0), 0) };
    task.check_output(server, response.len() - start)?;
    if let Some(done) = stopped_at {
        // As if the rest were like those so far.
        let estimate = expected.max(allowance.saturating_mul(task.parts() as u64) / (done as u64 + 1));
        let progress = offload::Progress { done, written: response.len() - start, estimate };
        // Boxed, or every cheap call would carry room for it.
        spent += Box::pin(offload::run(server, task, progress, &mut response)).await?;
    }
    Ok((response, spent))
}

/// Runs work that can be neither shed nor stopped halfway, and whose `cost` the ceilings bound.
pub async fn run_whole<T: Send + 'static>(
    server: &Server,
    cost: u64,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Error> {
    if cost <= INLINE_WORK {
        return Ok(work());
    }
    let slice = server.pool.slice(cost > SLICE_WORK).await;
    tokio::task::spawn_blocking(move || (work(), slice).0).await.map_err(|_| Error::panicked())
}

/// The part of the present stage at which the allowance ran out, if it did, and how much of it was spent.
fn run_inline(
    server: &Server,
    task: &Task,
    allowance: u64,
    response: &mut Vec<u8>,
) -> Result<(Option<usize>, u64), Error> {
    let work = WorkBudget::new(allowance, &|| None);
    loop {
        for part in 0..task.parts() {
            match task.run(part, server, &work, response) {
                Ok(()) => {}
                Err(Unanswered::Interrupted) => return Ok((Some(part), allowance)),
                Err(Unanswered::Refused(refusal)) => return Err(refusal.into()),
            }
        }
        if !task.next_stage() {
            return Ok((None, work.used()));
        }
    }
}
