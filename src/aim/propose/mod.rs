//! Finds launches that are worth trying. Nothing here sees the scene, or calls a shot a hit.

mod arcs;
mod at_once;
mod corrector;
pub mod launch;
mod query;
mod single;
mod slew;

pub use arcs::{Branch, Proposer, Receiver};
pub use query::Query;
pub use single::{Proposal, by_shortcut, on_branch, with_proposer};
pub use slew::SHORTFALL_PRECISION;
