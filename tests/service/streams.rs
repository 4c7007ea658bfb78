//! `InterceptStream`.

use std::time::Duration;

use prost::Message;
use serde_json::{Value, json};
use support::proto::{InterceptStreamRequest, InterceptStreamResponse};
use support::raw::{self, Raw};
use support::server::{Server, block_on, eventually, unpack};
use support::ticks::Ticks;
use support::{costly, cuboid, merged, message, valid};
use tonic::Code;

/// Each result's outcome, or the field or message of its error.
fn summary(response: InterceptStreamResponse) -> Vec<String> {
    let describe = |result| match unpack(result) {
        Ok(response) => response.outcome().as_str_name()["OUTCOME_".len()..].to_owned(),
        Err(error) if error.field.is_empty() => error.message,
        Err(error) => error.field,
    };
    response.results.into_iter().map(describe).collect()
}

fn wall() -> Value {
    json!({"obstacles": [cuboid([5.0, 0.0, 0.0], [1.0; 3])]})
}

#[test]
fn ticks_are_answered_in_order_whatever_they_cost() {
    let server = Server::start();
    let mut ticks = Ticks::open(server.client()).unwrap();
    for tick in 0..60 {
        ticks.send(json!({"tick": tick, "requests": vec![if tick % 7 == 0 { costly(50_000) } else { valid() }; tick % 5]}));
    }
    for tick in 0..50 {
        let response = ticks.receive().unwrap();
        assert_eq!((response.tick, response.results.len() as u64), (tick, tick % 5));
    }
    assert_eq!(ticks.close(), 10);
}

#[test]
fn each_stream_remembers_its_own_surroundings() {
    let server = Server::start();
    let (mut ticks, mut other) =
        (Ticks::open(server.client()).unwrap(), Ticks::open(server.client()).unwrap());
    let requests = json!([valid(), merged(valid(), &json!({"surroundings": {}}))]);
    assert_eq!(
        summary(ticks.exchange(json!({"requests": requests, "surroundings": wall()}))),
        ["BLOCKED", "HIT"]
    );
    assert_eq!(summary(ticks.exchange(json!({"requests": requests}))), ["BLOCKED", "HIT"]);
    assert_eq!(summary(other.exchange(json!({"requests": requests}))), ["HIT", "HIT"]);
    assert_eq!(summary(ticks.exchange(json!({"requests": requests, "surroundings": {}}))), ["HIT", "HIT"]);
}

#[test]
fn bad_items_and_bad_surroundings_do_not_end_it() {
    let server = Server::with(&["--max-obstacles=2"]);
    let mut ticks = Ticks::open(server.client()).unwrap();
    let requests = json!([valid(), {}, merged(valid(), &json!({"surroundings": wall()}))]);
    for (surroundings, field) in [
        (json!({"level": "nowhere"}), "surroundings.level"),
        (json!({"obstacles": [{}, {}, {}]}), "surroundings.obstacles"),
    ] {
        let response = ticks.exchange(json!({"requests": requests, "surroundings": surroundings}));
        assert_eq!(response.errors.iter().map(|error| &error.field).collect::<Vec<_>>(), [field]);
        assert_eq!(summary(response), [field, "target", "BLOCKED"]);
        // They stay refused: the shot must not be called clear of walls that were never read.
        assert_eq!(summary(ticks.exchange(json!({"requests": [valid()]}))), [field]);
    }
    assert_eq!(summary(ticks.exchange(json!({"requests": [valid()], "surroundings": {}}))), ["HIT"]);
}

#[test]
fn a_tick_that_is_too_much_fails_alone_and_keeps_its_surroundings() {
    let server = Server::with(&["--max-work=50000"]);
    let mut ticks = Ticks::open(server.client()).unwrap();
    let response =
        ticks.exchange(json!({"tick": 9, "requests": [valid(), costly(100_000)], "surroundings": wall()}));
    assert_eq!((response.tick, response.errors[0].code), (9, Code::ResourceExhausted.into()));
    assert!(
        response.results.len() == 2 && summary(response).iter().all(|message| message.contains("--max-work"))
    );
    assert_eq!(summary(ticks.exchange(json!({"requests": [valid()]}))), ["BLOCKED"]);
}

#[test]
fn a_reader_that_stalls_is_pushed_back_on_and_holds_up_nobody() {
    let server = Server::start();
    let mut client = Raw::connect(&server);
    let (_unread, mut requests) = client.open("InterceptStream", &[]);
    let tick: InterceptStreamRequest = message(json!({"requests": vec![valid(); 500]}));
    let mut unsent = bytes::Bytes::from(raw::framed(&tick.encode_to_vec()).repeat(1500));
    let offered = unsent.len();
    block_on(async {
        requests.reserve_capacity(offered);
        let patience = Duration::from_millis(500);
        while let Ok(Some(Ok(room))) =
            tokio::time::timeout(patience, std::future::poll_fn(|cx| requests.poll_capacity(cx))).await
        {
            requests.send_data(unsent.split_to(room), false).unwrap();
        }
    });
    assert!(
        offered > 16 << 20 && offered - unsent.len() < 2 << 20,
        "it took {} bytes",
        offered - unsent.len()
    );
    assert_eq!(client.call("InterceptBatch", &[], &[]).code(), Code::Ok);
}

#[test]
fn what_a_stream_keeps_counts_against_memory_and_what_it_has_answered_does_not() {
    let server = Server::with(&["--max-buffered-bytes=800000"]);
    let client = server.client();
    let mut idle = Ticks::open(client.clone()).unwrap();
    assert!(idle.exchange(json!({"requests": vec![valid(); 10_000]})).errors.is_empty());

    let crowd = json!({"obstacles": vec![json!({"sphere": {"radius": 1}}); 600]});
    let mut first = Ticks::open(client.clone()).unwrap();
    eventually(|| first.exchange(json!({"surroundings": crowd})).errors.is_empty());
    let mut second = Ticks::open(client).unwrap();
    assert!(
        second.exchange(json!({"surroundings": crowd})).errors[0].message.contains("--max-buffered-bytes")
    );
    assert_eq!(summary(second.exchange(json!({"requests": [valid()]}))), ["surroundings"]);
    drop(first);
    eventually(|| second.exchange(json!({"surroundings": crowd})).errors.is_empty());
}

#[test]
fn items_that_are_refused_are_charged_for_the_tracks_that_they_name() {
    let server = Server::with(&["--max-work=200000"]);
    let mut ticks = Ticks::open(server.client()).unwrap();
    let seen: Vec<_> =
        (0..15_000).map(|step| json!({"track": "a", "time": f64::from(step) / 150.0})).collect();
    assert_eq!(ticks.exchange(json!({"observations": seen})).errors, []);
    let invalid = json!({"target": {"history": {"up": {"z": 1}, "track": "a"}}});
    let tick = ticks.exchange(json!({"requests": vec![invalid; 1000]}));
    assert!(tick.errors[0].message.contains("--max-work"), "{:?}", tick.errors);
}

#[test]
fn a_tick_whose_errors_do_not_fit_a_response_leaves_the_stream_open() {
    let server = Server::with(&["--max-response-bytes=2000"]);
    let mut ticks = Ticks::open(server.client()).unwrap();
    let tick = ticks.exchange(json!({"observations": vec![json!({}); 500], "requests": [valid()]}));
    assert!(tick.errors.last().unwrap().message.contains("more changes were refused"));
    unpack(tick.results[0].clone()).unwrap().hit();
    let tick = ticks.exchange(json!({"tick": 7, "requests": vec![json!({}); 500]}));
    assert!(
        tick.tick == 7 && tick.results.is_empty() && tick.errors[0].message.contains("--max-response-bytes")
    );
    assert_eq!(ticks.exchange(json!({"requests": [valid()]})).errors, []);
}

#[test]
fn a_stale_tick_makes_its_changes_and_solves_nothing() {
    let server = Server::with(&["--admin-listen=127.0.0.1:0"]);
    let mut ticks = Ticks::open(server.client()).unwrap();
    // The next three arrive while the first is being solved.
    ticks.send(json!({"requests": vec![support::costly(1_000_000); 8]}));
    let asking = json!({"requests": [support::valid()], "assign": {}});
    ticks.send(merged(
        asking.clone(),
        &json!({"skip_if_stale": true, "put_obstacles": [support::world::wall("wall", 5.0)]}),
    ));
    ticks.send(asking.clone());
    ticks.send(merged(asking, &json!({"skip_if_stale": true})));
    let [first, stale, patient, last] = [(); 4].map(|()| ticks.receive().unwrap());
    assert_eq!(
        support::server::unpack(first.results[0].clone()).unwrap().outcome(),
        support::proto::Outcome::IterationLimit
    );
    let error = support::server::unpack(stale.results[0].clone()).unwrap_err();
    assert_eq!(
        (error.code, stale.errors[0].code, stale.assigned),
        (Code::Aborted as i32, Code::Aborted as i32, None)
    );
    assert_eq!([patient.verdicts(), last.verdicts()], [["wall"]; 2]);
    assert_eq!(server.metric("stale_ticks_total"), 1.0);
    assert!(server.metric(r#"wait_seconds_sum{queue="stream"}"#) > 0.0);
    assert!(server.metric(r#"wait_seconds_count{queue="workers"}"#) > 0.0);
    let refused = support::world::World::new(server.channel(), "stale")
        .try_tick(json!({"skip_if_stale": true}))
        .unwrap_err();
    assert!(refused.message().starts_with("tick.skip_if_stale"), "{refused}");
}
