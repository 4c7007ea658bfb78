//! W3C trace context in, and OTLP out.

use leadshot_engine::host::SERVICE;
use opentelemetry::propagation::{Extractor, TextMapPropagator};
use opentelemetry::trace::TraceContextExt;
use opentelemetry_otlp::{SpanExporter, WithExportConfig, WithTonicConfig};
use opentelemetry_sdk::Resource;
use opentelemetry_sdk::propagation::TraceContextPropagator;
use opentelemetry_sdk::resource::{EnvResourceDetector, ResourceDetector};
use opentelemetry_sdk::trace::SdkTracerProvider;
use tonic::transport::ClientTlsConfig;
use tracing::Span;
use tracing::field::{Empty, display};
use tracing_opentelemetry::OpenTelemetrySpanExt;

use crate::server::method::Method;

/// An empty variable is an unset one, as OpenTelemetry specifies.
fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// Where spans go, if anywhere. A flag that cannot be used stops the start. OpenTelemetry's variables
/// are often set for a whole cluster, so for those the second value is a warning.
pub fn provider(flag: Option<&str>) -> Result<(Option<SdkTracerProvider>, Option<String>), String> {
    if variable("OTEL_SDK_DISABLED").is_some_and(|value| value.eq_ignore_ascii_case("true")) {
        return Ok((None, None));
    } else if let Some(endpoint) = flag {
        return Ok((Some(exporter(endpoint).map_err(|cause| format!("--otlp-endpoint: {cause}"))?), None));
    }
    let setting = |name: &str| {
        let names = [format!("OTEL_EXPORTER_OTLP_TRACES_{name}"), format!("OTEL_EXPORTER_OTLP_{name}")];
        names.into_iter().find_map(|name| Some((variable(&name)?, name)))
    };
    let exporters = variable("OTEL_TRACES_EXPORTER").unwrap_or_else(|| "otlp".to_owned());
    let names = |wanted: &str| exporters.split(',').any(|name| name.trim().eq_ignore_ascii_case(wanted));
    let made = match (setting("ENDPOINT"), setting("PROTOCOL")) {
        (None, _) => return Ok((None, None)),
        _ if names("none") => return Ok((None, None)),
        _ if !names("otlp") => Err("OTEL_TRACES_EXPORTER: only otlp and none are known".to_owned()),
        (_, Some((protocol, name))) if protocol != "grpc" => Err(format!("{name}: only grpc is spoken")),
        (Some((endpoint, name)), _) => exporter(&endpoint).map_err(|cause| format!("{name}: {cause}")),
    };
    Ok(made.map_or_else(|warning| (None, Some(warning)), |provider| (Some(provider), None)))
}

fn exporter(endpoint: &str) -> Result<SdkTracerProvider, String> {
    let exporter = SpanExporter::builder().with_tonic().with_endpoint(endpoint);
    let exporter = match endpoint.split_once("://") {
        Some(("http", _)) => exporter,
        Some(("https", _)) => exporter.with_tls_config(ClientTlsConfig::new().with_native_roots()),
        _ => return Err("expected a URL that starts with http:// or https://".to_owned()),
    };
    let exporter = exporter.build().map_err(|error| error.to_string())?;
    let attribute =
        || EnvResourceDetector::new().detect().get(&"service.name".into()).map(|name| name.to_string());
    let name = variable("OTEL_SERVICE_NAME").or_else(attribute).unwrap_or_else(|| "leadshot".to_owned());
    let resource = Resource::builder().with_service_name(name).build();
    Ok(SdkTracerProvider::builder().with_resource(resource).with_batch_exporter(exporter).build())
}

/// A span costs more than a straight shot, so there is one only if it is exported or continues a
/// trace. Whatever is logged inside it then carries the trace's id.
pub fn call_span(method: Method, headers: &http::HeaderMap, exported: bool) -> Span {
    if method.is_health()
        || !(exported || headers.contains_key(const { http::HeaderName::from_static("traceparent") }))
    {
        return Span::none();
    }
    let span = tracing::info_span!(
        "call",
        otel.name = format_args!("{SERVICE}/{}", method.name()),
        otel.kind = "server",
        otel.status_code = Empty,
        rpc.system = "grpc",
        rpc.grpc.status_code = Empty,
        trace_id = Empty,
    );
    let parent = TraceContextPropagator::new().extract(&Headers(headers));
    if parent.span().span_context().is_valid() {
        span.record("trace_id", display(parent.span().span_context().trace_id()));
        // It fails only when nothing is exported.
        let _ = span.set_parent(parent);
    }
    span
}

struct Headers<'a>(&'a http::HeaderMap);

impl Extractor for Headers<'_> {
    fn get(&self, key: &str) -> Option<&str> {
        self.0.get(key)?.to_str().ok()
    }

    fn keys(&self) -> Vec<&str> {
        self.0.keys().map(http::HeaderName::as_str).collect()
    }
}
