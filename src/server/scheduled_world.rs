//! A world whose ticks take turns, and share the workers with other calls.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use leadshot_engine::Error;
use leadshot_engine::host::{DecodedTick, Job, Tick, TickEvents, TickStage, World};
use tokio::sync::Mutex;

use super::memory::{Reservation, WorldMemory};
use super::state::Server;
use super::work;
use crate::files::track_writer::Rows;

pub struct ScheduledWorld {
    world: Arc<Mutex<World>>,
    /// What recordings know it by, since no caller's text goes into them.
    serial: u64,
    /// Units of work that a shot took in the last tick that had any, and that the last assignment took.
    shot_cost: AtomicU64,
    assignment_cost: AtomicU64,
}

impl ScheduledWorld {
    pub fn new(most_bytes: usize, reservation: Reservation) -> Self {
        static BEGUN: AtomicU64 = AtomicU64::new(1);
        Self {
            world: Arc::new(Mutex::new(World::new(most_bytes, Some(Box::new(WorldMemory(reservation)))))),
            serial: BEGUN.fetch_add(1, Relaxed),
            shot_cost: AtomicU64::new(0),
            assignment_cost: AtomicU64::new(0),
        }
    }

    /// The encoded `InterceptStreamResponse`. If this is cancelled, the changes are all made or none is.
    pub async fn answer(&self, server: &Arc<Server>, tick: Tick, is_stale: bool) -> Result<Vec<u8>, Error> {
        let mut world = Arc::clone(&self.world).lock_owned().await;
        let (library, cost) = (server.library(), DecodedTick::work_to_decode(&tick));
        let tick = work::run_whole(server, cost, move || DecodedTick::new(tick, library)).await?;
        let (cost, serial, reporter) = (tick.work, self.serial, Arc::clone(server));
        let apply = move || {
            let (answer, events) = world.apply(tick)?;
            report(&reporter, serial, events);
            Ok::<_, Error>((answer, world))
        };
        let (mut answer, _locked) = work::run_whole(server, cost, apply).await??;
        if is_stale {
            server.metrics.stale_ticks.inc();
            answer.skip_as_stale();
        }
        while let Some((job, stage)) = answer.next_job() {
            answer.record(self.run(server, job, stage).await);
        }
        Ok(answer.into_response())
    }

    /// A job is expected to cost what the last of its kind did, so that one which will be shed is not begun.
    async fn run(&self, server: &Arc<Server>, job: Job, stage: TickStage) -> Result<Vec<u8>, Error> {
        let (count, last_cost) = match stage {
            TickStage::Shots(count) => (count as u64, &self.shot_cost),
            TickStage::Assignment => (1, &self.assignment_cost),
        };
        let expected = count.saturating_mul(last_cost.load(Relaxed));
        let (output, spent) = work::run_expecting(server, job.into(), expected, Vec::new()).await?;
        if let Some(each) = spent.checked_div(count) {
            last_cost.store(each, Relaxed);
        }
        Ok(output)
    }
}

fn report(server: &Server, world: u64, TickEvents { samples, results }: TickEvents) {
    results.iter().for_each(|result| server.metrics.count_result(result));
    if let Some(recorder) = &server.recorder {
        recorder.add(Rows { world, samples });
    }
}
