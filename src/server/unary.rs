//! A call of one request and one response, in any protocol.
//!
//! tonic's own path would copy each message once more, through two buffers of 8 KB a call.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use bytes::Bytes;
use http::header::{CONTENT_LENGTH, CONTENT_TYPE};
use http::{HeaderMap, HeaderValue};
use http_body::{Frame, SizeHint};
use http_body_util::{BodyExt, Full};
use leadshot_engine::Error;
use leadshot_engine::host::Job;
use tonic::Status;
use tonic::body::Body;

use super::call::{Call, Response};
use super::compression::inflate;
use super::framing;
use super::memory::Reservation;
use super::protocol::{Encoding, GRPC_STATUS, Protocol};
use super::state::Server;
use super::status::status;
use super::work;

/// `answer` takes the encoded request, and appends the encoded response to a buffer.
pub async fn serve(
    server: Arc<Server>,
    mut call: Call,
    answer: impl AsyncFnOnce(&Arc<Server>, Bytes, Vec<u8>) -> Result<Vec<u8>, Error>,
) -> Result<Response, Status> {
    let body = std::mem::take(call.request.body_mut()).collect().await?.to_bytes();
    let encoding = call.protocol.encoding(call.request.headers());
    let framing::Frame { compressed, mut bytes } = match call.protocol {
        Protocol::Grpc => framing::single(body)?,
        _ => framing::Frame { compressed: encoding != Encoding::Identity, bytes: body },
    };
    let memory = compressed.then(|| Reservation::new(&server, &call.connection));
    if let Some(memory) = &memory {
        // Boxed, or every call would carry room for it.
        bytes = Box::pin(inflate(&server, encoding, bytes, memory)).await?;
    }
    let json = call.method.unary().filter(|_| call.protocol == Protocol::ConnectJson);
    if let Some(method) = json {
        let job = Job::request_from_json(method, bytes);
        bytes = work::run(&server, job.into(), Vec::new()).await.map_err(status)?.into();
    }
    let is_framed = call.protocol == Protocol::Grpc;
    let output = if is_framed { framing::begin() } else { Vec::new() };
    let output = answer(&server, bytes, output).await.map_err(status)?;
    let output = match json {
        Some(method) => {
            let job = Job::response_to_json(method, output);
            work::run(&server, job.into(), Vec::new()).await.map_err(status)?
        }
        None if is_framed => framing::finish(output),
        None => output,
    };
    Ok(response(call.protocol, output))
}

pub fn response(protocol: Protocol, body: Vec<u8>) -> Response {
    let mut response = Response::default();
    response.headers_mut().insert(CONTENT_TYPE, protocol.content_type_header());
    *response.body_mut() = if protocol == Protocol::Grpc {
        Body::new(UnaryBody { message: Some(body.into()) })
    } else {
        response.headers_mut().insert(CONTENT_LENGTH, body.len().into());
        Body::new(Full::from(body))
    };
    response
}

/// One message, and then the trailers that say that all went well.
struct UnaryBody {
    /// Empty once it is sent, and `None` once the trailers are too.
    message: Option<Bytes>,
}

impl http_body::Body for UnaryBody {
    type Data = Bytes;
    type Error = Status;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        _: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Status>>> {
        Poll::Ready(self.message.take().map(|message| {
            if message.is_empty() {
                return Ok(Frame::trailers(HeaderMap::from_iter([(
                    GRPC_STATUS,
                    HeaderValue::from_static("0"),
                )])));
            }
            self.message = Some(Bytes::new());
            Ok(Frame::data(message))
        }))
    }

    /// Not exact, or hyper would send a length, which gRPC has no use for.
    fn size_hint(&self) -> SizeHint {
        let mut hint = SizeHint::new();
        hint.set_upper(self.message.as_ref().map_or(0, Bytes::len) as u64);
        hint
    }
}
