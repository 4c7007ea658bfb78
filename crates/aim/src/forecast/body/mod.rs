//! The body's physics, which turns what a target means to do into a path.
//!
//! One that is in the air is on a parabola whatever it intends, and lands. Every source's guess passes through here.

mod confines;
mod holding;
mod jumps;
mod ledges;
mod physics;
mod regularity;
mod walls;

pub use holding::Replays;
pub use physics::{Body, PastFall};
