//! Tells a game server where to aim so that a projectile hits a moving target.
//!
//! This crate is the service, whose interface is `proto/leadshot/v1/aim.proto`. To aim in process, use `leadshot-engine`.

#![warn(missing_docs)]

mod cli;
mod files;
mod flags;
mod server;

pub use cli::run;
