//! The memory that a world may hold.

use std::cell::Cell;

use crate::wire::{Error, Reason, Refusal};

/// One world's claim on memory that it shares with other things, as in a server.
pub trait SharedMemory: Send {
    /// Records what the world holds now, whatever the limit says.
    fn hold(&self, bytes: usize);

    /// Whether it may grow at all.
    fn has_room(&self) -> bool;

    /// Whether it may grow to `bytes` in all, or else why not.
    fn admit(&self, bytes: usize) -> Result<(), Error>;
}

/// A world's own limit, and then that of any memory that it shares.
pub struct MemoryBudget {
    held: Cell<usize>,
    most: usize,
    shared: Option<Box<dyn SharedMemory>>,
}

impl MemoryBudget {
    pub fn new(most: usize, shared: Option<Box<dyn SharedMemory>>) -> Self {
        Self { held: Cell::new(0), most, shared }
    }

    /// Records what the world holds now, whatever the limits say.
    pub fn hold(&self, bytes: usize) {
        self.held.set(bytes);
        self.shared.iter().for_each(|shared| shared.hold(bytes));
    }

    pub fn has_room(&self) -> bool {
        self.held.get() < self.most && self.shared.iter().all(|shared| shared.has_room())
    }

    /// Whether `bytes` more may be taken, or else why not.
    pub fn admit(&self, bytes: usize) -> Result<(), Refusal> {
        let (total, most) = (self.held.get() + bytes, self.most);
        if total > most {
            let complaint = format_args!(
                "would bring the world to {total} bytes, over the limit of {most} (--max-world-bytes)"
            );
            return Err(Refusal::new(Reason::TooLarge, "", complaint));
        }
        let admitted = self.shared.iter().try_for_each(|shared| shared.admit(total));
        admitted.map_err(|error| Refusal::new(error.reason, "", format_args!("cannot be kept: {error}")))
    }
}

impl Drop for MemoryBudget {
    fn drop(&mut self) {
        self.hold(0);
    }
}
