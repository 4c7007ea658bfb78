//! The flights, launches and motions whose corners planted shots are unlikely to visit.

use serde_json::{Value, json};
use support::proto::{InterceptResponse, Outcome};
use support::{assert_at, assert_near, merged, message, simulator, vector};

use crate::harness::Engine;

#[track_caller]
fn flown(engine: &Engine, request: Value) -> InterceptResponse {
    let response = engine.solve(request.clone());
    for shot in response.alternatives.iter().chain([response.hit()]) {
        simulator::check_hit(&message(request.clone()), shot).unwrap();
    }
    response
}

#[test]
fn bracketing_catches_a_chance_of_microseconds() {
    let target = json!({"position": {"x": 10, "z": -5000}, "velocity": {"z": 5000}});
    let request =
        json!({"target": target, "projectile": {"speed": 10.001}, "strategy": "STRATEGY_BRACKETING"});
    let response = flown(&Engine::new(), request);
    assert_near(response.hit().flight_time, 1.0, 1e-4);
    assert!(response.iterations < 20);
}

#[test]
fn bracketing_ends_quickly_when_there_is_no_shot() {
    let engine = Engine::new();
    let circling =
        json!({"position": {"x": 500}, "velocity": {"z": 30}, "turn": {"axis": {"y": 1}, "rate": 360}});
    for drag in [json!({}), json!({"linear_drag": 0.1}), json!({"quadratic_drag": 0.002})] {
        let projectile = merged(json!({"speed": 30, "gravity": {"y": -10}}), &drag);
        let response = engine.solve(json!({"target": circling, "projectile": projectile}));
        assert_eq!(response.outcome(), Outcome::Unreachable);
        assert!(response.iterations < 300, "{drag}: {}", response.iterations);
    }
}

#[test]
fn a_circling_target_gives_eight_alternatives_at_most() {
    let target =
        json!({"position": {"x": 20}, "velocity": {"z": 100}, "turn": {"axis": {"y": 1}, "rate": 360}});
    let request = json!({"target": target, "projectile": {"speed": 2}, "include_alternatives": true});
    let response = flown(&Engine::new(), request);
    let times: Vec<_> =
        response.shot.iter().chain(&response.alternatives).map(|shot| shot.flight_time).collect();
    assert!(times.len() == 9 && times.is_sorted(), "{times:?}");
}

#[test]
fn quadratic_drag_has_a_lob_too() {
    let projectile = json!({"speed": 90, "gravity": {"y": -9.81}, "quadratic_drag": 0.002});
    let request =
        json!({"target": {"position": {"x": 200}}, "projectile": projectile, "include_alternatives": true});
    let response = flown(&Engine::new(), merged(request, &json!({"arc": "ARC_CHOICE_HIGH"})));
    assert!(response.hit().flight_time > 12.0 && response.alternatives[0].flight_time < 4.0);
}

#[test]
fn more_ticks_take_no_more_iterations() {
    let engine = Engine::new();
    let with_tick = |tick: f64| {
        let stepping = json!({"engine": "PHYSICS_ENGINE_JOLT", "tick": tick});
        let projectile =
            json!({"speed": 50, "gravity": {"y": -10}, "linear_drag": 0.05, "stepping": stepping});
        engine.solve(json!({"target": {"position": {"x": 100}}, "projectile": projectile}))
    };
    let (coarse, fine) = (with_tick(0.02), with_tick(1e-9));
    assert!(fine.iterations <= coarse.iterations + 4);
    let smooth = json!({"speed": 50, "gravity": {"y": -10}, "linear_drag": 0.05});
    let smooth = engine.solve(json!({"target": {"position": {"x": 100}}, "projectile": smooth}));
    assert_at(fine.hit().direction, vector(smooth.hit().direction), 1e-7);
}

#[test]
fn a_target_inside_the_barrel_is_behind_the_muzzle() {
    let engine = Engine::new();
    for launch in [json!({"speed": 10}), json!({"hitscan": true}), json!({"flight_time": 1})] {
        let request =
            json!({"shooter": {"barrel_length": 2}, "target": {"position": {"x": 1}}, "projectile": launch});
        let response = engine.solve(request.clone());
        assert_eq!(response.outcome(), Outcome::Unreachable);
        assert_near(response.attempt().miss_distance, 1.0, 1e-9);
        assert_near(
            engine.solve(merged(request, &json!({"target": {"radius": 1.5}}))).hit().miss_distance,
            1.0,
            1e-9,
        );
    }
}

fn thrown(launch: Value, position: Value) -> Value {
    json!({"target": {"position": position}, "projectile": merged(json!({"gravity": {"y": -10}}), &launch)})
}

#[test]
fn the_lowest_speed_is_the_textbooks() {
    let engine = Engine::new();
    // v² = g (height + distance)
    let response = flown(&engine, thrown(json!({"min_speed": true}), json!({"x": 40, "y": 30})));
    assert_near(vector(response.hit().launch_velocity).length(), 800_f64.sqrt(), 1e-6);
    let dropped = flown(&engine, thrown(json!({"min_speed": true}), json!({"y": -20})));
    assert_at(dropped.hit().launch_velocity, [0.0; 3], 1e-3);
    let hurried = flown(&engine, thrown(json!({"min_speed": true, "lifetime": 1}), json!({"x": 40})));
    assert_at(hurried.hit().launch_velocity, [40.0, 5.0, 0.0], 1e-6);
}

#[test]
fn a_launch_that_cannot_get_there_is_unreachable() {
    let engine = Engine::new();
    for (launch, position) in [
        (json!({"apex_height": 5}), json!({"x": 10, "y": 6})),
        (json!({"elevation": 30}), json!({"x": 10, "y": 10})),
        (json!({"elevation": 0}), json!({"x": 10})),
        (json!({"elevation": -20}), json!({"x": 10})),
        (json!({"flight_time": 61}), json!({"x": 10})),
    ] {
        assert_eq!(
            engine.solve(thrown(launch.clone(), position)).outcome(),
            Outcome::Unreachable,
            "{launch}"
        );
    }
}

#[test]
fn an_elevation_that_is_too_low_still_passes_close() {
    let response = Engine::new().solve(thrown(json!({"elevation": 10}), json!({"x": 10, "y": 2})));
    assert!(
        response.outcome() == Outcome::Unreachable && response.attempt().miss_distance < 0.4,
        "{response:?}"
    );
}

#[test]
fn a_route_with_nowhere_to_go_stands_still() {
    let engine = Engine::new();
    for route in [
        json!({"speed": 5}),
        json!({"speed": 0, "waypoints": [{"z": 9}]}),
        json!({"speed": 5, "looped": true, "waypoints": [{"x": 50}, {"x": 50}]}),
    ] {
        let response = engine
            .solve(json!({"target": {"position": {"x": 50}, "route": route}, "projectile": {"speed": 10}}));
        assert_at(response.hit().impact_point, [50.0, 0.0, 0.0], 0.0);
    }
}

#[test]
fn a_turn_too_slow_to_see_is_a_straight_line() {
    let engine = Engine::new();
    for rate in [0.0, 1e-12, -1e-300] {
        let target =
            json!({"position": {"x": 40}, "velocity": {"z": 3}, "turn": {"axis": {"y": 1}, "rate": rate}});
        let response = engine.solve(json!({"target": target, "projectile": {"speed": 5}}));
        assert_at(response.hit().impact_point, [40.0, 0.0, 30.0], 1e-5);
    }
}
