//! Where a target has been.

mod pace;
pub mod smoother;
pub mod stretches;
pub mod teleports;
mod trail;

pub use trail::{REMEMBERED, Trail};
