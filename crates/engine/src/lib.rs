//! leadshot in process: where to aim so that a projectile hits a moving target.
//!
//! An [`Engine`] answers the messages of [`proto`] as the server does, on the thread that asks. It has no
//! file, socket, clock or thread of its own.
//!
//! ```
//! use leadshot_engine::Engine;
//! use leadshot_engine::proto::{InterceptRequest, Outcome, ProjectileSpec, Target, Vec3, projectile_spec::Launch};
//!
//! let (position, velocity) = (Vec3 { x: 100.0, y: 0.0, z: 0.0 }, Vec3 { x: 0.0, y: 0.0, z: 30.0 });
//! let response = Engine::default().intercept(&InterceptRequest {
//!     target: Some(Target { position: Some(position), velocity: Some(velocity), ..Default::default() }),
//!     projectile: Some(ProjectileSpec { launch: Some(Launch::Speed(50.0)), ..Default::default() }),
//!     ..Default::default()
//! })?;
//! assert_eq!((response.outcome(), response.shot.unwrap().flight_time), (Outcome::Hit, 2.5));
//! # Ok::<_, leadshot_engine::Error>(())
//! ```
//!
//! Messages and ceilings gain fields, and enums gain variants. So end a literal with
//! `..Default::default()`, and a `match` with `_`. What this documentation hides is not stable.

#![forbid(unsafe_code, clippy::disallowed_macros, clippy::disallowed_methods, clippy::disallowed_types)]
#![warn(missing_docs)]

mod calls;
mod engine;
#[doc(hidden)]
pub mod formats;
mod job;
mod library;
mod method;
mod tracks;
mod typed;
mod wire;
mod world;

pub use engine::{Encoding, Engine};
pub use wire::{Ceilings, Error, Reason, proto};
#[doc(hidden)]
pub use wire::{json, projectile};

/// For a program that schedules the work of calls itself. [`Engine`] is made of nothing else.
#[doc(hidden)]
pub mod host {
    pub use leadshot_aim::WorkBudget;

    pub use crate::calls::{OutcomeCounts, Unanswered, reading_work};
    pub use crate::engine::catching_panics;
    pub use crate::job::{Job, Observer};
    pub use crate::library::Library;
    pub use crate::method::{Method, SERVICE};
    pub use crate::tracks::ShotResult;
    pub use crate::wire::{Refusal, Tick};
    pub use crate::world::{
        Begun, DecodedTick, NamedWorlds, SharedMemory, TickAnswer, TickEvents, TickStage, World, WorldCall,
    };
}
