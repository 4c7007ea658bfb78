//! The Connect protocol's conventions for requests and errors.

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use http::header::{ALLOW, WWW_AUTHENTICATE};
use http::{HeaderValue, StatusCode};
use leadshot_engine::host::SERVICE;
use prost::Message;
use serde_json::json;
use tonic::{Code, Status};

use crate::server::call::{Request, Response};
use crate::server::method::Method;
use crate::server::protocol::{CONNECT_TIMEOUT, Encoding, Protocol, media_type};
use crate::server::{compression, unary};

/// How the request's message is encoded, or the answer to a request that is not a Connect call.
pub fn protocol(request: &Request, method: Method) -> Result<Protocol, Box<Response>> {
    let refuse = |code, status| {
        let mut response = error(&status);
        *response.status_mut() = code;
        response.headers_mut().insert(ALLOW, HeaderValue::from_static("POST"));
        response
            .headers_mut()
            .insert(http::header::ACCEPT_ENCODING, HeaderValue::from_static(compression::ACCEPTED));
        Err(Box::new(response))
    };
    let headers = request.headers();
    let protocol = [Protocol::ConnectJson, Protocol::ConnectBinary]
        .into_iter()
        .find(|protocol| protocol.content_type().eq_ignore_ascii_case(media_type(request)));

    let (is_geometry, is_post) = (method == Method::Geometry, request.method() == http::Method::POST);
    if method.unary().is_none() && !is_geometry && (is_post || method == Method::Unknown) {
        let hint = format!("no such method: POST to /{SERVICE}/Intercept or another of its unary methods");
        refuse(StatusCode::NOT_FOUND, Status::unimplemented(hint))
    } else if !is_post {
        refuse(StatusCode::METHOD_NOT_ALLOWED, Status::unimplemented("use POST"))
    } else if Protocol::ConnectJson.encoding(headers) == Encoding::Other {
        refuse(StatusCode::NOT_IMPLEMENTED, compression::unsupported())
    } else if is_geometry && protocol != Some(Protocol::ConnectJson) {
        let hint = "content-type must be application/json";
        refuse(StatusCode::UNSUPPORTED_MEDIA_TYPE, Status::invalid_argument(hint))
    } else if let Some(protocol) = protocol {
        if headers.contains_key(CONNECT_TIMEOUT) && protocol.timeout(headers).is_none() {
            let complaint = format!("{CONNECT_TIMEOUT} must be a whole number of up to 10 digits");
            return refuse(StatusCode::BAD_REQUEST, Status::invalid_argument(complaint));
        }
        Ok(protocol)
    } else {
        let hint = "content-type must be application/json or application/proto; gRPC needs HTTP/2";
        refuse(StatusCode::UNSUPPORTED_MEDIA_TYPE, Status::invalid_argument(hint))
    }
}

pub fn error(status: &Status) -> Response {
    let (name, code) = match status.code() {
        Code::InvalidArgument => ("invalid_argument", StatusCode::BAD_REQUEST),
        Code::FailedPrecondition => ("failed_precondition", StatusCode::BAD_REQUEST),
        Code::Unauthenticated => ("unauthenticated", StatusCode::UNAUTHORIZED),
        Code::NotFound => ("not_found", StatusCode::NOT_FOUND),
        Code::ResourceExhausted => ("resource_exhausted", StatusCode::TOO_MANY_REQUESTS),
        Code::Unimplemented => ("unimplemented", StatusCode::NOT_IMPLEMENTED),
        Code::Unavailable => ("unavailable", StatusCode::SERVICE_UNAVAILABLE),
        Code::DeadlineExceeded => ("deadline_exceeded", StatusCode::GATEWAY_TIMEOUT),
        Code::Internal => ("internal", StatusCode::INTERNAL_SERVER_ERROR),
        _ => ("unknown", StatusCode::INTERNAL_SERVER_ERROR),
    };
    let details = tonic_types::Status::decode(status.details()).unwrap_or_default().details;
    let details = details.iter().map(|detail| {
        json!({"type": detail.type_url.rsplit('/').next(), "value": BASE64_STANDARD_NO_PAD.encode(&detail.value)})
    });
    let body = json!({"code": name, "message": status.message(), "details": details.collect::<Vec<_>>()});
    let mut response = unary::response(Protocol::ConnectJson, body.to_string().into_bytes());
    *response.status_mut() = code;
    if code == StatusCode::UNAUTHORIZED {
        response.headers_mut().insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
    }
    response
}
