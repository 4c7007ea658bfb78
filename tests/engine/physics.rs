//! Forces, flying targets, turning bodies and a hull's own parts, against values worked out by hand.

use serde_json::{Value, json};
use support::proto::{InterceptRequest, Outcome, Strategy};
use support::{assert_at, assert_near, cuboid, floor, merged, message, referee, vector};

use crate::harness::Engine;

#[test]
fn no_request_is_refused_for_naming_bracketing_or_shooting() {
    let engine = Engine::new();
    for (projectile, is_simulated) in
        [(json!({}), false), (json!({"quadratic_drag": 0.01}), false), (json!({"max_speed": 9}), true)]
    {
        for asked in [Strategy::Bracketing, Strategy::Shooting] {
            let patch = json!({"projectile": projectile, "strategy": asked.as_str_name()});
            let response = engine.solve(merged(support::valid(), &patch));
            let expected = if is_simulated { Strategy::Shooting } else { asked };
            assert_eq!((response.outcome(), response.strategy()), (Outcome::Hit, expected));
        }
    }
}

#[test]
fn a_steady_push_does_not_change_which_way_is_up() {
    let spec = json!({"apex_height": 5, "gravity": {"y": -10}, "acceleration": {"x": -4}});
    let response = Engine::new().solve(json!({"target": {"position": {"x": 12}}, "projectile": spec}));
    assert_at(response.hit().launch_velocity, [10.0, 10.0, 0.0], 1e-3);
}

#[test]
fn a_launch_is_not_lost_to_a_long_horizon_or_a_weak_gravity() {
    let fine = json!({"engine": "PHYSICS_ENGINE_AVIAN", "tick": 0.004});
    for (spec, time) in [
        (
            json!({"min_speed": true, "gravity": {"y": -10}, "linear_drag": 0, "quadratic_drag": 1e-6, "stepping": fine}),
            2.0,
        ),
        (json!({"apex_height": 5, "gravity": {"y": -0.001}, "acceleration": {"y": -9.999}}), 2.0),
    ] {
        let response = Engine::new().solve(json!({"target": {"position": {"x": 20}}, "projectile": spec}));
        assert_near(response.hit().flight_time, time, 0.02);
    }
}

#[test]
fn friction_stops_a_ball_for_good() {
    let pass = |x: f64| {
        Engine::new()
            .solve(json!({"target": {"position": {"x": x}}, "projectile": {"speed": 4, "friction": 1}}))
    };
    assert_near(pass(7.5).hit().flight_time, 3.0, 1e-3);
    assert_eq!(pass(8.5).outcome(), Outcome::Unreachable);
    assert_near(pass(8.5).attempt().miss_distance, 0.5, 1e-3);
}

#[test]
fn a_planet_holds_a_shot_in_orbit_and_is_solid() {
    let (engine, planets) = (Engine::new(), json!([{"strength": 1000, "radius": 5, "id": "moon"}]));
    let orbit =
        json!({"shooter": {"position": {"x": 10}}, "projectile": {"speed": 10, "attractors": planets}});
    let lap = json!({"aim": {"y": 1}, "projectile": {"lifetime": std::f64::consts::TAU * 2.5}});
    assert_at(engine.solve(merged(orbit.clone(), &lap)).attempt().impact_point, [-10.0, 0.0, 0.0], 1e-3);
    let behind = merged(orbit, &json!({"target": {"position": {"x": -7, "y": 6}}}));
    referee::check(&message(behind.clone()), engine.solve(behind.clone()).hit()).unwrap();
    let fast = engine.solve(merged(behind, &json!({"projectile": {"speed": 500}})));
    assert_eq!((fast.outcome(), &*fast.blocked_by), (Outcome::Blocked, "moon"));
}

#[test]
fn a_shot_goes_round_a_planet_that_is_in_its_way() {
    let moon = json!({"center": {"x": 50}, "strength": 4000, "radius": 10});
    for y in [0, 5] {
        let request = json!({"target": {"position": {"x": 100, "y": y}, "radius": 1}, "projectile": {"speed": 20, "attractors": [moon]}});
        referee::check(&message(request.clone()), Engine::new().solve(request).hit()).unwrap();
    }
}

#[test]
fn a_missile_lifts_off_from_rest_under_gravity() {
    let spec = json!({"speed": 0, "thrust": 150, "max_speed": 220, "gravity": {"y": -9.81}, "homing": {"turn_rate": 45}});
    let request = json!({"target": {"position": {"x": 400, "y": 150}, "velocity": {"z": 60}, "radius": 3}, "projectile": spec});
    let response = Engine::new().solve(request.clone());
    assert_near(
        referee::touch_time(&message(request), response.hit(), 9.0, 0.0).unwrap(),
        response.hit().flight_time,
        0.01,
    );
}

#[test]
fn a_flying_target_bounces_and_then_lies_still() {
    let ball = json!({"position": {"x": 30, "y": 5.5}, "velocity": {"z": 2}, "radius": 0.5,
        "flight": {"gravity": {"y": -10}, "bounce": {"count": 1, "restitution": 0.5}}});
    let met = |time: f64| {
        let request = json!({"shooter": {"position": {"y": 2}}, "target": ball, "projectile": {"flight_time": time}, "surroundings": {"obstacles": [floor()]}});
        Engine::new().solve(request).hit().impact_point
    };
    assert_at(met(0.5), [30.0, 4.25, 1.0], 1e-3);
    assert_at(met(1.5), [30.0, 1.75, 3.0], 1e-3);
    assert_at(met(9.0), [30.0, 0.5, 4.0], 1e-3);
}

#[test]
fn a_shield_that_has_turned_away_no_longer_blocks() {
    let shield = merged(cuboid([-2.0, 0.0, 0.0], [0.1, 3.0, 3.0]), &json!({"id": "shield", "value": 0}));
    let target =
        json!({"position": {"x": 100}, "hitboxes": [{"id": "core", "sphere": {"radius": 1}}, shield]});
    let at = |rate: f64| {
        let target = merged(target.clone(), &json!({"rotation": {"axis": {"y": 1}, "rate": rate}}));
        Engine::new().solve(json!({"target": target, "projectile": {"speed": 100}}))
    };
    assert_eq!(at(180.0).hit().hitbox, "core");
    assert_eq!([at(0.0).blocked_by, at(360.0).blocked_by], ["shield"; 2]);
}

#[test]
fn a_hulls_part_goes_with_it_and_can_be_ignored() {
    let mast = merged(cuboid([5.0, 0.0, 0.0], [0.5, 5.0, 0.5]), &json!({"id": "mast"}));
    let shooter =
        json!({"velocity": {"z": 10}, "delay": 2, "hull": {"turn": {"axis": {"y": 1}}, "parts": [mast]}});
    let request = json!({"shooter": shooter, "target": {"position": {"x": 100, "z": 20}}, "projectile": {"speed": 1000}});
    let with = |patch: Value| Engine::new().solve(merged(request.clone(), &patch));
    assert_eq!(with(json!({})).blocked_by, "mast");
    assert_eq!(with(json!({"ignore_obstacles": ["mast"]})).outcome(), Outcome::Hit);
    // It has moved on by the time that a slow shot gets there.
    assert_eq!(with(json!({"projectile": {"speed": 20}})).outcome(), Outcome::Hit);
}

#[test]
fn a_proximity_burst_is_a_blast_and_cover_stops_it() {
    let spec = json!({"speed": 50, "splash": {"radius": 10, "direct_damage": 5}, "proximity": 4});
    let request = json!({"target": {"position": {"x": 55}, "radius": 1}, "projectile": spec});
    let open = Engine::new().solve(request.clone());
    assert_near(open.hit().damage(), 0.6, 1e-3);
    assert_at(open.hit().burst_point, [50.0, 0.0, 0.0], 1e-3);
    let wall = merged(cuboid([52.0, 0.0, 0.0], [0.5, 50.0, 50.0]), &json!({"id": "wall"}));
    let covered = Engine::new().solve(merged(request, &json!({"surroundings": {"obstacles": [wall]}})));
    assert_eq!((covered.outcome(), &*covered.blocked_by), (Outcome::Blocked, "wall"));
}

#[test]
fn a_missile_meets_armour_before_what_is_behind_it() {
    let fixed = json!({"forward": {"x": 1}, "up": {"y": 1}, "min_yaw": 0, "max_yaw": 0, "min_pitch": 0, "max_pitch": 0});
    let armour = merged(cuboid([-1.0, 0.0, 0.0], [0.01, 2.0, 2.0]), &json!({"id": "armour", "value": 0.2}));
    let target = json!({"position": {"x": 80, "y": 9}, "hitboxes": [{"sphere": {"radius": 0.5}}, armour]});
    let spec = json!({"speed": 60, "gravity": {"y": -10}, "homing": {"turn_rate": 60}});
    let request: InterceptRequest =
        message(json!({"shooter": {"turret": fixed}, "target": target, "projectile": spec}));
    let response = Engine::new().call(request.clone()).unwrap();
    assert_eq!((&*response.hit().hitbox, response.hit().damage()), ("armour", 0.2));
    referee::check(&request, response.hit()).unwrap();
}

#[test]
fn a_missile_whose_way_is_left_to_chance_is_never_a_hit() {
    let astern = json!({"aim": {"x": -1}, "target": {"position": {"x": 50}, "radius": 1}, "projectile": {"speed": 20, "homing": {"turn_rate": 90}}});
    assert_eq!(Engine::new().solve(astern.clone()).outcome(), Outcome::IterationLimit);
    assert_eq!(Engine::new().solve(merged(astern, &json!({"aim": {"y": 0.01}}))).outcome(), Outcome::Hit);
}

#[test]
fn a_bank_shot_is_found_though_its_engine_bounces_by_the_tick() {
    let stepping = json!({"engine": "PHYSICS_ENGINE_JOLT", "tick": 1.0 / 60.0, "discrete": true});
    let spec = json!({"speed": 25, "gravity": {"z": -9.81}, "radius": 0.25, "linear_drag": 0.05, "stepping": stepping, "bounce": {"count": 1, "restitution": 0.7}});
    let obstacles = [floor(), cuboid([10.554, 101.4, 0.0], [0.1, 100.0, 100.0])];
    let request = json!({"shooter": {"position": {"y": 2.5}}, "target": {"position": {"x": 17.59, "y": 1.2, "z": 1}}, "projectile": spec, "surroundings": {"obstacles": obstacles}});
    referee::check(&message(request.clone()), Engine::new().solve(request).hit()).unwrap();
}

#[test]
fn no_search_chooses_a_bounce_in_which_godot_loses_its_way() {
    let screen = cuboid([10.0, 6.0, 0.0], [0.1, 4.5, 50.0]);
    let slab = cuboid([0.0, -5.0, 0.0], [99.0, 5.0, 99.0]);
    let stepping = json!({"engine": "PHYSICS_ENGINE_GODOT", "tick": 1.0 / 60.0});
    let spec = json!({"speed": 90, "radius": 0.002, "linear_drag": 0, "stepping": stepping, "bounce": {"count": 1, "restitution": 1}});
    let request = json!({"shooter": {"position": {"y": 4}}, "target": {"position": {"x": 20, "y": 4}, "radius": 0.5}, "projectile": spec});
    let over = |ground: Value| {
        Engine::new()
            .solve(merged(request.clone(), &json!({"surroundings": {"obstacles": [screen, ground]}})))
    };
    assert_eq!(vector(over(floor()).hit().contacts[0].normal).y, 1.0);
    assert_eq!(over(slab).outcome(), Outcome::Blocked);
}
