//! Where a target has been.

pub mod teleports;
mod trail;

pub use trail::{REMEMBERED, Trail};
