//! Finds launches that are worth trying. Nothing here sees the scene, or calls a shot a hit.

mod arcs;
mod at_once;
mod corrector;
pub mod launch;
mod query;
mod slew;

pub use arcs::{Proposer, Receiver};
pub use at_once::AtOnce;
pub use query::Query;
pub use slew::{SHORTFALL_PRECISION, Slew};
