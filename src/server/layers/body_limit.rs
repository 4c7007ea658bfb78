//! Bounds the bytes of messages: their size, the time that they take to arrive, and the memory of
//! all the large ones together. A message is judged by its length prefix, before it is read.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use arrayvec::ArrayVec;
use bytes::Bytes;
use http_body::{Body as _, Frame};
use http_body_util::BodyExt;
use leadshot_engine::Reason;
use tokio::time::Sleep;
use tonic::Status;
use tonic::body::Body;

use crate::server::call::{Call, Middleware, Reply, refuse};
use crate::server::framing::PREFIX;
use crate::server::memory::{LARGE, Reservation};
use crate::server::method::Method;
use crate::server::protocol::Protocol;
use crate::server::state::Server;
use crate::server::status::status;
use crate::server::telemetry::ShedLimit;

pub struct BodyLimit(pub Arc<Server>);

/// Response bytes that stay reserved until the connection has written them.
struct Outgoing {
    bytes: Bytes,
    _reservation: Reservation,
}

impl AsRef<[u8]> for Outgoing {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Middleware for BodyLimit {
    fn call(&self, mut call: Call, next: impl FnOnce(Call) -> Reply) -> Reply {
        let request = Arc::new(Reservation::new(&self.0, &call.connection));
        let body = std::mem::take(call.request.body_mut());
        let declared = usize::try_from(body.size_hint().lower()).unwrap_or(usize::MAX);
        let incoming = LimitedBody {
            body,
            method: call.method,
            reservation: Arc::clone(&request),
            unframed: (call.protocol != Protocol::Grpc).then_some(declared),
            prefix: ArrayVec::new(),
            unread: if call.protocol == Protocol::Grpc { 0 } else { declared },
            timer: None,
        };
        if let Some(Err(status)) = incoming.unframed.map(|length| incoming.admit(length)) {
            return refuse(status);
        }
        *call.request.body_mut() = Body::new(incoming);
        let reply = next(call);
        Box::pin(async move {
            let mut response = reply.await?;
            if response.body().size_hint().upper().is_some_and(|bytes| bytes < LARGE as u64) {
                return Ok(response);
            }
            let reserve = move |frame: Frame<Bytes>| match frame.data_ref() {
                Some(bytes) if bytes.len() >= LARGE => {
                    let reservation = request.sibling(bytes.len());
                    frame.map_data(|bytes| Bytes::from_owner(Outgoing { bytes, _reservation: reservation }))
                }
                _ => frame,
            };
            *response.body_mut() = Body::new(std::mem::take(response.body_mut()).map_frame(reserve));
            Ok(response)
        })
    }
}

struct LimitedBody {
    body: Body,
    method: Method,
    reservation: Arc<Reservation>,
    /// For a body that is one message with no prefix: the length that it is known to have at least.
    unframed: Option<usize>,
    /// As much of the next message's prefix as has come.
    prefix: ArrayVec<u8, PREFIX>,
    /// What is still to come of the present message.
    unread: usize,
    timer: Option<Pin<Box<Sleep>>>,
}

impl LimitedBody {
    fn scan(&mut self, mut data: &[u8]) -> Result<(), Status> {
        loop {
            let skipped = self.unread.min(data.len());
            (self.unread, data) = (self.unread - skipped, &data[skipped..]);
            if self.method.is_stream() && !self.is_mid_message() {
                self.timer = None;
            }
            if let Some(length) = self.unframed.as_mut().filter(|_| !data.is_empty()) {
                *length += data.len();
                let length = *length;
                return self.admit(length);
            }
            let Some(&byte) = data.split_off_first() else { return Ok(()) };
            self.prefix.push(byte);
            if let [_, a, b, c, d] = self.prefix[..] {
                self.prefix.clear();
                self.unread = u32::from_be_bytes([a, b, c, d]) as usize;
                self.admit(self.unread)?;
            }
        }
    }

    fn is_mid_message(&self) -> bool {
        self.unread > 0 || !self.prefix.is_empty()
    }

    fn admit(&self, length: usize) -> Result<(), Status> {
        let server = &self.reservation.server;
        server.ceilings.check_request(length).map_err(status)?;
        if !self.method.is_stream() && server.pool.would_shed(length) {
            return Err(status(server.metrics.shed(ShedLimit::CostlyCalls)));
        }
        self.reservation.replace(length).map_err(status)
    }

    /// Waits out the time that a message may take. Between a stream's messages there is no limit.
    fn poll_timeout(&mut self, context: &mut Context<'_>) -> Poll<Status> {
        if self.method.is_stream() && !self.is_mid_message() {
            // It is asked for more only once its last message has been answered.
            self.reservation.release();
            return Poll::Pending;
        }
        let patience = self.reservation.server.settings.receive_timeout;
        ready!(
            self.timer.get_or_insert_with(|| Box::pin(tokio::time::sleep(patience))).as_mut().poll(context)
        );
        Poll::Ready(status(
            Reason::TimedOut
                .error(format!("the request took over {patience:?} to arrive (--receive-timeout)")),
        ))
    }
}

impl http_body::Body for LimitedBody {
    type Data = Bytes;
    type Error = Status;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Status>>> {
        let Poll::Ready(frame) = Pin::new(&mut self.body).poll_frame(context) else {
            return self.poll_timeout(context).map(|status| Some(Err(status)));
        };
        let scanned =
            |frame: Frame<Bytes>| frame.data_ref().map_or(Ok(()), |data| self.scan(data)).map(|()| frame);
        Poll::Ready(frame.map(|frame| frame.and_then(scanned)))
    }
}
