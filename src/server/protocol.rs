//! The protocols that a call can come in.

use std::time::Duration;

use http::HeaderMap;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Protocol {
    /// gRPC-Web is this too, by the time that it is a call.
    Grpc,
    /// Connect's unary calls: the body is the message, with no prefix and no trailers.
    ConnectJson,
    ConnectBinary,
}

pub const GRPC_STATUS: http::HeaderName = http::HeaderName::from_static("grpc-status");
pub const CONNECT_TIMEOUT: &str = "connect-timeout-ms";

impl Protocol {
    pub fn content_type(self) -> &'static str {
        match self {
            Self::Grpc => "application/grpc",
            Self::ConnectJson => "application/json",
            Self::ConnectBinary => "application/proto",
        }
    }

    pub fn content_type_header(self) -> http::HeaderValue {
        http::HeaderValue::from_static(self.content_type())
    }

    /// In gRPC each message also says whether it is compressed.
    pub fn encoding(self, headers: &HeaderMap) -> Encoding {
        let header = if self == Self::Grpc {
            const { http::HeaderName::from_static("grpc-encoding") }
        } else {
            http::header::CONTENT_ENCODING
        };
        match headers.get(header).map_or(&b""[..], http::HeaderValue::as_bytes) {
            name if name.is_empty() || name.eq_ignore_ascii_case(b"identity") => Encoding::Identity,
            name if name.eq_ignore_ascii_case(b"gzip") => Encoding::Gzip,
            _ => Encoding::Other,
        }
    }

    /// How long the caller will wait. A header that cannot be read sets no deadline, as in gRPC.
    pub fn timeout(self, headers: &HeaderMap) -> Option<Duration> {
        match self {
            Self::Grpc => grpc_timeout(
                headers.get(const { http::HeaderName::from_static("grpc-timeout") })?.to_str().ok()?,
            ),
            _ => count(headers.get(CONNECT_TIMEOUT)?.to_str().ok()?, 10).map(Duration::from_millis),
        }
    }
}

fn count(digits: &str, most_digits: usize) -> Option<u64> {
    digits.parse().ok().filter(|_| digits.len() <= most_digits)
}

fn grpc_timeout(text: &str) -> Option<Duration> {
    let (digits, unit) = text.split_at_checked(text.len().checked_sub(1)?)?;
    let count = count(digits, 8)?;
    Some(match unit {
        "H" => Duration::from_secs(count * 3600),
        "M" => Duration::from_secs(count * 60),
        "S" => Duration::from_secs(count),
        "m" => Duration::from_millis(count),
        "u" => Duration::from_micros(count),
        "n" => Duration::from_nanos(count),
        _ => return None,
    })
}

/// The content type, less its parameters.
pub fn media_type<B>(request: &http::Request<B>) -> &str {
    let header = request.headers().get(http::header::CONTENT_TYPE).and_then(|value| value.to_str().ok());
    header.and_then(|text| text.split(';').next()).unwrap_or_default().trim()
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Identity,
    Gzip,
    Other,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn timeouts_are_read_in_every_unit() {
        for (text, nanoseconds) in
            [("1H", 3_600_000_000_000), ("2M", 120_000_000_000), ("16m", 16_000_000), ("7n", 7)]
        {
            assert_eq!(grpc_timeout(text), Some(Duration::from_nanos(nanoseconds)));
        }
        assert_eq!(["", "S", "1s", "123456789S", "-1S", "1é"].map(grpc_timeout), [None; 6]);
    }
}
