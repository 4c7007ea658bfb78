//! Counts, times, logs and traces each call, however it ends.

use std::sync::Arc;
use std::time::Instant;

use bytes::Bytes;
use http_body::Frame;
use http_body_util::BodyExt;
use tonic::Code;
use tonic::body::Body;
use tracing::{Instrument, Span};

use crate::server::call::{Call, Middleware, Reply};
use crate::server::connection::OpenCall;
use crate::server::method::Method;
use crate::server::protocol::{GRPC_STATUS, Protocol};
use crate::server::state::Server;
use crate::server::telemetry::{Open, call_span};

pub struct Instrumentation(pub Arc<Server>);

/// Records a call when it is dropped, which is also how a cancelled call ends.
struct CallRecord {
    server: Arc<Server>,
    method: Method,
    started: Instant,
    code: Code,
    span: Span,
    _stream: Option<Open>,
    _call: OpenCall,
}

impl CallRecord {
    fn read_status(&mut self, headers: &http::HeaderMap) {
        if let Some(code) = headers.get(GRPC_STATUS) {
            self.code = Code::from_bytes(code.as_bytes());
        }
    }
}

impl Drop for CallRecord {
    fn drop(&mut self) {
        let (method, code, elapsed) = (self.method, self.code, self.started.elapsed());
        self.server.metrics.count_call(method, code);
        // A stream is timed tick by tick.
        if !method.is_stream() && method != Method::HealthWatch {
            self.server.metrics.time(method, elapsed);
        }
        self.span.record("rpc.grpc.status_code", code as i32);
        if matches!(code, Code::Internal | Code::DeadlineExceeded | Code::Unavailable) {
            self.span.record("otel.status_code", "ERROR");
        }
        tracing::debug!(parent: &self.span, method = method.name(), ?code, ?elapsed, "call");
    }
}

impl Middleware for Instrumentation {
    fn call(&self, call: Call, next: impl FnOnce(Call) -> Reply) -> Reply {
        let mut record = CallRecord {
            server: Arc::clone(&self.0),
            method: call.method,
            started: Instant::now(),
            code: Code::Cancelled,
            span: call_span(call.method, call.request.headers(), self.0.exports_traces),
            _stream: (call.method == Method::STREAM).then(|| self.0.metrics.open_stream()),
            _call: call.connection.open_call(),
        };
        let protocol = call.protocol;
        let reply = next(call).instrument(record.span.clone());
        Box::pin(async move {
            let response = reply.await.inspect_err(|status| record.code = status.code())?;
            record.read_status(response.headers());
            if protocol != Protocol::Grpc {
                record.code = Code::Ok;
            }
            let watch = move |frame: Frame<Bytes>| {
                frame.trailers_ref().inspect(|trailers| record.read_status(trailers));
                frame
            };
            Ok(response.map(|body| Body::new(body.map_frame(watch))))
        })
    }
}
