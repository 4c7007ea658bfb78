//! One call, in any protocol, and what answers it.

use std::sync::Arc;

use bytes::Bytes;
use futures_util::future::BoxFuture;
use leadshot_engine::Reason;
use tonic::Status;

use super::connection::Connection;
use super::method::Method;
use super::protocol::Protocol;
use super::status::status;

pub type Request = http::Request<tonic::body::Body>;
pub type Response = http::Response<tonic::body::Body>;

pub struct Call {
    /// Boxed, since a call is moved through every layer.
    pub request: Box<Request>,
    pub method: Method,
    pub protocol: Protocol,
    pub connection: Arc<Connection>,
}

pub type Reply = BoxFuture<'static, Result<Response, Status>>;

pub fn refuse(status: Status) -> Reply {
    Box::pin(std::future::ready(Err(status)))
}

/// Handlers refuse and never wait, so unlike a tower service one is always ready, and is not cloned.
pub trait Handler: Send + Sync {
    fn call(&self, call: Call) -> Reply;
}

/// One concern that is common to all calls.
pub trait Middleware: Send + Sync {
    fn call(&self, call: Call, next: impl FnOnce(Call) -> Reply) -> Reply;
}

impl<M: Middleware, H: Handler> Handler for (M, H) {
    fn call(&self, call: Call) -> Reply {
        self.0.call(call, |call| self.1.call(call))
    }
}

pub fn draining() -> Status {
    status(Reason::Draining.error("the connection is closing: open the stream again"))
}

/// The frame that ends a gRPC response.
pub fn trailers(status: &Status) -> Result<http_body::Frame<Bytes>, Status> {
    let mut trailers = http::HeaderMap::new();
    status.add_header(&mut trailers).map(|()| http_body::Frame::trailers(trailers))
}
