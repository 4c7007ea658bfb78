//! The calls that need no world, in a file each, and what they share.

mod assignment;
mod batch;
mod geometry;
mod scope;
mod select;
mod shot;
pub mod surroundings;
mod unanswered;
mod volley;

pub use assignment::{Assignment, InWorld};
pub use batch::{Batch, TickView, Waves};
pub use geometry::geometry;
pub use select::select_target;
pub use shot::intercept;
pub use unanswered::{JSON_COST, Unanswered, reading_work};
pub use volley::{OutcomeCounts, Volley};
