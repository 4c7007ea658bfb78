//! What stands in the way of shots and of walkers.

mod contact;
mod convex;
mod heightfield;
mod index;
mod layout;
mod mesh;
mod nearby;
mod obstacle;
mod piece;
mod pyramid;
mod set;
mod solid;
mod view;
mod voxels;

pub use contact::Contact;
pub use convex::{Convex, Move, Nearest};
pub use heightfield::{Heightfield, Lattice};
pub use index::PIECE_WORK;
pub use layout::Layout;
pub use mesh::Mesh;
pub use nearby::Nearby;
pub use obstacle::{Carrier, Obstacle, Part, Shape};
pub use piece::Piece;
pub use set::Scene;
pub use solid::Solid;
pub use view::SceneView;
pub use voxels::Voxels;
