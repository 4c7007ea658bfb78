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
use tonic::Status;
use tonic::body::Body;

use super::call::{Call, Response};
use super::compression::inflate;
use super::framing;
use super::memory::Reservation;
use super::protocol::{Encoding, GRPC_STATUS, Protocol};
use super::state::Server;
use super::work::{self, Job};

/// What is to be done with a request's message.
pub type Plan = fn(Bytes, &Server) -> Result<Job, Status>;

pub async fn serve(server: Arc<Server>, mut call: Call, plan: Plan) -> Result<Response, Status> {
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
    let run = |job, output| work::run(&server, job, output);
    let output = match call.protocol {
        Protocol::Grpc => framing::finish(run(plan(bytes, &server)?, framing::begin()).await?),
        Protocol::ConnectBinary => run(plan(bytes, &server)?, Vec::new()).await?,
        Protocol::ConnectJson => {
            let (request, response) = call.method.messages().expect("the method is unary");
            let binary = run(Job::FromJson(request, bytes), Vec::new()).await?;
            let binary = run(plan(binary.into(), &server)?, Vec::new()).await?;
            run(Job::ToJson(response, binary), Vec::new()).await?
        }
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
