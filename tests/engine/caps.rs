//! Speed caps: those that engines have by default, and given ones that a flight never reaches.

use serde_json::{Value, json};
use support::proto::{Outcome, Strategy};
use support::{merged, message, referee, simulator};

use crate::harness::Engine;

fn shot(engine: &str, speed: f64) -> Value {
    let stepping = json!({"engine": format!("PHYSICS_ENGINE_{engine}"), "tick": 1.0 / 60.0});
    json!({
        "shooter": {}, "target": {"position": {"x": 100}},
        "projectile": {"speed": speed, "gravity": {"y": -9.81}, "linear_drag": 0, "stepping": stepping},
    })
}

#[test]
fn a_shot_past_its_engines_default_cap_needs_max_speed_and_then_hits() {
    let engine = Engine::new();
    for (name, cap) in
        [("JOLT", 500.0), ("GODOT_JOLT", 500.0), ("RAPIER", 400.0), ("BOX2D_V2", 120.0), ("BOX2D_V3", 400.0)]
    {
        engine.solve(shot(name, cap - 1.0)).hit();
        let error = engine.call(message(shot(name, cap + 1.0))).unwrap_err();
        assert_eq!(error.field.as_deref(), Some("projectile.max_speed"));
        for advice in [&format!("Send {cap},"), "pixels", "before npm 0.20"] {
            assert!(error.message.contains(advice), "{error}");
        }
        let request = message(merged(shot(name, 1.5 * cap), &json!({"projectile": {"max_speed": cap}})));
        referee::check(&request, engine.call(request.clone()).unwrap().hit()).unwrap();
    }
    for name in ["PHYSX", "GODOT", "AVIAN", "UNREAL"] {
        engine.solve(shot(name, 5000.0)).hit();
    }
}

#[test]
fn a_cap_that_is_reached_only_at_the_end_of_the_last_tick_still_holds() {
    let engine = Engine::new();
    // It gains 10 a tick, and hits early in the first and in the sixth.
    for (depth, cap) in [(2.0, 107), (63.0, 159)] {
        let request = message(json!({
            "shooter": {}, "target": {"position": {"y": -depth}},
            "projectile": {
                "speed": 100, "gravity": {"y": -100}, "linear_drag": 0, "max_speed": cap,
                "stepping": {"engine": "PHYSICS_ENGINE_UNREAL", "tick": 0.1},
            },
        }));
        simulator::check_hit(&request, engine.call(request.clone()).unwrap().hit()).unwrap();
    }
}

#[test]
fn every_flight_of_an_answer_counts() {
    let (engine, slow) = (Engine::new(), shot("BOX2D_V2", 110.0));
    let shell = json!({"velocity": {"y": 130}, "flight": merged(slow["projectile"].clone(), &json!({"speed": null}))});
    for (changes, field) in [
        (json!({"target": {"position": {"y": -300}}}), "projectile"),
        (json!({"shooter": {"velocity": {"x": 20}}, "projectile": {"inherit_velocity": 1}}), "projectile"),
        (json!({"projectile": {"speed": null, "flight_time": 0.5}}), "projectile"),
        (json!({"projectile": {"thrust": 60, "burn_time": 0.2, "quadratic_drag": 1e-4}}), "projectile"),
        (
            json!({"target": {"position": {"y": -100}}, "include_alternatives": true, "projectile": {"speed": 112}}),
            "projectile",
        ),
        (json!({"aim": {"y": -1}, "target": null}), "projectile"),
        (json!({"target": shell, "projectile": {"speed": 900, "stepping": null}}), "target.flight"),
    ] {
        let error = engine.call(message(merged(slow.clone(), &changes))).unwrap_err();
        assert_eq!(error.field, Some(format!("{field}.max_speed")), "{changes}");
    }
}

#[test]
fn every_call_minds_the_default_cap() {
    let (engine, fast) = (Engine::new(), shot("BOX2D_V2", 180.0));
    let (request, target) = (json!({"projectile": fast["projectile"]}), &fast["target"]);
    let selected = engine.select(message(json!({"request": request, "candidates": [target]})));
    assert_eq!(selected.unwrap_err().field.unwrap(), "request.projectile.max_speed");
    let assigned = engine
        .assign(message(json!({"gunners": [{"request": request}], "candidates": [{"target": target}]})));
    assert_eq!(assigned.unwrap_err().field.unwrap(), "gunners[0].request.projectile.max_speed");

    let volley = |changes: Value| {
        let projectile = merged(shot("BOX2D_V2", 110.0)["projectile"].clone(), &changes);
        let arrays = json!({"projectile": projectile, "shooter_positions": [0, 0, 0], "target_positions": [100, 0, 0, 100, -300, 0]});
        engine.volley(message(arrays)).unwrap().outcomes().collect::<Vec<_>>()
    };
    assert_eq!(volley(json!({})), [Outcome::Hit, Outcome::Invalid]);
    assert_eq!(volley(json!({"max_speed": 120})), [Outcome::Hit; 2]);
}

#[test]
fn a_cap_that_is_never_reached_changes_nothing() {
    let engine = Engine::new();
    let plain =
        json!({"target": {"position": {"x": 100}}, "projectile": {"speed": 60, "gravity": {"y": -9.81}}});
    let out_of_reach = merged(plain.clone(), &json!({"target": {"position": {"x": 1000}}}));
    for (request, cap) in [(plain.clone(), 61.0), (shot("JOLT", 60.0), 500.0), (out_of_reach, 500.0)] {
        let capped = merged(request.clone(), &json!({"projectile": {"max_speed": cap}}));
        assert_eq!(engine.solve(capped), engine.solve(request));
    }
    let dive = merged(
        plain,
        &json!({"shooter": {}, "target": {"position": {"y": -100}}, "projectile": {"max_speed": 61}}),
    );
    let response = engine.solve(dive.clone());
    assert_eq!(response.strategy(), Strategy::Shooting);
    referee::check(&message(dive), response.hit()).unwrap();
}

#[test]
fn a_cap_that_could_not_change_the_answer_is_not_asked_for() {
    let engine = Engine::new();
    let outcome = |speed: f64, changes: Value| {
        let falling = merged(shot("BOX2D_V2", speed), &json!({"projectile": {"gravity": {"y": -9.81}}}));
        engine.solve(merged(falling, &changes)).outcome()
    };
    assert_eq!(outcome(30.0, json!({"aim": {"x": 1, "y": 1}, "target": {"radius": 1}})), Outcome::Miss);
    assert_eq!(outcome(100.0, json!({"target": {"position": {"x": 2000}}})), Outcome::Unreachable);
    assert_eq!(outcome(119.9, json!({"target": {"position": {"x": 100, "y": 10}}})), Outcome::Hit);
}
