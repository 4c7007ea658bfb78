//! The numerical methods. Chiefly they find the times at which a moving point lies on a sphere of changing
//! radius about the origin. Nothing here knows about projectiles.

mod chord;
mod closest;
mod compass;
mod gap;
mod line;
pub mod quartic;
mod refine;
mod search;

pub use chord::Chord;
pub use closest::{closest_approach, subdivide};
pub use compass::compass_search;
pub use gap::{Gap, POLISH, Sample, midpoint};
pub use line::{bisect, minimise};
pub use refine::Bracket;
pub use search::Search;
