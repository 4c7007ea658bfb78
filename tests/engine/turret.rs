//! Angles, stops and turning rates.

use glam::{DQuat, DVec3};
use serde_json::{Value, json};
use support::planting::{self, Planted};
use support::proto::projectile_spec::Launch;
use support::proto::{ArcChoice, InterceptResponse, Outcome, ProjectileSpec, Shot, Turret};
use support::random::{Random, case_count};
use support::{assert_near, merged, simulator, vector, wire, xyz};

use crate::harness::{Engine, check_all};

fn barrel(turret: &Turret, yaw: f64, pitch: f64) -> DVec3 {
    let up = vector(turret.up).normalize();
    let forward = vector(turret.forward).reject_from(up).normalize();
    DQuat::from_axis_angle(up, yaw.to_radians())
        * DQuat::from_axis_angle(forward.cross(up), pitch.to_radians())
        * forward
}

/// Drives the turret toward the shot's angles, a little at a time, until the launch.
fn barrel_at_launch(turret: &Turret, shot: &Shot) -> DVec3 {
    const STEPS: u32 = 100;
    let turn = |left: f64, rate: f64| {
        let most = if rate > 0.0 { rate * shot.launch_time / f64::from(STEPS) } else { f64::MAX };
        left.clamp(-most, most)
    };
    let (mut yaw, mut pitch) = (turret.yaw, turret.pitch);
    for _ in 0..STEPS {
        let left = shot.yaw() - yaw;
        yaw = match turret.min_yaw.zip(turret.max_yaw) {
            Some((min, max)) => (yaw + turn(left, turret.yaw_rate)).clamp(min, max),
            None => yaw + turn((left + 180.0).rem_euclid(360.0) - 180.0, turret.yaw_rate),
        };
        pitch += turn(shot.pitch() - pitch, turret.pitch_rate);
        pitch = pitch.clamp(turret.min_pitch.unwrap_or(-90.0), turret.max_pitch.unwrap_or(90.0));
    }
    barrel(turret, yaw, pitch)
}

/// A shot that is fired at the very moment that a random turret finishes a random turn.
fn turret_shot(random: &mut Random, mut planted: Planted, with_stops: bool) -> Planted {
    let up = random.axis();
    let mut turret = Turret {
        up: wire(up * 2.0),
        forward: wire(up.cross(random.direction()) + up * 0.3),
        yaw: random.uniform(-180.0, 180.0),
        pitch: random.uniform(-60.0, 60.0),
        yaw_rate: random.scale(15.0, 360.0),
        pitch_rate: random.sometimes(0.8, |random| random.scale(15.0, 180.0)),
        ..Turret::default()
    };
    let widest = if with_stops { 300.0 } else { 180.0 };
    let (yaw, pitch) = (turret.yaw + random.uniform(-widest, widest), random.uniform(-80.0, 80.0));
    if with_stops {
        // Or a first shot that is out of traverse would give way to a lob.
        planted.request.set_arc(ArcChoice::Low);
        turret.min_yaw = Some(turret.yaw.min(yaw) - random.uniform(0.0, 30.0));
        turret.max_yaw = Some(turret.yaw.max(yaw) + random.uniform(0.0, 30.0));
        turret.min_pitch = Some(turret.pitch.min(pitch) - random.uniform(0.0, 10.0));
        turret.max_pitch = Some(turret.pitch.max(pitch) + random.uniform(0.0, 10.0));
    }
    let pitching =
        if turret.pitch_rate > 0.0 { (pitch - turret.pitch).abs() / turret.pitch_rate } else { 0.0 };
    planted.launch_time = planted.launch_time.max(pitching).max((yaw - turret.yaw).abs() / turret.yaw_rate);
    planted.direction = barrel(&turret, yaw, pitch);
    planted.request.shooter.as_mut().unwrap().turret = Some(turret);
    planting::with_any_launch(random, planted).place_target()
}

fn turret_of(planted: &Planted) -> &Turret {
    planted.request.shooter.as_ref().unwrap().turret.as_ref().unwrap()
}

fn on_target(planted: &Planted, shot: &Shot) -> Result<(), String> {
    let error = barrel_at_launch(turret_of(planted), shot).distance(vector(shot.direction));
    if error < 1e-9 { Ok(()) } else { Err(format!("the barrel is {error} radians off at the launch")) }
}

/// A turret fires as soon as it is on target, and a later launch can land sooner. So the planted
/// shot is earlier only if it both leaves and lands first. One of the lowest speed is another shot.
fn planted_is_earlier(planted: &Planted, shot: &Shot) -> bool {
    !matches!(planted.request.projectile.clone().unwrap().launch, Some(Launch::MinSpeed(_)))
        && planted.launch_time + 1e-4 < shot.launch_time
        && planted.launch_time + planted.flight_time + 1e-3 < shot.launch_time + shot.flight_time
}

/// Fails on an answer that is untrue, and otherwise says whether it is as good as the planted shot.
fn judge(planted: &Planted, response: &InterceptResponse) -> Result<bool, String> {
    let (turret, shot) = (turret_of(planted), response.attempt());
    match response.outcome() {
        Outcome::Hit => on_target(planted, shot)?,
        // It can reach a stop before the planted launch, and then does not wait for the target.
        Outcome::OutOfTraverse => {
            let yaw = shot.yaw().clamp(turret.min_yaw(), turret.max_yaw());
            let pitch = shot.pitch().clamp(turret.min_pitch(), turret.max_pitch());
            let at_stop = barrel_at_launch(turret, shot).distance(barrel(turret, yaw, pitch)) < 1e-9;
            if !at_stop || (yaw, pitch) == (shot.yaw(), shot.pitch()) {
                return Err("the barrel is not at a stop".to_owned());
            }
        }
        _ => return Ok(false),
    }
    simulator::check_hit(&planted.request, shot).map(|_| !planted_is_earlier(planted, shot))
}

/// How many planted shots beat the answer, and how many were tried.
fn bettered(quick: u64, scene: fn(&mut Random) -> Planted, counts: fn(Launch) -> bool) -> (usize, usize) {
    let shot = |seed| {
        let random = &mut Random::new(seed);
        let planted = scene(random);
        turret_shot(random, planted, seed % 2 == 0)
    };
    let cases: Vec<_> = (0..)
        .map(shot)
        .filter(|planted| counts(planted.request.projectile.clone().unwrap().launch.unwrap()))
        .take(case_count(quick) as usize)
        .collect();
    let bettered = std::cell::Cell::new(0);
    check_all(&cases, |planted, response| {
        if !judge(planted, response)? {
            bettered.set(bettered.get() + 1);
            println!("{}", planted.describe(response));
        }
        Ok(if response.outcome() == Outcome::Hit { response.attempt().miss_distance } else { 0.0 })
    });
    println!("{} of them were not found, or found later", bettered.get());
    (bettered.get(), cases.len())
}

/// Any weapon, at a mover that stays slower than a third of the shot, and is not at point-blank range.
fn outrun_target(random: &mut Random) -> Planted {
    loop {
        let planted = planting::any_weapon(random);
        let (request, time) = (&planted.request, planted.flight_time);
        let speed_of = |at: &dyn Fn(f64) -> DVec3, time: f64| at(time).distance(at(time + 1e-3)) / 1e-3;
        let target = |time| simulator::target_at(request.target.as_ref().unwrap(), time);
        let weightless = ProjectileSpec { gravity: None, wind: None, ..request.projectile.clone().unwrap() };
        let shot = |time| simulator::fly(&weightless, DVec3::ZERO, DVec3::X * planted.speed, DVec3::X, time);
        let drift = vector(request.shooter.as_ref().unwrap().velocity).length()
            + vector(request.projectile.clone().unwrap().wind).length();
        let fall = vector(request.projectile.clone().unwrap().gravity).length() * time;
        let fastest = speed_of(&target, 0.0).max(speed_of(&target, 25.0 + time)) + drift;
        if 3.0 * fastest.max(fall / 2.0) < speed_of(&shot, time).min(planted.speed) && time >= 0.3 {
            return planted;
        }
    }
}

#[test]
fn the_barrel_is_on_target_at_launch_and_no_planted_shot_is_earlier() {
    assert_eq!(bettered(1000, outrun_target, |launch| !matches!(launch, Launch::Elevation(_))).0, 0);
}

#[test]
fn the_same_nearly_always_holds_for_a_fixed_elevation_and_at_targets_that_outrun_the_shot() {
    let (bettered, cases) = bettered(1000, planting::any_weapon, |_| true);
    assert!(bettered * 500 <= cases);
}

/// A turret that faces +x with y up, so that positive yaw is toward -z.
fn request(turret: Value, target: Value) -> Value {
    let turret = merged(json!({"forward": {"x": 1}, "up": {"y": 1}}), &turret);
    json!({"shooter": {"turret": turret}, "target": target, "projectile": {"speed": 100}})
}

#[test]
fn angles_have_the_contracts_signs() {
    let engine = Engine::new();
    let response = engine.solve(request(json!({}), json!({"position": {"y": 10, "z": -10}})));
    assert_near(response.hit().yaw(), 90.0, 1e-9);
    assert_near(response.hit().pitch(), 45.0, 1e-9);
    assert_eq!(engine.solve(request(json!({}), json!({"position": {"x": -5}}))).hit().yaw, Some(180.0));
}

#[test]
fn it_turns_the_short_way_unless_a_stop_is_there() {
    let engine = Engine::new();
    let target = json!({"position": {"x": -10, "z": 10}});
    let free = engine.solve(request(json!({"yaw": 135, "yaw_rate": 90}), target.clone()));
    assert_near(free.hit().launch_time, 1.0, 1e-5);
    let stops = json!({"yaw": 135, "yaw_rate": 90, "min_yaw": -170, "max_yaw": 170});
    assert_near(engine.solve(request(stops, target.clone())).hit().launch_time, 3.0, 1e-5);
    let astern = engine.solve(request(json!({"yaw": 180, "min_yaw": 90, "max_yaw": 270}), target));
    assert_near(astern.hit().yaw(), 225.0, 1e-9);
}

#[test]
fn it_does_not_wait_for_a_target_to_enter_its_traverse() {
    let turret = json!({"yaw": 30, "yaw_rate": 90, "min_yaw": -30, "max_yaw": 30});
    let response =
        Engine::new().solve(request(turret, json!({"position": {"x": 10, "z": -20}, "velocity": {"z": 5}})));
    assert_eq!(response.outcome(), Outcome::OutOfTraverse);
    assert!(response.attempt().yaw() > 30.0 && response.attempt().launch_time == 0.0);
}

#[test]
fn a_mortar_that_cannot_point_low_lobs() {
    let engine = Engine::new();
    let mortar = request(json!({"min_pitch": 45}), json!({"position": {"x": 500}}));
    let mortar = merged(mortar, &json!({"projectile": {"gravity": {"y": -10}}}));
    assert_near(engine.solve(mortar.clone()).hit().pitch(), 75.0, 1e-6);
    let low = engine.solve(merged(mortar.clone(), &json!({"arc": "ARC_CHOICE_LOW"})));
    assert_eq!(low.outcome(), Outcome::OutOfTraverse);
    assert_near(low.attempt().pitch(), 15.0, 1e-6);

    let slow = merged(mortar, &json!({"shooter": {"turret": {"pitch": 45, "pitch_rate": 10}}}));
    assert_near(engine.solve(slow).hit().launch_time, 3.0, 1e-5);
}

#[test]
fn each_arc_has_its_own_launch_time() {
    let engine = Engine::new();
    let gun = request(json!({"pitch_rate": 15}), json!({"position": {"x": 500}}));
    let gun = merged(gun, &json!({"projectile": {"gravity": {"y": -10}}, "include_alternatives": true}));
    for (arc, chosen, other) in [("ARC_CHOICE_UNSPECIFIED", 1.0, 5.0), ("ARC_CHOICE_HIGH", 5.0, 1.0)] {
        let response = engine.solve(merged(gun.clone(), &json!({"arc": arc})));
        assert_near(response.hit().launch_time, chosen, 1e-5);
        assert_eq!(response.alternatives.len(), 1);
        assert_near(response.alternatives[0].launch_time, other, 1e-5);
    }
}

#[test]
fn forward_integration_has_iterations_enough_to_say_why_not() {
    let stopped =
        request(json!({"yaw_rate": 30, "min_yaw": -45, "max_yaw": 45}), json!({"position": {"z": 20}}));
    let response = Engine::new().solve(merged(stopped, &json!({"strategy": "STRATEGY_FORWARD_INTEGRATION"})));
    assert_eq!(response.outcome(), Outcome::OutOfTraverse);
}

#[test]
fn a_turn_longer_than_max_time_is_unreachable() {
    let slow = request(json!({"yaw_rate": 1}), json!({"position": {"z": 10}}));
    assert_eq!(Engine::new().solve(slow).outcome(), Outcome::Unreachable);
}

#[test]
fn a_handicapped_shot_is_one_that_the_turret_can_fire() {
    let cases: Vec<_> = (0..200)
        .map(|seed| {
            let turret =
                json!({"yaw_rate": 60, "pitch_rate": 30, "min_yaw": -100, "max_yaw": 100, "min_pitch": 0});
            let target = json!({"position": {"x": 30, "z": 40}, "velocity": {"x": 4}, "radius": 1});
            let inaccuracy = if seed % 2 == 0 { json!({"spread": 5}) } else { json!({"accuracy": 0.2}) };
            let handicap = json!({"handicap": merged(json!({"seed": seed}), &inaccuracy)});
            let request = support::message(merged(request(turret, target), &handicap));
            Planted { request, launch_time: 0.0, flight_time: 0.0, direction: DVec3::X, speed: 0.0 }
        })
        .collect();
    check_all(&cases, |planted, response| on_target(planted, response.hit()).map(|()| 0.0));
}

#[test]
fn a_handicapped_shot_leaves_when_the_barrel_is_there_and_within_the_longest_turn() {
    let case = |seed: u64| {
        let random = &mut Random::new(seed);
        let turret = json!({"yaw": random.uniform(-180.0, 180.0), "yaw_rate": 22, "pitch_rate": 36});
        // Many of these sweep past the barrel about as fast as it turns.
        let target = json!({"position": xyz(random.vector(40.0).with_y(0.0)), "velocity": xyz(random.vector(14.0).with_y(0.0)), "radius": 0.5});
        let error =
            random.pick(&[json!({"spread": 5}), json!({"accuracy": 0.1}), json!({"lead_fraction": 1.5})]);
        let rest = json!({"projectile": {"speed": 52, "gravity": {"y": -9.81}}, "handicap": merged(error, &json!({"seed": seed}))});
        let request = support::message(merged(request(turret, target), &rest));
        Planted { request, launch_time: 0.0, flight_time: 0.0, direction: DVec3::X, speed: 0.0 }
    };
    check_all(&(0..case_count(2000)).map(case).collect::<Vec<_>>(), |planted, response| {
        match response.hit() {
            shot if shot.launch_time > 180.0 / 22.0 + 1e-5 => Err("it leaves late".to_owned()),
            shot => on_target(planted, shot).map(|()| 0.0),
        }
    });
}

#[test]
fn the_slowest_shot_at_a_spinning_target_is_found_within_the_default_iterations() {
    let request = json!({
        "projectile": {
            "gravity": {"z": -1170.175}, "min_speed": true, "linear_drag": 0, "max_speed": 1e9,
            "stepping": {"engine": "PHYSICS_ENGINE_RAPIER", "tick": 0.0078125},
        },
        "shooter": {"delay": 0.276, "turret": {
            "forward": {"x": 0.5776, "y": -0.2344, "z": 0.8281}, "up": {"x": 1.912, "y": 0.1375, "z": -0.5702},
            "yaw": 117.765, "yaw_rate": 22.344, "pitch": 52.94, "pitch_rate": 18.381,
        }},
        "target": {
            "position": {"x": 870.828, "y": -3447.411, "z": 662.575}, "velocity": {"x": 604.238, "y": 578.913, "z": -533.796},
            "turn": {"axis": {"x": -0.0704, "y": -2.9915, "z": 0.215}, "rate": -627.271},
        },
    });
    Engine::new().solve(request).hit();
}

#[test]
fn a_turret_that_all_but_never_turns_fires_a_spoilt_shot_from_where_it_points() {
    let target = json!({"position": {"x": 10}, "radius": 1});
    let stuck = request(json!({"yaw_rate": 5e-324, "pitch_rate": 5e-324}), target);
    let response = Engine::new().solve(merged(stuck, &json!({"handicap": {"seed": 1, "spread": 5}})));
    support::assert_at(response.hit().direction, DVec3::X, 1e-9);
}
