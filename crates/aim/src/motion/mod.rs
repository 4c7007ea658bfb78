//! Where a target will be.

mod accelerating;
mod path;
mod polyline;
mod route;
mod turn;
mod walker;

pub use accelerating::Accelerating;
pub use path::Motion;
pub use polyline::{Polyline, line_through};
pub use route::Route;
pub use turn::Turn;
pub use walker::{Walk, Walker};
