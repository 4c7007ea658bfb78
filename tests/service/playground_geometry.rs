//! The route from which the playground draws levels and terrain.

use std::fs;

use serde_json::{Value, json};
use support::http::{JSON, Reply, exchange};
use support::server::Server;
use support::{floor, merged};
use tempfile::TempDir;

const ROUTE: &str = "POST /playground/geometry";

fn ask(server: &Server, query: &Value) -> Reply {
    exchange(&server.address, ROUTE, &[JSON], query.to_string().as_bytes())
}

/// Along the x axis, from 0 to 10.
fn query(surroundings: Value) -> Value {
    json!({"surroundings": surroundings, "from": [0, 0, 0], "to": [10, 0, 0], "radius": 3})
}

/// Level ground at y = 0, of `cells` by `cells` unit squares about the origin.
fn plain(cells: usize) -> Value {
    let corner = -(cells as f64) / 2.0;
    json!({"obstacles": [{"id": "plain", "heightfield": {
        "origin": {"x": corner, "z": corner}, "columnStep": {"x": 1}, "rowStep": {"z": 1}, "up": {"y": 1},
        "columns": cells + 1, "heights": vec![0; (cells + 1).pow(2)],
    }}]})
}

#[track_caller]
fn assert_refused(reply: &Reply, status: u16, words: &str) {
    assert!(reply.status == status && reply.text().contains(words), "{} {}", reply.status, reply.text());
}

#[test]
fn it_lists_the_triangles_and_voxels_near_a_line_and_nothing_else() {
    let levels = TempDir::new().unwrap();
    let near_and_far = "v 5 0 0\nv 5 1 0\nv 5 0 1\nv 5 0 90\nv 5 1 90\nv 5 0 91\nf 1 2 3\nf 4 5 6\n";
    fs::write(levels.path().join("yard.obj"), near_and_far).unwrap();
    let server = Server::with(&["--playground", "--levels", levels.path().to_str().unwrap()]);
    let mesh = json!({"vertices": [9, 0, 0, 9, 2, 0, 9, 0, 2], "triangles": [0, 1, 2]});
    let voxels =
        json!({"origin": {"x": 2}, "size": 2, "countX": 1, "countY": 1, "countZ": 9, "runs": [0, 1, 7, 1]});
    let obstacles = json!([
        {"id": "sail", "mesh": mesh, "velocity": {"z": 50}},
        {"id": "blocks", "voxels": voxels},
        {"id": "ball", "sphere": {"radius": 1}},
        floor(),
    ]);
    assert_eq!(
        ask(&server, &query(json!({"level": "yard", "obstacles": obstacles}))).json(),
        json!({"radius": 3.0, "shapes": {
            "yard": {"triangles": [[[5.0, 0.0, 0.0], [5.0, 1.0, 0.0], [5.0, 0.0, 1.0]]], "boxes": []},
            "sail": {"triangles": [[[9.0, 0.0, 0.0], [9.0, 2.0, 0.0], [9.0, 0.0, 2.0]]], "boxes": []},
            "blocks": {"triangles": [], "boxes": [[[2.0, 0.0, 0.0], [4.0, 2.0, 2.0]]]},
        }})
    );
    assert_eq!(ask(&server, &query(json!({}))).json(), json!({"radius": 3.0, "shapes": {}}));
}

#[test]
fn too_many_triangles_shrink_the_radius_and_leave_no_hole_within_it() {
    let server = Server::with(&["--playground"]);
    let around_origin = json!({"to": [0, 0, 0], "radius": 1000});
    let answer = ask(&server, &merged(query(plain(200)), &around_origin)).json();
    let radius = answer["radius"].as_f64().unwrap();
    let triangles: Vec<[[f64; 3]; 3]> =
        serde_json::from_value(answer["shapes"]["plain"]["triangles"].clone()).unwrap();
    assert!(triangles.len() <= 10_000 && (20.0..40.0).contains(&radius), "{} in {radius}", triangles.len());
    // The largest square of whole cells that fits in that circle.
    let half = (radius / 2.0_f64.sqrt()).floor();
    let inside = |corners: &&[[f64; 3]; 3]| corners.iter().all(|[x, _, z]| x.abs().max(z.abs()) <= half);
    assert_eq!(triangles.iter().filter(inside).count() as f64, 2.0 * (2.0 * half).powi(2));
}

#[test]
fn a_heap_of_triangles_on_the_line_is_cut_off() {
    let mesh = json!({"vertices": [5, -1, -1, 5, 2, -1, 5, -1, 2], "triangles": ([0, 1, 2].repeat(10_500))});
    let heap = query(json!({"obstacles": [{"mesh": mesh}]}));
    let answer = ask(&Server::with(&["--playground"]), &heap).json();
    assert_eq!(answer["radius"], 0.0);
    assert_eq!(answer["shapes"][""]["triangles"].as_array().unwrap().len(), 10_000);
}

#[test]
fn a_bad_query_is_told_what_is_wrong() {
    let server = Server::with(&["--playground"]);
    for (change, status, words) in [
        (json!({"radius": 0}), 400, "radius must be above zero"),
        (json!({"radius": 1e300}), 400, "radius is 1e300, too large"),
        (json!({"to": [0, 1e300, 0]}), 400, "to[1] is 1e300"),
        (json!({"from": [0, 0]}), 400, "length 3"),
        (json!({"centre": 1}), 400, "unknown field `centre`"),
        (json!({"surroundings": 7}), 400, "surroundings cannot be read as JSON"),
        (json!({"surroundings": {"level": "moon"}}), 404, "no such level"),
        (json!({"surroundings": {"obstacles": [{"mesh": {}}]}}), 400, "obstacles[0].mesh.triangles"),
    ] {
        assert_refused(&ask(&server, &merged(query(json!({})), &change)), status, words);
    }
    let send = |start, headers, body: &[u8]| exchange(&server.address, start, headers, body);
    for body in [&b""[..], b"{", b"\xff", &[b'['; 100_000]] {
        assert_refused(&send(ROUTE, &[JSON], body), 400, "cannot be read as JSON");
    }
    assert_refused(&send(ROUTE, &["content-type: application/proto"], b""), 415, "must be application/json");
    assert_refused(&send("GET /playground/geometry", &[], b""), 405, "use POST");
}

#[test]
fn the_limits_on_a_call_hold_for_it() {
    for (flag, status) in [
        ("--max-message-bytes=2000", 429),
        ("--max-response-bytes=2000", 429),
        ("--max-work=2000", 429),
        ("--max-shape-bytes=2000", 400),
    ] {
        let server = Server::with(&["--playground", flag]);
        assert_eq!(ask(&server, &query(plain(2))).status, 200, "{flag}");
        assert_refused(&ask(&server, &query(plain(40))), status, flag.trim_end_matches("=2000"));
    }
}

#[test]
fn it_needs_the_flag_and_the_token() {
    let query = query(plain(2));
    assert_refused(&ask(&Server::start(), &query), 404, "no such method");
    let folder = TempDir::new().unwrap();
    let tokens = folder.path().join("tokens");
    fs::write(&tokens, "a-token-for-the-playground").unwrap();
    let server = Server::with(&["--playground", "--token-file", tokens.to_str().unwrap()]);
    assert_eq!(ask(&server, &query).status, 401);
    for (header, status) in
        [("authorization: Bearer wrong", 401), ("authorization: Bearer a-token-for-the-playground", 200)]
    {
        let reply = exchange(&server.address, ROUTE, &[JSON, header], query.to_string().as_bytes());
        assert_eq!(reply.status, status);
    }
}
