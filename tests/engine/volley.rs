//! `InterceptVolley`.

use glam::DVec3;
use leadshot_engine::{Ceilings, Encoding};
use prost::Message;
use serde_json::{Value, json};
use support::proto::{
    InterceptRequest, InterceptVolleyRequest, InterceptVolleyResponse, Outcome, Shooter, Target,
};
use support::random::{Random, case_count};
use support::{merged, message, raw, simulator, vector, wire};

use crate::harness::{Engine, INVALID_ARGUMENT};

fn one_shot(volley: &InterceptVolleyRequest, index: usize) -> InterceptRequest {
    let at = |array: &[f64]| wire(DVec3::from_slice(&array[3 * index..]));
    let (position, velocity) = (at(&volley.target_positions), at(&volley.target_velocities));
    InterceptRequest {
        shooter: Some(Shooter {
            position: at(&volley.shooter_positions),
            delay: volley.delay,
            ..Default::default()
        }),
        target: Some(Target { position, velocity, ..Default::default() }),
        projectile: volley.projectile.clone(),
        arc: volley.arc,
        limits: volley.limits,
        ..Default::default()
    }
}

/// Near and far, slow and faster than the shot, at the pivot and at the very edge of range.
fn scatter(mut volley: InterceptVolleyRequest, shots: u64, random: &mut Random) -> InterceptVolleyRequest {
    for _ in 0..shots {
        let spread = random.pick(&[0.0, 100.0, 1e6]);
        let (shooter, distance) = (random.vector(spread + 1e-9), random.scale(1e-4, 600.0));
        let at_range = DVec3::X * (250.0 + random.uniform(-0.01, 0.01));
        let (anywhere, near) = (random.direction() * distance, random.vector(250.0));
        let pace = random.pick(&[10.0, 10.0, 60.0, 150.0]);
        let (moving, level) = (random.vector(pace), random.direction() * 50.0);
        volley.shooter_positions.extend(shooter.to_array());
        volley.target_positions.extend((shooter + random.pick(&[anywhere, near, near, at_range])).to_array());
        volley
            .target_velocities
            .extend(random.pick(&[moving, moving, moving, level, DVec3::ZERO]).to_array());
    }
    volley
}

#[test]
fn every_weapon_agrees_with_intercept_and_every_hit_is_true() {
    let engine = Engine::new();
    let arc = |more: Value| merged(json!({"projectile": {"speed": 50, "gravity": {"y": -10}}}), &more);
    let weapon = |more: Value| arc(json!({"projectile": more}));
    let stepping = json!({"engine": "PHYSICS_ENGINE_JOLT", "tick": 0.02});
    let in_the_kernel = [
        json!({"projectile": {"speed": 50}}),
        json!({"projectile": {"speed": 50, "lifetime": 2, "radius": 3}, "delay": 0.25, "limits": {"max_time": 3}}),
        arc(json!({})),
        arc(json!({"arc": "ARC_CHOICE_LOW", "delay": 0.5, "projectile": {"lifetime": 4}})),
        arc(json!({"arc": "ARC_CHOICE_HIGH"})),
        arc(json!({"arc": "ARC_CHOICE_HIGH", "limits": {"max_time": 9, "tolerance": 1e-6}})),
        weapon(json!({"linear_drag": 0.3, "wind": {"x": 8, "y": -2}})),
        weapon(json!({"linear_drag": 0.1, "stepping": stepping})),
        weapon(
            json!({"linear_drag": 0.4, "stepping": {"engine": "PHYSICS_ENGINE_BOX2D_V3", "tick": 0.05, "substeps": 4}}),
        ),
        weapon(json!({"linear_drag": 0, "stepping": {"engine": "PHYSICS_ENGINE_UNREAL", "tick": 0.05}})),
        weapon(json!({"quadratic_drag": 0.002})),
        weapon(
            json!({"quadratic_drag": 0.01, "linear_drag": 0.05, "wind": {"x": -6, "z": 9}, "lifetime": 3}),
        ),
    ];
    let others = [
        weapon(json!({"thrust": 20})),
        arc(json!({"arc": "ARC_CHOICE_HIGH", "projectile": {"quadratic_drag": 0.002}})),
        arc(json!({"arc": "ARC_CHOICE_HIGH", "projectile": {"quadratic_drag": 0.01, "wind": {"x": 6}}})),
        arc(json!({"arc": "ARC_CHOICE_HIGH", "projectile": {"linear_drag": 0.2, "wind": {"x": 6}}})),
        arc(
            json!({"arc": "ARC_CHOICE_HIGH", "projectile": {"linear_drag": 0.05, "stepping": {"engine": "PHYSICS_ENGINE_JOLT", "tick": 0.02}}}),
        ),
        weapon(json!({"speed": null, "flight_time": 2})),
        weapon(json!({"speed": null, "apex_height": 30})),
        weapon(json!({"speed": null, "elevation": 40})),
        weapon(json!({"speed": null, "min_speed": true})),
    ];
    let sized =
        in_the_kernel.map(|spec| (spec, case_count(3001))).into_iter().chain(others.map(|spec| (spec, 70)));
    for (seed, (spec, shots)) in (0..).zip(sized) {
        let volley = scatter(message(spec.clone()), shots, &mut Random::new(seed));
        let requests: Vec<_> = (0..shots as usize).map(|index| one_shot(&volley, index)).collect();
        let answer = engine.volley(volley).unwrap();
        assert!(
            answer.outcomes().filter(|&outcome| outcome == Outcome::Hit).count() > requests.len() / 10,
            "{spec}"
        );
        for (index, (request, alone)) in requests.iter().zip(engine.solve_all(&requests)).enumerate() {
            let (mut shot, time) = (alone.attempt().clone(), answer.flight_times[index]);
            let velocity = DVec3::from_slice(&answer.launch_velocities[3 * index..]);
            let apart = (velocity * time).distance(vector(shot.launch_velocity) * shot.flight_time);
            assert!(
                answer.outcomes[index] == alone.outcome && apart < 1e-3,
                "{request:?}\n{alone:?}\n{velocity} {time}"
            );
            (shot.launch_velocity, shot.flight_time) = (wire(velocity), time);
            let miss = simulator::separation(request, &shot, time);
            assert!(
                alone.outcome() != Outcome::Hit
                    || miss <= request.projectile.clone().unwrap().radius.max(1e-3)
            );
        }
    }
}

fn three_at_rest() -> Value {
    json!({"projectile": {"speed": 10}, "shooter_positions": [1, 0, 0], "target_positions": [11, 0, 0, 21, 0, 0, 31, 0, 0]})
}

#[test]
fn a_bad_shot_is_invalid_alone() {
    let engine = Engine::new();
    for bad in [f64::NAN, f64::INFINITY, 1e13] {
        for projectile in [json!({}), json!({"linear_drag": 0.01})] {
            let mut volley: InterceptVolleyRequest =
                message(merged(three_at_rest(), &json!({"projectile": projectile})));
            volley.target_positions[4] = bad;
            let answer = engine.volley(volley).unwrap();
            assert!(answer.outcomes().eq([Outcome::Hit, Outcome::Invalid, Outcome::Hit]));
            assert_eq!((&answer.launch_velocities[3..6], answer.flight_times[1]), (&[0.0; 3][..], 0.0));
        }
    }
}

#[test]
fn a_bad_volley_is_refused_by_field() {
    let engine = Engine::with(Ceilings { max_volley_shots: 3, ..Ceilings::DEFAULT });
    for (change, words) in [
        (json!({"shooter_positions": []}), "shooter_positions has 0 vectors"),
        (json!({"shooter_positions": [0, 0, 0, 1, 1, 1]}), "shooter_positions has 2 vectors"),
        (json!({"target_velocities": [0, 0, 0]}), "target_velocities has 1 vectors"),
        (json!({"target_positions": [1, 2]}), "target_positions has 2 numbers"),
        (json!({"target_positions": vec![1; 12]}), "--max-volley-shots"),
        (json!({"delay": -1}), "delay must not be negative"),
        (json!({"arc": "ARC_CHOICE_HIGH"}), "projectile.gravity"),
        (json!({"projectile": null}), "projectile is required"),
        (json!({"projectile": {"speed": null, "hitscan": true}}), "projectile.hitscan"),
        (json!({"projectile": {"speed": 0, "thrust": 5}}), "projectile.speed"),
    ] {
        let error = engine.volley(message(merged(three_at_rest(), &change))).unwrap_err();
        assert!(error.reason.code() == INVALID_ARGUMENT && error.message.contains(words), "{error}");
    }
}

#[test]
fn arrays_may_come_in_pieces_or_unpacked() {
    let engine = Engine::new();
    let mut volley: InterceptVolleyRequest = message(three_at_rest());
    let rest = volley.target_positions.split_off(2);
    let mut bytes = volley.encode_to_vec();
    prost::encoding::double::encode_repeated(3, &rest[..3], &mut bytes);
    prost::encoding::double::encode_packed(3, &rest[3..], &mut bytes);
    let call = |bytes: &[u8]| engine.0.call("InterceptVolley", Encoding::Protobuf, bytes);
    assert_eq!(
        InterceptVolleyResponse::decode(&call(&bytes).unwrap()[..]).unwrap().flight_times,
        [1.0, 2.0, 3.0]
    );
    assert_eq!(call(&[bytes, raw::field(3, &[0; 5])].concat()).unwrap_err().reason.code(), INVALID_ARGUMENT);
}

#[test]
fn the_default_limits_admit_fifty_thousand_shots_and_none() {
    let engine = Engine::new();
    let weapon = || message(json!({"projectile": {"speed": 500, "gravity": {"z": -1}}}));
    assert_eq!(engine.volley(weapon()).unwrap(), InterceptVolleyResponse::default());
    let answer = engine.volley(scatter(weapon(), 50_000, &mut Random::new(0))).unwrap();
    assert_eq!(answer.outcomes, [Outcome::Hit as i32; 50_000]);
}
