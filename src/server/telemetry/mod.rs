//! Logs, metrics and traces.

mod logging;
mod metrics;
mod traces;

pub use logging::TelemetryFlags;
pub(super) use metrics::{Metrics, Open, ShedLimit};
pub(super) use traces::call_span;
