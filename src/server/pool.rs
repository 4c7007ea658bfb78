//! Who may use the workers, and when.
//!
//! Work runs in time slices of a couple of milliseconds, as many at once as there are workers. A call
//! that needs more than one slice is costly. Costly calls are fewer, are shed first, and queue twice
//! for each slice, so that a light call waits for about one slice however many of them there are.

use std::sync::Arc;
use std::time::Instant;

use leadshot_engine::host::reading_work;
use prometheus_client::metrics::histogram::Histogram;
use tokio::sync::{OwnedSemaphorePermit as Permit, Semaphore};

use super::settings::Settings;

/// Units of work, about 2 ms.
pub const SLICE_WORK: u64 = 80_000;
/// The pool holds this many calls for each costly one that it may.
const CALLS_A_COSTLY_CALL: usize = 16;

pub struct Pool {
    workers: usize,
    permits: Arc<Semaphore>,
    costly_permits: Arc<Semaphore>,
    /// Threads that large batches may add to their own. Shared, so that threads stay few.
    extra_lanes: Arc<Semaphore>,
    slices: Arc<Semaphore>,
    costly_slices: Arc<Semaphore>,
    waits: Histogram,
}

/// The right to use a core.
pub struct TimeSlice {
    _slice: Permit,
    _costly: Option<Permit>,
}

impl Pool {
    /// `waits` is told how long each slice was waited for.
    pub fn new(settings: &Settings, waits: Histogram) -> Self {
        let (workers, costly) = (settings.workers(), settings.max_costly_calls());
        let semaphore = |permits| Arc::new(Semaphore::new(permits));
        Self {
            workers,
            permits: semaphore(costly * CALLS_A_COSTLY_CALL),
            costly_permits: semaphore(costly),
            extra_lanes: semaphore(workers - 1),
            slices: semaphore(workers),
            costly_slices: semaphore(workers),
            waits,
        }
    }

    /// The most threads that the pool can hold at once: only costly calls wait on one.
    pub fn threads(settings: &Settings) -> usize {
        settings.max_costly_calls() + 2 * settings.workers()
    }

    pub fn workers(&self) -> usize {
        self.workers
    }

    pub fn is_full(&self) -> bool {
        self.costly_permits.available_permits() == 0 || self.permits.available_permits() == 0
    }

    /// Whether a message of this length is sure to be shed, and so is not worth reading.
    pub fn would_shed(&self, bytes: usize) -> bool {
        reading_work(bytes) > SLICE_WORK && self.is_full()
    }

    pub fn permit(&self) -> Option<Permit> {
        Arc::clone(&self.permits).try_acquire_owned().ok()
    }

    pub fn costly_permit(&self) -> Option<Permit> {
        Arc::clone(&self.costly_permits).try_acquire_owned().ok()
    }

    pub fn extra_lane(&self) -> Option<Permit> {
        Arc::clone(&self.extra_lanes).try_acquire_owned().ok()
    }

    /// Slices are given in the order in which they are asked for.
    pub async fn slice(&self, costly: bool) -> TimeSlice {
        let acquire = async |slices: &Arc<Semaphore>| {
            Arc::clone(slices).acquire_owned().await.expect("it is never closed")
        };
        let asked = Instant::now();
        let costly = if costly { Some(acquire(&self.costly_slices).await) } else { None };
        let slice = TimeSlice { _costly: costly, _slice: acquire(&self.slices).await };
        self.waits.observe(asked.elapsed().as_secs_f64());
        slice
    }
}
