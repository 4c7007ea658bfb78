//! Where a projectile can be after a given time, with nothing in its way.

mod curve;
mod integrator;
mod kind;
mod linear;
mod linear_drag;
mod quadratic_drag;
mod reach;
mod runge_kutta;
mod series;
mod stepped;
mod weights;

pub use curve::Curve;
pub use integrator::Arrival;
pub use kind::Flight;
pub use linear::{Law, LinearFlight};
pub use quadratic_drag::QuadraticDrag;
pub use reach::Thrust;
pub use stepped::{Damping, Operation, Stepped, UpdateRule};
