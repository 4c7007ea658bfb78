//! The one simulator. It flies a launch through the scene, and knows nothing of what counts as a hit.

mod caster;
pub mod separation;
mod trajectory;

pub use caster::Caster;
pub use trajectory::{Contact, Trajectory};
