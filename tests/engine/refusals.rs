//! Bad input: every refusal names its field.

use leadshot_engine::Ceilings;
use serde_json::{Value, json};
use support::proto::InterceptBatchRequest;
use support::{merged, message, valid};

use crate::harness::{Engine, INVALID_ARGUMENT};

/// Checks that `patch` makes a valid request fail on `field`, alone and in a batch, with a message
/// that also has `words`. Returns the reason.
#[track_caller]
pub fn refused(engine: &Engine, patch: Value, field: &str, words: &str) -> &'static str {
    let request = merged(valid(), &patch);
    let error = engine.call(message(request.clone())).expect_err(&patch.to_string());
    assert_eq!(error.reason.code(), INVALID_ARGUMENT, "{patch}");
    assert!(error.message.starts_with(field) && error.message.contains(words), "{patch}: {error}");
    assert_eq!(error.field.as_deref(), Some(field), "{patch}");

    let batch: InterceptBatchRequest = message(json!({"requests": [valid(), request, valid()]}));
    let [Ok(_), Err(item), Ok(_)] = &engine.batch(batch)[..] else { panic!("{patch} did not fail alone") };
    assert_eq!(
        (item.code, item.field.as_str(), item.message.as_str()),
        (INVALID_ARGUMENT, field, &*error.message)
    );
    error.reason.name()
}

/// A patch that sets the field at `path`.
fn setting(path: &str, value: Value) -> Value {
    path.rsplit('.').fold(value, |inner, key| json!({key: inner}))
}

fn turret(fields: Value) -> Value {
    json!({"shooter": {"turret": merged(json!({"forward": {"x": 1}, "up": {"y": 1}}), &fields)}})
}

fn launch(fields: Value) -> Value {
    json!({"projectile": merged(json!({"gravity": {"y": -10}}), &fields)})
}

fn instead_of_speed(fields: Value) -> Value {
    let mut patch = launch(fields);
    patch["projectile"]["speed"] = Value::Null;
    patch
}

fn stepping(fields: Value) -> Value {
    let stepping = merged(json!({"engine": "PHYSICS_ENGINE_JOLT", "tick": 0.02}), &fields);
    json!({"projectile": {"linear_drag": 0.1, "stepping": stepping}})
}

#[test]
fn missing_fields() {
    let engine = Engine::new();
    for (patch, field) in [
        (json!({"target": null}), "target"),
        (json!({"target": {"position": null}}), "target.position"),
        (json!({"projectile": null}), "projectile"),
        (json!({"projectile": {"speed": null}}), "projectile.launch"),
        (json!({"target": {"turn": {"rate": 1}}}), "target.turn.axis"),
        (json!({"target": {"route": {}}}), "target.route.speed"),
        (json!({"handicap": {"spread": 1}}), "handicap.seed"),
        (turret(json!({"up": null})), "shooter.turret.up"),
        (turret(json!({"forward": null})), "shooter.turret.forward"),
        (stepping(json!({"engine": null})), "projectile.stepping.engine"),
        (stepping(json!({"tick": null})), "projectile.stepping.tick"),
        (stepping(json!({"engine": "PHYSICS_ENGINE_CUSTOM"})), "projectile.stepping.order"),
    ] {
        assert_eq!(refused(&engine, patch, field, "is required"), "MISSING_FIELD");
    }
}

#[test]
fn a_missing_drag_is_refused_with_the_engines_default() {
    let engine = Engine::new();
    for (name, default) in [("JOLT", "0.05"), ("GODOT", "0.1"), ("PHYSX", "is 0"), ("RAPIER", "is 0")] {
        let patch =
            json!({"projectile": {"stepping": {"engine": format!("PHYSICS_ENGINE_{name}"), "tick": 0.02}}});
        refused(&engine, patch, "projectile.linear_drag", default);
    }
}

#[test]
fn numbers_that_cannot_be_used() {
    let engine = Engine::new();
    let signed = "shooter.position.x shooter.velocity.y target.position.z target.velocity.x target.acceleration.y \
        projectile.gravity.z projectile.wind.x";
    let unsigned = "shooter.delay shooter.barrel_length target.radius target.route.speed projectile.speed \
        projectile.inherit_velocity projectile.linear_drag projectile.quadratic_drag projectile.thrust \
        projectile.burn_time projectile.radius projectile.lifetime limits.max_time limits.tolerance limits.step \
        handicap.lead_fraction";
    for field in signed.split_whitespace().chain(unsigned.split_whitespace()) {
        for (value, words) in
            [(json!("NaN"), "finite"), (json!("-Infinity"), "finite"), (json!(1e200), "too large")]
        {
            assert_eq!(refused(&engine, setting(field, value), field, words), "INVALID_VALUE");
        }
    }
    for field in unsigned.split_whitespace() {
        refused(&engine, setting(field, json!(-1)), field, "negative");
    }
    let route = json!({"target": {"route": {"speed": 1, "waypoints": [{}, {"y": "NaN"}]}}});
    refused(&engine, route, "target.route.waypoints[1].y", "finite");
}

#[test]
fn values_out_of_range() {
    let engine = Engine::new();
    for (patch, field, words) in [
        (json!({"strategy": 99}), "strategy", "unknown value 99"),
        (json!({"arc": -1}), "arc", "unknown value -1"),
        (stepping(json!({"engine": 50})), "projectile.stepping.engine", "unknown"),
        (stepping(json!({"order": 50})), "projectile.stepping.order", "unknown"),
        (stepping(json!({"tick": 1e-30})), "projectile.stepping.tick", "at least"),
        (json!({"path_points": 1}), "path_points", "2 or more"),
        (json!({"projectile": {"speed": 0}}), "projectile.speed", "projectile.thrust"),
        (instead_of_speed(json!({"hitscan": false})), "projectile.hitscan", "false"),
        (instead_of_speed(json!({"min_speed": false})), "projectile.min_speed", "false"),
        (instead_of_speed(json!({"flight_time": 0})), "projectile.flight_time", "above zero"),
        (instead_of_speed(json!({"apex_height": -1})), "projectile.apex_height", "negative"),
        (instead_of_speed(json!({"elevation": 90})), "projectile.elevation", "below 90"),
        (json!({"target": {"turn": {"axis": {}}}}), "target.turn.axis", "zero"),
        (json!({"handicap": {"seed": 1, "spread": 181}}), "handicap.spread", "0 to 180"),
        (json!({"handicap": {"seed": 1, "accuracy": 35}}), "handicap.accuracy", "0 to 1"),
        (turret(json!({"yaw_rate": -1})), "shooter.turret.yaw_rate", "negative"),
        (turret(json!({"max_pitch": 91})), "shooter.turret.max_pitch", "-90 to 90"),
    ] {
        assert_eq!(refused(&engine, patch, field, words), "INVALID_VALUE");
    }
}

#[test]
fn fields_that_do_not_go_together_are_both_named() {
    let engine = Engine::new();
    let with =
        |strategy: &str, patch: Value| merged(patch, &json!({"strategy": format!("STRATEGY_{strategy}")}));
    let beam =
        |fields: Value| instead_of_speed(merged(json!({"hitscan": true, "gravity": {"y": 0}}), &fields));
    let stepped = |fields: Value| merged(stepping(json!({})), &json!({"projectile": fields}));
    let apex = instead_of_speed(json!({"apex_height": 1}));
    let hull = json!({"turn": {"axis": {"y": 1}}, "parts": [{"sphere": {"radius": 1}, "value": 1}]});
    for (patch, one, other) in [
        (beam(json!({"gravity": {"y": -1}})), "projectile.gravity", "projectile.hitscan"),
        (beam(json!({"linear_drag": 1})), "projectile.linear_drag", "projectile.hitscan"),
        (beam(json!({"thrust": 1})), "projectile.thrust", "projectile.hitscan"),
        (beam(json!({"stepping": {}})), "projectile.stepping", "projectile.hitscan"),
        (beam(json!({"acceleration": {"x": 1}})), "projectile.acceleration", "projectile.hitscan"),
        (beam(json!({"friction": 1})), "projectile.friction", "projectile.hitscan"),
        (
            instead_of_speed(json!({"elevation": 1, "gravity": {"y": 0}})),
            "projectile.elevation",
            "projectile.gravity",
        ),
        (merged(apex.clone(), &json!({"aim": {"x": 1}})), "aim", "projectile.speed"),
        (
            json!({"aim": {"x": 1}, "handicap": {"seed": 1, "lead_fraction": 0}}),
            "handicap.lead_fraction",
            "aim",
        ),
        (
            json!({"arc": 2, "projectile": {"radius": 1, "homing": {"turn_rate": 9}}}),
            "arc",
            "projectile.homing",
        ),
        (stepping(json!({"engine": 5, "discrete": true})), "projectile.stepping.discrete", "JOLT"),
        (json!({"aim": {"x": 1}, "arc": "ARC_CHOICE_LOW"}), "arc", "aim"),
        (json!({"target": {"flight": {"speed": 1}}}), "target.flight.launch", "a target"),
        (
            json!({"target": {"flight": {"wind": {"x": 1}}}}),
            "target.flight.wind",
            "target.flight.linear_drag",
        ),
        (json!({"shooter": {"hull": hull}}), "shooter.hull.parts[0].value", "a hull"),
        (merged(apex.clone(), &json!({"arc": "ARC_CHOICE_HIGH"})), "arc", "projectile.apex_height"),
        (json!({"arc": "ARC_CHOICE_HIGH"}), "arc", "projectile.gravity"),
        (launch(json!({"wind": {"x": 1}})), "projectile.wind", "projectile.linear_drag"),
        (launch(json!({"burn_time": 1})), "projectile.burn_time", "projectile.thrust"),
        (stepped(json!({"linear_drag": 50})), "projectile.linear_drag", "projectile.stepping.tick"),
        (stepping(json!({"engine": "PHYSICS_ENGINE_UNREAL"})), "projectile.linear_drag", "stepping.engine"),
        (stepping(json!({"order": 1})), "projectile.stepping.order", "projectile.stepping.engine"),
        (json!({"target": {"velocity": {"x": 1}, "route": {"speed": 1}}}), "target.velocity", "target.route"),
        (json!({"handicap": {"seed": 1, "accuracy": 0.5}}), "handicap.accuracy", "target.radius"),
        (turret(json!({"forward": {"x": 0, "y": -2}})), "shooter.turret.forward", "shooter.turret.up"),
        (turret(json!({"min_yaw": 0})), "shooter.turret.min_yaw", "shooter.turret.max_yaw"),
        (
            turret(json!({"min_yaw": -200, "max_yaw": 200})),
            "shooter.turret.max_yaw",
            "shooter.turret.min_yaw",
        ),
        (
            turret(json!({"min_pitch": 5, "max_pitch": 0})),
            "shooter.turret.min_pitch",
            "shooter.turret.max_pitch",
        ),
        (
            turret(json!({"min_pitch": 45, "pitch_rate": 9})),
            "shooter.turret.pitch",
            "shooter.turret.min_pitch",
        ),
        (with("CLOSED_FORM", launch(json!({"linear_drag": 1}))), "strategy", "projectile.linear_drag"),
        (with("CLOSED_FORM", launch(json!({"thrust": 1}))), "strategy", "projectile.thrust"),
        (with("CLOSED_FORM", stepping(json!({}))), "strategy", "projectile.stepping"),
        (with("CLOSED_FORM", turret(json!({"yaw_rate": 1}))), "strategy", "shooter.turret.yaw_rate"),
        (with("CLOSED_FORM", json!({"target": {"route": {"speed": 1}}})), "strategy", "target.route"),
        (with("FORWARD_INTEGRATION", beam(json!({}))), "strategy", "projectile.hitscan"),
        (with("STEP_HALVING", apex), "strategy", "projectile.apex_height"),
    ] {
        assert_eq!(refused(&engine, patch, one, other), "CONFLICTING_FIELDS");
    }
}

#[test]
fn ceilings_are_named_and_also_cap_the_defaults() {
    let engine = Engine::with(Ceilings {
        max_iterations: 50,
        max_time: 2.0,
        max_tolerance: 0.5,
        max_step: 1.0,
        max_path_points: 8,
        ..Ceilings::DEFAULT
    });
    for (field, value, words) in [
        ("limits.max_iterations", 51, "ceiling of 50 (--max-iterations)"),
        ("limits.max_time", 3, "ceiling of 2 (--max-time)"),
        ("limits.tolerance", 1, "ceiling of 0.5 (--max-tolerance)"),
        ("limits.step", 2, "ceiling of 1 (--max-step)"),
        ("path_points", 9, "ceiling of 8 (--max-path-points)"),
    ] {
        assert_eq!(refused(&engine, setting(field, json!(value)), field, words), "ABOVE_CEILING");
    }
    let far = engine.solve(merged(valid(), &json!({"target": {"position": {"x": 30}}})));
    assert_eq!(far.outcome().as_str_name(), "OUTCOME_UNREACHABLE");
    assert_eq!(
        engine.solve(merged(valid(), &json!({"strategy": "STRATEGY_FORWARD_INTEGRATION"}))).iterations,
        50
    );
}
