//! Finds the `ProjectileSpec` that reproduces logged flights.
//!
//! Every candidate is a spec that the engine accepts, flown as a request's would be. So the flight laws
//! and the table of engines are not written again here, and the answer is one that a server takes.

mod candidate;
mod clock;
mod fit;
mod flights;
mod forces;
mod least_squares;
mod noise;
mod rivals;
mod rounding;
mod rules;
mod search;

pub use flights::{Log, MAX_DURATION, MIN_SAMPLES};
pub use rivals::Rivals;
pub use rounding::significant;
pub use search::{Calibration, Known, Verdict, calibrate};
