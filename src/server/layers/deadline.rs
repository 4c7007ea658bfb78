//! Ends a call early: at its deadline, on a panic, or when its connection closes under a stream
//! that would never end by itself. Ending it drops its work, which stops that too.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::task::{Context, Poll};

use bytes::Bytes;
use futures_util::FutureExt;
use futures_util::future::{BoxFuture, OptionFuture};
use http_body::{Body as _, Frame};
use leadshot_engine::{Error, Reason};
use tokio::time::{Instant, sleep_until, timeout_at};
use tokio_util::sync::CancellationToken;
use tonic::Status;
use tonic::body::Body;

use crate::server::call::{Call, Middleware, Reply, draining, trailers};
use crate::server::method::Method;
use crate::server::status::status;

pub struct Deadline;

fn late() -> Status {
    status(Reason::TimedOut.error("the deadline passed"))
}

fn panicked() -> Status {
    status(Error::panicked())
}

impl Middleware for Deadline {
    fn call(&self, call: Call, next: impl FnOnce(Call) -> Reply) -> Reply {
        let timeout = call.protocol.timeout(call.request.headers());
        let deadline = timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        let long_lived = call.method.is_stream() || call.method == Method::HealthWatch;
        // InterceptStream minds this itself, so as to finish its tick first.
        let closing = (long_lived && call.method != Method::STREAM).then(|| call.connection.closing.clone());
        let reply = catching_panics(next(call));
        Box::pin(async move {
            let response = match deadline {
                // Boxed, or every call would carry room for a timer.
                Some(deadline) => Box::pin(timeout_at(deadline, reply)).await.map_err(|_| late())??,
                None => reply.await?,
            };
            if !long_lived || response.body().is_end_stream() {
                return Ok(response);
            }
            let end = async move {
                tokio::select! {
                    () = sleep_until(deadline.unwrap_or_else(Instant::now)), if deadline.is_some() => late(),
                    Some(()) = OptionFuture::from(closing.map(CancellationToken::cancelled_owned)) => draining(),
                    else => std::future::pending().await,
                }
            };
            Ok(response.map(|body| Body::new(Until { body: Some(body), end: Box::pin(end) })))
        })
    }
}

fn catching_panics(reply: Reply) -> impl Future<Output = <Reply as Future>::Output> {
    AssertUnwindSafe(reply).catch_unwind().map(|caught| caught.unwrap_or_else(|_| Err(panicked())))
}

/// A response that is cut short with a status once `end` resolves. What is ready goes out first.
struct Until {
    body: Option<Body>,
    end: BoxFuture<'static, Status>,
}

impl http_body::Body for Until {
    type Data = Bytes;
    type Error = Status;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Status>>> {
        let Some(body) = &mut self.body else { return Poll::Ready(None) };
        let status = match catch_unwind(AssertUnwindSafe(|| Pin::new(body).poll_frame(context))) {
            Ok(Poll::Pending) => std::task::ready!(self.end.poll_unpin(context)),
            Ok(ready) => return ready,
            Err(_) => panicked(),
        };
        self.body = None;
        Poll::Ready(Some(trailers(&status)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_panic_in_a_handler_becomes_a_status() {
        let status = catching_panics(Box::pin(async { panic!("on purpose") })).await.unwrap_err();
        assert_eq!(status.code(), tonic::Code::Internal);
    }
}
