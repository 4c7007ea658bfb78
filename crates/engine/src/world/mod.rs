//! What a world remembers from tick to tick. It is a cache of what the game sent, never the only copy.
//!
//! A tick goes in three steps, which a server can schedule apart: it is decoded, its changes are
//! applied, and then its shots and its assignment are answered.

mod answer;
mod closed;
mod decoded_tick;
mod memory;
mod named;
mod obstacles;
mod state;

pub use answer::{TickAnswer, TickStage};
pub use decoded_tick::DecodedTick;
pub use memory::SharedMemory;
pub use named::{Begun, NamedWorlds, WorldCall};
pub use state::{TickEvents, World};
