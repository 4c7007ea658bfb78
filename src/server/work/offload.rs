//! Runs a task off the runtime's threads, in lanes that each take the next few parts.

use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Arc, OnceLock};

use futures_util::future::join_all;
use leadshot_engine::host::{Unanswered, WorkBudget};
use leadshot_engine::{Error, Reason};
use tokio::runtime::Handle;
use tokio::sync::OwnedSemaphorePermit as Permit;

use super::task::{Task, USUAL_OUTPUT};
use crate::server::pool::{SLICE_WORK, TimeSlice};
use crate::server::state::Server;
use crate::server::telemetry::ShedLimit;

/// Units of work between two looks at whether the caller is still there: about 0.1 ms.
const QUANTUM: u64 = 4000;
/// Parts are taken this many at a time at most, which makes the cost of taking them small.
const LARGEST_CHUNK: usize = 64;
/// Each worker has at least this many chunks to take, so that all finish together.
const CHUNKS_A_WORKER: usize = 8;
/// The most bytes that a lane writes before it tells the others.
const UNCOUNTED_OUTPUT: usize = 16 << 10;

/// How far a task got on the runtime's thread.
pub struct Progress {
    pub done: usize,
    /// Bytes of output.
    pub written: usize,
    /// Units of work in the whole task.
    pub estimate: u64,
}

struct Run {
    server: Arc<Server>,
    task: Task,
    next_part: AtomicUsize,
    work_done: AtomicU64,
    response_bytes: AtomicUsize,
    /// Once this is set, every lane stops.
    failure: OnceLock<Error>,
    _permit: Permit,
    costly_permit: OnceLock<Option<Permit>>,
}

/// The output of the chunk that starts at some part.
type Chunk = (usize, Vec<u8>);

/// Stops the lanes when the call's future is dropped: its caller has left, or its deadline passed.
struct StopOnDrop(Arc<Run>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.fail(Reason::TimedOut.error("the caller has gone"));
    }
}

/// Returns the units of work that it took.
pub async fn run(
    server: &Arc<Server>,
    task: Task,
    progress: Progress,
    response: &mut Vec<u8>,
) -> Result<u64, Error> {
    let Progress { done, written, estimate } = progress;
    let pool = &server.pool;
    let guard = StopOnDrop(Arc::new(Run {
        _permit: pool.permit().ok_or_else(|| server.metrics.shed(ShedLimit::CostlyCalls))?,
        server: Arc::clone(server),
        task,

        next_part: AtomicUsize::new(done),
        work_done: AtomicU64::new(0),
        response_bytes: AtomicUsize::new(written),
        failure: OnceLock::new(),
        costly_permit: OnceLock::new(),
    }));
    let run = &guard.0;
    loop {
        let costly = estimate.max(run.work_done.load(Relaxed)) > SLICE_WORK;
        if !costly || run.become_costly() {
            Arc::clone(run).stage(costly, response).await;
        }
        if let Some(failure) = run.failure.get() {
            return Err(failure.clone());
        } else if !run.task.next_stage() {
            return Ok(run.work_done.load(Relaxed));
        }
        run.next_part.store(0, Relaxed);
    }
}

impl Run {
    fn fail(&self, error: Error) {
        let _ = self.failure.set(error);
    }

    /// Takes a costly call's permit, or fails.
    fn become_costly(&self) -> bool {
        let take_permit = || {
            let permit = self.server.pool.costly_permit();
            if permit.is_none() {
                self.fail(self.server.metrics.shed(ShedLimit::CostlyCalls));
            }
            permit
        };
        self.costly_permit.get_or_init(take_permit).is_some()
    }

    async fn stage(self: Arc<Self>, costly: bool, response: &mut Vec<u8>) {
        let (pool, left) = (&self.server.pool, self.task.parts() - self.next_part.load(Relaxed));
        let chunk = (left / (pool.workers() * CHUNKS_A_WORKER)).clamp(1, LARGEST_CHUNK);
        let extra_lanes = std::iter::from_fn(|| pool.extra_lane()).map(Some);
        let lanes = [None]
            .into_iter()
            .chain(extra_lanes)
            .take(left)
            .map(|lane| Arc::clone(&self).lane(costly, chunk, lane));
        let mut chunks: Vec<Chunk> = join_all(lanes).await.into_iter().flatten().collect();
        chunks.sort_unstable_by_key(|(first_part, _)| *first_part);
        if self.failure.get().is_none() {
            response.reserve(chunks.iter().map(|(_, output)| output.len()).sum());
            chunks.into_iter().for_each(|(_, output)| response.extend(output));
        }
    }

    async fn lane(self: Arc<Self>, costly: bool, chunk: usize, extra_lane: Option<Permit>) -> Vec<Chunk> {
        let slice = self.server.pool.slice(costly).await;
        let (run, span) = (Arc::clone(&self), tracing::Span::current());
        let lane = tokio::task::spawn_blocking(move || {
            let _held = (extra_lane, span.enter());
            run.work(slice, chunk)
        });
        lane.await.unwrap_or_else(|_| {
            self.fail(Error::panicked());
            Vec::new()
        })
    }

    fn work(&self, slice: TimeSlice, chunk: usize) -> Vec<Chunk> {
        let (slice, used) = (Cell::new(Some(slice)), Cell::new(0));
        let refill = || {
            // If the runtime shares this core, a cheap call would otherwise wait for the kernel's time slice.
            std::thread::yield_now();
            if used.get() >= SLICE_WORK && self.become_costly() {
                drop(slice.take());
                slice.set(Some(Handle::current().block_on(self.server.pool.slice(true))));
                used.set(0);
            }
            let quantum = self.draw_work()?;
            used.set(used.get() + quantum);
            Some(quantum)
        };
        let budget = WorkBudget::new(0, &refill);
        let chunks = std::iter::from_fn(|| self.next_chunk(chunk, &budget)).collect();
        self.work_done.fetch_sub(budget.left(), Relaxed);
        chunks
    }

    /// The next share of the call's work, unless the call is over.
    fn draw_work(&self) -> Option<u64> {
        let most = self.server.ceilings.max_work;
        let left = most.saturating_sub(self.work_done.fetch_add(QUANTUM, Relaxed));
        if left == 0 {
            self.fail(self.server.ceilings.too_much_work());
        }
        self.failure.get().is_none().then_some(left.min(QUANTUM))
    }

    fn next_chunk(&self, chunk: usize, budget: &WorkBudget<'_>) -> Option<Chunk> {
        let first = self.next_part.fetch_add(chunk, Relaxed);
        let parts = Some(first..self.task.parts().min(first + chunk)).filter(|parts| !parts.is_empty())?;
        let (mut output, mut counted) = (Vec::with_capacity(USUAL_OUTPUT * parts.len()), 0);
        for part in parts.clone() {
            match self.task.run(part, &self.server, budget, &mut output) {
                Ok(()) => {}
                Err(Unanswered::Interrupted) => return None,
                Err(Unanswered::Refused(refusal)) => self.fail(refusal.into()),
            }
            if output.len() - counted > UNCOUNTED_OUTPUT || part + 1 == parts.end {
                let added = output.len() - std::mem::replace(&mut counted, output.len());
                self.task
                    .check_output(&self.server, self.response_bytes.fetch_add(added, Relaxed) + added)
                    .map_err(|error| self.fail(error))
                    .ok()?;
            }
        }
        Some((first, output))
    }
}
