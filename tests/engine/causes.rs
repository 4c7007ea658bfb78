//! A miss names its cause: each kind of failure is planted for each weapon.

use serde_json::{Value, json};
use support::proto::Outcome;
use support::{assert_near, cuboid, merged};

use crate::harness::Engine;

/// Each hits a target at x = 60.
fn weapons() -> Vec<(&'static str, Value)> {
    let thrown = |launch: Value| json!({"projectile": merged(json!({"gravity": {"y": -10}}), &launch)});
    let turret = json!({"forward": {"z": 1}, "up": {"y": 1}, "yaw_rate": 180, "pitch_rate": 90});
    let (splash, bounce) = (json!({"radius": 3}), json!({"count": 2, "restitution": 0.5}));
    let jolt = json!({"engine": "PHYSICS_ENGINE_JOLT", "tick": 0.02});
    vec![
        ("bullet", json!({"projectile": {"speed": 40}})),
        ("shell", thrown(json!({"speed": 40, "quadratic_drag": 0.002}))),
        ("ball", thrown(json!({"speed": 40, "linear_drag": 0.05, "stepping": jolt, "spin": {"curve": 0.1}}))),
        ("throw", thrown(json!({"apex_height": 10}))),
        ("mortar", thrown(json!({"elevation": 60}))),
        ("timed", thrown(json!({"flight_time": 2}))),
        ("bow", thrown(json!({"speed_range": {"min": 10, "max": 40}}))),
        ("rocket", json!({"projectile": {"speed": 40, "splash": splash}})),
        ("grenade", thrown(json!({"speed": 40, "splash": splash, "bounce": bounce, "fuse": 3}))),
        ("flak", thrown(json!({"speed": 40, "splash": splash, "fuse": 3, "proximity": 2}))),
        ("missile", json!({"projectile": {"speed": 40, "homing": {"turn_rate": 90}, "lifetime": 4}})),
        ("turret", merged(thrown(json!({"speed": 40})), &json!({"shooter": {"turret": turret}}))),
        ("bomb", merged(thrown(json!({"speed": 0, "inherit_velocity": 1})), &bomber())),
    ]
}

fn bomber() -> Value {
    json!({"shooter": {"position": {"x": -60, "y": 20}, "velocity": {"x": 20}, "max_wait": 10}})
}

fn at_target(weapon: &Value) -> Value {
    merged(json!({"target": {"position": {"x": 60}, "radius": 1}}), weapon)
}

fn obstacle(id: &str, shape: Value) -> Value {
    json!({"surroundings": {"obstacles": [merged(shape, &json!({"id": id}))]}})
}

#[test]
fn each_failure_of_each_weapon_has_its_own_outcome() {
    let (engine, mut wrong) = (Engine::new(), Vec::new());
    let friend = json!({"sphere": {"center": {"x": 60, "z": 1.6}, "radius": 0.3}, "friendly": true});
    let facing_away = json!({"forward": {"z": 1}, "up": {"y": 1}, "min_yaw": -10, "max_yaw": 10});
    let failures = [
        (Outcome::Hit, json!({})),
        (Outcome::Blocked, obstacle("bunker", cuboid([60.0, 0.0, 0.0], [8.0; 3]))),
        (Outcome::Expired, json!({"projectile": {"lifetime": 0.5}})),
        (Outcome::Expired, json!({"projectile": {"fuse": 0.5, "splash": {"radius": 3}}})),
        (Outcome::TooClose, json!({"min_range": 500})),
        (
            Outcome::Unsafe,
            merged(obstacle("friend", friend), &json!({"projectile": {"splash": {"radius": 500}}})),
        ),
        (Outcome::OutOfTraverse, json!({"shooter": {"turret": facing_away}})),
    ];
    for (name, weapon) in weapons() {
        for (outcome, changes) in &failures {
            // A missile turns by itself, and a bomb has no barrel.
            if *outcome == Outcome::OutOfTraverse && ["missile", "bomb"].contains(&name) {
                continue;
            }
            for waiting in
                [json!({}), json!({"shooter": {"max_wait": 10}, "target": {"velocity": {"x": 0.01}}})]
            {
                let request = merged(merged(at_target(&weapon), changes), &waiting);
                let response = engine.solve(request.clone());
                if response.outcome() != *outcome {
                    wrong.push(format!(
                        "a {name} gets {:?}, and not {outcome:?}: {request}",
                        response.outcome()
                    ));
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_wait_that_never_hits_gives_the_closest_miss_of_any_launch() {
    let engine = Engine::new();
    let bomb = merged(at_target(&weapons().pop().unwrap().1), &json!({"target": {"position": {"z": 6}}}));
    for (request, outcome) in
        [(bomb.clone(), Outcome::Unreachable), (merged(bomb, &json!({"aim": {"y": -1}})), Outcome::Miss)]
    {
        let response = engine.solve(request);
        assert_eq!(response.outcome(), outcome);
        assert_near(response.attempt().miss_distance, 6.0, 0.01);
        assert_near(response.attempt().launch_time, 4.0, 0.02);
    }
}

#[test]
fn a_wait_that_never_hits_gives_the_first_launch_that_is_ruled_out() {
    // It comes into range after 4 seconds, behind a wall.
    let request = json!({
        "shooter": {"max_wait": 8}, "target": {"position": {"x": 80}, "velocity": {"x": -5}},
        "projectile": {"speed": 20, "gravity": {"y": -10}},
    });
    let engine = Engine::new();
    let open = engine.solve(request.clone());
    let walled =
        engine.solve(merged(request, &obstacle("wall", cuboid([5.0, 0.0, 0.0], [0.1, 500.0, 500.0]))));
    assert_eq!((walled.outcome(), &*walled.blocked_by), (Outcome::Blocked, "wall"));
    assert!(open.hit().launch_time > 3.0);
    assert_near(walled.attempt().launch_time, open.hit().launch_time, 0.02);
}

#[test]
fn a_short_fuse_shows_where_it_bursts() {
    let response = Engine::new()
        .solve(at_target(&json!({"projectile": {"speed": 40, "fuse": 1, "splash": {"radius": 3}}})));
    assert_eq!((response.outcome(), response.attempt().damage), (Outcome::Expired, Some(0.0)));
    support::assert_at(response.attempt().burst_point, [40.0, 0.0, 0.0], 1e-6);
}

#[test]
fn a_surface_is_preferred_only_for_half_a_blast_or_more() {
    let engine = Engine::new();
    let hovering = |height: f64| {
        let response = engine.solve(json!({
            "shooter": {"position": {"y": 5}}, "target": {"position": {"x": 30, "y": height}, "radius": 1},
            "projectile": {"speed": 40, "splash": {"radius": 10, "prefer_surface": true}},
            "surroundings": {"obstacles": [support::floor()]},
        }));
        response.hit().damage()
    };
    assert_near(hovering(5.8), 0.52, 0.01);
    assert_eq!(hovering(6.2), 1.0);
}
