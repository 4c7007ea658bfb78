//! Where a projectile can be after a given time, with nothing in its way.

mod basic_forces;
mod continuous;
mod curve;
mod drag_curve;
mod forces;
mod integrator;
mod kind;
mod linear;
pub mod linear_drag;
mod reach;
mod runge_kutta;
mod series;
mod simulated;
mod stepped;
mod ticks;
mod trial;
mod weights;

pub use basic_forces::BasicForces;
pub use curve::{Curve, Leg, Legs};
pub use drag_curve::DragCurve;
pub use forces::{Forces, Spin, Start};
pub use kind::Flight;
pub use linear::{Law, LinearFlight};
pub use reach::Thrust;
pub use simulated::Simulated;
pub use stepped::{Damping, Operation, Stepped, UpdateRule};
pub use ticks::Ticks;
pub use trial::{Arrival, TrialFlight};
pub use weights::{Growth, Weights};
