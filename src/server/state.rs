//! What every call shares.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use leadshot_engine::host::Library;
use leadshot_engine::{Ceilings, Reason};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
use tonic::Status;
use tonic_health::server::HealthReporter;

use super::call::Call;
use super::pool::Pool;
use super::recorder::Recorder;
use super::security::{Credentials, Security};
use super::settings::Settings;
use super::status::status;
use super::telemetry::Metrics;

pub struct Server {
    pub(super) settings: Settings,
    /// The library's, which no reload changes.
    pub(super) ceilings: Ceilings,
    /// A reload replaces each of these two whole.
    pub(super) security: watch::Sender<Security>,
    pub(super) library: watch::Sender<Arc<Library>>,
    pub(super) recorder: Option<Arc<Recorder>>,
    pub(super) pool: Pool,
    pub(super) metrics: Metrics,
    pub(super) health: HealthReporter,
    pub(super) exports_traces: bool,
    pub(super) buffered_bytes: AtomicUsize,
    /// Cancelled when the server is told to stop. It may go on serving for a while.
    pub(super) stopping: CancellationToken,
}

impl Server {
    pub fn new(
        settings: Settings,
        security: Security,
        library: Library,
        recorder: Option<Arc<Recorder>>,
        exports_traces: bool,
    ) -> Self {
        let metrics = Metrics::new(recorder.as_deref());
        Self {
            pool: Pool::new(&settings, metrics.worker_waits.clone()),
            metrics,
            recorder,
            health: HealthReporter::new(),
            buffered_bytes: AtomicUsize::new(0),
            stopping: CancellationToken::new(),
            settings,
            ceilings: library.ceilings.clone(),
            security: watch::Sender::new(security),
            library: watch::Sender::new(Arc::new(library)),
            exports_traces,
        }
    }

    pub(super) fn library(&self) -> Arc<Library> {
        Arc::clone(&self.library.borrow())
    }

    pub(super) fn credentials(&self, call: &Call) -> Credentials {
        self.security.borrow().credentials(call.connection.certificate.clone(), call.request.headers())
    }

    /// Refuses a caller who is not allowed, or is no longer.
    pub(super) fn authenticate(&self, credentials: &Credentials) -> Result<(), Status> {
        self.security
            .borrow()
            .objection(credentials)
            .map_or(Ok(()), |objection| Err(status(Reason::Unauthenticated.error(objection))))
    }
}
