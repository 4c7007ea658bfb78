//! What a stream remembers from tick to tick. It is a cache of what the game sent, never the only copy.

use std::sync::Arc;

use tonic::Status;

use super::batch::{Batch, TickView};
use super::store::Service;
use super::surroundings::SharedSurroundings;
use super::tracks::Tracks;
use super::unanswered::reading_work;
use crate::wire::{Reason, Refusal, Tick, proto};

/// Units of work in finding a track and adding a sample, or in refusing one.
const CHANGE_WORK: u64 = 16;

/// The memory that a world may hold.
pub trait MemoryBudget {
    /// Records what the world holds now, whatever the budget says.
    fn hold(&self, bytes: usize);

    fn has_room(&self) -> bool;

    /// Whether `bytes` more may be taken, or else why not.
    fn admit(&self, bytes: usize) -> Result<(), Status>;
}

#[derive(Default)]
pub struct World {
    surroundings: Arc<SharedSurroundings>,
    surroundings_bytes: usize,
    tracks: Arc<Tracks>,
}

impl World {
    /// Units of work in making a tick's changes.
    pub fn work_to_apply(tick: &Tick) -> u64 {
        let (changes, bytes) = tick.changes();
        CHANGE_WORK * changes as u64 + reading_work(bytes)
    }

    /// Makes a tick's changes, and returns its shots, ready to be solved against the result.
    pub fn apply(
        &mut self,
        mut tick: Tick,
        service: &Service,
        memory: &impl MemoryBudget,
        most_response_bytes: usize,
    ) -> Batch {
        let sent_surroundings = tick
            .batch
            .surroundings
            .take()
            .map(|encoded| self.replace_surroundings(encoded, memory))
            .is_some();
        let (tracks, may_grow) = (Arc::make_mut(&mut self.tracks), memory.has_room());
        tick.forgotten().for_each(|name| tracks.forget(name));
        let mut refusals = Vec::from_iter(tick.unknown_field.clone());
        for (index, observation) in tick.observations(&service.ceilings).enumerate() {
            let recorded = observation.and_then(|seen| tracks.record(seen, &service.ceilings, may_grow));
            refusals
                .extend(recorded.err().map(|refusal| refusal.within(format_args!("observations[{index}]"))));
        }
        refusals.extend(tick.refusals);
        memory.hold(self.surroundings_bytes + self.tracks.memory());
        let view = TickView {
            number: tick.number,
            tracks: Arc::clone(&self.tracks),
            sent_surroundings,
            errors: abridged(refusals, most_response_bytes / 2),
            unknown_field: tick.unknown_field,
        };
        Batch { items: tick.batch, surroundings: Arc::clone(&self.surroundings), tick: Some(view) }
    }

    fn replace_surroundings(&mut self, encoded: Vec<u8>, memory: &impl MemoryBudget) {
        memory.hold(self.tracks.memory());
        let mut surroundings = SharedSurroundings::new(encoded);
        if let Err(status) = memory.admit(surroundings.memory()) {
            let complaint = format_args!("cannot be kept: {}", status.message());
            surroundings =
                SharedSurroundings::refused(Refusal::new(Reason::Overloaded, "surroundings", complaint));
        }
        self.surroundings_bytes = surroundings.memory();
        self.surroundings = Arc::new(surroundings);
        memory.hold(self.surroundings_bytes + self.tracks.memory());
    }
}

/// As many as fit `most_bytes`, which leaves room for the shots, and then a count of the rest.
fn abridged(refusals: Vec<Refusal>, most_bytes: usize) -> Vec<proto::RequestError> {
    let (count, mut bytes) = (refusals.len(), 0);
    let fits = |error: &proto::RequestError| {
        bytes += prost::Message::encoded_len(error);
        bytes <= most_bytes
    };
    let mut errors: Vec<_> = refusals.into_iter().map(Into::into).take_while(fits).collect();
    if errors.len() < count {
        let message = format!(
            "{} more changes were refused, and there is no room to list them (--max-response-bytes)",
            count - errors.len()
        );
        errors.push((&Reason::TooLarge.status(message)).into());
    }
    errors
}
