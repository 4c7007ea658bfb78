//! Choosing whom to shoot.

use leadshot_engine::Error;
use serde_json::{Value, json};
use support::proto::{SelectTargetRequest, SelectTargetResponse};
use support::{cuboid, merged, message};

use crate::harness::Engine;

fn select(changes: Value) -> Result<SelectTargetResponse, Error> {
    let request: SelectTargetRequest =
        message(merged(json!({"request": {"projectile": {"speed": 20}}}), &changes));
    let engine = Engine::new();
    engine.select(request)
}

fn chosen(changes: Value) -> i32 {
    let response = select(changes).unwrap();
    assert_eq!(response.response.inspect(|response| _ = response.hit()).is_some(), response.candidate >= 0);
    response.candidate
}

fn at(x: f64, z: f64) -> Value {
    json!({"position": {"x": x, "z": z}})
}

fn moving(x: f64, speed: f64) -> Value {
    json!({"position": {"x": x}, "velocity": {"x": speed}})
}

#[test]
fn it_passes_over_whoever_is_out_of_range() {
    assert_eq!(
        chosen(
            json!({"candidates": [moving(51.0, -99.0), at(50.0, 0.0)], "sight_range": 50, "preference": 2})
        ),
        1
    );
    assert_eq!(chosen(json!({"candidates": [at(51.0, 0.0)], "sight_range": 50})), -1);
    assert_eq!(chosen(json!({})), -1);
}

#[test]
fn it_passes_over_whoever_is_outside_the_cone() {
    let candidates = [at(-5.0, 0.0), at(10.0, 10.1), at(20.0, 20.0)];
    assert_eq!(chosen(json!({"candidates": candidates, "facing": {"x": 3}, "field_of_view": 90})), 2);
    assert_eq!(chosen(json!({"candidates": candidates, "facing": {"x": 3}})), 0);
}

#[test]
fn it_passes_over_whoever_is_hidden_even_from_a_lob() {
    let wall = merged(cuboid([5.0, 0.0, 0.0], [0.1, 1.0, 1.0]), &json!({"id": "wall"}));
    let request = json!({"projectile": {"gravity": {"y": -10}}, "surroundings": {"obstacles": [wall]}});
    let selection = json!({"request": request, "candidates": [at(10.0, 0.0), at(0.0, 20.0)]});
    assert_eq!(chosen(selection.clone()), 1);
    assert_eq!(chosen(merged(selection, &json!({"request": {"ignore_obstacles": ["wall"]}}))), 0);
}

#[test]
fn it_passes_over_whoever_cannot_be_hit() {
    assert_eq!(chosen(json!({"candidates": [moving(5.0, 30.0), at(40.0, 0.0)]})), 1);
    assert_eq!(
        chosen(json!({"candidates": [at(40.0, 0.0)], "request": {"projectile": {"lifetime": 1}}})),
        -1
    );
}

#[test]
fn it_honours_each_preference() {
    let candidates =
        [at(60.0, 0.0), moving(20.0, 15.0), moving(40.0, -20.0), moving(20.0, 15.0), moving(40.0, -20.0)];
    for (preference, index) in [("UNSPECIFIED", 1), ("NEAREST", 1), ("SOONEST_HIT", 2), ("LIKELIEST_HIT", 0)]
    {
        assert_eq!(
            chosen(json!({"candidates": candidates, "preference": format!("PREFERENCE_{preference}")})),
            index
        );
    }
    let slow_turret = json!({"shooter": {"turret": {"forward": {"x": 1}, "up": {"y": 1}, "yaw_rate": 30}}});
    assert_eq!(
        chosen(
            json!({"request": slow_turret, "candidates": [at(-10.0, 0.0), at(60.0, 0.0)], "preference": 2})
        ),
        1
    );
}

#[test]
fn its_shot_is_the_one_that_intercept_gives() {
    let selected = select(json!({"candidates": [moving(30.0, 3.0)]})).unwrap().response;
    assert_eq!(
        selected,
        Some(Engine::new().solve(json!({"target": moving(30.0, 3.0), "projectile": {"speed": 20}})))
    );
}

#[test]
fn a_refusal_has_the_whole_path() {
    for (changes, field) in [
        (json!({"request": null}), "request "),
        (json!({"request": {"target": at(1.0, 0.0)}}), "request.target "),
        (json!({"request": {"projectile": {"speed": -1}}}), "request.projectile.speed "),
        (json!({"request": {"surroundings": {"level": "none"}}}), "request.surroundings.level "),
        (json!({"candidates": [at(1.0, 0.0), {}]}), "candidates[1].position "),
        (
            json!({"request": {"strategy": 1}, "candidates": [at(1.0, 0.0), {"position": {}, "route": {"speed": 1}}]}),
            "candidates[1] ",
        ),
        (json!({"field_of_view": 90}), "facing "),
        (json!({"field_of_view": 400}), "field_of_view "),
        (json!({"sight_range": -1}), "sight_range "),
        (json!({"preference": 9}), "preference "),
    ] {
        let error = select(changes).unwrap_err();
        assert!(error.message.starts_with(field), "{error}");
    }
}

#[test]
fn one_part_must_be_in_range_in_the_cone_and_in_plain_sight() {
    // A pole from (10, 0) to (40, 30) in x and z, whose far end is seen 37 degrees from x.
    let pole = json!({"position": {"x": 25, "z": 15}, "hitboxes": [
        {"capsule": {"start": {"x": -15, "z": -15}, "end": {"x": 15, "z": 15}, "radius": 0.5}},
    ]});
    let near_end_hidden = json!({"surroundings": {"obstacles": [cuboid([5.0, 0.0, 0.0], [0.1, 5.0, 3.0])]}});
    let (near_end, far_end) =
        (json!({"facing": {"x": 1}, "field_of_view": 30}), json!({"facing": {"z": 1}, "field_of_view": 116}));
    let sees =
        |parts: [&Value; 2]| chosen(merged(merged(json!({"candidates": [pole]}), parts[0]), parts[1])) == 0;
    let (hidden, in_range, nothing) =
        (json!({"request": near_end_hidden}), json!({"sight_range": 20}), json!({}));
    for alone in [&hidden, &in_range, &near_end, &far_end] {
        assert!(sees([alone, &nothing]), "{alone}");
    }
    assert!(
        sees([&in_range, &near_end])
            && sees([&hidden, &far_end])
            && sees([&hidden, &json!({"sight_range": 40})])
    );
    assert!(!sees([&hidden, &in_range]) && !sees([&hidden, &near_end]) && !sees([&in_range, &far_end]));
}
