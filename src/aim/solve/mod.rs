//! Chooses the shot at a target whose path is known: proposes launches, has them judged, and
//! describes the best.

mod candidates;
pub mod damage;
mod decision;
mod describe;
mod handicap;

pub use decision::Decision;
pub use describe::{Odds, describe};
