//! Requests that nest one search in another end in a verdict, at the default limits.

use glam::DVec3;
use serde_json::{Value, json};
use support::proto::Outcome;
use support::random::{Random, cases};
use support::{cuboid, floor, merged, message, players, referee};

use crate::harness::Engine;

fn turret(random: &mut Random) -> Value {
    json!({"shooter": {"turret": {
        "forward": {"x": 1}, "up": {"y": 1}, "yaw": random.uniform(-180.0, 180.0),
        "yaw_rate": random.uniform(15.0, 120.0), "pitch_rate": random.uniform(10.0, 60.0),
        "min_pitch": -10, "max_pitch": random.pick(&[30, 60, 85]),
    }}})
}

/// At a target that is behind a wall, and often out of range.
fn any_request(random: &mut Random) -> Value {
    let (position, speed) = (DVec3::new(random.uniform(15.0, 80.0), 1.0, 0.0), random.uniform(20.0, 60.0));
    let velocity = DVec3::new(random.uniform(-4.0, 4.0), 0.0, random.uniform(-4.0, 4.0));
    let size = [random.uniform(0.5, 5.0), random.uniform(2.0, 12.0), random.uniform(0.5, 5.0)];
    let wall = cuboid([position.x * random.uniform(0.3, 0.92), 0.0, 0.0], size);
    let jolt = json!({"engine": "PHYSICS_ENGINE_JOLT", "tick": 1.0 / 60.0});
    let flights = [
        json!({}),
        json!({"quadratic_drag": 0.003}),
        json!({"linear_drag": 0.05, "stepping": jolt}),
        json!({"linear_drag": 0.05, "stepping": jolt, "max_speed": 500}),
    ];
    let request = json!({
        "shooter": {"position": {"y": 1.5}},
        "target": {"position": {"x": position.x, "y": 1}, "velocity": {"x": velocity.x, "z": velocity.z}, "radius": 0.5},
        "projectile": merged(json!({"speed": speed, "gravity": {"y": -9.81}}), &flights[random.pick(&[0, 1, 2, 3])]),
        "surroundings": {"obstacles": [floor(), wall]},
    });
    let changes = match random.pick(&[0, 1, 2]) {
        0 => {
            let burst =
                json!({"fuse": random.uniform(0.5, 4.0), "splash": {"radius": random.uniform(1.0, 5.0)}});
            let mount = if random.chance(0.3) { turret(random) } else { json!({}) };
            merged(mount, &json!({"shooter": {"max_wait": 8}, "projectile": burst}))
        }
        1 => merged(turret(random), &json!({"projectile": {"speed": null, "speed_range": {"max": speed}}})),
        _ => {
            let rate = random.uniform(1.0, 4.0);
            let at =
                |time: f64| position + velocity * DVec3::new((rate * time).sin() / rate, 0.0, time - 3.0);
            let samples: Vec<_> =
                (0..30).map(|step| f64::from(step) / 10.0).map(|time| (time, at(time))).collect();
            let history = merged(players::history(&samples), &json!({"up": {"y": 1, "z": 0}}));
            let head = json!({"sphere": {"center": {"y": 0.7}, "radius": 0.15}, "value": 2});
            let hitboxes = [head, cuboid([0.0, -0.2, 0.0], [0.2, 0.7, 0.3])];
            let target =
                json!({"position": null, "velocity": null, "history": history, "hitboxes": hitboxes});
            merged(turret(random), &json!({"target": target}))
        }
    };
    merged(request, &changes)
}

#[test]
fn none_runs_out_of_iterations_and_every_hit_is_true() {
    let (engine, requests) = (Engine::new(), cases(150, any_request));
    let mut ran_out = Vec::new();
    for request in &requests {
        let response = engine.solve(request.clone());
        match response.outcome() {
            Outcome::IterationLimit => ran_out.push(request.to_string()),
            Outcome::Hit if request["target"]["history"].is_null() => {
                referee::check(&message(request.clone()), response.hit()).unwrap();
            }
            _ => {}
        }
    }
    assert!(ran_out.len() <= requests.len() / 10_000, "{} ran out: {ran_out:#?}", ran_out.len());
}

#[test]
fn one_part_of_a_search_leaves_iterations_for_the_rest() {
    for line in include_str!("../data/long_searches.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let response = Engine::new().solve(case["request"].clone());
        assert_eq!(response.outcome().as_str_name(), case["outcome"], "{}", case["name"]);
        if response.outcome() == Outcome::Hit {
            referee::check(&message(case["request"].clone()), response.hit()).unwrap();
        }
    }
}
