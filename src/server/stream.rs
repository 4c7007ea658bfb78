//! `InterceptStream`: one batch a tick, in order.
//!
//! A tick is read only when the connection asks for the next response. So a client that stops
//! reading stops being read, and HTTP/2's flow control pushes back on it with nothing queued here.

use std::sync::Arc;

use bytes::Bytes;
use futures_util::stream;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;
use tonic::{Status, Streaming};
use tower::service_fn;

use super::call::{Call, Response, draining};
use super::codec;
use super::memory::Reservation;
use super::method::Method;
use super::state::Server;
use super::work::{self, Job};
use crate::service::World;
use crate::wire::Tick;

/// Ticks that have arrived when the connection starts to close are still answered, up to this many.
const LAST_TICKS: u32 = 64;

struct Ticks {
    server: Arc<Server>,
    incoming: Streaming<Bytes>,
    closing: CancellationToken,
    world: World,
    memory: Reservation,
    ticks_while_closing: u32,
}

pub async fn serve(server: Arc<Server>, call: Call) -> Response {
    let open = service_fn(|request: tonic::Request<Streaming<Bytes>>| {
        let ticks = Ticks {
            server: Arc::clone(&server),
            incoming: request.into_inner(),
            closing: call.connection.closing.clone(),
            world: World::default(),
            memory: Reservation::new(&server, &call.connection),
            ticks_while_closing: 0,
        };
        let answers = stream::try_unfold(ticks, async |mut ticks| {
            Ok(ticks.answer_next().await?.map(|answer| (answer, ticks)))
        });
        std::future::ready(Ok(tonic::Response::new(answers)))
    });
    codec::grpc().streaming(open, *call.request).await
}

impl Ticks {
    async fn answer_next(&mut self) -> Result<Option<Vec<u8>>, Status> {
        // This sends the last answer on its way, and keeps a busy stream from holding the thread.
        tokio::task::yield_now().await;
        self.ticks_while_closing += u32::from(self.closing.is_cancelled());
        let message = tokio::select! {
            biased;
            message = self.incoming.message(), if self.ticks_while_closing <= LAST_TICKS => message?,
            () = self.closing.cancelled() => return Err(draining()),
        };
        let Some(bytes) = message else { return Ok(None) };

        let started = Instant::now();
        let service = &self.server.service;
        let batch = Arc::new(self.world.apply(Tick::open(bytes, &service.ceilings)?, service, &self.memory));
        let answer = work::run(&self.server, Job::Batch(Arc::clone(&batch)), Vec::new()).await;
        self.server.metrics.time(Method::InterceptStream, started.elapsed());
        // A tick that was read and could not be solved fails shot by shot, and the stream goes on.
        let answer = answer.unwrap_or_else(|status| batch.fail_all(&status));
        work::check_size(&self.server, answer.len()).map(|()| Some(answer))
    }
}
