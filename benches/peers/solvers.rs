//! One shot for each strategy, flight and motion, with no wire.

use std::time::Duration;

use criterion::{Criterion, criterion_group, criterion_main};
use serde_json::{Value, json};

/// `changes` are pairs of a field of the request and what to add to it or put in its place.
fn measure(criterion: &mut Criterion, name: &str, changes: Value) {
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
    let solve = leadshot::benchmarks::solver(&request.to_string());
    assert!(solve(), "{name} does not hit");
    criterion.bench_function(name, |bencher| bencher.iter(&solve));
}

fn strategies(criterion: &mut Criterion) {
    for (name, gravity) in [("straight", 0.0), ("gravity", -9.81)] {
        for strategy in ["CLOSED_FORM", "BRACKETING", "STEP_HALVING", "FORWARD_INTEGRATION"] {
            let changes = json!({"strategy": format!("STRATEGY_{strategy}"), "projectile": {"gravity": {"y": gravity}}});
            measure(criterion, &format!("strategy/{strategy}/{name}"), changes);
        }
    }
}

fn flights(criterion: &mut Criterion) {
    let jolt = json!({"engine": "PHYSICS_ENGINE_JOLT", "tick": 0.02});
    for (name, projectile, arc) in [
        ("linear drag", json!({"linear_drag": 0.1}), "LOW"),
        ("thrust", json!({"thrust": 30, "burn_time": 1}), "LOW"),
        ("stepped", json!({"linear_drag": 0.05, "stepping": jolt}), "LOW"),
        ("quadratic drag", json!({"quadratic_drag": 0.002}), "LOW"),
        ("quadratic drag, lob", json!({"quadratic_drag": 0.002}), "HIGH"),
    ] {
        let changes = json!({"projectile": projectile, "arc": format!("ARC_CHOICE_{arc}")});
        measure(criterion, &format!("flight/{name}"), changes);
    }
}

fn motions(criterion: &mut Criterion) {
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
        measure(criterion, &format!("motion/{name}"), json!({"target": target}));
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().warm_up_time(Duration::from_millis(200)).measurement_time(Duration::from_secs(1));
    targets = strategies, flights, motions
}
criterion_main!(benches);
