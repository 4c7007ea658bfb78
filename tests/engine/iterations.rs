//! `limits.max_iterations` bounds all the searching behind a response, and running out is never
//! taken for anything else.

use glam::DVec3;
use leadshot_engine::{Ceilings, Reason};
use serde_json::{Value, json};
use support::mesh::Mesh;
use support::proto::{AssignTargetsRequest, AssignTargetsResponse, InterceptRequest, Outcome};
use support::random::cases;
use support::{corpus, cuboid, every_field, floor, merged, message, players, to_json};

use crate::harness::Engine;

#[test]
fn fewer_iterations_give_the_same_outcome_a_hit_or_the_limit() {
    let level = Mesh::landscape(120.0, 12, 20);
    let engine = Engine::new().and_model().and_level(&level);
    let mut cut_short = 0;
    for seed in (0..1500).filter(|seed| seed % 20 > 4) {
        let limited = |most: u32| {
            let changes = json!({"limits": {"max_iterations": most}, "include_alternatives": false});
            engine.call(message::<InterceptRequest>(merged(corpus::call(seed).1, &changes)))
        };
        let Ok(whole) = limited(1_000_000) else { continue };
        for most in [1, 3, 10, whole.iterations / 2 + 1, whole.iterations.max(2) - 1] {
            let response = limited(most).unwrap();
            assert!(response.iterations <= most, "seed {seed}");
            let allowed = [whole.outcome(), Outcome::IterationLimit];
            assert!(
                allowed.contains(&response.outcome()) || response.outcome() == Outcome::Hit,
                "seed {seed} with {most}: {response:?}"
            );
            cut_short += u32::from(response.outcome() == Outcome::IterationLimit);
        }
    }
    assert!(cut_short > 1000, "{cut_short}");
}

/// A rocket at a weaving player on a landscape, behind any `cover`.
fn rocket(most: u32, cover: &[Value]) -> InterceptRequest {
    let at = |time: f64| DVec3::new(30.0 + 2.0 * (3.0 * time).sin(), 4.0 * time, 9.0);
    let samples: Vec<_> =
        (-200..=0).map(|step| f64::from(step) / 20.0).map(|time| (time, at(time))).collect();
    let history = merged(players::history(&samples), &json!({"model": "patrol-v1"}));
    let platform = cuboid([30.0, 0.0, 7.5], [9.0, 60.0, 0.5]);
    message(json!({
        "shooter": {"position": {"z": 12}},
        "target": {"history": history, "radius": 0.5, "hitboxes": [cuboid([0.0; 3], [0.4, 0.4, 0.9])]},
        "projectile": {"speed": 30, "splash": {"radius": 4}},
        "surroundings": {"level": "level", "obstacles": ([&[platform], cover].concat())},
        "limits": {"max_iterations": most},
    }))
}

/// An engine that fails any call which takes more work than the manual allows so many iterations of this `cost`.
fn engine_for(most: u32, cost: u64, level: &Mesh) -> Engine {
    let max_work = 24_000 + cost * u64::from(most) * 9 / 8;
    Engine::with(Ceilings { max_work, ..Ceilings::DEFAULT }).and_model().and_level(level)
}

#[test]
fn a_forecast_and_its_damage_search_stop_with_the_best_so_far() {
    let level = Mesh::landscape(120.0, 12, 20);
    let damage = |most: u32| {
        let response = engine_for(most, 50, &level).call(rocket(most, &[])).unwrap();
        assert!(response.iterations <= most);
        (response.hit().damage(), response.iterations)
    };
    let (best, needed) = damage(10_000);
    assert!(best > 0.3 && needed > 50, "{best} in {needed}");
    assert!([20, needed / 3, needed / 2].iter().all(|&most| damage(most).0 > best / 3.0));
}

#[test]
fn the_limit_bounds_the_work_of_any_request() {
    let level = Mesh::landscape(120.0, 12, 20);
    let wall = [cuboid([20.0, 0.0, 0.0], [0.5, 500.0, 500.0])];
    for most in [1, 30, 300] {
        let (engine, mut cut_short) = (engine_for(most, 300, &level), 0);
        for mut request in cases(200, every_field::request).into_iter().chain([rocket(most, &wall)]) {
            (request.limits.get_or_insert_default().max_iterations, request.handicap) = (most, None);
            match engine.call(request.clone()) {
                Ok(response) => cut_short += u32::from(response.iterations == most),
                Err(error) => assert_ne!(error.reason, Reason::TooLarge, "{}", to_json(&request)),
            }
        }
        assert!(cut_short > 10, "{cut_short} with {most}");
    }
}

#[test]
fn a_missile_that_waits_behind_a_wall_gets_a_verdict() {
    let wall = merged(cuboid([12.0, 0.0, 0.0], [0.3, 500.0, 500.0]), &json!({"id": "wall"}));
    let response = engine_for(10_000, 50, &Mesh::landscape(120.0, 12, 20)).solve(json!({
        "shooter": {"position": {"y": 1.5}, "max_wait": 10},
        "target": {"position": {"x": 25, "y": 1}, "velocity": {"z": 1}, "radius": 0.5},
        "projectile": {"speed": 30, "homing": {"turn_rate": 90}},
        "surroundings": {"obstacles": [floor(), wall]},
    }));
    assert_eq!((response.outcome(), &*response.blocked_by), (Outcome::Blocked, "wall"));
}

#[test]
fn a_missile_that_may_wait_still_goes_round_a_wall_at_once() {
    let response = Engine::new().solve(json!({
        "shooter": {"max_wait": 3},
        "target": {"position": {"x": -59.8, "y": -9.3, "z": -42.1}, "velocity": {"x": 1.9, "y": -0.1, "z": 0.2}, "radius": 0.5},
        "projectile": {"speed": 74, "homing": {"turn_rate": 29}, "lifetime": 20},
        "surroundings": {"obstacles": [cuboid([-34.0, -6.5, -21.3], [3.0, 7.0, 4.0])]},
    }));
    assert_eq!(response.hit().launch_time, 0.0);
}

/// One that crosses 400 small bumps at 5 a second, and those bumps.
fn walker_on_bumps() -> (Value, Value) {
    let heights: Vec<_> = (0..800).map(|index| f64::from(index % 2) / 10.0).collect();
    let field = json!({"origin": {"x": -5, "z": -5}, "column_step": {"x": 1}, "row_step": {"z": 10}, "up": {"y": 1}, "columns": 400, "heights": heights});
    let walker = json!({"position": {"y": 0.7}, "velocity": {"x": 5}, "radius": 0.5, "walker": {"up": {"y": 1}, "gravity": {"y": -10}}});
    (walker, json!({"obstacles": [{"heightfield": field}]}))
}

#[test]
fn a_gunner_that_runs_out_does_not_spoil_the_walk_that_others_aim_at() {
    let (walker, surroundings) = walker_on_bumps();
    let gunner = |most: u32| json!({"request": {"shooter": {"position": {"y": 9}}, "projectile": {"flight_time": 40}, "limits": {"max_iterations": most}}});
    let last_impact = |gunners: &[Value]| {
        let battle = json!({"gunners": gunners, "candidates": [{"target": walker, "health": 9}], "surroundings": surroundings});
        let response: AssignTargetsResponse =
            Engine::new().ask("AssignTargets", message::<AssignTargetsRequest>(battle)).unwrap();
        let shots = response.assignments.into_iter().filter_map(|assignment| assignment.response);
        shots.map(|response| response.hit().impact_point).collect::<Vec<_>>()
    };
    let alone = last_impact(&[gunner(0)]);
    assert_eq!((alone.len(), last_impact(&[gunner(1), gunner(0)])), (1, alone));
}

#[test]
fn looking_for_alternatives_does_not_lose_the_hit() {
    let (walker, surroundings) = walker_on_bumps();
    for most in (20..1500).step_by(70) {
        let response = Engine::new().solve(json!({
            "shooter": {"position": {"y": 9}}, "projectile": {"speed": 90, "gravity": {"y": -4}}, "target": walker,
            "surroundings": surroundings, "include_alternatives": true, "limits": {"max_iterations": most},
        }));
        assert_eq!(response.outcome(), Outcome::Hit, "with {most}");
    }
}
