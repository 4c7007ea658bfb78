//! A trained model of how one game's players move.
//!
//! Small networks turn the recent past into a mixture of Gaussian paths. Where the place on the
//! level tells something, what recorded players did there is shown to the networks, and joins the mixture.
//!
//! What the networks see and say is part of the model file's format: see the engine's `formats::models`.

pub mod component;
mod frame;
pub mod inputs;
mod nearest;
pub mod neighbour_index;
pub mod network;
mod parameters;

pub use frame::{LevelFrame, east_of, level_axes};
pub use parameters::{Model, Prediction};
