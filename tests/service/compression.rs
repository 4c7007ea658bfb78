//! Requests in gzip.

use std::io::Write;

use bytes::Bytes;
use prost::Message;
use serde_json::json;
use support::http::JSON;
use support::proto::{InterceptRequest, InterceptResponse, InterceptStreamRequest, InterceptStreamResponse};
use support::raw::{Raw, framed};
use support::server::Server;
use support::{message, valid};
use tonic::Code;

const GZIP: [(&str, &str); 1] = [("grpc-encoding", "gzip")];

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn flagged(bytes: &[u8]) -> Bytes {
    [&[1][..], &framed(bytes)[1..]].concat().into()
}

#[test]
fn every_protocol_takes_gzip() {
    let server = Server::start();
    let (mut raw, request) = (Raw::connect(&server), message::<InterceptRequest>(valid()).encode_to_vec());
    let answer = server.solve(valid());
    for frame in [flagged(&gzip(&request)), framed(&request)] {
        assert_eq!(
            raw.exchange::<InterceptResponse>("Intercept", &GZIP, &[frame]).0,
            std::slice::from_ref(&answer)
        );
    }
    let tick = message::<InterceptStreamRequest>(json!({"requests": vec![valid(); 5000]})).encode_to_vec();
    let (ticks, status) = raw.exchange::<InterceptStreamResponse>(
        "InterceptStream",
        &GZIP,
        &[flagged(&gzip(&tick)), framed(&tick)],
    );
    assert!(status.code() == Code::Ok && ticks[0] == ticks[1] && ticks[0].results.len() == 5000);

    let connect =
        server.post("Intercept", &[JSON, "content-encoding: gzip"], gzip(valid().to_string().as_bytes()));
    assert_eq!(connect.json()["outcome"], "OUTCOME_HIT");
    let web = server.post(
        "Intercept",
        &["content-type: application/grpc-web", "grpc-encoding: gzip"],
        flagged(&gzip(&request)),
    );
    assert!(web.body.windows(answer.encoded_len()).any(|bytes| bytes == answer.encode_to_vec()));
}

#[test]
fn the_size_limit_holds_while_inflating_and_other_encodings_are_refused_by_name() {
    let server = Server::with(&["--max-message-bytes=200000"]);
    let bomb = gzip(&vec![0; 1 << 20]).repeat(20);
    for method in ["Intercept", "InterceptStream"] {
        let status =
            |headers, bytes| Raw::connect(&server).exchange::<()>(method, headers, &[flagged(bytes)]).1;
        let too_large = status(&GZIP, &bomb);
        assert!(
            too_large.code() == Code::ResourceExhausted && too_large.message().contains("inflates to more"),
            "{too_large}"
        );
        assert!(status(&GZIP, b"not gzip").message().contains("not valid gzip"));
        let other = status(&[("grpc-encoding", "zstd")], b"");
        assert_eq!(
            (other.code(), other.metadata().get("grpc-accept-encoding").unwrap().to_str().unwrap()),
            (Code::Unimplemented, "gzip,identity")
        );
    }
    assert_eq!(server.post("Intercept", &[JSON, "content-encoding: gzip"], &bomb).status, 429);
    assert!(
        server
            .post("Intercept", &[JSON, "content-encoding: br"], "")
            .head
            .contains("accept-encoding: gzip,identity")
    );
}
