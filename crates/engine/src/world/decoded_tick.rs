//! The first step of a tick, which needs no world.

use std::sync::Arc;

use crate::calls::reading_work;
use crate::calls::surroundings::building_work;
use crate::library::Library;
use crate::wire::surroundings::ShapeBytes;
use crate::wire::{Changes, Tick};

/// Units of work in decoding one change, and again in making it or refusing it.
const CHANGE_WORK: u64 = 8;

/// Units of work in learning from one observation or shot, on average.
const LEARNING_WORK: u64 = 100;

/// Units of work in saving one name's memory, at most. Restoring takes one for so many bytes.
const SAVING_WORK: u64 = 100_000;
const RESTORED_BYTES_A_UNIT: usize = 8;

/// A tick whose changes are decoded, so that the work of making them is known.
pub struct DecodedTick {
    pub(super) tick: Tick,
    pub(super) changes: Changes,
    pub(super) library: Arc<Library>,
    /// Of a named world's changes, if there are any. It tells a retry from another call with the same number.
    pub(super) digest: Option<u64>,
    /// Units of work in making its changes.
    pub work: u64,
}

impl DecodedTick {
    /// Units of work in [`Self::new`].
    pub fn work_to_decode(tick: &Tick) -> u64 {
        let (changes, bytes) = tick.size_of_changes();
        CHANGE_WORK * changes as u64
            + reading_work(bytes)
            + (tick.restored_bytes() / RESTORED_BYTES_A_UNIT) as u64
    }

    /// A change that cannot be decoded is refused alone, when its turn comes.
    pub fn new(mut tick: Tick, library: Arc<Library>) -> Self {
        let ceilings = &library.ceilings;
        let mut work = Self::work_to_decode(&tick);
        let mut changes = tick.take_changes(ceilings);
        let digest = tick.sequence.and_then(|_| changes.digest());
        let mut shapes = ShapeBytes::default();
        if let Some(Ok(given)) = &changes.obstacles.surroundings {
            shapes = ShapeBytes::of(given, ceilings).unwrap_or_default();
            work += building_work(given.obstacles.len(), 0);
        }
        for put in &mut changes.obstacles.puts {
            if let Ok(Err(refusal)) = put.obstacle.as_ref().map(|given| shapes.add(given, ceilings)) {
                put.obstacle = Err(refusal);
            }
        }
        work += building_work(changes.obstacles.puts.len(), shapes.0);
        work += LEARNING_WORK * (changes.tracks.observations.len() + changes.tracks.fired.len()) as u64;
        work += SAVING_WORK * changes.save.len() as u64;
        Self { tick, changes, library, digest, work }
    }
}
