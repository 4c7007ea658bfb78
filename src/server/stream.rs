//! `InterceptStream`: one batch a tick, in order.
//!
//! A tick is read only when the connection asks for the next response. So a client that stops
//! reading stops being read, and HTTP/2's flow control pushes back on it with nothing queued here.

use std::sync::Arc;

use bytes::Bytes;
use futures_util::stream;
use http_body_util::StreamBody;
use leadshot_engine::host::Tick;
use tokio::sync::watch;
use tokio::time::Instant;
use tonic::Status;
use tonic::body::Body;

use super::call::{Call, Response, draining, trailers};
use super::compression::inflate;
use super::connection::Connection;
use super::framing::{self, Frame, Frames};
use super::memory::{LARGE, Reservation};
use super::method::Method;
use super::protocol::{Encoding, Protocol};
use super::scheduled_world::ScheduledWorld;
use super::security::{Credentials, Security};
use super::state::Server;
use super::status::status;

/// Ticks that have arrived when the connection starts to close are still answered, up to this many.
const LAST_TICKS: u32 = 64;

struct Ticks {
    server: Arc<Server>,
    connection: Arc<Connection>,
    credentials: Credentials,
    security_changes: watch::Receiver<Security>,
    incoming: Frames,
    encoding: Encoding,
    world: ScheduledWorld,
    ticks_while_closing: u32,
    /// When no tick was last found waiting. None that is waiting now can have arrived before that.
    caught_up: Instant,
}

pub fn serve(server: Arc<Server>, call: Call) -> Response {
    let mut security_changes = server.security.subscribe();
    // It may have changed since the call was let in.
    security_changes.mark_changed();
    let ticks = Ticks {
        security_changes,
        credentials: server.credentials(&call),
        encoding: call.protocol.encoding(call.request.headers()),
        incoming: Frames::new(call.request.into_body()),
        // Its only limit is its connection's share of the memory.
        world: ScheduledWorld::new(usize::MAX, Reservation::new(&server, &call.connection)),
        connection: call.connection,
        ticks_while_closing: 0,
        caught_up: Instant::now(),
        server,
    };
    let frames = stream::unfold(Some(ticks), async |ticks| {
        let mut ticks = ticks?;
        let status = match ticks.answer_next().await {
            Ok(Some(answer)) => return Some((Ok(http_body::Frame::data(Bytes::from(answer))), Some(ticks))),
            Ok(None) => Status::ok(""),
            Err(status) => status,
        };
        Some((trailers(&status), None))
    });
    let mut response = Response::new(Body::new(StreamBody::new(frames)));
    response.headers_mut().insert(http::header::CONTENT_TYPE, Protocol::Grpc.content_type_header());
    response
}

impl Ticks {
    async fn answer_next(&mut self) -> Result<Option<Vec<u8>>, Status> {
        // This sends the last answer on its way, and keeps a busy stream from holding the thread.
        tokio::task::yield_now().await;
        let closing = &self.connection.closing;
        self.ticks_while_closing += u32::from(closing.is_cancelled());
        let was_waiting = self.incoming.has_next();
        let frame = loop {
            tokio::select! {
                biased;
                _ = self.security_changes.changed() => self.server.authenticate(&self.credentials)?,
                frame = self.incoming.next(), if self.ticks_while_closing <= LAST_TICKS => break frame?,
                () = closing.cancelled() => return Err(draining()),
            }
        };
        let Some(Frame { compressed, mut bytes }) = frame else { return Ok(None) };

        let (started, memory) = (Instant::now(), Reservation::new(&self.server, &self.connection));
        if compressed {
            bytes = inflate(&self.server, self.encoding, bytes, &memory).await?;
        }
        let length = bytes.len();
        let tick = Tick::open(bytes, &self.server.ceilings).map_err(status)?;
        if !was_waiting {
            self.caught_up = started;
        }
        self.server.metrics.stream_waits.observe((started - self.caught_up).as_secs_f64());
        // Looking ahead tells the body's limit that this message is done with, so it is reserved again.
        let _reserved =
            (tick.skip_if_stale && !compressed && length >= LARGE).then(|| memory.sibling(length));
        let is_stale = tick.skip_if_stale && self.incoming.has_next();
        if tick.skip_if_stale && !is_stale {
            self.caught_up = started;
        }
        let answer = self.world.answer(&self.server, tick, is_stale).await.map_err(status)?;
        self.server.metrics.time(Method::STREAM, started.elapsed());
        let mut frame = framing::begin();
        frame.extend_from_slice(&answer);
        Ok(Some(framing::finish(frame)))
    }
}
