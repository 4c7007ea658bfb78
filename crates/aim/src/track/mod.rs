//! Where a target has been.

pub mod noise;
mod pace;
mod part;
pub mod smoother;
pub mod stretches;
pub mod teleports;
mod trail;

pub use trail::{REMEMBERED, Trail};
