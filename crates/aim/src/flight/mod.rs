//! Where a projectile can be after a given time, with nothing in its way.

mod basic_forces;
mod contact;
mod continuous;
mod curve;
mod dynamics;
mod forces;
mod guidance;
mod integrator;
mod kind;
mod linear;
pub mod linear_drag;
mod reach;
mod runge_kutta;
mod series;
mod simulated;
mod spline;
mod start;
mod stepped;
mod ticks;
mod trial;
mod weights;

pub use basic_forces::BasicForces;
pub use contact::Impact;
pub use curve::{Curve, Leg, Legs};
pub use forces::{Attractor, Bounds, DragCurve, Force, Forces, Spin};
pub use guidance::{Guidance, Homing, Tracked};
pub use kind::Flight;
pub use linear::{Law, LinearFlight};
pub use reach::{Reach, Thrust};
pub use simulated::Simulated;
pub use start::Start;
pub use stepped::{Damping, Operation, Stepped, UpdateRule};
pub use ticks::{ContactRule, Ticks};
pub use trial::{Arrival, TrialFlight};
pub use weights::{Growth, Weights};
