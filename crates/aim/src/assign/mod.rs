//! Shares targets out among many gunners.
//!
//! Solving every pair of a gunner and a candidate would cost far more than choosing among them. So a
//! pair in range is taken to hit until it is chosen, and only then solved. The choice is made again
//! around those that fail, in rounds, until every chosen pair has been solved.

mod allocation;
mod battle;
mod plan;

pub use battle::{Battle, Candidate, Gunner};
pub use plan::{Plan, Task};
