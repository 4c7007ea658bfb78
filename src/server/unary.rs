//! A call of one request and one response, in any protocol.
//!
//! tonic's own path would copy each message once more, through two buffers of 8 KB a call.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use bytes::{Buf, Bytes};
use http::header::{CONTENT_LENGTH, CONTENT_TYPE};
use http::{HeaderMap, HeaderValue};
use http_body::{Frame, SizeHint};
use http_body_util::{BodyExt, Full};
use tonic::Status;
use tonic::body::Body;

use super::call::{Call, Response};
use super::protocol::{GRPC_STATUS, PREFIX, Protocol};
use super::state::Server;
use super::work::{self, Job};

/// What is to be done with a request's message.
pub type Plan = fn(Bytes, &Server) -> Result<Job, Status>;

pub async fn serve(server: Arc<Server>, call: Call, plan: Plan) -> Result<Response, Status> {
    let body = call.request.into_body().collect().await?.to_bytes();
    let run = |job, output| work::run(&server, job, output);
    let output = match call.protocol {
        Protocol::Grpc => {
            let mut output = Vec::with_capacity(256);
            output.resize(PREFIX, 0);
            output = run(plan(without_prefix(body)?, &server)?, output).await?;
            let length = (output.len() - PREFIX) as u32;
            output[1..PREFIX].copy_from_slice(&length.to_be_bytes());
            output
        }
        Protocol::ConnectBinary => run(plan(body, &server)?, Vec::new()).await?,
        Protocol::ConnectJson => {
            let (request, response) = call.method.messages().expect("the method is unary");
            let binary = run(Job::FromJson(request, body), Vec::new()).await?;
            let binary = run(plan(binary.into(), &server)?, Vec::new()).await?;
            run(Job::ToJson(response, binary), Vec::new()).await?
        }
    };
    Ok(response(call.protocol, output))
}

fn without_prefix(mut body: Bytes) -> Result<Bytes, Status> {
    match body.try_get_u8().and_then(|flag| Ok((flag, body.try_get_u32()?))) {
        Ok((0, length)) if length as usize == body.len() => Ok(body),
        Ok((1, _)) => Err(Status::unimplemented("messages must not be compressed")),
        _ => Err(Status::internal("the request is not one whole message")),
    }
}

pub fn response(protocol: Protocol, body: Vec<u8>) -> Response {
    let mut response = Response::default();
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(protocol.content_type()));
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
