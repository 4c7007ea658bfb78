//! Shots that touch a target and cannot meet its centre: at the end of a lifetime, at point-blank
//! range, and at the edge of a turret's range.

use glam::DVec3;
use serde_json::json;
use support::planting::{self, Planted};
use support::proto::projectile_spec::Launch;
use support::proto::{InterceptRequest, InterceptResponse, Outcome};
use support::random::{Random, case_count};
use support::{message, simulator, xyz};

use crate::harness::{Engine, check_all};

/// A hit that the simulator agrees with, to the tolerance. Returns the miss, in radii.
fn touches(request: &InterceptRequest, response: &InterceptResponse) -> Result<f64, String> {
    let (shot, radius) = (response.attempt(), request.target.as_ref().unwrap().radius);
    let (miss, lifetime) = (
        simulator::separation(request, shot, shot.flight_time),
        request.projectile.clone().unwrap().lifetime,
    );
    match response.outcome() {
        Outcome::Hit if miss <= radius && (lifetime == 0.0 || shot.flight_time <= lifetime) => {
            Ok(miss / radius)
        }
        outcome => Err(format!("{outcome:?}, missing by {miss}")),
    }
}

#[test]
fn a_shot_that_touches_in_its_lifetime_is_a_hit_with_any_weapon() {
    let case = |seed| {
        let random = &mut Random::new(seed);
        let planted = planting::any_weapon(random);
        let mut planted = planting::with_any_launch(random, planted).place_target();
        let lifetime = planted.flight_time * random.uniform(0.9, 0.999);
        let (spec, target) =
            (planted.request.projectile.clone().unwrap(), planted.request.target.as_mut().unwrap().clone());
        let (position, velocity) =
            simulator::muzzle(&planted.request, planted.launch_time, planted.direction, planted.speed);
        let end = simulator::fly(&spec, position, velocity, planted.direction, lifetime);
        planted.request.target.as_mut().unwrap().radius =
            0.01 + 1.05 * end.distance(simulator::target_at(&target, planted.launch_time + lifetime));
        planted.request.projectile.as_mut().unwrap().lifetime = lifetime;
        planted
    };
    let cases: Vec<_> = (0..case_count(2000)).map(case).collect();
    check_all(&cases, |planted, response| touches(&planted.request, response));
}

#[test]
fn a_muzzle_that_can_touch_the_target_fires_at_it() {
    let case = |seed| {
        let random = &mut Random::new(seed);
        let mut planted: Planted = planting::any_weapon(random);
        if seed % 3 == 0 {
            let turret = json!({"forward": {"x": 1}, "up": {"y": 1}, "yaw_rate": 1e7, "pitch_rate": 1e7});
            planted.request.shooter.as_mut().unwrap().turret = Some(message(turret));
        }
        planted.request.shooter.as_mut().unwrap().barrel_length = 2.0;
        planted.flight_time = 0.0;
        let mut planted = planted.place_target();
        planted.request.shooter.as_mut().unwrap().barrel_length += random.uniform(0.01, 0.45);
        planted.request.target.as_mut().unwrap().radius = 0.5;
        planted
    };
    let is_slow = |planted: &Planted| matches!(planted.request.projectile.clone().unwrap().launch, Some(Launch::Speed(speed)) if speed < 100.0);
    let cases: Vec<_> = (0..1500).map(case).filter(is_slow).collect();
    check_all(&cases, |planted, response| match response.attempt().flight_time {
        time if time > 0.01 => Err(format!("it flies for {time} s")),
        _ => touches(&planted.request, response),
    });
}

#[test]
fn a_turret_at_the_edge_of_its_range_grazes_with_a_tenth_to_spare_if_it_can() {
    // The longest turn is 3 s. The target passes by at about the greatest range, which is 40.8 in a vacuum.
    let request = |seed, delay: f64, rates: f64| {
        let random = &mut Random::new(seed);
        let (drag, range) = random.pick(&[(0.0, 40.77), (0.003, 37.27)]);
        let position = DVec3::new(range + random.uniform(0.1, 1.1), 0.0, -4.0 * random.uniform(3.5, 7.0));
        let turret = json!({"forward": {"x": 1}, "up": {"y": 1}, "yaw_rate": 60.0 * rates, "pitch_rate": 45.0 * rates});
        message::<InterceptRequest>(json!({
            "shooter": {"turret": turret, "delay": delay},
            "target": {"position": xyz(position), "velocity": {"z": 4}, "radius": 1},
            "projectile": {"speed": 20, "gravity": {"y": -9.81}, "quadratic_drag": drag},
        }))
    };
    let (engine, mut deep) = (Engine::new(), 0);
    for seed in 0..case_count(60) {
        // What a gun that needs no turning can do at each moment at which this one is surely on target.
        let instants: Vec<_> = (15..=30).map(|tenths| request(seed, f64::from(tenths) / 10.0, 0.0)).collect();
        let best = engine
            .solve_all(&instants)
            .iter()
            .map(|response| response.attempt().miss_distance)
            .fold(f64::MAX, f64::min);
        let turning = request(seed, 0.0, 1.0);
        let response = engine.call(turning.clone()).unwrap();
        assert_ne!(response.outcome(), Outcome::IterationLimit, "seed {seed}: {response:?}");
        if best < 0.99 {
            let miss = touches(&turning, &response).unwrap_or_else(|fault| panic!("seed {seed}: {fault}"));
            assert!(miss <= 0.9 || best > 0.89, "seed {seed}: {miss}, where {best} is possible");
            deep += u32::from(miss > 0.5 && miss <= 0.9);
        }
    }
    assert!(deep > 10, "{deep}");
}
