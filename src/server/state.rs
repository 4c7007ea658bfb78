//! What every call shares.

use std::sync::atomic::AtomicUsize;

use tokio_util::sync::CancellationToken;
use tonic_health::server::HealthReporter;

use super::pool::Pool;
use super::security::Security;
use super::settings::Settings;
use super::telemetry::Metrics;
use crate::service::Service;

pub struct Server {
    pub(super) settings: Settings,
    pub(super) security: Security,
    pub(super) service: Service,
    pub(super) pool: Pool,
    pub(super) metrics: Metrics,
    pub(super) health: HealthReporter,
    pub(super) exports_traces: bool,
    pub(super) buffered_bytes: AtomicUsize,
    /// Cancelled when the server is told to stop. It may go on serving for a while.
    pub(super) stopping: CancellationToken,
}

impl Server {
    pub fn new(settings: Settings, security: Security, service: Service, exports_traces: bool) -> Self {
        Self {
            pool: Pool::new(&settings),
            metrics: Metrics::new(),
            health: HealthReporter::new(),
            buffered_bytes: AtomicUsize::new(0),
            stopping: CancellationToken::new(),
            settings,
            security,
            service,
            exports_traces,
        }
    }
}
