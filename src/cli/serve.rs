//! `leadshot serve`.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use tokio::net::TcpListener;

use super::library::LibraryFlags;
use super::output::Failure;
use super::signals;
use crate::server::recorder::RecorderFlags;
use crate::server::reload::{self, Files};
use crate::server::security::{SecurityFiles, SecurityFlags};
use crate::server::settings::Settings;
use crate::server::telemetry::TelemetryFlags;
use crate::server::{self, Server};

pub const DEFAULT_ADDRESS: &str = "127.0.0.1:50051";

/// For the admin port, and for the connections that are over the limit.
const SPARE_DESCRIPTORS: u64 = 512;

#[derive(clap::Args)]
pub struct Serve {
    /// The address to serve on
    #[arg(long, env = "LEADSHOT_LISTEN", value_name = "ADDR", default_value = DEFAULT_ADDRESS)]
    listen: String,

    /// Serve /metrics, /livez, /readyz and gRPC health here, with no TLS or token. Empty: do not
    #[arg(long, env = "LEADSHOT_ADMIN_LISTEN", value_name = "ADDR")]
    admin_listen: Option<String>,

    #[command(flatten)]
    library: LibraryFlags,

    #[command(flatten)]
    settings: Settings,

    #[command(flatten)]
    security: SecurityFlags,

    #[command(flatten)]
    recorder: RecorderFlags,

    #[command(flatten)]
    telemetry: TelemetryFlags,
}

impl Serve {
    pub fn run(self) -> Result<(), Failure> {
        let runtime = server::runtime(&self.settings).map_err(|error| format!("cannot start: {error}"))?;
        let result = runtime.block_on(self.serve());
        // Work that outlasted the grace period is not waited for.
        runtime.shutdown_background();
        result
    }

    async fn serve(self) -> Result<(), Failure> {
        let settings = &self.settings;
        if settings.shutdown_delay.is_some_and(|delay| !delay.is_zero() && delay >= settings.grace_period) {
            return Err("--shutdown-delay must be shorter than --grace-period, which includes it".to_owned());
        }
        let telemetry = self.telemetry.install()?;
        let recorder = self.recorder.start()?;
        // Before loading, which can be long: a container's first process ignores a signal that it does not handle.
        let unwatchable = |error| format!("cannot watch for signals: {error}");
        let mut stop = std::pin::pin!(signals::stop().map_err(unwatchable)?);
        let reload_asked = signals::reload().map_err(unwatchable)?;
        let (security, library, ceilings) = (self.security, self.library, settings.ceilings());
        let loading = tokio::task::spawn_blocking(move || {
            Ok::<_, Failure>(Files {
                security: SecurityFiles::open(security)?,
                library: library.open(ceilings)?,
            })
        });
        let files = tokio::select! {
            loaded = loading => loaded.map_err(|error| format!("cannot load: {error}"))??,
            () = &mut stop => return Ok(()),
        };
        let (security, library) = (files.security.contents(), files.library.contents());

        let (listener, address) = bind(&self.listen, "--listen").await?;
        let mut admin = None;
        if let Some(address) = self.admin_listen.as_deref().filter(|address| !address.is_empty()) {
            let (listener, address) = bind(address, "--admin-listen").await?;
            tracing::info!(%address, "serving metrics and probes");
            admin = Some(listener);
        }
        // The usual soft limit of 1,024 descriptors is below the default limit on connections.
        let descriptors = rlimit::increase_nofile_limit(settings.max_connections as u64 + SPARE_DESCRIPTORS);
        if let Some(descriptors) = descriptors.ok().filter(|&limit| limit < settings.max_connections as u64) {
            tracing::info!(descriptors, "the system allows fewer open files than --max-connections");
        }
        if security.is_open() && !address.ip().is_loopback() {
            tracing::warn!("anyone who can reach this port can call it: see --tls-cert and --token-file");
        }
        tracing::info!(%address, workers = settings.workers(), version = env!("CARGO_PKG_VERSION"), "listening");

        let state =
            Arc::new(Server::new(settings.clone(), security, library, recorder, telemetry.exports_traces()));
        tokio::spawn(reload::run(Arc::clone(&state), files, reload_asked));
        server::serve(state, listener, admin, stop).await;
        telemetry.flush((settings.grace_period / 25).min(Duration::from_secs(1))).await;
        Ok(())
    }
}

async fn bind(address: &str, flag: &str) -> Result<(TcpListener, SocketAddr), Failure> {
    let bound = TcpListener::bind(address).await.and_then(|listener| Ok((listener.local_addr()?, listener)));
    let (bound, listener) = bound.map_err(|error| format!("cannot listen on {address} ({flag}): {error}"))?;
    Ok((listener, bound))
}
