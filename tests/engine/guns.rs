//! Hulls, waits, speed ranges, bounces and missiles: what they refuse, and how they go with the rest.

use glam::DVec3;
use serde_json::{Value, json};
use support::mesh::{Mesh, ground};
use support::proto::{InterceptRequest, Outcome, Shot};
use support::random::Random;
use support::{assert_near, cuboid, flight, half_space, merged, message, players, referee, vector, xyz};

use crate::harness::Engine;
use crate::refusals::refused;

/// A screen hides the target, and the wall beside both gives a bank shot. Up is z.
fn bank() -> Value {
    json!({
        "target": {"position": {"x": 20}, "radius": 0.5},
        "projectile": {"speed": 30, "bounce": {"count": 2, "restitution": 1}},
        "surroundings": {"obstacles": [cuboid([10.0, 0.0, 0.0], [0.5, 2.0, 50.0]), half_space([0.0, 6.0, 0.0], [0.0, -1.0, 0.0])]},
    })
}

/// Where the tests' own simulator has a bouncing shot at its flight time, and how often it has bounced.
fn flown(request: &Value, shot: &Shot) -> (DVec3, usize) {
    let flown = flight::fly(&message(request.clone()), shot, None, shot.flight_time);
    (flown.at(shot.flight_time), flown.contacts.len())
}

fn runner(from: DVec3, velocity: DVec3) -> Value {
    let samples = players::sample(|time| from + velocity * time, -6.0, 0.0, 0.0, &mut Random::new(1));
    json!({"position": null, "history": players::history(&samples)})
}

#[test]
fn what_does_not_go_together_is_named() {
    let engine = Engine::new();
    let (homing, bounce, gravity) = (json!({"turn_rate": 90}), json!({"count": 1}), json!({"y": -10}));
    let stepping = |engine: &str| json!({"engine": format!("PHYSICS_ENGINE_{engine}"), "tick": 0.02});
    let curve = json!([{"speed": 5, "factor": 1}, {"speed": 5, "factor": 2}]);
    for (projectile, fields) in [
        (json!({"homing": homing, "radius": 1, "speed": null, "flight_time": 1}), ["homing", "flight_time"]),
        (json!({"homing": homing}), ["homing", "radius"]),
        (json!({"spin": {"lift": 1}}), ["spin", "gravity"]),
        (json!({"friction": 1, "gravity": gravity}), ["friction", "gravity"]),
        (json!({"friction": 1, "acceleration": gravity}), ["friction", "acceleration"]),
        (json!({"air_scale_height": 9, "linear_drag": 1}), ["air_scale_height", "gravity"]),
        (json!({"attractors": [{"radius": 1}]}), ["attractors[0].strength", "required"]),
        (json!({"attractors": [{"strength": 1}]}), ["attractors[0].radius", "required"]),
        (json!({"wind": gravity}), ["wind", "projectile.acceleration"]),
        (json!({"proximity": 2}), ["proximity", "splash"]),
        (json!({"fuse": 2}), ["fuse", "splash"]),
        (json!({"drag_curve": [{"speed": 1, "factor": 1}]}), ["drag_curve", "quadratic_drag"]),
        (json!({"drag_curve": curve, "quadratic_drag": 0.1}), ["drag_curve[1]", "above"]),
        (json!({"max_speed": 5, "linear_drag": 0, "stepping": stepping("GODOT")}), ["max_speed", "no cap"]),
        (json!({"bounce": {"count": 9}}), ["bounce.count", "8"]),
        (json!({"bounce": {"count": 1, "restitution": 1.5}}), ["bounce.restitution", "1"]),
        (json!({"speed": null, "hitscan": true, "bounce": bounce}), ["bounce", "hitscan"]),
        (json!({"speed": null, "speed_range": {"min": 9, "max": 3}}), ["speed_range.min", "max"]),
    ] {
        let request = merged(support::valid(), &json!({"projectile": projectile}));
        let error = engine.call(message(request)).unwrap_err();
        assert!(fields.iter().all(|field| error.message.contains(field)), "{fields:?}: {error}");
    }
    refused(&engine, json!({"shooter": {"hull": {}}}), "shooter.hull.turn", "required");
    refused(&engine, json!({"shooter": {"max_wait": -1}}), "shooter.max_wait", "");
}

#[test]
fn a_bank_shot_goes_with_a_turret_hitboxes_and_a_handicap() {
    let engine = Engine::new();
    let turret = json!({"forward": {"x": 1}, "up": {"z": 1}, "yaw_rate": 20});
    let head = json!({"id": "head", "value": 2, "sphere": {"center": {"z": 1}, "radius": 0.2}});
    let changes = json!({"shooter": {"turret": turret}, "target": {"hitboxes": [head]}, "handicap": {"spread": 2, "seed": 1}});
    let request = merged(bank(), &changes);
    let response = engine.solve(request.clone());
    let (fired, ideal) = (response.hit(), response.ideal_shot.as_ref().unwrap());
    let (end, bounces) = flown(&request, ideal);
    assert_near(end.distance(DVec3::new(20.0, 0.0, 1.0)), 0.2, 2e-3);
    assert_eq!((bounces, ideal.hitbox.as_str()), (1, "head"));
    assert_near(ideal.launch_time, 12_f64.atan2(20.0).to_degrees() / 20.0, 0.03);
    let spoilt = vector(fired.direction).angle_between(vector(ideal.direction)).to_degrees();
    assert!(spoilt > 0.0 && spoilt <= 2.0, "{spoilt}");
}

#[test]
fn a_bank_shot_leads_a_history() {
    let (from, velocity) = (DVec3::X * 20.0, DVec3::X * 2.0);
    let request = merged(bank(), &json!({"target": runner(from, velocity)}));
    let response = Engine::new().solve(request.clone());
    let shot = response.hit();
    assert!(flown(&request, shot).0.distance(from + velocity * shot.flight_time) < 0.05);
    assert!(shot.hit_probability() > 0.5, "{shot:?}");
}

#[test]
fn fewer_bounces_come_first_and_the_rest_are_alternatives() {
    let open = json!({"target": {"position": {"x": 8}}, "include_alternatives": true});
    let request = merged(bank(), &open);
    let response = Engine::new().solve(request.clone());
    assert!(response.hit().contacts.is_empty() && !response.alternatives.is_empty());
    for shot in &response.alternatives {
        let (end, bounces) = flown(&request, shot);
        assert!(end.distance(DVec3::X * 8.0) < 2e-3 && bounces > 0 && bounces == shot.contacts.len());
    }
}

#[test]
fn a_bank_shot_keeps_away_from_corners() {
    // The nearer wall ends 2 cm past where the shot would meet it.
    let mut request = bank();
    let ledge = cuboid([5.01, -4.5, 0.0], [5.01, 0.5, 50.0]);
    request["surroundings"]["obstacles"].as_array_mut().unwrap().push(ledge);
    let response = Engine::new().solve(request);
    assert_near(vector(response.hit().contacts[0].position).y, 6.0, 1e-3);
}

#[test]
fn a_grenade_bounces_off_a_level() {
    let mesh = Mesh::landscape(60.0, 12, 0);
    let (engine, mut found) = (Engine::new().and_level(&mesh), 0);
    for seed in 0..40 {
        let way = Random::new(seed).direction().with_z(0.0).normalize() * 8.0;
        let shooter = ground(-way.x, -way.y) + DVec3::Z * 3.0;
        // The target is planted on a reflected ray. Two more rays beside the first show the surface's normal.
        let [place, one, other] = [DVec3::ZERO, DVec3::X, DVec3::Y].map(|aside| {
            let far = shooter + 9.0 * (way - DVec3::Z * 5.0) + aside * 1e-4;
            shooter.lerp(far, mesh.cast(shooter, far).unwrap())
        });
        let target = place + (place - shooter).reflect((one - place).cross(other - place).normalize());
        let screen =
            json!({"sphere": {"center": xyz(shooter.midpoint(target)), "radius": 0.5}, "friendly": true});
        let response = engine.solve(json!({
            "shooter": {"position": xyz(shooter)},
            "target": {"position": xyz(target), "radius": 0.3},
            "projectile": {"speed": 20, "bounce": {"count": 1, "restitution": 1}},
            "surroundings": {"level": "level", "obstacles": [screen]},
        }));
        if response.outcome() == Outcome::Hit {
            let (shot, contact) = (response.hit(), &response.hit().contacts[0]);
            let (direction, place) = (vector(shot.direction), vector(contact.position));
            let along = mesh.cast(shooter, shooter + direction * 100.0).unwrap();
            assert!(place.distance(shooter + direction * 100.0 * along) < 1e-3);
            let onward = direction.reflect(vector(contact.normal));
            assert!((target - place).reject_from(onward).length() <= 0.3);
            assert!(mesh.cast(place + onward * 0.01, target).is_none());
            found += 1;
        }
    }
    assert!(found >= 38, "{found}");
}

#[test]
fn a_shooter_waits_for_a_target_to_leave_cover() {
    let engine = Engine::new();
    // A beam passes the wall's edge once the target is 4 aside, which is after 2 s.
    let request = json!({
        "shooter": {"max_wait": 5},
        "target": {"position": {"x": 20}, "velocity": {"y": 2}, "radius": 0.01},
        "projectile": {"hitscan": true},
        "surroundings": {"obstacles": [cuboid([10.5, 0.0, 0.0], [0.5, 2.0, 9.0])]},
    });
    assert_near(engine.solve(request.clone()).hit().launch_time, 2.01, 0.016);
    let guessed =
        json!({"target": merged(runner(DVec3::X * 20.0, DVec3::Y * 2.0), &json!({"velocity": null}))});
    let guessed =
        merged(merged(request.clone(), &guessed), &json!({"target": {"position": null, "velocity": null}}));
    assert_near(engine.solve(guessed).hit().launch_time, 2.01, 0.05);
    let impatient = engine.solve(merged(request, &json!({"shooter": {"max_wait": 1}})));
    assert_eq!((impatient.outcome(), impatient.attempt().launch_time), (Outcome::Blocked, 0.0));
}

#[test]
fn a_missile_that_cannot_come_round_is_no_hit() {
    let engine = Engine::new();
    let fixed = json!({"forward": {"x": 1}, "up": {"z": 1}, "min_yaw": 0, "max_yaw": 0, "min_pitch": 0, "max_pitch": 0});
    let request = |turn_rate: f64, target: Value| {
        json!({"shooter": {"turret": fixed}, "target": merged(json!({"radius": 1}), &target),
            "projectile": {"speed": 100, "lifetime": 6, "homing": {"turn_rate": turn_rate}}})
    };
    let beside = json!({"position": {"y": 40}});
    assert_eq!(engine.solve(request(60.0, beside.clone())).outcome(), Outcome::Unreachable);
    let nimble: InterceptRequest = message(request(400.0, beside));
    let response = engine.call(nimble.clone()).unwrap();
    let touch = referee::touch_time(&nimble, response.hit(), 6.0, 0.0);
    assert_near(response.hit().flight_time, touch.unwrap(), 0.011);
    let guessed = engine.solve(request(400.0, runner(DVec3::new(80.0, 40.0, 0.0), DVec3::Y * 5.0)));
    assert!(guessed.hit().hit_probability() > 0.9, "{guessed:?}");
}
