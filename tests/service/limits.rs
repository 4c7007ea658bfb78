//! Each limit refuses by its flag's name, and the server goes on.

use std::io::Read;
use std::net::TcpStream;

use prost::Message;
use serde_json::json;
use support::proto::{InterceptBatchRequest, InterceptRequest};
use support::raw::{self, Raw, field};
use support::server::{Server, block_on, eventually};
use support::ticks::Ticks;
use support::{costly, floor, merged, message, valid};
use tonic::{Code, Status};
use tonic_types::StatusExt;

#[track_caller]
pub fn assert_names(status: &Status, code: Code, flag: &str) {
    assert!(status.code() == code && status.message().contains(flag), "{status}");
}

fn batch_of(item: serde_json::Value, count: usize) -> InterceptBatchRequest {
    InterceptBatchRequest { requests: vec![message(item); count], surroundings: None }
}

fn refusal_of(server: &Server, batch: InterceptBatchRequest) -> Status {
    let status = block_on(server.client().intercept_batch(batch)).map(drop).unwrap_err();
    server.solve(valid()).hit();
    status
}

/// Checks that `patch` makes a valid request fail on `field`, in the details too, with a message that has `words`.
#[track_caller]
fn refused(server: &Server, patch: serde_json::Value, field: &str, words: &str) {
    let status = server.call(message(merged(valid(), &patch))).unwrap_err();
    assert!(status.message().starts_with(field) && status.message().contains(words), "{patch}: {status}");
    assert_eq!(status.get_details_bad_request().unwrap().field_violations[0].field, field);
}

#[test]
fn the_defaults_admit_ten_thousand_items_in_order() {
    let request =
        |x: u32| message(merged(valid(), &json!({"target": {"position": {"x": f64::from(x) / 100.0}}})));
    let batch = InterceptBatchRequest { requests: (0..10_000).map(request).collect(), surroundings: None };
    let results = Server::with(&["--workers=3"]).batch(batch);
    assert_eq!(results.len(), 10_000);
    for (x, result) in (0..).zip(results) {
        assert_eq!(result.unwrap().hit().impact_point.unwrap().x, f64::from(x) / 100.0);
    }
}

#[test]
fn the_size_and_the_work_of_a_call() {
    let server = Server::with(&[
        "--max-message-bytes=2000",
        "--max-batch-items=10",
        "--max-response-bytes=9000",
        "--max-work=200000",
    ]);
    assert_eq!(server.batch(batch_of(valid(), 10)).len(), 10);
    assert_names(
        &refusal_of(&server, batch_of(valid(), 11)),
        Code::InvalidArgument,
        "10 (--max-batch-items)",
    );
    assert_names(
        &refusal_of(&server, batch_of(valid(), 100)),
        Code::ResourceExhausted,
        "2000 (--max-message-bytes)",
    );
    assert_eq!(server.batch(batch_of(costly(50_000), 3)).len(), 3);
    assert_names(&refusal_of(&server, batch_of(costly(50_000), 5)), Code::ResourceExhausted, "--max-work");
    for path_points in [100, 10_000] {
        let drawn = batch_of(merged(valid(), &json!({"path_points": path_points})), 5);
        assert_names(&refusal_of(&server, drawn), Code::ResourceExhausted, "--max-response-bytes");
    }
}

#[test]
fn the_lists_in_a_request() {
    let server = Server::with(&["--max-obstacles=2", "--max-waypoints=3", "--max-candidates=4"]);
    let route = |count| json!({"position": {}, "route": {"speed": 1, "waypoints": vec![json!({}); count]}});
    server
        .solve(merged(
            valid(),
            &json!({"target": route(3), "surroundings": {"obstacles": [floor(), floor()]}}),
        ))
        .hit();
    refused(
        &server,
        json!({"surroundings": {"obstacles": vec![floor(); 3]}}),
        "surroundings.obstacles",
        "2 (--max-obstacles)",
    );
    refused(&server, json!({"ignore_obstacles": ["a", "b", "c"]}), "ignore_obstacles", "--max-obstacles");
    refused(&server, json!({"target": route(4)}), "target.route.waypoints", "3 (--max-waypoints)");
    for (candidates, words) in
        [(vec![route(0); 5], "4 (--max-candidates)"), (vec![route(2); 2], "candidates[1].route.waypoints")]
    {
        let selection: support::proto::SelectTargetRequest = message(json!({"candidates": candidates}));
        assert_names(
            &block_on(server.client().select_target(selection)).unwrap_err(),
            Code::InvalidArgument,
            words,
        );
    }
}

#[test]
fn millions_of_empty_elements_are_refused() {
    let server = Server::start();
    let mut client = Raw::connect(&server);
    for (method, message, flag) in raw::swelling_messages() {
        assert_names(&client.call(method, &[], &message), Code::InvalidArgument, flag);
    }
}

#[test]
fn bytes_that_are_not_protobuf_fail_only_what_they_are_in() {
    let server = Server::start();
    let mut client = Raw::connect(&server);
    for method in ["Intercept", "InterceptBatch", "SelectTarget", "InterceptStream"] {
        assert_names(
            &client.call(method, &[], &[0x12, 0x7f, 1]),
            Code::InvalidArgument,
            "not valid protobuf",
        );
    }
    let item = message::<InterceptRequest>(valid()).encode_to_vec();
    assert_eq!(
        client.call("InterceptBatch", &[], &[field(1, &[0xff]), field(1, &item)].concat()).code(),
        Code::Ok
    );
    assert_eq!(client.call("Other", &[], &[]).code(), Code::Unimplemented);
}

#[test]
fn open_streams() {
    let server = Server::with(&["--max-streams=1"]);
    let first = Ticks::open(server.client()).unwrap();
    assert_names(&Ticks::open(server.client()).err().unwrap(), Code::ResourceExhausted, "--max-streams");
    server.solve(valid()).hit();
    drop(first);
    eventually(|| Ticks::open(server.client()).is_ok());
}

#[test]
fn open_calls_and_requests_that_never_arrive() {
    let server = Server::with(&["--max-calls=1", "--receive-timeout=2"]);
    let mut client = Raw::connect(&server);
    let (stalled, _request) = client.open("Intercept", &[]);
    assert_names(&client.call("InterceptBatch", &[], &[]), Code::ResourceExhausted, "--max-calls");
    assert!(server.is_serving());
    assert_names(&raw::status(stalled), Code::DeadlineExceeded, "--receive-timeout");
    eventually(|| server.call(message(valid())).is_ok());

    let (half_a_tick, mut request) = client.open("InterceptStream", &[]);
    request.send_data(raw::framed(&[0; 9]).slice(..8), false).unwrap();
    assert_names(&raw::status(half_a_tick), Code::DeadlineExceeded, "--receive-timeout");
}

#[test]
fn memory_for_large_messages_is_shared_out_by_connection() {
    let server = Server::with(&["--max-buffered-bytes=1000000"]);
    let large = batch_of(valid(), 1000).encode_to_vec();
    let mut hog = Raw::connect(&server);
    let (unread, mut request) = hog.open("InterceptBatch", &[]);
    request.send_data(raw::framed(&batch_of(valid(), 8000).encode_to_vec()), true).unwrap();
    let unread = block_on(unread).unwrap();
    eventually(|| hog.call("InterceptBatch", &[], &large).message().contains("--max-buffered-bytes"));
    assert_eq!(hog.call("InterceptBatch", &[], &[]).code(), Code::Ok);
    assert_eq!(Raw::connect(&server).call("InterceptBatch", &[], &large).code(), Code::Ok);
    drop((unread, request));
    eventually(|| hog.call("InterceptBatch", &[], &large).code() == Code::Ok);
}

#[test]
fn open_connections() {
    let server = Server::with(&["--max-connections=1"]);
    let mut first = server.client();
    block_on(first.intercept(message::<InterceptRequest>(valid()))).unwrap();
    assert_names(&server.call(message(valid())).unwrap_err(), Code::ResourceExhausted, "--max-connections");
    assert!(server.is_serving());
    drop(first);
    eventually(|| server.call(message(valid())).is_ok());
}

#[test]
fn silent_connections_are_closed_and_quiet_streams_are_not() {
    let server = Server::with(&["--idle-timeout=0.3", "--receive-timeout=0.3"]);
    let mut ticks = Ticks::open(server.client()).unwrap();
    let (idle, mut mute) = (Raw::connect(&server), TcpStream::connect(&server.address).unwrap());
    mute.set_read_timeout(Some(std::time::Duration::from_secs(30))).unwrap();
    mute.read_to_end(&mut Vec::new()).unwrap();
    assert!(idle.closes_cleanly());
    assert_eq!(ticks.exchange(json!({"tick": 1})).tick, 1);
}

#[test]
fn a_client_that_cancels_thousands_of_calls_keeps_its_connection() {
    let server = Server::with(&["--workers=1"]);
    let mut client = Raw::connect(&server);
    for _ in 0..3000 {
        let (_, mut request) = client.open("InterceptBatch", &[]);
        request.send_data(raw::framed(&[]), false).unwrap();
        request.send_reset(h2::Reason::CANCEL);
    }
    assert_eq!(client.call("InterceptBatch", &[], &[]).code(), Code::Ok);
}
