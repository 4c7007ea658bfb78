//! Finds launches that are worth trying. Nothing here sees the scene, or calls a shot a hit.

mod arcs;
mod at_once;
mod corrector;
mod fan;
pub mod launch;
pub mod launch_times;
mod query;
mod single;
mod slew;

pub use arcs::{Branch, Proposer, Receiver};
pub use corrector::minimise_miss;
pub use fan::{fired_like, launches};
pub use query::{Query, SearchEnd};
pub use single::{Proposal, by_shortcut, count_shortcut, on_branch, on_branch_near, with_proposer};
pub use slew::SHORTFALL_PRECISION;
