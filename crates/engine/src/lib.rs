//! What each of leadshot's calls does: a method's name and bytes in, and bytes out.
//!
//! It has no file, socket, clock or thread. [`Engine`] answers a call on the thread that makes it. A
//! server, which must share its threads out among callers, takes the same work in pieces from [`host`].

#![forbid(unsafe_code, clippy::disallowed_macros, clippy::disallowed_methods, clippy::disallowed_types)]
#![warn(missing_docs)]

mod calls;
mod engine;
pub mod formats;
mod job;
mod library;
mod method;
mod tracks;
mod wire;
mod world;

pub use engine::{Encoding, Engine};
pub use wire::{Ceilings, Error, Reason, json, projectile, proto};

/// For a program that schedules the work of calls itself. [`Engine`] is made of nothing else.
pub mod host {
    pub use leadshot_aim::WorkBudget;

    pub use crate::calls::{OutcomeCounts, Unanswered, reading_work};
    pub use crate::job::{Job, Observer};
    pub use crate::library::Library;
    pub use crate::method::{Method, SERVICE};
    pub use crate::tracks::ShotResult;
    pub use crate::wire::{Refusal, Tick};
    pub use crate::world::{
        Begun, DecodedTick, NamedWorlds, SharedMemory, TickAnswer, TickEvents, TickStage, World, WorldCall,
    };
}
