//! The mathematics. It knows nothing of protobuf, and does no I/O.
//!
//! A shot is solved in three steps. `propose` finds launches that are worth trying, `fly` turns a
//! launch into a trajectory, and `judge` scores that against the goal. `solve` drives the three,
//! and [`forecast`] drives `solve`. docs/architecture.md has the layers.

#![forbid(unsafe_code, clippy::disallowed_macros, clippy::disallowed_methods, clippy::disallowed_types)]

pub mod assign;
mod budget;
pub mod chance;
#[cfg(test)]
mod checks;
mod context;
pub mod flight;
mod fly;
pub mod forecast;
mod history;
mod intercept;
mod judge;
pub mod learning;
pub mod model;
pub mod motion;
pub mod mount;
mod numbers;
mod plane;
mod problem;
mod propose;
mod rng;
mod roots;
mod rotation;
pub mod scene;
mod select;
mod sight;
mod solution;
mod solve;
mod strategy;
pub mod symmetry;
pub mod track;
pub mod volley;

pub use budget::{Interrupted, WorkBudget};
pub use history::History;
pub use intercept::intercept;
pub use numbers::{MAX_MAGNITUDE, direction_of};
pub use plane::Plane;
pub use problem::{
    ArcChoice, Bounce, Cap, Given, Handicap, Hitbox, Inaccuracy, Launch, Limits, MotionKind, Problem,
    Projectile, Splash, Target,
};
pub use rng::Rng;
pub use rotation::Rotation;
pub use select::{Preference, select};
pub use sight::Sight;
pub use solution::{Effect, NamedContact, Outcome, Overspeed, Shot, Solution};
pub use strategy::Strategy;
