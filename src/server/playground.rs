//! Serves the playground's files, which the build embeds.

use http::{Method, header};
use tonic::body::Body;

use super::call::{Request, Response};

/// Where the page asks which levels there are, and what lies near a shot. Unlike the files, it is a call,
/// and is guarded as one.
pub const GEOMETRY: &str = "/playground/geometry";

/// Each file's name and text.
const ASSETS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/playground.rs"));

pub fn page(request: &Request) -> Option<Response> {
    let name = match request.uri().path() {
        _ if ![Method::GET, Method::HEAD].contains(request.method()) => return None,
        "/" => "index.html",
        path => path.strip_prefix("/playground/")?,
    };
    let &(_, text) = ASSETS.iter().find(|(asset, _)| *asset == name)?;
    let kind = match name.rsplit_once('.')?.1 {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => return None,
    };
    http::Response::builder()
        .header(header::CONTENT_TYPE, kind)
        .header(header::CONTENT_SECURITY_POLICY, "default-src 'self'; frame-ancestors 'none'")
        .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
        .header(header::CACHE_CONTROL, "no-cache")
        .body(Body::new(http_body_util::Full::from(text)))
        .ok()
}
