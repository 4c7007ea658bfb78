//! Hitboxes, blasts and friends, together with the other features. z is up.

use glam::{DQuat, DVec3};
use leadshot_engine::Ceilings;
use serde_json::{Value, json};
use support::arena::{Arena, TOLERANCE};
use support::mesh::Mesh;
use support::players::{history, patrol, sample};
use support::proto::{InterceptRequest, InterceptVolleyRequest, Outcome, SelectTargetRequest};
use support::random::Random;
use support::{assert_at, assert_near, cuboid, half_space, merged, message, vector, xyz};

use crate::harness::{Engine, INVALID_ARGUMENT};
use crate::refusals::refused;

fn named(id: &str, shape: Value) -> Value {
    merged(shape, &json!({"id": id}))
}

fn floor() -> Value {
    named("floor", half_space([0.0; 3], [0.0, 0.0, 1.0]))
}

fn friend_at(x: f64, y: f64) -> Value {
    merged(cuboid([x, y, 0.9], [0.3, 0.3, 0.9]), &json!({"id": "friend", "friendly": true}))
}

/// A player who stands 20 away on a floor, with a head and a body.
fn duel(changes: Value) -> Value {
    let head = json!({"id": "head", "sphere": {"center": {"z": 0.7}, "radius": 0.2}});
    let duel = json!({
        "shooter": {"position": {"z": 1.6}},
        "target": {"position": {"x": 20, "z": 0.9}, "radius": 0.4, "hitboxes": [named("body", cuboid([0.0, 0.0, -0.2], [0.3, 0.3, 0.7])), head]},
        "projectile": {"speed": 30},
        "surroundings": {"obstacles": [floor()]},
    });
    merged(duel, &changes)
}

#[test]
fn a_head_above_a_levels_wall_is_hit_and_seen() {
    let mut mesh = Mesh::default();
    mesh.add_box(DVec3::new(18.0, 0.0, 0.0), DVec3::new(0.2, 5.0, 1.62), DQuat::IDENTITY);
    let (engine, request) =
        (Engine::new().and_level(&mesh), duel(json!({"surroundings": {"level": "level"}})));
    let response = engine.solve(request.clone());
    let [start, direction] = [response.hit().launch_position, response.hit().direction].map(vector);
    assert_eq!((&*response.hit().hitbox, mesh.cast(start, start + direction * 30.0)), ("head", None));
    // Well inside the part that shows, which is from 1.62 to 1.8.
    assert_near((start + direction * 20.0).z, 1.71, 0.04);

    let ball = merged(request["target"].clone(), &json!({"hitboxes": null}));
    let response = engine.solve(merged(request.clone(), &json!({"target": {"hitboxes": null}})));
    let [contact] = &response.attempt().contacts[..] else { panic!("{response:?}") };
    assert_eq!((response.outcome(), &*contact.obstacle), (Outcome::Blocked, "level"));
    assert_at(contact.position, [17.8, 0.0, 1.6 - 0.7 * 17.8 / 20.0], 0.002);
    assert_at(contact.normal, -DVec3::X, 1e-6);
    assert_near(contact.time, 17.8 / 30.0, 0.001);

    let selection = json!({"candidates": [ball, request["target"]], "request": merged(request.clone(), &json!({"target": null}))});
    let chosen = engine.select(message::<SelectTargetRequest>(selection)).unwrap();
    assert_eq!(chosen.candidate, 1);
}

#[test]
fn nothing_is_hit_after_the_longest_flight_or_the_lifetime() {
    let engine = Engine::new();
    for splash in [Value::Null, json!({"radius": 1})] {
        let outcome = |changes: Value| {
            engine.solve(merged(duel(json!({"projectile": {"splash": splash}})), &changes)).outcome()
        };
        assert_eq!(outcome(json!({"limits": {"max_time": 0.6}})), Outcome::Unreachable);
        assert_eq!(outcome(json!({"projectile": {"lifetime": 0.6}})), Outcome::Expired);
        assert_eq!(outcome(json!({"limits": {"max_time": 0.7}})), Outcome::Hit);
    }
}

#[test]
fn a_safe_shot_that_does_less_is_taken() {
    let engine = Engine::new();
    let with_friend = |y: f64| {
        let obstacles = [floor(), friend_at(20.0, y)];
        duel(json!({"projectile": {"splash": {"radius": 4}}, "surroundings": {"obstacles": obstacles}}))
    };
    let response = engine.solve(with_friend(3.0));
    Arena::of(&message(with_friend(3.0))).check_hit(response.hit()).unwrap();
    // A burst 4 from the friend is 1 from the body.
    assert_near(response.hit().damage(), 0.72, 0.04);
    let response = engine.solve(with_friend(0.0));
    assert_eq!((response.outcome(), &*response.blocked_by), (Outcome::Unsafe, "friend"));
    engine.solve(merged(with_friend(0.0), &json!({"ignore_obstacles": ["friend"]}))).hit();
}

#[test]
fn a_handicapped_shot_never_strikes_or_splashes_a_friend_and_reports_its_own_flight() {
    let engine = Engine::new();
    for (splash, friend) in
        [(Value::Null, friend_at(15.0, 0.8)), (json!({"radius": 2}), friend_at(20.0, 3.0))]
    {
        let request = |seed: u32| -> InterceptRequest {
            let surroundings = json!({"obstacles": [floor(), friend]});
            message(duel(
                json!({"handicap": {"seed": seed, "spread": 5}, "projectile": {"splash": splash}, "surroundings": surroundings}),
            ))
        };
        let (requests, mut harmless): (Vec<_>, _) = ((0..200).map(request).collect(), 0);
        for (request, response) in requests.iter().zip(engine.solve_all(&requests)) {
            let (arena, shot) = (Arena::of(request), response.hit());
            let path = arena.path(shot, 60.0);
            let ending = arena
                .first_met(&path, TOLERANCE, |_| 0.0)
                .map(|(met, fraction)| arena.ending(met, path(fraction)));
            assert!(!ending.is_some_and(|ending| ending.forbidden), "{response:?}");
            assert_near(shot.damage(), ending.map_or(0.0, |ending| ending.damage), 0.01);
            if shot.burst_point.is_some() {
                assert_at(shot.burst_point, path(shot.flight_time / 60.0).0, TOLERANCE);
            }
            harmless += usize::from(shot.damage() == 0.0);
        }
        assert!((20..195).contains(&harmless), "{harmless}");
    }
}

/// Runs on level ground, and picks a new way about twice a second.
fn dodger(random: &mut Random) -> impl Fn(f64) -> DVec3 + use<> {
    let mut corners = vec![DVec3::Z * 0.9];
    for _ in 0..40 {
        corners.push(corners[corners.len() - 1] + random.direction().with_z(0.0).normalize() * 2.5);
    }
    move |time| corners[(2.0 * time) as usize].lerp(corners[(2.0 * time) as usize + 1], (2.0 * time).fract())
}

/// The mean damage that 200 shots do to `path`, and the mean that they claim.
fn at_a_history(
    engine: &Engine,
    changes: &Value,
    path: impl Fn(&mut Random) -> Box<dyn Fn(f64) -> DVec3>,
) -> (f64, f64) {
    let shot = |seed| {
        let random = &mut Random::new(seed);
        let (path, now) = (path(random), random.uniform(10.0, 12.0));
        let shooter = path(now) + random.direction().with_z(0.0).normalize() * 15.0 + DVec3::Z * 4.0;
        let target =
            json!({"position": null, "history": history(&sample(&path, now - 10.0, now, 0.0, random))});
        let request = merged(duel(json!({"shooter": {"position": xyz(shooter)}, "target": target})), changes);
        let response = engine.solve(request.clone());
        // The arena is given the path that was really taken, as a route.
        let waypoints: Vec<_> = (1..100).map(|step| path(now + f64::from(step) * 0.02)).collect();
        let speed = waypoints.windows(2).map(|leg| leg[0].distance(leg[1]) * 50.0).fold(0.0, f64::max);
        let route = json!({"waypoints": waypoints.into_iter().map(xyz).collect::<Vec<_>>(), "speed": speed});
        let real = message(merged(
            request,
            &json!({"target": {"history": null, "position": xyz(path(now)), "route": route}}),
        ));
        let arena = Arena::of(&real);
        let flight = arena.path(response.hit(), 1.5);
        let ending = arena
            .first_met(&flight, TOLERANCE, |_| 0.0)
            .map(|(met, fraction)| arena.ending(met, flight(fraction)));
        DVec3::new(ending.map_or(0.0, |ending| ending.damage), response.hit().damage(), 0.0)
    };
    let mean = (0..200).map(shot).sum::<DVec3>() / 200.0;
    (mean.x, mean.y)
}

#[test]
fn a_dodger_is_shot_at_the_feet_and_the_claims_are_true() {
    let engine = Engine::new();
    let run = |changes: Value| at_a_history(&engine, &changes, |random| Box::new(dodger(random)));
    let (bullet, rocket) = (run(json!({})), run(json!({"projectile": {"splash": {"radius": 4}}})));
    println!("{bullet:?} {rocket:?}");
    assert!(rocket.0 > 0.55 && rocket.0 > 1.5 * bullet.0);
    assert_near(bullet.1, bullet.0, 0.1);
    assert_near(rocket.1, rocket.0, 0.1);
}

#[test]
fn a_model_aims_at_a_bodys_real_shape() {
    let engine = Engine::new().and_model();
    let balloon = json!({"sphere": {"center": {"z": 3}, "radius": 0.5}});
    let changes =
        json!({"target": {"history": {"model": "patrol-v1"}, "hitboxes": [balloon]}, "surroundings": null});
    let (done, claimed) = at_a_history(&engine, &changes, |random| {
        let phase = random.uniform(0.0, 100.0);
        Box::new(move |time| patrol(time + phase))
    });
    assert!(done > 0.9 && claimed > 0.8, "{done} {claimed}");
}

#[test]
fn a_short_history_knows_that_a_wide_blast_is_likelier_to_hurt() {
    let samples = sample(|time| DVec3::new(20.0, 5.0 * time, 0.9), -0.2, 0.0, 0.0, &mut Random::new(0));
    let engine = Engine::new();
    let [small, wide] = [1.0, 10.0].map(|radius| {
        let target = json!({"position": null, "history": history(&samples)});
        engine
            .solve(duel(json!({"target": target, "projectile": {"splash": {"radius": radius}}})))
            .hit()
            .hit_probability()
    });
    assert!(small < 0.5 && wide > 0.9, "{small} {wide}");
}

#[test]
fn a_tall_walker_is_hit_over_cover_fits_a_narrow_door_and_not_a_low_one() {
    let engine = Engine::new();
    let walking = |obstacles: Value| {
        let walker = json!({"up": {"z": 1}, "gravity": {"z": -10}, "height": 1.8});
        let target = json!({"hitboxes": null, "radius": 0.3, "velocity": {"y": 3}, "walker": walker});
        let projectile = json!({"speed": null, "flight_time": 2});
        engine.solve(duel(
            json!({"target": target, "projectile": projectile, "surroundings": {"obstacles": obstacles}}),
        ))
    };
    let post = |x: f64| cuboid([x, 3.0, 1.0], [0.1, 0.1, 1.0]);
    let through_door =
        walking(json!([floor(), post(19.55), post(20.45), cuboid([18.0, 6.0, 0.0], [0.1, 2.0, 1.3])]));
    assert_at(through_door.hit().impact_point, [20.0, 6.0, 0.9], 0.15);
    let under_beam = walking(json!([floor(), cuboid([20.0, 3.0, 1.7], [9.0, 0.1, 0.2])]));
    assert_at(under_beam.attempt().impact_point, [20.0, 2.6, 0.9], 0.02);
}

#[test]
fn a_walker_with_a_plane_does_not_go_round() {
    let engine = Engine::new();
    let end = |plane_normal: Value| {
        let walker = json!({"up": {"z": 1}, "plane_normal": plane_normal});
        let target = json!({"hitboxes": null, "velocity": {"x": -3}, "walker": walker});
        let pillar = json!({"capsule": {"start": {"x": 17, "y": 0.4}, "end": {"x": 17, "y": 0.4, "z": 3}, "radius": 0.3}});
        let changes = json!({"target": target, "projectile": {"speed": null, "flight_time": 2}, "surroundings": {"obstacles": [pillar]}});
        vector(engine.solve(duel(changes)).attempt().impact_point)
    };
    assert!(end(Value::Null).x < 15.0 && end(Value::Null).y < -0.2);
    assert_at(support::wire(end(json!({"y": 1}))), [17.574, 0.0, 0.9], 0.02);
}

#[test]
fn bad_input_names_its_field() {
    let engine = Engine::with(Ceilings { max_hitboxes: 2, ..Ceilings::DEFAULT });
    let ball = json!({"sphere": {"radius": 1}});
    let parts = |hitboxes: Value| json!({"target": {"hitboxes": hitboxes}});
    let splash = |splash: Value| json!({"projectile": {"splash": splash}});
    let friendly_floor = merged(floor(), &json!({"friendly": true}));
    for (patch, field) in [
        (parts(json!([ball, ball, ball])), "target.hitboxes"),
        (parts(json!([ball, {}])), "target.hitboxes[1].shape"),
        (parts(json!([{"sphere": {"radius": -1}}])), "target.hitboxes[0].sphere.radius"),
        (parts(json!([merged(ball.clone(), &json!({"value": "NaN"}))])), "target.hitboxes[0].value"),
        (splash(json!({})), "projectile.splash.radius"),
        (splash(json!({"radius": 1, "edge_damage": -1})), "projectile.splash.edge_damage"),
        (json!({"min_range": -1}), "min_range"),
        (json!({"surroundings": {"obstacles": [friendly_floor]}}), "surroundings.obstacles[0].friendly"),
        (
            json!({"target": {"radius": 1, "walker": {"up": {"z": 1}, "plane_normal": {"z": 1}}}}),
            "target.walker.plane_normal",
        ),
    ] {
        refused(&engine, patch, field, "");
    }
    let volley = json!({"projectile": {"speed": 1, "splash": {"radius": 1}}, "shooter_positions": [0, 0, 0], "target_positions": [1, 0, 0]});
    let error = engine.volley(message::<InterceptVolleyRequest>(volley)).unwrap_err();
    assert!(
        error.reason.code() == INVALID_ARGUMENT && error.message.starts_with("projectile.splash"),
        "{error}"
    );
}
