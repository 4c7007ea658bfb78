//! Costly work is bounded, shed and stopped, and the rest goes on beside it.

use prost::Message;
use serde_json::json;
use support::proto::{InterceptBatchRequest, InterceptRequest};
use support::raw::{self, Raw};
use support::server::{Server, eventually};
use support::ticks::Ticks;
use support::{costly, message, valid};
use tonic::Code;

use crate::limits::assert_names;

/// It has room for one costly call, and no limit on how long that runs.
fn narrow_server() -> Server {
    Server::with(&["--workers=1", "--max-costly-calls=1", "--max-work=1000000000000"])
}

/// Minutes of work.
fn endless_batch() -> Vec<u8> {
    InterceptBatchRequest { requests: vec![message(costly(1_000_000)); 20_000], surroundings: None }
        .encode_to_vec()
}

fn has_room(server: &Server) -> bool {
    server.call(message(costly(200_000))).is_ok()
}

/// Starts a call that fills the server, and waits until it has.
fn fill(server: &Server, client: &mut Raw) -> (h2::client::ResponseFuture, h2::SendStream<bytes::Bytes>) {
    let (response, mut request) = client.open("InterceptBatch", &[]);
    request.send_data(raw::framed(&endless_batch()), true).unwrap();
    // A probe that became costly could take the place first. One this large is shed unread instead,
    // and if it is read it holds nothing to solve.
    let probe = raw::field(100, &vec![0; 1_000_000]);
    eventually(|| Raw::connect(server).call("InterceptBatch", &[], &probe).code() == Code::ResourceExhausted);
    (response, request)
}

#[test]
fn costly_calls_are_shed_first() {
    let server = narrow_server();
    let _running = fill(&server, &mut Raw::connect(&server));
    assert_names(
        &server.call(message(costly(200_000))).unwrap_err(),
        Code::ResourceExhausted,
        "--max-costly-calls",
    );
    server.solve(valid()).hit();
    assert_eq!(server.call(message(costly(30_000))).unwrap().iterations, 30_000);
    assert!(server.is_serving());

    let mut ticks = Ticks::open(server.client()).unwrap();
    assert!(
        ticks.exchange(json!({"requests": [costly(200_000)]})).errors[0]
            .message
            .contains("--max-costly-calls")
    );
    assert!(ticks.exchange(json!({"requests": [valid()]})).errors.is_empty());
}

#[test]
fn work_stops_when_its_caller_cancels_or_goes() {
    let server = narrow_server();
    let mut client = Raw::connect(&server);
    fill(&server, &mut client).1.send_reset(h2::Reason::CANCEL);
    eventually(|| has_room(&server));

    let _running = fill(&server, &mut client);
    client.drop_connection();
    eventually(|| has_room(&server));
}

#[test]
fn work_stops_at_its_deadline_and_the_server_says_so() {
    let server = narrow_server();
    let mut client = Raw::connect(&server);
    let deadline = [("grpc-timeout", "200m")];
    assert_eq!(client.call("InterceptBatch", &deadline, &endless_batch()).code(), Code::DeadlineExceeded);
    eventually(|| has_room(&server));
    let (idle_stream, _requests) = client.open("InterceptStream", &deadline);
    assert_eq!(raw::status(idle_stream).code(), Code::DeadlineExceeded);
}

#[test]
fn where_a_shot_is_solved_does_not_change_its_answer() {
    let requests: Vec<InterceptRequest> =
        [10, 19_000, 21_000, 100_000].map(|iterations| message(costly(iterations))).into();
    let server = Server::with(&["--workers=4"]);
    let alone: Vec<_> = requests.iter().map(|request| server.call(request.clone()).unwrap()).collect();
    assert_eq!(server.solve_all(&requests), alone);
    assert_eq!(Server::with(&["--workers=1"]).solve_all(&requests), alone);
}
