//! Scores a trajectory against a goal. No hit bypasses this.

mod centre;
mod goal;
mod verdict;

pub use centre::Centre;
pub use verdict::Verdict;
