//! JSON over HTTP/1.1, gRPC-Web, cross-origin access and the playground's files.

use prost::Message;
use prost_reflect::DynamicMessage;
use serde_json::{Value, json};
use support::http::{JSON, Reply, exchange};
use support::proto::{InterceptRequest, InterceptResponse};
use support::random::Random;
use support::server::{Server, block_on};
use support::{costly, descriptor_of, merged, message, planting, raw, valid};

/// prost-reflect's JSON, which shares no code with the server's.
fn printed<M: Message + prost::Name>(message: &M) -> Value {
    let dynamic = DynamicMessage::decode(descriptor_of::<M>(), &message.encode_to_vec()[..]).unwrap();
    serde_json::to_value(dynamic).unwrap()
}

#[track_caller]
fn assert_refused(reply: &Reply, status: u16, code: &str, words: &str) {
    assert_eq!((reply.status, reply.json()["code"].as_str()), (status, Some(code)), "{}", reply.text());
    assert!(reply.json()["message"].as_str().unwrap().contains(words), "{}", reply.text());
}

#[test]
fn json_and_grpc_answer_alike_in_both_spellings() {
    let server = Server::start();
    let reports = include_str!("../data/reports.jsonl").lines();
    let reports = reports
        .map(|line| serde_json::from_str::<Value>(line).unwrap())
        .filter(|case| case["expect"]["outcome"] != "INVALID_ARGUMENT")
        .map(|mut case| case["request"].take())
        .filter(|request| request["candidates"].is_null());
    let planted =
        (0..100).map(|seed| printed(&planting::any_weapon(&mut Random::new(seed)).place_target().request));
    let extras = json!({"path_points": 3, "include_alternatives": true, "handicap": {"seed": u64::MAX.to_string(), "spread": "1"}});
    for request in reports.chain(planted).chain([merged(valid(), &extras)]) {
        let expected = printed(&server.solve(request.clone()));
        for spelling in [printed(&message::<InterceptRequest>(request.clone())), request] {
            assert_eq!(server.post("Intercept", &[JSON], spelling.to_string()).json(), expected);
        }
    }
}

#[test]
fn every_unary_method_is_there() {
    let server = Server::start();
    let call = |method, request: &Value| server.post(method, &[JSON], request.to_string()).json();
    let batch = json!({"requests": [valid(), {}, valid()]});
    let expected = block_on(server.client().intercept_batch(tonic::Request::new(message(batch.clone()))));
    assert_eq!(call("InterceptBatch", &batch), printed(expected.unwrap().get_ref()));
    let volley = json!({"projectile": {"speed": 10}, "shooter_positions": [0, 0, 0], "targetPositions": [5, 0, 0, "NaN", 0, 0]});
    let expected = json!({"outcomes": ["OUTCOME_HIT", "OUTCOME_INVALID"], "launchVelocities": [10.0, 0.0, 0.0, 0.0, 0.0, 0.0], "flightTimes": [0.5, 0.0]});
    assert_eq!(call("InterceptVolley", &volley), expected);
    assert_eq!(
        call("SelectTarget", &json!({"request": {"projectile": {"speed": 1}}})),
        json!({"candidate": -1})
    );
}

#[test]
fn a_request_is_read_however_it_was_saved_or_sent() {
    let server = Server::start();
    let text = serde_json::to_string_pretty(&valid()).unwrap().replace('\n', "\r\n");
    let expected = printed(&server.solve(valid()));
    let marked = format!("\u{feff}{text}");
    for saved in [marked.encode_utf16().flat_map(u16::to_le_bytes).collect(), marked.into_bytes()] {
        assert_eq!(
            server.post("Intercept", &["Content-Type: Application/JSON; charset=utf-8"], saved).json(),
            expected
        );
    }
    let chunks: String = text.chars().map(|letter| format!("1\r\n{letter}\r\n")).collect();
    assert_eq!(
        server.post("Intercept", &[JSON, "transfer-encoding: chunked"], chunks + "0\r\n\r\n").json(),
        expected
    );
    let binary = message::<InterceptRequest>(valid()).encode_to_vec();
    let reply = server.post("Intercept", &["content-type: application/proto"], binary);
    assert_eq!(printed(&InterceptResponse::decode(&reply.body[..]).unwrap()), expected);
}

#[test]
fn bad_json_gets_a_400_that_names_the_cause() {
    let server = Server::start();
    for (text, words) in [
        (r#"{"projectile": {"sped": 1}}"#, "projectile: unknown field 'sped'"),
        (r#"{"projectile": {"speed": 1, "hitscan": true}}"#, "'hitscan' does not go with 'speed'"),
        (r#"{"pathPoints": 2, "path_points": 3}"#, "given twice"),
        (r#"{"path_points": 2.5}"#, "path_points: invalid value"),
        (r#"{"path_points": -1}"#, "path_points: invalid value"),
        (r#"{"arc": "HIGH"}"#, "ARC_CHOICE_HIGH"),
        (r#"{"target": {"position": [1, 2, 3]}}"#, "target.position: invalid type: sequence"),
        (r#"{"ignore_obstacles": "a"}"#, "expected a list"),
        (r#"{"ignore_obstacles": [null]}"#, "ignore_obstacles[0]"),
        (r#"{"target": {"radius": 1e999}}"#, "target.radius: number out of range"),
        (r#"{"target": {"position": {"x": null}}}"#, "target.position.x: is null"),
        (
            r#"{"target": {"hitboxes": [{"cuboid": {"rotation": {"w": null}}}]}}"#,
            "cuboid.rotation.w: is null",
        ),
        (r#"{"target": null}"#, "target is required"),
        ("", "line 1"),
        (&"[".repeat(100_000), "expected an object"),
        (&format!(r#"{{"target": {}"#, r#"{"target": "#.repeat(100_000)), "unknown field 'target'"),
    ] {
        assert_refused(&server.post("Intercept", &[JSON], text), 400, "invalid_argument", words);
    }
}

#[test]
fn limits_tokens_deadlines_and_metrics_hold_for_json() {
    let tokens = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&tokens, "secret").unwrap();
    let flags = ["--max-message-bytes=1000000", "--admin-listen=127.0.0.1:0", "--token-file"];
    let server = Server::with(&[&flags[..], &[tokens.path().to_str().unwrap()]].concat());
    let (token, request) = ("authorization: Bearer secret", valid().to_string());
    assert_refused(&server.post("Intercept", &[JSON], &request), 401, "unauthenticated", "token");
    assert_eq!(server.post("Intercept", &[JSON, token], &request).status, 200);

    let padding = " ".repeat(2_000_000);
    let chunked = format!("{:x}\r\n{padding}\r\n0\r\n\r\n", padding.len());
    for (header, body) in [("x: y", &padding), ("transfer-encoding: chunked", &chunked)] {
        let reply = server.post("Intercept", &[JSON, token, header], body);
        assert_refused(&reply, 429, "resource_exhausted", "--max-message-bytes");
    }
    let crowd = json!({"requests": vec![json!({}); 300_000]}).to_string();
    assert_refused(
        &server.post("InterceptBatch", &[JSON, token], crowd),
        400,
        "invalid_argument",
        "--max-batch-items",
    );
    let slow = json!({"requests": vec![costly(1_000_000); 300]}).to_string();
    let reply = server.post("InterceptBatch", &[JSON, token, "connect-timeout-ms: 20"], slow);
    assert_refused(&reply, 504, "deadline_exceeded", "deadline");

    let metrics = server.admin_get("/metrics").1;
    for (code, count) in [("OK", 1), ("UNAUTHENTICATED", 1), ("RESOURCE_EXHAUSTED", 2)] {
        assert!(metrics.contains(&format!("method=\"Intercept\",code=\"{code}\"}} {count}")), "{metrics}");
    }
}

#[test]
fn what_is_not_a_connect_call_is_told_why() {
    let server = Server::start();
    for (method, headers, status, code, words) in [
        ("InterceptStream", &[JSON][..], 404, "unimplemented", "unary"),
        ("Intercept", &["content-type: text/plain"], 415, "invalid_argument", "application/json"),
        ("Intercept", &[JSON, "content-encoding: br"], 501, "unimplemented", "gzip or identity"),
        ("Intercept", &[JSON, "connect-timeout-ms: soon"], 400, "invalid_argument", "connect-timeout-ms"),
    ] {
        assert_refused(&server.post(method, headers, "{}"), status, code, words);
    }
    assert_eq!(exchange(&server.address, "GET /leadshot.v1.AimService/Intercept", &[], b"").status, 405);
}

#[test]
fn grpc_web_carries_answers_and_refusals() {
    let server = Server::start();
    let call = |request| {
        let framed = raw::framed(&message::<InterceptRequest>(request).encode_to_vec());
        server.post("Intercept", &["content-type: application/grpc-web+proto"], framed)
    };
    let (reply, expected) = (call(valid()), raw::framed(&server.solve(valid()).encode_to_vec()));
    assert!(reply.body.windows(expected.len()).any(|part| part == expected));
    assert!(reply.text().contains("grpc-status:0"));
    assert!(call(json!({})).head.contains("grpc-status: 3"));
}

#[test]
fn other_origins_are_let_in_only_by_flag() {
    let allowed = |server: &Server, origin: &str| {
        let origin = format!("origin: {origin}");
        let asks = [&origin[..], "access-control-request-method: POST"];
        let preflight = exchange(&server.address, "OPTIONS /leadshot.v1.AimService/Intercept", &asks, b"");
        let call = server.post("Intercept", &[JSON, &origin], "{}");
        [preflight, call].map(|reply| reply.head.contains("access-control-allow-origin"))
    };
    assert_eq!(allowed(&Server::start(), "https://game.example"), [false; 2]);
    let server = Server::with(&["--allow-origin=https://Game.example/"]);
    assert_eq!(allowed(&server, "https://game.example"), [true; 2]);
    assert_eq!(allowed(&server, "https://other.example"), [false; 2]);
}

#[test]
fn the_playground_is_served_only_by_flag() {
    let get = |server: &Server, path| exchange(&server.address, &format!("GET {path}"), &[], b"");
    assert_eq!(get(&Server::start(), "/").status, 404);
    let server = Server::with(&["--playground"]);
    let page = get(&server, "/");
    assert!(page.text().contains("<html") && page.head.contains("default-src 'self'"));
    assert_eq!(get(&server, "/playground/../mod.rs").status, 404);
}

#[test]
fn a_bad_item_in_a_json_batch_fails_alone_and_a_misspelt_field_fails_the_call() {
    let server = Server::start();
    let batch = |items: &str| {
        server.post("InterceptBatch", &[JSON], format!(r#"{{"requests": [{}, {items}, {0}]}}"#, valid()))
    };
    for (item, field) in [
        (r#"{"target": {"position": {"x": 1e+9999}}}"#, "target.position.x"),
        ("null", ""),
        ("7", ""),
        (r#"{"projectile": {"speed": "fast"}}"#, "projectile.speed"),
        (r#"{"ignoreObstacles": [null]}"#, "ignoreObstacles[0]"),
        (r#"{"strategy": "STRATEGY_GUESSING"}"#, "strategy"),
    ] {
        let results = &batch(item).json()["results"];
        assert_eq!([0, 2].map(|index| &results[index]["response"]["outcome"]), ["OUTCOME_HIT"; 2], "{item}");
        assert_eq!(
            (&results[1]["error"]["code"], results[1]["error"]["field"].as_str().unwrap_or("")),
            (&3.into(), field)
        );
    }
    for items in [r#"{"targte": {}}"#, r#"null, {"targte": {}}"#, "{"] {
        assert_eq!(batch(items).status, 400, "{items}");
    }
}
