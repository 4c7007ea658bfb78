//! Finds the `ProjectileSpec` that reproduces logged flights.
//!
//! Every candidate is a spec that the engine accepts, flown as a request's would be. So the flight laws
//! and the table of engines are not written again here, and the answer is one that a server takes.

mod candidate;
mod clock;
mod fit;
mod flights;
mod forces;
mod late_start;
mod least_squares;
mod noise;
mod planet;
mod rivals;
mod rounding;
mod rules;
mod search;

pub use flights::{Log, MAX_DURATION, MIN_SAMPLES};
pub use rivals::{Doubt, Rivals};
pub use rounding::significant;
pub use rules::Rule;
pub use search::{Calibration, Known, Verdict, calibrate};
