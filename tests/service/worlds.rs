//! `TickWorld`: opening, sequence, expiry, limits and whose world is whose.

use serde_json::{Value, json};
use support::http::JSON;
use support::patrol::{GUARD, Patrol};
use support::server::{Server, eventually};
use support::world::Ticker;
use support::world::{World, wall};
use support::{message, valid};
use tonic::{Code, Status};
use tonic_types::StatusExt;

use crate::secrets::{MUTUAL, Secrets, TLS, TOKENS};

fn walled() -> Value {
    json!({"put_obstacles": [wall("wall", 5.0)]})
}

fn shot() -> Value {
    json!({"requests": [valid()]})
}

fn reason<T: std::fmt::Debug>(result: Result<T, Status>) -> (Code, String) {
    let status = result.unwrap_err();
    (status.code(), status.get_details_error_info().unwrap().reason)
}

fn unknown() -> (Code, String) {
    (Code::NotFound, "UNKNOWN_WORLD".to_owned())
}

#[test]
fn a_world_outlasts_its_connection_until_it_is_closed_or_opened_again() {
    let server = Server::with(&["--admin-listen=127.0.0.1:0"]);
    let (mut world, mut other) = (World::new(server.channel(), "one"), World::new(server.channel(), "two"));
    world.tick(walled());
    world.channel = server.channel();
    assert_eq!([world.tick(shot()).verdicts(), other.tick(shot()).verdicts()], [["wall"], ["hit"]]);
    assert!(server.metric("open_worlds") == 2.0 && server.metric("world_bytes") > 0.0);

    for _retry in 0..2 {
        let last = world.call(message(json!({"sequence": 2, "close": true, "tick": shot()})));
        assert_eq!(last.unwrap().verdicts(), ["wall"]);
    }
    world.sequence = 3;
    assert_eq!(reason(world.try_tick(shot())), unknown());

    other.tick(walled());
    other.sequence = 0;
    assert_eq!(other.tick(shot()).verdicts(), ["hit"]);
    assert_eq!(["open_worlds", "world_bytes"].map(|series| server.metric(series)), [1.0, 0.0]);
}

#[test]
fn a_repeat_is_answered_but_not_recorded_and_a_gap_is_refused() {
    let server = Server::start();
    let mut world = World::new(server.channel(), "sequence");
    world.tick(walled());
    let tick =
        json!({"tick": 7, "observations": [{"track": "a", "time": 1}, {"time": 1}], "requests": [valid()]});
    let (mut again, first) = (world.clone(), world.tick(tick.clone()));
    assert_eq!((first.tick, first.errors.len()), (7, 1));
    assert_eq!(again.clone().tick(tick), first);

    let lost = (Code::FailedPrecondition, "LOST_TICK".to_owned());
    assert_eq!(reason(again.try_tick(json!({"remove_obstacles": ["wall"]}))), lost);
    for request in [
        json!({"sequence": 0}),
        json!({"sequence": 3}),
        json!({"sequence": u64::MAX}),
        json!({"open": true, "sequence": 2}),
    ] {
        assert_eq!(reason(world.call(message(request))), lost);
    }
    assert_eq!(world.tick(shot()).verdicts(), ["wall"]);
}

#[test]
fn json_callers_have_tracks_and_can_tell_the_failures_apart() {
    let server = Server::start();
    let post = |request: Value| {
        server.post(
            "TickWorld",
            &[JSON],
            support::merged(json!({"world": "Sixteen-letters_1"}), &request).to_string(),
        )
    };
    let failure = |request| {
        let reply = post(request);
        format!("{} {} {}", reply.status, reply.json()["code"], reply.json()["message"])
    };
    assert!(failure(json!({"sequence": 1})).starts_with(r#"404 "not_found""#));
    let seen = |time: f64| json!([{"track": "a", "time": time, "position": {"x": 10, "y": time}}]);
    assert_eq!(post(json!({"open": true, "tick": {"observations": seen(0.0)}})).status, 200);
    let request = json!({"target": {"history": {"up": {"z": 1}, "track": "a"}, "radius": 0.5}, "projectile": {"speed": 100}});
    let answer =
        post(json!({"sequence": "1", "tick": {"observations": seen(0.1), "requests": [request]}})).json();
    assert_eq!(answer["tick"]["results"][0]["response"]["outcome"], "OUTCOME_HIT");
    assert!(failure(json!({"sequence": 5})).starts_with(r#"400 "failed_precondition""#));
    for name in ["", "short", &"long".repeat(33), "sixteen letters and spaces", "../../../../../../x"] {
        assert!(
            failure(json!({"world": name, "open": true})).starts_with(r#"400 "invalid_argument" "world "#)
        );
    }
}

#[test]
fn worlds_are_bounded_in_number_and_expire_when_idle() {
    let server = Server::with(&["--max-worlds=1", "--admin-listen=127.0.0.1:0"]);
    let mut first = World::new(server.channel(), "first");
    first.clone().tick(shot());
    first.tick(shot());
    let refusal = World::new(server.channel(), "second").try_tick(shot()).unwrap_err();
    assert!(refusal.code() == Code::ResourceExhausted && refusal.message().contains("--max-worlds"));
    assert_eq!(server.metric(r#"shed_total{limit="max-worlds"}"#), 1.0);

    let server = Server::with(&["--world-timeout=0.2", "--admin-listen=127.0.0.1:0"]);
    let mut world = World::new(server.channel(), "idle");
    world.tick(walled());
    eventually(|| server.metric("open_worlds") + server.metric("world_bytes") == 0.0);
    assert_eq!(reason(world.try_tick(shot())), unknown());
}

#[test]
fn a_call_that_times_out_can_be_repeated() {
    let server = Server::start();
    let mountain = json!({"id": "mountain", "voxels": {"origin": {"x": 5, "y": -9, "z": -9}, "size": 1, "count_x": 300, "count_y": 300, "count_z": 300, "runs": [0, 27_000_000]}});
    let mut world = World::new(server.channel(), "slow");
    world.tick(json!({}));
    let tick = json!({"put_obstacles": [mountain], "observations": [{"track": "a"}], "requests": [valid()]});
    let request = json!({"world": world.name, "sequence": 1, "tick": tick});
    server.post("TickWorld", &[JSON, "connect-timeout-ms: 5"], request.to_string());
    let answer = world.tick(tick);
    assert_eq!((answer.verdicts(), answer.errors), (vec!["mountain".to_owned()], Vec::new()));
}

#[test]
fn each_token_and_certificate_has_its_own_names() {
    let secrets = Secrets::new();
    let server = secrets.serve(&[TLS[0], TLS[1], MUTUAL, TOKENS]);
    let caller = |certificate, token, sequence| World {
        token: Some(token),
        sequence,
        ..World::new(secrets.channel(&server, Some(certificate)), "a-hidden-name")
    };
    caller("client", "first-secret", 0).tick(walled());
    for (certificate, token) in [("client", "second-secret"), ("colleague", "first-secret")] {
        assert_eq!(reason(caller(certificate, token, 1).try_tick(shot())), unknown());
        assert_eq!(caller(certificate, token, 0).tick(shot()).verdicts(), ["hit"]);
    }
    assert_eq!(caller("renewed", "first-secret", 1).tick(shot()).verdicts(), ["wall"]);
    assert!(!server.log().contains("a-hidden-name"));
}

#[test]
fn memory_stops_growing_and_old_names_make_way() {
    let server =
        Server::with(&["--max-learnt-bytes=100000", "--max-learnt-names=2", "--admin-listen=127.0.0.1:0"]);
    let world = &mut World::new(server.channel(), "bounded");
    let mut bytes_after = |patrol: Patrol| {
        patrol.play(world, 30);
        world.tick(json!({"forget": [patrol.track]}));
        server.metric("world_bytes")
    };
    let full = bytes_after(GUARD);
    assert!((90_000.0..110_000.0).contains(&full) && bytes_after(GUARD) == full, "{full}");
    assert!(
        ["second", "third"]
            .map(|learn_as| bytes_after(Patrol { learn_as, ..GUARD }))
            .iter()
            .all(|&bytes| bytes < 110_000.0)
    );

    let seen = [("a", "one"), ("b", "two"), ("c", "three")].map(|(track, learn_as)| Patrol {
        track,
        learn_as,
        ..GUARD
    });
    let tick = world.tick(json!({"observations": seen.each_ref().map(|patrol| patrol.seen(0.0)), "requests": [seen[2].request()]}));
    assert!(
        tick.errors.len() == 1
            && tick.errors[0].field == "observations[2].learn_as"
            && tick.errors[0].message.contains("--max-learnt-names")
    );
    assert_eq!(tick.verdicts(), ["hit"]);
}
