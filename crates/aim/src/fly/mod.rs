//! The one simulator. It flies a launch through the scene, and knows nothing of what counts as a hit.

mod advance;
pub mod bounce;
mod by_engine;
mod caster;
mod flying;
mod launch;
mod occluders;
mod overspeed;
mod ray;
pub mod separation;
mod tracking;
mod trajectory;

pub use advance::advance;
pub use by_engine::Contacts;
pub use caster::{ShapeCaster, Waypoint};
pub use flying::Flying;
pub use occluders::Occluders;
pub use overspeed::overspeed;
pub use ray::Ray;
pub use trajectory::{Trajectory, first_contact};
