//! The server. A request goes from [`listener`] to [`dispatch`], and as a call through
//! [`layers`] to [`routes`]. The solving is scheduled by [`work`].

mod admin;
mod call;
mod compression;
mod connection;
mod dispatch;
mod framing;
mod health;
mod layers;
mod lifecycle;
mod listener;
mod memory;
mod method;
mod playground;
mod pool;
mod protocol;
pub mod recorder;
pub mod reload;
mod routes;
mod scheduled_world;
pub mod security;
pub mod settings;
mod state;
mod status;
mod stream;
pub mod telemetry;
mod unary;
mod work;
mod world_registry;

use std::sync::Arc;
use std::time::Duration;

use tokio::net::TcpListener;
use tokio::runtime::{Builder, Runtime};
use tokio_util::sync::CancellationToken;
use tonic_health::ServingStatus;

use pool::Pool;
use settings::Settings;

pub use state::Server;

/// The runtime that `settings` call for.
pub fn runtime(settings: &Settings) -> std::io::Result<Runtime> {
    let mut builder =
        if settings.workers() == 1 { Builder::new_current_thread() } else { Builder::new_multi_thread() };
    // The pool's threads, and a few for reloading, looking up names and flushing spans.
    builder
        .worker_threads(settings.workers())
        .max_blocking_threads(Pool::threads(settings) + 4)
        .enable_all()
        .build()
}

const PROBED_DELAY: Duration = Duration::from_secs(5);

/// Serves until `stop` resolves, then finishes what it has accepted, within the grace period.
pub async fn serve(
    server: Arc<Server>,
    listener: TcpListener,
    admin: Option<TcpListener>,
    stop: impl Future<Output = ()>,
) {
    report(&server, ServingStatus::Serving).await;
    let draining = CancellationToken::new();
    let serving = tokio::spawn(listener::serve(listener, Arc::clone(&server), draining.clone()));
    // An admin port means that something probes this replica, and needs time to see that it is leaving.
    let usual_delay =
        if admin.is_some() { PROBED_DELAY.min(server.settings.grace_period / 2) } else { Duration::ZERO };
    if let Some(admin) = admin {
        tokio::spawn(admin::serve(admin, Arc::clone(&server)));
    }

    stop.await;
    tracing::info!("stopping");
    server.stopping.cancel();
    report(&server, ServingStatus::NotServing).await;
    let drain = async {
        tokio::time::sleep(server.settings.shutdown_delay.unwrap_or(usual_delay)).await;
        draining.cancel();
        let _ = serving.await;
        if let Some(recorder) = server.recorder.clone() {
            let _ = tokio::task::spawn_blocking(move || recorder.flush()).await;
        }
    };
    // A little is kept back for the process to end in.
    if tokio::time::timeout(server.settings.grace_period.mul_f64(0.95), drain).await.is_err() {
        tracing::warn!("dropping the connections that remain (--grace-period)");
    }
}

async fn report(server: &Server, status: ServingStatus) {
    for service in ["", leadshot_engine::host::SERVICE] {
        server.health.set_service_status(service, status).await;
    }
}
