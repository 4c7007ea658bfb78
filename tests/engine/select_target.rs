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
