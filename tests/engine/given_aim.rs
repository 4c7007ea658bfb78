//! A request that gives its `aim`.

use glam::DVec3;
use serde_json::{Value, json};
use support::proto::{Outcome, SelectTargetRequest, Strategy};
use support::random::Random;
use support::{assert_at, assert_near, cuboid, floor, merged, message, players, xyz};

use crate::harness::Engine;

/// Level along x at 10 a second, from a height of 5.
fn level(patch: Value) -> Value {
    merged(json!({"shooter": {"position": {"y": 5}}, "aim": {"x": 2}, "projectile": {"speed": 10}}), &patch)
}

fn ahead(patch: Value) -> Value {
    merged(level(json!({"target": {"position": {"x": 20, "y": 5}, "radius": 1}})), &patch)
}

fn wall() -> Value {
    json!({"obstacles": [merged(cuboid([11.0, 5.0, 0.0], [1.0, 5.0, 5.0]), &json!({"id": "wall"}))]})
}

#[test]
fn with_no_target_it_says_where_the_flight_ends() {
    let engine = Engine::new();
    let falling = json!({"projectile": {"gravity": {"y": -10}}, "surroundings": {"obstacles": [floor()]}, "path_points": 3});
    let response = engine.solve(level(falling.clone()));
    let shot = response.attempt();
    assert_eq!((response.outcome(), response.strategy()), (Outcome::Miss, Strategy::Shooting));
    assert_near(shot.flight_time, 1.0, 1e-4);
    for point in [shot.impact_point, shot.contacts[0].position, Some(shot.projectile_path[2])] {
        assert_at(point, [10.0, 0.0, 0.0], 1e-3);
    }
    assert!(shot.target_path.is_empty() && shot.miss_distance == 0.0);

    let dropped = engine.solve(merged(level(falling), &json!({"projectile": {"speed": 0}})));
    assert_at(dropped.attempt().impact_point, DVec3::ZERO, 1e-3);
    let expired = engine.solve(level(json!({"projectile": {"lifetime": 2}})));
    assert_at(expired.attempt().impact_point, [20.0, 5.0, 0.0], 1e-9);
    let rolled = engine.solve(level(json!({"projectile": {"friction": 4}})));
    assert_near(rolled.attempt().flight_time, 2.5, 1e-3);
    assert_at(rolled.attempt().impact_point, [12.5, 5.0, 0.0], 1e-3);
    let fused = engine.solve(level(json!({"projectile": {"fuse": 3, "splash": {"radius": 1}}})));
    assert_at(fused.attempt().burst_point, [30.0, 5.0, 0.0], 1e-9);
    let beam =
        engine.solve(level(json!({"projectile": {"speed": null, "hitscan": true}, "surroundings": wall()})));
    assert_eq!((beam.outcome(), beam.attempt().flight_time), (Outcome::Miss, 0.0));
    assert_at(beam.attempt().impact_point, [10.0, 5.0, 0.0], 1e-3);
}

#[test]
fn a_touch_within_the_tolerance_is_a_hit_and_a_miss_says_by_how_much() {
    let engine = Engine::new();
    assert_near(engine.solve(ahead(json!({}))).hit().flight_time, 1.9, 1e-4);
    let aside = |z: f64| {
        engine.solve(ahead(json!({"target": {"position": {"z": z}}, "projectile": {"lifetime": 5}})))
    };
    assert_eq!(aside(1.0008).outcome(), Outcome::Hit);
    let miss = aside(1.002);
    assert_eq!((miss.outcome(), miss.attempt().flight_time), (Outcome::Miss, 5.0));
    assert_near(miss.attempt().miss_distance, 1.002, 1e-5);
    let lob = json!({"aim": {"x": 1, "y": 1}, "target": {"position": {"x": 20, "y": 1}}, "projectile": {"speed": 20, "gravity": {"y": -10}}});
    assert_near(engine.solve(lob).attempt().miss_distance, 9.0, 1e-5);
}

#[test]
fn a_shot_that_would_hit_says_what_rules_it_out() {
    let engine = Engine::new();
    let stops = json!({"forward": {"z": 1}, "up": {"y": 1}, "min_yaw": -10, "max_yaw": 10});
    for (patch, outcome) in [
        (json!({"surroundings": wall()}), Outcome::Blocked),
        (json!({"surroundings": wall(), "target": {"position": {"z": 3}}}), Outcome::Miss),
        (json!({"projectile": {"lifetime": 1}}), Outcome::Expired),
        (json!({"projectile": {"fuse": 1, "splash": {"radius": 1}}}), Outcome::Expired),
        (json!({"shooter": {"turret": stops}}), Outcome::OutOfTraverse),
        (json!({"min_range": 30}), Outcome::TooClose),
    ] {
        assert_eq!(engine.solve(ahead(patch.clone())).outcome(), outcome, "{patch}");
    }
    let early = engine.solve(ahead(json!({"projectile": {"fuse": 1, "splash": {"radius": 1}}})));
    assert_at(early.attempt().burst_point, [10.0, 5.0, 0.0], 1e-9);
}

#[test]
fn a_blast_that_hurts_is_a_hit_at_the_burst() {
    let blast = json!({"projectile": {"splash": {"radius": 4}}, "surroundings": wall(), "target": {"position": {"x": 9, "z": 3}}});
    let response = Engine::new().solve(ahead(blast));
    assert_near(response.hit().flight_time, 1.0, 1e-4);
    assert_near(response.hit().damage(), 1.0 - (10.0_f64.sqrt() - 1.0) / 4.0, 1e-3);
}

#[test]
fn a_miss_ends_where_it_bursts_and_is_measured_for_as_long_as_it_lies() {
    let engine = Engine::new();
    let flak =
        engine.solve(ahead(json!({"projectile": {"fuse": 5, "proximity": 3, "splash": {"radius": 1}}})));
    assert_eq!(flak.outcome(), Outcome::Miss);
    assert_near(flak.attempt().flight_time, 1.6, 1e-3);
    let passer_by = json!({"position": {"x": 11.5, "z": -20}, "velocity": {"z": 1}});
    let rolled = engine.solve(ahead(json!({"projectile": {"friction": 5}, "target": passer_by})));
    assert_near(rolled.attempt().flight_time, 2.0, 1e-3);
    assert_near(rolled.attempt().miss_distance, 1.5, 1e-3);
    assert_eq!(
        engine.solve(ahead(json!({"limits": {"tolerance": 1e-15}}))).outcome(),
        Outcome::IterationLimit
    );
}

#[test]
fn a_wind_that_blows_it_back_past_a_box_does_not_carry_it_through_a_wall() {
    let spec = json!({"speed": 14.142, "linear_drag": 1, "wind": {"x": 2}, "bounce": {"count": 1, "restitution": 1}});
    let obstacles =
        [cuboid([2.5, 0.0, 2.0], [0.5, 1.0, 1.0]), support::half_space([20.0, 0.0, 0.0], [-1.0, 0.0, 0.0])];
    let request = json!({"aim": {"x": 1, "z": 1}, "projectile": spec, "target": {"position": {"x": 30, "z": 10}, "radius": 1}, "surroundings": {"obstacles": obstacles}});
    let response = Engine::new().solve(request);
    assert_eq!((response.outcome(), response.attempt().contacts.len()), (Outcome::Miss, 2));
    assert_at(response.attempt().contacts[1].position, [20.0, 0.0, 10.0], 0.01);
}

#[test]
fn it_leaves_when_the_barrel_is_there_or_when_it_would_first_hit() {
    let engine = Engine::new();
    let turret = json!({"forward": {"z": 1}, "up": {"y": 1}, "yaw_rate": 45});
    assert_near(engine.solve(ahead(json!({"shooter": {"turret": turret}}))).hit().launch_time, 2.0, 1e-9);
    let hull = json!({"turn": {"axis": {"y": 1}, "rate": 15}});
    let helped = engine.solve(ahead(json!({"shooter": {"turret": turret, "hull": hull}})));
    assert_near(helped.hit().launch_time, 1.5, 1e-6);

    let crossing =
        json!({"shooter": {"max_wait": 9}, "target": {"position": {"z": -50}, "velocity": {"z": 10}}});
    let first = 3.0 - 2.0_f64.sqrt() / 10.0;
    assert_near(engine.solve(ahead(crossing)).hit().launch_time, first + 0.01, 0.0102);
}

#[test]
fn it_bounces_off_a_corner_though_no_search_would() {
    let edge = json!({"obstacles": [cuboid([11.0, 5.0, 1.5], [1.0, 5.0, 1.0])]});
    let ball = json!({"radius": 1, "lifetime": 2, "bounce": {"count": 1, "restitution": 1}});
    let response = Engine::new().solve(level(json!({"projectile": ball, "surroundings": edge})));
    let shot = response.attempt();
    let (touch, normal) =
        (DVec3::new(10.0 - 0.75_f64.sqrt(), 5.0, 0.0), DVec3::new(-(0.75_f64.sqrt()), 0.0, -0.5));
    assert_at(shot.contacts[0].normal, normal, 1e-3);
    assert_at(shot.impact_point, touch + DVec3::X.reflect(normal) * (20.0 - touch.x), 0.01);
}

#[test]
fn a_flight_of_too_many_ticks_is_not_followed_past_a_bounce() {
    let outcome = |tick: f64, x: f64| {
        let stepping =
            json!({"engine": "PHYSICS_ENGINE_CUSTOM", "order": "STEP_ORDER_GRAVITY_DRAG_MOVE", "tick": tick});
        let bounce = json!({"count": 8, "restitution": 1, "slide": 1});
        let request = level(json!({
            "projectile": {"gravity": {"y": -10}, "linear_drag": 0, "stepping": stepping, "bounce": bounce},
            "target": {"position": {"x": x, "y": 5}, "radius": 1},
            "surroundings": {"obstacles": [floor()]},
        }));
        Engine::new().solve(request).outcome()
    };
    // It is back at the top every 2 s, and 20 farther on.
    assert_eq!(outcome(1e-3, 80.0), Outcome::Hit);
    assert_eq!(outcome(5e-5, 3.0), Outcome::Hit);
    assert_eq!(outcome(5e-5, 20.0), Outcome::IterationLimit);
}

#[test]
fn a_bounce_is_listed_though_a_corner_stops_it_at_once() {
    let plane = |id: &str, axis: &str, at: f64| json!({"id": id, "half_space": {"point": {axis: at}, "normal": {axis: -1}}});
    let response = Engine::new().solve(json!({
        "shooter": {}, "aim": {"x": 1, "y": 1},
        "projectile": {"speed": 20, "gravity": {"z": -9.81}, "bounce": {"count": 1, "restitution": 0.5}},
        "surroundings": {"obstacles": [plane("wall", "x", 2.0), plane("side", "y", 2.00001)]},
    }));
    let met: Vec<_> = response.attempt().contacts.iter().map(|contact| contact.obstacle.as_str()).collect();
    assert_eq!(met, ["wall", "side"]);
}

#[test]
fn with_a_history_the_chance_is_that_of_the_barrels_own_shot() {
    let path = |time: f64| DVec3::new(20.0, 5.0, 3.0 * time);
    let history = players::history(&players::sample(path, -4.0, 0.0, 0.02, &mut Random::new(1)));
    let chance = |lead: f64, patch: Value| {
        let request = json!({"aim": xyz([20.0, 0.0, lead]), "target": {"history": history, "radius": 0.5}, "projectile": {"speed": 100}});
        Engine::new().solve(merged(level(request), &patch)).attempt().hit_probability.unwrap()
    };
    for patch in [json!({}), json!({"projectile": {"splash": {"radius": 0.1}}})] {
        let [led, rim, wide] = [0.6, 1.1, 4.0].map(|lead| chance(lead, patch.clone()));
        assert!(led > 0.8 && rim < led - 0.1 && rim > 0.02 && wide < 0.01, "{led} {rim} {wide}");
    }
    assert_eq!(chance(0.6, json!({"surroundings": wall()})), 0.0);
    assert_eq!(chance(1.3, json!({"surroundings": wall()})), 0.0);
}

#[test]
fn a_selection_picks_whom_that_shot_hits() {
    let at = |x: f64, z: f64| json!({"position": {"x": x, "y": 5, "z": z}, "radius": 1});
    let request =
        json!({"request": level(json!({})), "candidates": [at(5.0, 3.0), at(30.0, 0.5), at(9.0, -4.0)]});
    assert_eq!(Engine::new().select(message::<SelectTargetRequest>(request)).unwrap().candidate, 1);
}
