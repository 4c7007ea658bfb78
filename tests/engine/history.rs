//! Shots at a `History`. Each is flown against where the target really went.

use std::f64::consts::TAU;

use glam::DVec3;
use serde_json::{Value, json};
use support::players::{Samples, history, patrol, position, sample};
use support::proto::{InterceptRequest, Outcome, SelectTargetRequest, Shot};
use support::random::Random;
use support::{assert_at, cuboid, half_space, merged, message, simulator, vector, xyz};

use crate::harness::{Engine, INVALID_ARGUMENT, NOT_FOUND};

const RADIUS: f64 = 0.5;

type Path<'a> = &'a dyn Fn(f64) -> DVec3;

fn at(history: Value, shooter: DVec3) -> Value {
    json!({"shooter": {"position": xyz(shooter)}, "target": {"history": history, "radius": RADIUS}, "projectile": {"speed": 30}})
}

fn really_hits(request: &InterceptRequest, shot: &Shot, path: impl Fn(f64) -> DVec3) -> bool {
    let (spec, start) = (request.projectile.clone().unwrap(), vector(shot.launch_position));
    (-40..=40).map(|step| shot.flight_time + f64::from(step) * 0.003).any(|time| {
        let place =
            simulator::fly(&spec, start, vector(shot.launch_velocity), vector(shot.direction), time.max(0.0));
        place.distance(path(shot.launch_time + time)) <= RADIUS
    })
}

/// The share of 60 shots that hit, and the mean chance that was claimed.
fn hit_rate(engine: &Engine, path: Path<'_>, seen_for: f64, noise: f64, changes: &Value) -> (f64, f64) {
    let random = &mut Random::new(7);
    let shots = (0..60).map(|_| {
        let now = random.uniform(100.0, 200.0);
        let shooter = path(now) + random.direction().with_z(0.2).normalize() * random.uniform(10.0, 30.0);
        let request = at(history(&sample(path, now - seen_for, now, noise, random)), shooter);
        let request: InterceptRequest = message(merged(request, changes));
        let response = engine.call(request.clone()).unwrap();
        (
            f64::from(really_hits(&request, response.hit(), |time| path(now + time))),
            response.hit().hit_probability.unwrap(),
        )
    });
    let (hits, claims) = shots.fold((0.0, 0.0), |sum, shot| (sum.0 + shot.0, sum.1 + shot.1));
    (hits / 60.0, claims / 60.0)
}

fn straight(time: f64) -> DVec3 {
    DVec3::new(5.0, -3.0, 1.0) * time
}

fn circling(time: f64) -> DVec3 {
    DVec3::new((1.7 * time).cos(), (1.7 * time).sin(), 0.0) * 4.0
}

#[test]
fn regular_movers_are_hit_nearly_always_and_it_knows() {
    let engine = Engine::new();
    let strafing = |time: f64| DVec3::X * 8.0 * (time % 1.37 - 0.685).abs();
    let weaving = |time: f64| DVec3::new(4.0 * time, 2.0 * (TAU * time / 2.3).sin(), 0.0);
    let paths: [Path<'_>; 6] = [&straight, &circling, &strafing, &weaving, &patrol, &|_| DVec3::ONE];
    for (index, path) in paths.into_iter().enumerate() {
        for noise in [0.0, 0.05] {
            let (hits, claimed) = hit_rate(&engine, path, 10.0, noise, &json!({}));
            assert!(hits >= 0.95 && claimed > 0.85, "path {index} with noise {noise}: {hits}, {claimed}");
        }
    }
    for seen_for in [0.08, 0.5, 2.0] {
        assert!(hit_rate(&engine, &straight, seen_for, 0.0, &json!({})).0 >= 0.95, "{seen_for}");
    }
}

#[test]
fn it_works_with_every_kind_of_weapon() {
    let engine = Engine::new().and_model();
    let falling =
        |more: Value| merged(json!({"projectile": {"gravity": {"z": -10}}}), &json!({"projectile": more}));
    let turret = json!({"forward": {"x": 1}, "up": {"z": 1}, "yaw_rate": 400, "pitch_rate": 200});
    for weapon in [
        falling(json!({"quadratic_drag": 0.003})),
        falling(json!({"linear_drag": 0.1, "stepping": {"engine": "PHYSICS_ENGINE_JOLT", "tick": 0.02}})),
        json!({"projectile": {"speed": null, "flight_time": 0.9, "gravity": {"z": -10}}}),
        json!({"shooter": {"turret": turret, "barrel_length": 1, "velocity": {"y": 2}, "delay": 0.1}}),
    ] {
        assert!(hit_rate(&engine, &circling, 10.0, 0.0, &weapon).0 >= 0.95, "{weapon}");
        let mut trained = weapon;
        trained["target"] = json!({"history": {"model": "patrol-v1"}});
        assert!(hit_rate(&engine, &patrol, 1.0, 0.0, &trained).0 >= 0.85, "{trained}");
    }
}

/// Also the promise that a version 1 file opens, and means what it meant.
#[test]
fn a_model_hits_what_a_short_history_cannot_foretell() {
    let engine = Engine::new().and_model();
    let alone = hit_rate(&engine, &patrol, 1.0, 0.0, &json!({}));
    let trained =
        hit_rate(&engine, &patrol, 1.0, 0.0, &json!({"target": {"history": {"model": "patrol-v1"}}}));
    assert!(alone.0 < 0.5 && alone.1 < 0.6 && trained.0 >= 0.95 && trained.1 > 0.85, "{alone:?} {trained:?}");
}

fn runner() -> Value {
    at(history(&sample(|time| DVec3::X * 8.0 * time, -5.0, 0.0, 0.0, &mut Random::new(0))), DVec3::Y * 30.0)
}

#[test]
fn paths_stop_at_walls_and_follow_floors() {
    let engine = Engine::new().and_model();
    let floor = half_space([0.0; 3], [0.0, 0.0, 1.0]);
    let among = |obstacles: Value| {
        merged(
            runner(),
            &json!({"shooter": {"position": {"z": 2}}, "surroundings": {"obstacles": obstacles}}),
        )
    };
    assert_at(engine.solve(among(json!([floor]))).hit().impact_point, [8.32, 0.0, 0.0], 0.02);
    for model in ["", "patrol-v1"] {
        let request = among(json!([floor, half_space([3.0, 0.0, 0.0], [-1.0, 0.0, 0.0])]));
        let response = engine
            .solve(merged(request, &json!({"target": {"history": {"model": model}}, "path_points": 20})));
        assert!(
            response.hit().target_path.iter().all(|point| point.x < 3.0 && point.z >= -0.01),
            "{response:?}"
        );
    }
}

#[test]
fn a_body_lands_and_stops_a_radius_short() {
    let (engine, random) = (Engine::new(), &mut Random::new(0));
    let falling =
        at(history(&sample(|time| DVec3::Z * (1.0 - 9.0 * time), -2.0, 0.0, 0.0, random)), DVec3::Y * 30.0);
    for (request, solid, rest) in [
        (falling, half_space([0.0; 3], [0.0, 0.0, 1.0]), [0.0, 0.0, RADIUS]),
        (runner(), half_space([3.0, 0.0, 0.0], [-1.0, 0.0, 0.0]), [3.0 - RADIUS, 0.0, 0.0]),
    ] {
        let response = engine.solve(merged(request, &json!({"surroundings": {"obstacles": [solid]}})));
        assert_at(response.hit().impact_point, rest, 0.05);
    }
}

#[test]
fn a_teleport_starts_the_history_again() {
    let blinking = |time: f64| straight(time) + DVec3::Y * if time > -0.12 { 9.0 } else { 0.0 };
    let request = at(history(&sample(blinking, -5.0, 0.0, 0.0, &mut Random::new(0))), DVec3::X * 20.0);
    let response = Engine::new().solve(request.clone());
    assert!(
        really_hits(&message(request), response.hit(), blinking) && response.hit().hit_probability() < 0.5
    );
}

#[test]
fn a_strafe_too_slow_to_see_twice_is_not_taken_for_a_pattern() {
    let (hits, claimed) =
        hit_rate(&Engine::new(), &|time| DVec3::X * 5.0 * (time % 9.0 - 4.5).abs(), 10.0, 0.0, &json!({}));
    assert!(hits > 0.65 && claimed < 0.9, "{hits} {claimed}");
}

#[test]
fn a_runner_who_will_be_behind_cover_is_blocked() {
    let cover =
        json!({"obstacles": [merged(cuboid([8.0, 3.0, 0.0], [5.0, 0.5, 5.0]), &json!({"id": "cover"}))]});
    let response = Engine::new().solve(merged(runner(), &json!({"surroundings": cover})));
    assert_eq!((response.outcome(), &response.blocked_by[..]), (Outcome::Blocked, "cover"));
    assert_eq!(response.attempt().hit_probability, Some(0.0));
}

#[test]
fn one_sample_is_at_rest_and_only_histories_have_a_probability() {
    let engine = Engine::new();
    let response = engine.solve(at(history(&[(1e9, DVec3::X * 9.0)]), DVec3::ZERO));
    assert_at(response.hit().impact_point, [9.0, 0.0, 0.0], 0.0);
    assert!((0.3..0.7).contains(&response.hit().hit_probability()));
    assert_eq!(engine.solve(support::valid()).hit().hit_probability, None);
}

#[test]
fn a_handicapped_shot_has_its_own_probability() {
    let response = Engine::new().solve(merged(runner(), &json!({"handicap": {"lead_fraction": 0.5}})));
    assert!(response.hit().hit_probability() < 0.05 && response.ideal_shot.unwrap().hit_probability() > 0.9);
}

#[test]
fn the_answer_depends_on_no_clock_unit_or_axis() {
    let (engine, random) = (Engine::new(), &mut Random::new(1));
    let samples = sample(|time| patrol(time) + circling(time), 0.0, 9.0, 0.1, random);
    let request = at(history(&samples), DVec3::new(20.0, 5.0, 3.0));
    let plain = engine.solve(request.clone());
    assert_eq!(engine.solve(request), plain);

    let turn = |place: DVec3| DVec3::new(place.x, place.z, -place.y) * 100.0;
    let turned: Vec<_> = samples.iter().map(|&(time, place)| (time + 5000.0, turn(place))).collect();
    let changes =
        json!({"target": {"radius": 50, "history": {"up": {"y": 1, "z": 0}}}, "projectile": {"speed": 3000}});
    let other = engine.solve(merged(at(history(&turned), turn(DVec3::new(20.0, 5.0, 3.0))), &changes));
    assert_at(other.hit().impact_point, turn(vector(plain.hit().impact_point)), 0.01);
    assert!((other.hit().hit_probability() - plain.hit().hit_probability()).abs() < 1e-6);
}

#[test]
fn the_likeliest_hit_is_preferred() {
    let (engine, random) = (Engine::new(), &mut Random::new(2));
    let erratic =
        json!({"history": history(&sample(|_| DVec3::X * 20.0, 0.0, 5.0, 3.0, random)), "radius": RADIUS});
    let certain = json!({"position": {"x": 90}});
    let choose = |candidates: Value| {
        let request = json!({"shooter": {"position": {"y": 9}}, "projectile": {"speed": 30}});
        let selection: SelectTargetRequest = message(
            json!({"request": request, "candidates": candidates, "preference": "PREFERENCE_LIKELIEST_HIT"}),
        );
        engine.select(selection).unwrap().candidate
    };
    assert_eq!(choose(json!([erratic, runner()["target"], erratic])), 1);
    assert_eq!(choose(json!([erratic, runner()["target"], certain, certain])), 2);
}

#[test]
fn absurd_histories_get_sound_answers() {
    let (engine, random) = (Engine::new().and_model(), &mut Random::new(3));
    let size = |random: &mut Random| random.pick(&[1e-300, 1e-9, 0.05, 1.0, 30.0, 1e9]);
    for _ in 0..1500 {
        let (mut time, reach) = (0.0_f64, size(random));
        let samples: Vec<_> = (0..random.pick(&[1, 2, 3, 40]))
            .map(|_| {
                time = (time + size(random)).max(time.next_up());
                (time, random.sometimes(0.8, |random| random.vector(reach)))
            })
            .collect();
        let launch = [json!({"speed": size(random)}), json!({"speed": null, "hitscan": true})];
        let target = json!({"radius": size(random), "history": {"model": random.pick(&["", "patrol-v1"])}});
        let changes = json!({"target": target, "projectile": random.pick(&launch), "shooter": {"delay": size(random)}, "path_points": 3});
        let distance = size(random);
        let request = merged(at(history(&samples), random.vector(distance)), &changes);
        let response = engine.solve(request.clone());
        assert!(
            simulator::is_sound(response.attempt()) && response.attempt().hit_probability.is_some(),
            "{request}"
        );
    }
}

#[test]
fn bad_histories_are_refused_by_field() {
    let engine = Engine::new().and_model();
    let with = |history: Value| json!({"target": {"history": history}});
    let (invalid, missing) = (INVALID_ARGUMENT, NOT_FOUND);
    for (changes, code, start) in [
        (with(json!({"up": null})), invalid, "target.history.up is required"),
        (with(json!({"times": null})), invalid, "target.history.times is required"),
        (with(json!({"times": [0, 1, 2]})), invalid, "target.history.positions has 6 numbers"),
        (with(json!({"times": [1, 1]})), invalid, "target.history.times[1] must be later"),
        (
            with(json!({"positions": [0, 0, 0, 0, "NaN", 0]})),
            invalid,
            "target.history.positions[4] must be a finite",
        ),
        (with(json!({"track": "a"})), invalid, "target.history.times does not go with"),
        (
            with(json!({"track": "a", "times": null, "positions": null})),
            invalid,
            "target.history.track needs a world",
        ),
        (with(json!({"model": "../data/patrol-v1"})), missing, "target.history.model"),
        (with(json!({"model": "patrol-v1", "up": {"y": 9}})), invalid, "target.history.up must be [0, 0, 1]"),
        (json!({"target": {"position": {}}}), invalid, "target.position does not go with"),
        (json!({"target": {"radius": 0}}), invalid, "target.history needs target.radius"),
        (json!({"strategy": "STRATEGY_CLOSED_FORM"}), invalid, "strategy"),
    ] {
        let request = merged(at(history(&[(0.0, DVec3::X), (1.0, DVec3::Y)]), DVec3::ZERO), &changes);
        let error = engine.call(message(request)).unwrap_err();
        assert!(error.reason.code() == code && error.message.starts_with(start), "{error}");
    }
}

#[test]
fn a_model_is_set_aside_for_a_target_that_it_does_not_suit() {
    let engine = Engine::new().and_model();
    let circling =
        |time: f64| DVec3::new(4.0 + 3.0 * (2.5 * time).cos(), 5.0 + 3.0 * (2.5 * time).sin(), 0.0);
    type Path<'a> = &'a dyn Fn(f64) -> DVec3;
    let unsuited: [(&str, f64, Path<'_>); 9] = [
        ("centimetres", 100.0, &|time| patrol(time) * 100.0),
        ("feet", 3.28, &|time| patrol(time) * 3.28),
        ("twice the units", 2.0, &|time| patrol(time) * 2.0),
        ("half the units", 0.5, &|time| patrol(time) / 2.0),
        ("kilometres", 0.001, &|time| patrol(time) / 1000.0),
        ("another level", 1.0, &|time| patrol(time) + DVec3::X * 500.0),
        ("standing in a corner", 1.0, &|_| DVec3::X * 9.0),
        ("standing beside the patrol", 1.0, &|_| DVec3::new(5.0, 0.3, 0.0)),
        ("circling", 1.0, &circling),
    ];
    let answers = |unit: f64, path: Path<'_>, now: f64| {
        let samples = sample(path, now - 10.0, now, 0.0, &mut Random::new(1));
        ["patrol-v1", ""].map(|model| {
            engine.solve(json!({
                "shooter": {"position": xyz(path(now) + DVec3::new(-20.0, 5.0, 2.0) * unit)},
                "target": {"radius": 0.5 * unit, "history": merged(history(&samples), &json!({"model": model}))},
                "projectile": {"speed": 30.0 * unit},
                "limits": {"tolerance": 0.001 * unit},
            }))
        })
    };
    let set_aside = |unit, path| {
        let is_set_aside = |&step: &u32| {
            let [mut with, without] = answers(unit, path, f64::from(step) * 0.37);
            let weight = with.shot.as_mut().unwrap().model_weight.take().unwrap();
            // Running the model is work, which counts.
            with.iterations = without.iterations;
            assert_eq!(weight == 0.0, with == without);
            weight == 0.0
        };
        (0..40).filter(is_set_aside).count()
    };
    for (name, unit, path) in unsuited {
        assert!(set_aside(unit, path) >= 38, "{name}: {}", set_aside(unit, path));
    }
    assert_eq!(set_aside(1.0, &patrol), 0);
    assert!(answers(1.0, &patrol, 0.0)[0].hit().model_weight() > 0.9);
}

/// A scripted tank: it turns a quarter one way and then halves to and fro, and backs off the walls of its yard.
fn tank(seconds: f64, random: &mut Random) -> Samples {
    let (mut place, mut heading, mut speed) = (random.vector(3.0).with_z(0.0), random.uniform(0.0, 6.0), 6.0);
    let step = |tick: u32| {
        let time = f64::from(tick) / 30.0;
        heading += if (time + 0.75) % 3.0 < 1.5 { 0.07 } else { -0.07 };
        let next = place + DVec3::new(heading.cos(), heading.sin(), 0.0) * speed / 30.0;
        if next.abs().max_element() > 9.0 {
            speed = -speed
        } else {
            place = next
        }
        (time, place)
    };
    (0..(30.0 * seconds) as u32).map(step).collect()
}

#[test]
fn a_machine_with_a_short_history_is_hit_as_often_as_by_circular_lead() {
    let (engine, mut hits) = (Engine::new(), [0, 0]);
    for seed in 0..200 {
        let random = &mut Random::new(seed);
        let (samples, now) = (tank(6.0, random), 30 + random.below(90));
        let [before, last, here] = [2, 1, 0].map(|back| samples[now - back].1);
        let turn = (last - before).truncate().angle_to((here - last).truncate()).to_degrees() * 30.0;
        let circular = json!({"position": xyz(here), "velocity": xyz((here - last) * 30.0), "turn": {"axis": {"z": 1}, "rate": if turn.abs() < 200.0 { turn } else { 0.0 }}});
        let shooter = here + random.direction().with_z(0.0).normalize() * 8.0;
        for (target, hits) in [circular, json!({"history": history(&samples[..=now])})].iter().zip(&mut hits)
        {
            let request = json!({"shooter": {"position": xyz(shooter)}, "target": merged(json!({"radius": 0.5}), target), "projectile": {"speed": 12}});
            let velocity = vector(engine.solve(request).attempt().launch_velocity);
            let miss =
                |time: f64| (shooter + velocity * time).distance(position(&samples, samples[now].0 + time));
            *hits += u32::from((0..300).any(|step| miss(f64::from(step) * 0.005) <= 0.5));
        }
    }
    assert!(hits[0] > 80 && hits[1] + 4 >= hits[0], "{hits:?}");
}

/// At a target that has followed `path` exactly for `seconds`.
fn after(seconds: f64, path: impl Fn(f64) -> DVec3, shooter: DVec3) -> Value {
    let times = (0..=(seconds * 20.0) as u32).map(|step| f64::from(step) / 20.0 - seconds);
    at(history(&times.map(|time| (time, path(time))).collect::<Vec<_>>()), shooter)
}

#[test]
fn a_sure_hit_off_the_centre_is_rated_sure() {
    let (engine, request) = (Engine::new(), after(10.0, |time| DVec3::X * 5.0 * time, DVec3::Y * -20.0));
    let chance = |offset: f64| {
        let aim = json!({"aim": {"x": 3.38 + offset, "y": 20}});
        engine.solve(merged(request.clone(), &aim)).attempt().hit_probability()
    };
    assert!(
        chance(0.3) > 0.9 && chance(0.4) > 0.75 && chance(0.7) < 0.05,
        "{:?}",
        [0.3, 0.4, 0.7].map(chance)
    );
}

#[test]
fn a_long_flight_follows_a_circle_and_claims_little_of_a_short_past() {
    let (engine, shooter) = (Engine::new(), DVec3::Y * -600.0);
    let circle = |time: f64| DVec3::new((2.5 * time).cos(), (2.5 * time).sin(), 0.0) * 4.0;
    let response = engine.solve(after(10.0, circle, shooter));
    assert_at(response.hit().impact_point, circle(response.hit().flight_time), 0.3);
    assert!(engine.solve(after(0.5, |_| DVec3::ZERO, shooter)).hit().hit_probability() < 0.05);
}

#[test]
fn a_target_at_the_edge_of_reach_is_met_on_its_own_path_or_not_at_all() {
    let velocity = DVec3::new(30.0, -96.0, 0.0);
    let request = at(history(&[-1.0, -0.5, 0.0].map(|time| (time, velocity * time))), DVec3::Y * -20.0);
    let response = Engine::new().solve(request);
    assert_at(response.attempt().impact_point, velocity * response.attempt().flight_time, 0.1);
}
