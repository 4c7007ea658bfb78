//! Bounds the calls and streams that are open, and sheds the rest at once. Health is exempt.

use std::sync::Arc;

use http_body_util::BodyExt;
use tokio::sync::Semaphore;
use tonic::body::Body;

use crate::server::call::{Call, Middleware, Reply, refuse};
use crate::server::state::Server;
use crate::server::status::status;
use crate::server::telemetry::ShedLimit;

pub struct Admission {
    server: Arc<Server>,
    calls: Arc<Semaphore>,
    streams: Arc<Semaphore>,
}

impl Admission {
    pub fn new(server: &Arc<Server>) -> Self {
        Self {
            calls: Arc::new(Semaphore::new(server.settings.max_calls)),
            streams: Arc::new(Semaphore::new(server.settings.max_streams)),
            server: Arc::clone(server),
        }
    }
}

impl Middleware for Admission {
    fn call(&self, call: Call, next: impl FnOnce(Call) -> Reply) -> Reply {
        if call.method.is_health() {
            return next(call);
        } else if call.connection.surplus {
            return refuse(status(self.server.metrics.shed(ShedLimit::Connections)));
        }
        let (permits, limit) = if call.method.is_stream() {
            (&self.streams, ShedLimit::Streams)
        } else {
            (&self.calls, ShedLimit::Calls)
        };
        let Ok(permit) = Arc::clone(permits).try_acquire_owned() else {
            return refuse(status(self.server.metrics.shed(limit)));
        };
        let reply = next(call);
        Box::pin(async move {
            // A call is open until the last of its response is gone.
            let keep_permit = move |frame| {
                let _ = &permit;
                frame
            };
            Ok(reply.await?.map(|body| Body::new(body.map_frame(keep_permit))))
        })
    }
}
