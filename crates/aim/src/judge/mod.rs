//! Scores a trajectory against a goal. No hit bypasses this.

mod blast;
mod body;
mod centre;
mod damage;
mod goal;
mod verdict;

pub use blast::Blast;
pub use body::Body;
pub use centre::Centre;
pub use damage::Damage;
pub use goal::{Goal, Score};
pub use verdict::Verdict;
