//! Tells a game server where to aim so that a projectile hits a moving target.
//!
//! leadshot is a service, and its interface is `proto/leadshot/v1/aim.proto`. Rust callers generate
//! a client from that file like everyone else. The generated structs are not exported here, because
//! a new field would break every program that names them all.

#![warn(missing_docs)]

mod cli;
mod files;
mod flags;
mod server;

pub use cli::run;
