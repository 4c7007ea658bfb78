//! The two bounds on a solve: the request's iterations, and the work that its caller allows.

mod iterations;
mod work;

pub use iterations::{IterationBudget, SearchStop};
pub use work::{Interrupted, WorkBudget};
