//! A world, with the memory that it holds, and the scheduling of its ticks.

use std::sync::Arc;

use tonic::Status;

use super::memory::Reservation;
use super::work::{self, Job};
use crate::service::World;
use crate::wire::Tick;

pub struct HeldWorld {
    world: World,
    memory: Arc<Reservation>,
}

impl HeldWorld {
    pub fn new(memory: Reservation) -> Self {
        Self { world: World::default(), memory: Arc::new(memory) }
    }

    /// Appends the response to `output`. A tick whose shots cannot be solved says so there, and its
    /// changes are kept. After an error the world is lost.
    pub async fn answer(&mut self, tick: Tick, mut output: Vec<u8>) -> Result<Vec<u8>, Status> {
        let (mut world, memory) = (std::mem::take(&mut self.world), Arc::clone(&self.memory));
        let (server, cost) = (&self.memory.server, World::work_to_apply(&tick));
        let most_bytes = server.settings.max_response_bytes;
        let apply = move || (world.apply(tick, &memory.server.service, &*memory, most_bytes), world);
        let (batch, world) = work::run_whole(server, cost, apply).await?;
        let batch = Arc::new(batch);
        self.world = world;
        let answer = work::run(server, Job::Batch(Arc::clone(&batch)), output.clone()).await;
        Ok(answer.unwrap_or_else(|status| {
            output.extend(batch.fail_all(&status, most_bytes));
            output
        }))
    }
}
