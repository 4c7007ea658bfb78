//! Straight and falling shots: each strategy, outcome and limit.

use serde_json::{Value, json};
use support::proto::{InterceptResponse, Outcome, Strategy};
use support::{assert_at, assert_near, merged, message, simulator, vector};

use crate::harness::Engine;

const STRATEGIES: [Strategy; 4] =
    [Strategy::ClosedForm, Strategy::ForwardIntegration, Strategy::StepHalving, Strategy::Bracketing];

fn solve_with(engine: &Engine, strategy: Strategy, request: &Value) -> InterceptResponse {
    let response = engine.solve(merged(request.clone(), &json!({"strategy": strategy as i32})));
    assert_eq!(response.strategy(), strategy);
    response
}

/// Each strategy's answer. Every dead-on hit among them has been flown.
fn by_every_strategy(request: Value) -> Vec<InterceptResponse> {
    let engine = Engine::new();
    let responses = STRATEGIES.map(|strategy| solve_with(&engine, strategy, &request));
    for response in responses.iter().filter(|response| response.outcome() == Outcome::Hit) {
        for shot in
            response.alternatives.iter().chain(&response.shot).filter(|shot| shot.miss_distance < 1e-3)
        {
            simulator::check_hit(&message(request.clone()), shot).unwrap();
        }
    }
    responses.into()
}

/// Its greatest range is 90.
fn cannon(target: Value) -> Value {
    json!({"target": target, "projectile": {"speed": 30, "gravity": {"y": -10}}})
}

fn crossing() -> Value {
    json!({"target": {"position": {"x": 100}, "velocity": {"z": 10}}, "projectile": {"speed": 30}})
}

#[test]
fn the_default_strategy_is_closed_form_where_there_is_one() {
    let engine = Engine::new();
    assert_eq!(engine.solve(crossing()).strategy(), Strategy::ClosedForm);
    let dragged = merged(crossing(), &json!({"projectile": {"linear_drag": 0.01}}));
    assert_eq!(engine.solve(dragged).strategy(), Strategy::Bracketing);
}

#[test]
fn the_double_root_at_maximum_range_is_a_hit() {
    for range in [90.0, 90.0005] {
        for response in by_every_strategy(cannon(json!({"position": {"x": range}}))) {
            assert_at(response.hit().direction, [0.5_f64.sqrt(), 0.5_f64.sqrt(), 0.0], 0.01);
        }
    }
}

#[test]
fn just_out_of_range_the_attempt_is_the_closest_miss() {
    for response in by_every_strategy(cannon(json!({"position": {"x": 91}}))) {
        assert_eq!(response.outcome(), Outcome::Unreachable);
        assert_near(response.attempt().miss_distance, 0.708, 0.002);
    }
}

#[test]
fn a_graze_is_a_hit_only_where_nothing_is_dead_on() {
    for response in by_every_strategy(cannon(json!({"position": {"x": 91}, "radius": 0.8}))) {
        assert_near(response.hit().miss_distance, 0.708, 0.002);
    }
    for response in by_every_strategy(cannon(json!({"position": {"x": 89}, "radius": 5}))) {
        assert!(response.hit().miss_distance < 1e-3);
    }
}

#[test]
fn a_vertical_shot_hits_going_up_or_coming_down() {
    let request = merged(cannon(json!({"position": {"y": 40}})), &json!({"include_alternatives": true}));
    for response in by_every_strategy(request) {
        assert_at(response.hit().direction, [0.0, 1.0, 0.0], 1e-12);
        assert_near(response.hit().flight_time, 2.0, 1e-4);
        assert_eq!(response.alternatives.len(), 1);
        assert_near(response.alternatives[0].flight_time, 4.0, 1e-4);
    }
}

#[test]
fn a_target_at_the_pivot_is_hit_at_once() {
    for speed in [0, 10, 30, 100] {
        for response in by_every_strategy(cannon(json!({"position": {}, "velocity": {"x": speed}}))) {
            assert_eq!(response.hit().flight_time, 0.0);
        }
    }
}

#[test]
fn under_gravity_a_fast_target_can_give_four_shots() {
    // It passes close by on its way up, slows, and falls back faster than the shots do.
    let target = json!({"position": {"x": 10, "y": -60}, "velocity": {"y": 80}, "acceleration": {"y": -30}});
    let request = merged(cannon(target), &json!({"include_alternatives": true, "limits": {"step": 0.1}}));
    for response in by_every_strategy(request.clone()) {
        let times: Vec<_> =
            response.shot.iter().chain(&response.alternatives).map(|shot| shot.flight_time).collect();
        assert!(times.len() == 4 && times.is_sorted(), "{times:?}");
        let lob = Engine::new().solve(merged(request.clone(), &json!({"arc": "ARC_CHOICE_HIGH"})));
        assert_near(lob.hit().flight_time, times[3], 1e-4);
        assert_eq!(lob.alternatives.len(), 3);
    }
}

#[test]
fn a_fleeing_target_near_equal_speed_keeps_its_digits() {
    let target = json!({"position": {"x": 1e-6}, "velocity": {"x": 1000.0 - 1e-7}});
    let request = json!({"target": target, "projectile": {"speed": 1000}, "limits": {"tolerance": 1e-9}});
    assert_near(Engine::new().solve(request).hit().flight_time, 10.0, 1e-3);
}

#[test]
fn a_lob_that_is_still_to_come_at_max_time_is_unreachable() {
    let lob = merged(cannon(json!({"position": {"x": 45}})), &json!({"arc": "ARC_CHOICE_HIGH"}));
    for response in by_every_strategy(lob.clone()) {
        assert_near(response.hit().flight_time, 6.0 * 75_f64.to_radians().sin(), 1e-4);
    }
    for response in by_every_strategy(merged(lob, &json!({"limits": {"max_time": 4}}))) {
        assert_eq!(response.outcome(), Outcome::Unreachable);
    }
}

#[test]
fn max_time_and_lifetime_end_where_they_say() {
    let still = json!({"target": {"position": {"x": 100}}, "projectile": {"speed": 30}});
    let arrival = 100.0 / 30.0;
    for (patch, outcome) in [
        (json!({"limits": {"max_time": arrival}}), Outcome::Hit),
        (json!({"limits": {"max_time": 3.3}}), Outcome::Unreachable),
        (json!({"projectile": {"lifetime": arrival}}), Outcome::Hit),
        (json!({"projectile": {"lifetime": 3.333}}), Outcome::Expired),
    ] {
        for response in by_every_strategy(merged(still.clone(), &patch)) {
            assert_eq!(response.outcome(), outcome, "{patch}");
        }
    }
}

#[test]
fn running_out_of_iterations_is_never_a_hit() {
    let engine = Engine::new();
    for strategy in &STRATEGIES[1..] {
        let mut ran_out = 0;
        for limit in 1..=20 {
            let request =
                merged(cannon(json!({"position": {"x": 50}})), &json!({"limits": {"max_iterations": limit}}));
            let response = solve_with(&engine, *strategy, &request);
            assert!(response.iterations <= limit);
            if response.outcome() == Outcome::IterationLimit {
                ran_out += 1;
                let flown = simulator::separation(
                    &message(request),
                    response.attempt(),
                    response.attempt().flight_time,
                );
                assert_near(response.attempt().miss_distance, flown, 1e-9);
            } else {
                simulator::check_hit(&message(request), response.hit()).unwrap();
            }
        }
        assert!(ran_out >= 3, "{strategy:?}");
    }
}

#[test]
fn a_tolerance_finer_than_rounding_is_not_claimed() {
    let request =
        merged(crossing(), &json!({"shooter": {"position": {"y": 0.1}}, "limits": {"tolerance": 1e-30}}));
    for response in by_every_strategy(request) {
        assert_eq!(response.outcome(), Outcome::IterationLimit);
        assert!(response.attempt().miss_distance < 1e-9);
    }
}

#[test]
fn forward_integration_takes_about_flight_time_over_step() {
    let engine = Engine::new();
    for step in [0.1, 0.01, 0.001] {
        let request = merged(crossing(), &json!({"limits": {"step": step}}));
        let response = solve_with(&engine, Strategy::ForwardIntegration, &request);
        assert_near(f64::from(response.iterations), response.hit().flight_time / step + 3.0, 3.0);
    }
}

#[test]
fn step_halving_takes_one_more_iteration_for_half_the_tolerance() {
    let engine = Engine::new();
    let iterations = |tolerance: f64| {
        let request = merged(crossing(), &json!({"limits": {"tolerance": tolerance}}));
        f64::from(solve_with(&engine, Strategy::StepHalving, &request).iterations)
    };
    assert_near(iterations(1e-9) - iterations(1e-3), 1e6_f64.log2(), 4.0);
}

#[test]
fn paths_run_evenly_from_launch_to_impact() {
    let target = json!({"position": {"x": 50}, "velocity": {"z": 4}});
    let request =
        merged(cannon(target), &json!({"path_points": 5, "shooter": {"delay": 0.5, "velocity": {"x": 2}}}));
    let response = Engine::new().solve(request);
    let shot = response.hit();
    assert_eq!((shot.projectile_path.len(), shot.target_path.len()), (5, 5));
    for (index, (projectile, target)) in (0..).zip(shot.projectile_path.iter().zip(&shot.target_path)) {
        let time = shot.flight_time * f64::from(index) / 4.0;
        let thrown = vector(shot.launch_velocity) * time + glam::DVec3::new(1.0, -5.0 * time * time, 0.0);
        assert_at(Some(*projectile), thrown, 1e-9);
        assert_at(Some(*target), [50.0, 0.0, 4.0 * (0.5 + time)], 1e-9);
    }
}

#[test]
fn a_beam_leads_only_by_its_delay() {
    let request =
        merged(crossing(), &json!({"projectile": {"speed": null, "hitscan": true}, "shooter": {"delay": 2}}));
    let response = Engine::new().solve(merged(request, &json!({"path_points": 3})));
    assert_at(response.hit().impact_point, [100.0, 0.0, 20.0], 1e-12);
    assert_at(response.hit().launch_velocity, [0.0; 3], 0.0);
    assert_at(Some(response.hit().projectile_path[1]), [50.0, 0.0, 10.0], 1e-9);
}
