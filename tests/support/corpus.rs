//! Seeded calls that cover what the first release could be asked. Their answers are stored by seed,
//! so nothing here may change what a seed gives.

use glam::DVec3;
use serde_json::{Value, json};

use crate::players::{history, patrol, sample};
use crate::random::Random;
use crate::{cuboid, half_space, merged, xyz};

const GRAVITY: DVec3 = DVec3::new(0.0, 0.0, -9.81);

/// A method and its request. For `InterceptStream` that is a list of ticks. z is up.
pub fn call(seed: u64) -> (&'static str, Value) {
    let random = &mut Random::new(seed);
    match seed % 20 {
        0 => ("InterceptBatch", batch(random)),
        1 => ("InterceptStream", ticks(random)),
        2 => ("InterceptVolley", volley(random)),
        3 => ("SelectTarget", selection(random)),
        4 => ("Intercept", merged(shot(random), &mistake(seed as usize / 20))),
        _ => ("Intercept", shot(random)),
    }
}

fn level(random: &mut Random, longest: f64) -> DVec3 {
    random.vector(longest).with_z(0.0)
}

fn maybe(random: &mut Random, probability: f64, make: impl FnOnce(&mut Random) -> Value) -> Value {
    random.sometimes(probability, make)
}

fn shot(random: &mut Random) -> Value {
    let projectile = projectile(random);
    let (has_speed, falls) = (projectile["speed"].is_number(), projectile["gravity"].is_object());
    let has_barrel = projectile["apex_height"].is_null() && random.chance(0.3);
    let strategies = ["BRACKETING", "FORWARD_INTEGRATION", "STEP_HALVING"];
    let strategy = random.pick(&strategies[..if has_speed { 3 } else { 1 }]);
    let arc = random.pick(&["LOW", "HIGH"][..if has_speed && falls { 2 } else { 1 }]);
    json!({
        "shooter": {
            "position": xyz(level(random, 50.0) + DVec3::Z * 2.0),
            "velocity": maybe(random, 0.3, |random| xyz(level(random, 8.0))),
            "delay": random.pick(&[0.0, 0.1]),
            "barrel_length": f64::from(has_barrel),
            "turret": maybe(random, 0.3, turret),
        },
        "target": target(random),
        "projectile": projectile,
        "strategy": maybe(random, 0.25, |_| format!("STRATEGY_{strategy}").into()),
        "arc": maybe(random, 0.25, |_| format!("ARC_CHOICE_{arc}").into()),
        "limits": maybe(random, 0.1, |random| json!({"max_time": 5, "max_iterations": random.pick(&[0, 0, 4])})),
        "surroundings": maybe(random, 0.4, surroundings),
        "ignore_obstacles": maybe(random, 0.1, |_| json!(["crate"])),
        "handicap": maybe(random, 0.15, handicap),
        "include_alternatives": random.chance(0.15),
        "path_points": if random.chance(0.05) { 3 } else { 0 },
    })
}

fn projectile(random: &mut Random) -> Value {
    let (speed, gravity) = (random.scale(12.0, 120.0), xyz(GRAVITY));
    let (drag, wind) = (random.scale(0.01, 0.5), xyz(level(random, 8.0)));
    let engine = 1 + random.below(9);
    let stepping =
        json!({"engine": engine, "tick": 0.02, "order": if engine == 1 { 1 + random.below(6) } else { 0 }});
    let kind = match random.below(13) {
        0 | 1 => json!({"speed": speed}),
        2 | 3 => json!({"speed": speed, "gravity": gravity}),
        4 => json!({"speed": speed, "gravity": gravity, "linear_drag": drag, "wind": wind}),
        5 => json!({"speed": speed, "gravity": gravity, "quadratic_drag": drag / 50.0, "wind": wind}),
        6 => {
            json!({"speed": speed, "thrust": 30, "burn_time": 0.5, "quadratic_drag": random.pick(&[0.0, 0.002])})
        }
        7 => {
            json!({"speed": speed, "gravity": gravity, "stepping": stepping, "linear_drag": if engine == 9 { 0.0 } else { drag }})
        }
        8 => json!({"hitscan": true}),
        9 => json!({"flight_time": 50.0 / speed, "gravity": gravity}),
        10 => json!({"apex_height": speed / 10.0, "gravity": gravity}),
        11 => json!({"elevation": speed / 2.0, "gravity": gravity}),
        _ => json!({"min_speed": true, "gravity": gravity, "linear_drag": random.pick(&[0.0, drag])}),
    };
    let rest = json!({
        "inherit_velocity": random.pick(&[0, 1]),
        "radius": random.pick(&[0.0, 0.1]),
        "lifetime": random.sometimes(0.15, |random| random.uniform(0.3, 3.0)),
    });
    merged(kind, &rest)
}

fn target(random: &mut Random) -> Value {
    let position = level(random, 40.0) + DVec3::Z * 0.5;
    let moving = json!({"position": xyz(position), "velocity": xyz(level(random, 15.0))});
    let motion = match random.below(8) {
        0 | 1 => moving,
        2 => merged(moving, &json!({"acceleration": xyz(random.vector(5.0))})),
        3 => merged(moving, &json!({"turn": {"axis": {"z": 1}, "rate": random.uniform(-90.0, 90.0)}})),
        4 => {
            let waypoints = [(); 3].map(|()| xyz(position + level(random, 10.0)));
            json!({"position": xyz(position), "route": {"waypoints": waypoints, "speed": 6, "looped": random.chance(0.5)}})
        }
        5 => {
            let gravity = maybe(random, 0.5, |_| xyz(GRAVITY));
            merged(moving, &json!({"walker": {"up": {"z": 1}, "gravity": gravity, "step_height": 0.3}}))
        }
        kind => {
            let (now, length) = (random.uniform(0.0, 100.0), random.pick(&[0.0, 0.5, 4.0, 10.0]));
            let samples = sample(patrol, now - length, now, 0.01, random);
            json!({"history": merged(history(&samples), &json!({"model": if kind == 6 { "patrol-v1" } else { "" }}))})
        }
    };
    merged(motion, &json!({"radius": 0.5}))
}

fn turret(random: &mut Random) -> Value {
    let mut turret = json!({"forward": {"x": 1}, "up": {"z": 1}, "yaw": random.uniform(-90.0, 90.0)});
    if random.chance(0.7) {
        turret = merged(turret, &json!({"yaw_rate": random.scale(30.0, 200.0), "pitch_rate": 45}));
    }
    if random.chance(0.4) {
        turret = merged(turret, &json!({"min_yaw": -120, "max_yaw": 120, "min_pitch": -10, "max_pitch": 60}));
    }
    turret
}

fn surroundings(random: &mut Random) -> Value {
    let named = |id: &str, shape: Value| merged(shape, &json!({"id": id}));
    let mut obstacles = vec![named("ground", half_space([0.0, 0.0, -0.01], [0.0, 0.0, 1.0]))];
    for _ in 0..4 {
        let [one, two, three] = [(); 3].map(|()| level(random, 40.0) + DVec3::Z);
        obstacles.extend([
            named("crate", cuboid(one.into(), [2.0, 3.0, 2.0])),
            named(
                "pillar",
                json!({"capsule": {"start": xyz(two), "end": xyz(two + DVec3::Z * 4.0), "radius": 1}}),
            ),
            named(
                "ally",
                json!({"sphere": {"center": xyz(three), "radius": 1}, "velocity": xyz(level(random, 5.0))}),
            ),
        ]);
    }
    if random.chance(0.3) { json!({"level": "level"}) } else { json!({"obstacles": obstacles}) }
}

fn handicap(random: &mut Random) -> Value {
    let error = random.pick(&[json!({"spread": 3}), json!({"accuracy": 0.4}), json!({})]);
    merged(error, &json!({"seed": random.below(1000), "lead_fraction": random.pick(&[1.0, 0.6])}))
}

fn mistake(number: usize) -> Value {
    let mistakes = [
        json!({"target": null}),
        json!({"projectile": null}),
        json!({"target": {"radius": -1}}),
        json!({"shooter": {"position": {"x": "NaN"}}}),
        json!({"shooter": {"delay": 1e13}}),
        json!({"shooter": {"turret": {"forward": {"x": 0, "z": 1}, "up": {"z": 1}}}}),
        json!({"projectile": {"burn_time": 1, "thrust": 0}}),
        json!({"strategy": 99}),
        json!({"strategy": "STRATEGY_CLOSED_FORM", "shooter": {"turret": {"forward": {"x": 1}, "up": {"z": 1}, "yaw_rate": 9}}}),
        json!({"limits": {"max_time": 1e6}}),
        json!({"surroundings": {"level": "nowhere"}}),
        json!({"surroundings": {"obstacles": [{}]}}),
        json!({"handicap": {"seed": null, "accuracy": null, "spread": 1}}),
        json!({"path_points": 1}),
    ];
    mistakes[number % mistakes.len()].clone()
}

fn batch(random: &mut Random) -> Value {
    json!({"requests": [shot(random), {}, shot(random)], "surroundings": surroundings(random)})
}

fn ticks(random: &mut Random) -> Value {
    let now = random.uniform(0.0, 100.0);
    let seen = sample(patrol, now - 3.0, now, 0.01, random).into_iter();
    let seen: Vec<_> =
        seen.map(|(time, place)| json!({"track": "guard", "time": time, "position": xyz(place)})).collect();
    let mut request = shot(random);
    let history = json!({"up": {"z": 1}, "track": "guard", "model": random.pick(&["", "patrol-v1"])});
    request["target"] = json!({"radius": 0.5, "history": history});
    json!([
        {"tick": 1, "surroundings": surroundings(random), "observations": seen},
        {"tick": 2, "requests": [request], "observations": [{"track": "guard"}]},
        {"tick": 3, "requests": [request], "forget": ["guard"]},
    ])
}

fn volley(random: &mut Random) -> Value {
    let mut vectors = |longest| (0..4).flat_map(|_| random.vector(longest).to_array()).collect::<Vec<_>>();
    let arrays = json!({"shooter_positions": vectors(9.0), "target_positions": vectors(99.0), "target_velocities": vectors(20.0)});
    merged(arrays, &json!({"projectile": projectile(random), "delay": 0.1}))
}

fn selection(random: &mut Random) -> Value {
    json!({
        "request": merged(shot(random), &json!({"target": null})),
        "candidates": ([(); 4].map(|()| target(random))),
        "sight_range": random.pick(&[0, 40]),
        "facing": xyz(level(random, 1.0)),
        "field_of_view": random.pick(&[0, 200]),
        "preference": random.below(4),
    })
}
