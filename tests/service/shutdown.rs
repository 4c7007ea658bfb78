//! Stopping, and closing old connections.
#![cfg(unix)]

use std::net::TcpStream;

use prost::Message;
use serde_json::json;
use support::proto::InterceptBatchRequest;
use support::raw::{self, Raw};
use support::server::{Server, block_on, eventually};
use support::ticks::Ticks;
use support::{costly, message, valid};
use tonic::Code;
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;

const FORCED: &str = "dropping the connections that remain";

#[test]
fn it_finishes_what_it_accepted_and_ends_every_stream() {
    let mut server = Server::with(&["--grace-period=120"]);
    let _mute = TcpStream::connect(&server.address).unwrap();
    let mut watch = block_on(HealthClient::new(server.channel()).watch(HealthCheckRequest::default()))
        .unwrap()
        .into_inner();
    let mut next_health = || block_on(watch.message()).map(|update| update.unwrap().status());
    assert_eq!(next_health().unwrap(), ServingStatus::Serving);
    let mut ticks = Ticks::open(server.client()).unwrap();
    ticks.send(json!({"tick": 1, "requests": vec![costly(1_000_000); 8]}));

    let mut client = Raw::connect(&server);
    let (working, mut request) = client.open("InterceptBatch", &[]);
    let batch = InterceptBatchRequest { requests: vec![message(costly(1_000_000)); 8], surroundings: None };
    request.send_data(raw::framed(&batch.encode_to_vec()), true).unwrap();
    assert_eq!(client.call("InterceptBatch", &[], &[]).code(), Code::Ok);
    server.terminate();

    assert_eq!(next_health().unwrap(), ServingStatus::NotServing);
    assert_eq!(next_health().unwrap_err().code(), Code::Unavailable);
    assert_eq!(raw::status(working).code(), Code::Ok);
    assert!(client.closes_cleanly());
    assert_eq!(ticks.receive().unwrap().results.len(), 8);
    assert_eq!(ticks.receive().unwrap_err().code(), Code::Unavailable);
    assert!(server.wait().success() && !server.log().contains(FORCED), "{}", server.log());
}

#[test]
fn it_exits_when_the_grace_period_is_over_whatever_clients_do() {
    let mut server = Server::with(&["--grace-period=0.5", "--receive-timeout=1000"]);
    let mut client = Raw::connect(&server);
    let _never_sent = client.open("Intercept", &[]);
    assert_eq!(client.call("InterceptBatch", &[], &[]).code(), Code::Ok);
    server.terminate();
    assert!(server.wait().success());
    eventually(|| server.log().contains(FORCED));
}

#[test]
fn during_the_delay_it_is_not_ready_and_still_answers() {
    // With an admin port there is a delay by default.
    for flags in [&["--shutdown-delay=100", "--grace-period=200"][..], &[]] {
        let server = Server::with(&[flags, &["--admin-listen=127.0.0.1:0"]].concat());
        assert_eq!(server.admin_get("/readyz").0, 200);
        server.terminate();
        eventually(|| !server.is_serving());
        assert_eq!((server.admin_get("/readyz").0, server.admin_get("/livez").0), (503, 200));
        server.solve(valid()).hit();
    }
}

#[test]
fn an_old_connection_is_sent_away_in_good_order() {
    let server = Server::with(&["--max-connection-age=0.2"]);
    let mut client = Raw::connect(&server);
    let (slow, mut request) = client.open("InterceptBatch", &[]);
    let (stream, _requests) = client.open("InterceptStream", &[]);
    assert_eq!(raw::status(stream).code(), Code::Unavailable);
    request.send_data(raw::framed(&[]), true).unwrap();
    assert_eq!(raw::status(slow).code(), Code::Ok);
    drop((request, _requests));
    assert!(client.closes_cleanly());
    server.solve(valid()).hit();
}

#[test]
fn sigterm_while_loading_stops_the_process() {
    let folder = tempfile::tempdir().unwrap();
    let level = folder.path().join("endless.obj");
    let succeeds = |program: &str, argument: &[&str]| {
        assert!(std::process::Command::new(program).args(argument).status().unwrap().success())
    };
    succeeds("mkfifo", &[level.to_str().unwrap()]);
    let mut server = support::server::leadshot()
        .args(["--listen=127.0.0.1:0", "--levels"])
        .arg(folder.path())
        .spawn()
        .unwrap();
    // This returns once the server has begun to read.
    let _pipe = std::fs::File::create(level).unwrap();
    succeeds("sh", &["-c", &format!("kill -TERM {}", server.id())]);
    // Success shows that it handled the signal, as a container's first process must.
    assert!(server.wait().unwrap().success());
}
