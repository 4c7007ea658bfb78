//! What holds the barrel: where the muzzle is, and which ways it can point by when.

mod hull;
mod muzzle;
mod shooter;
mod turret;

pub use hull::Hull;
pub use muzzle::Muzzle;
pub use shooter::Shooter;
pub use turret::{Angles, Stops, Turret, shortest};
