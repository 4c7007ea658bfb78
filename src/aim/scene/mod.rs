//! What stands in the way of shots and of walkers.

mod convex;
mod index;
mod level;
mod piece;
mod solid;
mod view;

pub use convex::{Convex, Move, Nearest};
pub use level::Level;
pub use piece::{Obstacle, Piece};
pub use solid::Solid;
pub use view::{Scene, SceneView};
