//! Training a model on recorded tracks, and measuring how often aims hit them. It does no I/O.

mod comparison;
mod examples;
pub mod fitting;
mod held_back;
mod likelihood;
mod pipeline;
mod replay;
mod trainer;
pub mod trials;

pub use comparison::{Comparison, Entry, Rate};
pub use examples::{frame, seconds};
pub use pipeline::train;
