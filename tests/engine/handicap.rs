//! Aim made worse on purpose.

use serde_json::{Value, json};
use support::proto::{InterceptRequest, InterceptResponse, Shot};
use support::{assert_at, assert_near, merged, message, simulator, vector};

use crate::harness::Engine;

fn runner() -> Value {
    let target = json!({"position": {"x": 40}, "velocity": {"x": -3, "z": 9}, "radius": 0.4});
    json!({"target": target, "projectile": {"speed": 25, "radius": 0.1}})
}

fn over_seeds(request: &Value, seeds: u64) -> Vec<(InterceptRequest, InterceptResponse)> {
    let mut request: InterceptRequest = message(request.clone());
    let requests: Vec<_> = (0..seeds)
        .map(|seed| {
            request.handicap.as_mut().unwrap().seed = Some(seed);
            request.clone()
        })
        .collect();
    let responses = Engine::new().solve_all(&requests);
    requests.into_iter().zip(responses).collect()
}

/// The closest approach of the whole flight, by a scan that zooms in.
fn closest_approach(request: &InterceptRequest, shot: &Shot) -> f64 {
    let (mut from, mut step, mut nearest) = (0.0, shot.flight_time / 8.0, 0.0);
    for _ in 0..4 {
        let scan = (0..=16)
            .map(|i| from + step * f64::from(i))
            .map(|t| (simulator::separation(request, shot, t), t));
        let (distance, time) = scan.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        (from, step, nearest) = ((time - step).max(0.0), step / 8.0, distance);
    }
    nearest
}

#[test]
fn accuracy_is_the_share_that_hits_and_the_rest_pass_close_by() {
    let falling = json!({"gravity": {"y": -9.81}});
    for (patch, accuracy, seeds) in [
        (json!({}), 0.35, 10_000),
        (json!({"projectile": falling, "arc": "ARC_CHOICE_HIGH"}), 0.8, 10_000),
        (json!({"projectile": {"speed": null, "hitscan": true}}), 0.1, 10_000),
        (json!({"target": {"velocity": {"x": -60, "z": 5}}}), 0.5, 10_000),
        (json!({"projectile": merged(falling, &json!({"quadratic_drag": 0.002}))}), 0.0, 100),
        (json!({"target": {"turn": {"axis": {"y": 1}, "rate": 120}}}), 0.0, 500),
        (json!({}), 1.0, 100),
    ] {
        let request = merged(merged(runner(), &patch), &json!({"handicap": {"accuracy": accuracy}}));
        let mut hits = 0;
        for (request, response) in over_seeds(&request, seeds) {
            let radii = closest_approach(&request, response.hit()) / 0.5;
            assert!(radii <= 1.0 || (1.5..=3.0).contains(&radii), "{patch}: passes at {radii} radii");
            hits += u32::from(radii <= 1.0);
        }
        let share = f64::from(hits) / seeds as f64;
        println!("accuracy {accuracy}: {share} of {seeds} hit");
        assert_near(share, accuracy, 0.02);
    }
}

#[test]
fn in_a_flat_game_misses_stay_in_the_plane() {
    let request =
        merged(runner(), &json!({"target": {"velocity": {"y": 9, "z": 0}}, "handicap": {"accuracy": 0}}));
    for (request, response) in over_seeds(&request, 100) {
        assert_eq!(vector(response.hit().direction).z, 0.0);
        assert!(closest_approach(&request, response.hit()) >= 0.75);
    }
}

#[test]
fn spread_fills_its_cone_evenly() {
    let shots = over_seeds(&merged(runner(), &json!({"handicap": {"spread": 4}})), 4000);
    let ideal = vector(shots[0].1.ideal_shot.as_ref().unwrap().direction);
    let directions = || shots.iter().map(|(_, response)| vector(response.hit().direction));
    let angles: Vec<_> = directions().map(|direction| direction.angle_between(ideal).to_degrees()).collect();
    assert!(angles.iter().all(|&angle| angle <= 4.0));
    assert_near(angles.iter().filter(|&&angle| angle < 2.0).count() as f64 / 4000.0, 0.25, 0.03);
    assert!(directions().sum::<glam::DVec3>().angle_between(ideal).to_degrees() < 0.15);
}

#[test]
fn a_seed_fixes_the_shot_and_the_ideal_one_is_untouched() {
    let engine = Engine::new();
    let with_seed =
        |seed: u64| engine.solve(merged(runner(), &json!({"handicap": {"spread": 4, "seed": seed}})));
    assert_eq!(with_seed(7), with_seed(7));
    assert_ne!(with_seed(7).shot, with_seed(8).shot);
    assert_eq!(with_seed(7).ideal_shot.as_ref(), Some(engine.solve(runner()).hit()));
    let spoilt = with_seed(7);
    let flown = simulator::separation(&message(runner()), spoilt.hit(), spoilt.hit().flight_time);
    assert_near(spoilt.hit().miss_distance, flown, 1e-9);
}

#[test]
fn lead_fraction_aims_part_of_the_way_on_the_same_arc() {
    let engine = Engine::new();
    for arc in ["ARC_CHOICE_LOW", "ARC_CHOICE_HIGH"] {
        for fraction in [0.0, 0.5] {
            let patch = json!({"projectile": {"gravity": {"y": -5}}, "arc": arc, "handicap": {"lead_fraction": fraction}});
            let request = merged(runner(), &patch);
            let response = engine.solve(request.clone());
            let (shot, ideal) = (response.hit(), response.ideal_shot.as_ref().unwrap());
            let spec = message::<InterceptRequest>(request).projectile.clone().unwrap();
            let (velocity, barrel) = (vector(shot.launch_velocity), vector(shot.direction));
            let lands = simulator::fly(&spec, glam::DVec3::ZERO, velocity, barrel, shot.flight_time);
            let aimed_at = glam::DVec3::new(40.0, 0.0, 0.0).lerp(vector(ideal.impact_point), fraction);
            assert_at(support::wire(lands), aimed_at, 1e-3);
            assert_eq!(barrel.y > 0.7, arc == "ARC_CHOICE_HIGH");
        }
    }
}
