//! One `Intercept` call in process, for each strategy, flight and motion.
//!
//! `cargo bench --bench solvers`

use std::hint::black_box;
use std::time::Instant;

use leadshot_engine::{Encoding, Engine};
use prost::Message;
use serde_json::{Value, json};
use support::message;
use support::proto::{InterceptRequest, InterceptResponse};

const CALLS: u32 = 100;

/// `changes` are pairs of a field of the request and what to add to it or put in its place.
fn measure(name: &str, changes: Value) {
    let mut request = json!({
        "target": {"position": {"x": 150, "y": 2, "z": 40}, "velocity": {"x": 4, "z": -4}, "radius": 0.5},
        "projectile": {"speed": 90, "gravity": {"y": -9.81}},
        "strategy": "STRATEGY_BRACKETING",
    });
    for (field, change) in changes.as_object().unwrap() {
        match change {
            Value::Object(parts) => request[field].as_object_mut().unwrap().extend(parts.clone()),
            other => request[field] = other.clone(),
        }
    }
    let (engine, request) = (Engine::default(), message::<InterceptRequest>(request).encode_to_vec());
    let solve = || engine.call("Intercept", Encoding::Protobuf, black_box(&request)).unwrap();
    InterceptResponse::decode(&solve()[..]).unwrap().hit();
    let (start, mut least) = (Instant::now(), f64::MAX);
    while start.elapsed().as_millis() < 500 {
        let before = Instant::now();
        (0..CALLS).for_each(|_| drop(black_box(solve())));
        least = least.min(before.elapsed().as_secs_f64());
    }
    println!("| {name} | {:.2} µs |", least * 1e6 / f64::from(CALLS));
}

fn strategies() {
    for (name, gravity) in [("straight", 0.0), ("gravity", -9.81)] {
        for strategy in ["CLOSED_FORM", "BRACKETING", "STEP_HALVING", "FORWARD_INTEGRATION"] {
            let changes = json!({"strategy": format!("STRATEGY_{strategy}"), "projectile": {"gravity": {"y": gravity}}});
            measure(&format!("strategy/{strategy}/{name}"), changes);
        }
    }
}

fn flights() {
    let jolt = json!({"engine": "PHYSICS_ENGINE_JOLT", "tick": 0.02});
    for (name, projectile, arc) in [
        ("linear drag", json!({"linear_drag": 0.1}), "LOW"),
        ("thrust", json!({"thrust": 30, "burn_time": 1}), "LOW"),
        ("stepped", json!({"linear_drag": 0.05, "stepping": jolt}), "LOW"),
        ("quadratic drag", json!({"quadratic_drag": 0.002}), "LOW"),
        ("quadratic drag, lob", json!({"quadratic_drag": 0.002}), "HIGH"),
    ] {
        let changes = json!({"projectile": projectile, "arc": format!("ARC_CHOICE_{arc}")});
        measure(&format!("flight/{name}"), changes);
    }
}

fn motions() {
    let times: Vec<_> = (-300..=0).map(|step| f64::from(step) / 30.0).collect();
    let positions: Vec<_> =
        times.iter().flat_map(|time| [150.0 + 4.0 * time.sin(), 2.0, 40.0 - 4.0 * time.sin()]).collect();
    let history = json!({"up": {"y": 1}, "times": times, "positions": positions});
    let waypoints = json!([{"x": 154, "y": 2, "z": 36}, {"x": 151, "y": 2, "z": 40}]);
    for (name, target) in [
        ("acceleration", json!({"acceleration": {"x": 1}})),
        ("turn", json!({"turn": {"axis": {"y": 1}, "rate": 40}})),
        ("route", json!({"velocity": null, "route": {"waypoints": waypoints, "speed": 6, "looped": true}})),
        ("walker", json!({"walker": {"up": {"y": 1}}})),
        ("history", json!({"position": null, "velocity": null, "history": history})),
    ] {
        measure(&format!("motion/{name}"), json!({"target": target}));
    }
}

fn main() {
    println!("| Shot | Time |\n|---|---|");
    strategies();
    flights();
    motions();
}
