//! Sets up where logs and spans go.

use std::io::IsTerminal;
use std::time::Duration;

use opentelemetry::trace::TracerProvider;
use opentelemetry_sdk::trace::SdkTracerProvider;
use tracing::Level;
use tracing_subscriber::filter::{LevelFilter, Targets, filter_fn};
use tracing_subscriber::fmt;
use tracing_subscriber::prelude::*;

use super::traces;

#[derive(clap::Args)]
#[command(next_help_heading = "Telemetry")]
pub struct TelemetryFlags {
    /// What to log: a level, or filters. "leadshot=debug" logs every call
    #[arg(long, env = "LEADSHOT_LOG", value_name = "FILTER", default_value = "info")]
    log: String,

    /// How to write log lines
    #[arg(long, env = "LEADSHOT_LOG_FORMAT", value_name = "FORMAT", default_value = "text")]
    log_format: Format,

    /// Export a span for each call to this OTLP/gRPC collector, such as http://collector:4317
    #[arg(long, env = "LEADSHOT_OTLP_ENDPOINT", value_name = "URL")]
    otlp_endpoint: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

pub struct Telemetry {
    provider: Option<SdkTracerProvider>,
}

fn is_our_span(metadata: &tracing::Metadata<'_>) -> bool {
    metadata.is_span() && metadata.target().starts_with("leadshot")
}

impl TelemetryFlags {
    /// Must be called once, inside a runtime.
    pub fn install(&self) -> Result<Telemetry, String> {
        let filter: Targets = self.log.parse().map_err(|error| format!("--log: {error}"))?;
        // Below this level these crates print header values, and so tokens.
        let discreet = Targets::new()
            .with_default(Level::TRACE)
            .with_targets([("h2", Level::INFO), ("hyper", Level::INFO)]);
        let lines = fmt::layer().with_writer(std::io::stderr);
        let lines = match self.log_format {
            Format::Text => lines.with_ansi(std::io::stderr().is_terminal()).boxed(),
            Format::Json => lines.json().flatten_event(true).with_span_list(false).boxed(),
        };
        let (provider, warning) = traces::provider(self.otlp_endpoint.as_deref())?;
        let spans = provider.as_ref().map(|provider| {
            let layer = tracing_opentelemetry::layer()
                .with_location(false)
                .with_threads(false)
                .with_tracked_inactivity(false);
            layer.with_tracer(provider.tracer("leadshot")).with_filter(filter_fn(is_our_span))
        });
        // One filter over both, so that what neither wants is turned off once and not asked about at every use.
        let (logged, exports) = (filter.clone(), provider.is_some());
        let wanted = filter_fn(move |metadata| {
            let allows = |targets: &Targets| targets.would_enable(metadata.target(), metadata.level());
            allows(&discreet) && (allows(&logged) || exports && is_our_span(metadata))
        });
        let most_verbose = filter
            .iter()
            .map(|(_, level)| level)
            .chain(filter.default_level())
            .fold(LevelFilter::INFO, Ord::max);
        let layers = tracing_subscriber::registry().with(lines.with_filter(filter)).with(spans);
        layers.with(wanted.with_max_level_hint(most_verbose)).init();
        std::panic::set_hook(Box::new(|panic| tracing::error!(%panic, "a panic was contained")));
        warning.inspect(|cause| tracing::warn!(cause, "no spans will be exported"));
        Ok(Telemetry { provider })
    }
}

impl Telemetry {
    pub fn exports_traces(&self) -> bool {
        self.provider.is_some()
    }

    /// Sends the spans that are still waiting, if that can be done in `patience`.
    pub async fn flush(self, patience: Duration) {
        if let Some(provider) = self.provider {
            let _ = tokio::task::spawn_blocking(move || provider.shutdown_with_timeout(patience)).await;
        }
    }
}
