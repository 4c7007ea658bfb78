//! Finds the times at which a moving point lies on a sphere of changing radius about the origin.
//! Nothing here knows about projectiles.

mod chord;
mod closest;
mod gap;
pub mod quartic;
mod refine;
mod search;

pub use chord::Chord;
pub use closest::{closest_approach, subdivide};
pub use gap::{Gap, POLISH, Sample, midpoint};
pub use refine::Bracket;
pub use search::Search;
