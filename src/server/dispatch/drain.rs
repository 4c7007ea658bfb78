//! Reads the rest of an HTTP/1.1 request that was refused early.
//!
//! Closing on unread bytes resets the connection, and most clients then report that and not the
//! refusal.

use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;

use bytes::Bytes;
use http_body::{Body as _, Frame, SizeHint};
use http_body_util::BodyExt;
use tonic::Status;
use tonic::body::Body;

use crate::server::call::Request;

const PATIENCE: Duration = Duration::from_secs(2);

struct DrainOnDrop {
    body: Body,
    /// A client that sent `Expect` waits until the body is first read.
    is_coming: bool,
}

pub fn on_drop(request: http::Request<hyper::body::Incoming>) -> Request {
    let request = request.map(Body::new);
    if request.version() >= http::Version::HTTP_2 {
        return request;
    }
    let is_coming = !request.headers().contains_key(http::header::EXPECT);
    request.map(|body| Body::new(DrainOnDrop { body, is_coming }))
}

impl http_body::Body for DrainOnDrop {
    type Data = Bytes;
    type Error = Status;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Status>>> {
        let frame = Pin::new(&mut self.body).poll_frame(context);
        self.is_coming = matches!(frame, Poll::Pending | Poll::Ready(Some(Ok(_))));
        frame
    }

    fn size_hint(&self) -> SizeHint {
        self.body.size_hint()
    }
}

impl Drop for DrainOnDrop {
    fn drop(&mut self) {
        if let Ok(runtime) = tokio::runtime::Handle::try_current()
            && self.is_coming
            && !self.body.is_end_stream()
        {
            let mut body = std::mem::take(&mut self.body);
            let discard = async move { while let Some(Ok(_)) = body.frame().await {} };
            runtime.spawn(tokio::time::timeout(PATIENCE, discard));
        }
    }
}
