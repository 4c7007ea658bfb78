//! The admin port: metrics and probes, in plain text whatever guards the main port.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use http::{StatusCode, header};
use hyper::body::Incoming;
use hyper_util::rt::{TokioExecutor, TokioIo};
use hyper_util::server::conn::auto;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tonic::body::Body;
use tower::Service as _;

use super::call::Response;
use super::method::Method;
use super::state::Server;
use super::{health, listener};

/// Probes and scrapes are few and brief. These keep anything else from crowding them out for long.
const MAX_CONNECTIONS: usize = 256;
const CONNECTION_AGE: Duration = Duration::from_secs(5);

const TEXT: &str = "text/plain; charset=utf-8";
const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub async fn serve(listener: TcpListener, server: Arc<Server>) {
    let permits = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    while let Ok(permit) = Arc::clone(&permits).acquire_owned().await {
        let socket = TokioIo::new(listener::accept(&listener).await);
        let server = Arc::clone(&server);
        tokio::spawn(async move {
            let service = hyper::service::service_fn(|request| answer(Arc::clone(&server), request));
            let builder = auto::Builder::new(TokioExecutor::new());
            let mut connection = std::pin::pin!(builder.serve_connection(socket, service));
            if tokio::time::timeout(CONNECTION_AGE, &mut connection).await.is_err() {
                connection.as_mut().graceful_shutdown();
                let _ = tokio::time::timeout(CONNECTION_AGE, connection).await;
            }
            drop(permit);
        });
    }
}

async fn answer(server: Arc<Server>, request: http::Request<Incoming>) -> Result<Response, Infallible> {
    let (status, kind, text) = match request.uri().path() {
        path if Method::of(path) == Method::HealthCheck && request.method() == http::Method::POST => {
            return health::service(&server).call(request).await;
        }
        "/metrics" => (StatusCode::OK, OPEN_METRICS, server.metrics.render()),
        "/livez" => (StatusCode::OK, TEXT, "live\n".to_owned()),
        "/readyz" if server.stopping.is_cancelled() => {
            (StatusCode::SERVICE_UNAVAILABLE, TEXT, "stopping\n".to_owned())
        }
        "/readyz" => (StatusCode::OK, TEXT, "ready\n".to_owned()),
        _ => (StatusCode::NOT_FOUND, TEXT, "try /metrics, /livez or /readyz\n".to_owned()),
    };
    let mut response = Response::new(Body::new(text));
    *response.status_mut() = status;
    response.headers_mut().insert(header::CONTENT_TYPE, header::HeaderValue::from_static(kind));
    Ok(response)
}
