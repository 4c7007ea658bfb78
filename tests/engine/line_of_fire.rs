//! What blocks a shot, and what does not. y is up, and the target is along x.

use glam::{DQuat, DVec3};
use serde_json::{Value, json};
use support::mesh::Mesh;
use support::proto::{InterceptResponse, Outcome};
use support::{assert_near, cuboid, floor, half_space, merged, message};

use crate::harness::{Engine, NOT_FOUND};
use crate::refusals::refused;

fn shot(changes: Value, obstacle: Value) -> Value {
    let obstacles = [merged(obstacle, &json!({"id": "it"}))];
    let shot = json!({"target": {"position": {"x": 100}}, "projectile": {"speed": 40}, "surroundings": {"obstacles": obstacles}});
    merged(shot, &changes)
}

fn is_blocked(response: &InterceptResponse) -> bool {
    assert!(matches!(response.outcome(), Outcome::Hit | Outcome::Blocked), "{response:?}");
    assert_eq!(response.blocked_by.is_empty(), response.outcome() == Outcome::Hit);
    response.outcome() == Outcome::Blocked
}

fn falling() -> Value {
    json!({"projectile": {"gravity": {"y": -10}}, "arc": "ARC_CHOICE_LOW"})
}

#[test]
fn each_shape_blocks_by_the_projectiles_radius() {
    let engine = Engine::new();
    let turned = DQuat::from_rotation_x(std::f64::consts::FRAC_PI_4);
    let diamond = json!({"cuboid": {"rotation": {"x": turned.x, "w": turned.w}}});
    // Each comes to within 1 of the line of fire.
    for shape in [
        cuboid([50.0, 3.0, 0.0], [1.0, 2.0, 1.0]),
        merged(cuboid([50.0, 1.0 + 2_f64.sqrt(), 0.0], [1.0; 3]), &diamond),
        json!({"sphere": {"center": {"x": 50, "z": 3}, "radius": 2}}),
        json!({"capsule": {"start": {"x": 50, "y": -9, "z": 1.5}, "end": {"x": 50, "y": 9, "z": 1.5}, "radius": 0.5}}),
        half_space([0.0, -1.0, 0.0], [0.0, 1.0, 0.0]),
    ] {
        for (radius, blocked) in [(0.999, false), (1.001, true)] {
            let response = engine.solve(shot(json!({"projectile": {"radius": radius}}), shape.clone()));
            assert_eq!(is_blocked(&response), blocked, "{shape} {radius}");
        }
    }
}

#[test]
fn a_wall_of_no_thickness_blocks_every_kind_of_shot() {
    let engine = Engine::new();
    for changes in [
        json!({"projectile": {"speed": 1e6}}),
        json!({"projectile": {"speed": null, "hitscan": true}}),
        json!({"limits": {"tolerance": 0.5}}),
        json!({"projectile": {"gravity": {"y": -10}, "quadratic_drag": 1e-3}}),
    ] {
        let response = engine.solve(shot(changes, cuboid([50.0, 0.0, 0.0], [0.0, 1e3, 1e3])));
        assert_eq!((response.outcome(), &*response.blocked_by), (Outcome::Blocked, "it"));
    }
}

#[test]
fn the_true_curve_is_swept() {
    let engine = Engine::new();
    let stepped = json!({"linear_drag": 0.1, "stepping": {"engine": "PHYSICS_ENGINE_GODOT", "tick": 0.1}});
    for flight in [json!({}), json!({"quadratic_drag": 1e-3}), json!({"thrust": 5, "burn_time": 1}), stepped]
    {
        let changes = merged(falling(), &json!({"projectile": flight, "path_points": 2001}));
        let open = engine.solve(shot(changes.clone(), floor()));
        let apex = open.hit().projectile_path.iter().map(|point| point.y).fold(0.0, f64::max);
        for (clearance, blocked) in [(0.002, false), (-0.002, true)] {
            let ceiling = half_space([0.0, apex + clearance, 0.0], [0.0, -1.0, 0.0]);
            assert_eq!(is_blocked(&engine.solve(shot(changes.clone(), ceiling))), blocked, "{flight}");
        }
    }
}

#[test]
fn a_floor_does_not_block_those_who_stand_on_it() {
    let mut ground = Mesh::default();
    ground.add_box(DVec3::new(50.0, -1.0, 0.0), DVec3::new(200.0, 1.0, 200.0), DQuat::IDENTITY);
    let engine = Engine::new().and_level(&ground);
    let standing =
        json!({"shooter": {"position": {"y": 1}}, "target": {"position": {"y": 0.5}, "radius": 0.5}});
    let rolling = json!({"shooter": {"position": {"y": 0.5}}, "target": {"position": {"y": 0.5}}, "projectile": {"radius": 0.5}});
    let fat = merged(falling(), &merged(standing.clone(), &json!({"projectile": {"radius": 0.6}})));
    for changes in
        [json!({}), falling(), merged(falling(), &json!({"arc": "ARC_CHOICE_HIGH"})), standing, rolling, fat]
    {
        for (floor, surroundings) in [
            (floor(), json!({})),
            (cuboid([50.0, -1.0, 0.0], [200.0, 1.0, 200.0]), json!({})),
            (floor(), json!({"surroundings": {"level": "level", "obstacles": []}})),
        ] {
            let request = merged(shot(changes.clone(), floor), &surroundings);
            assert!(!is_blocked(&engine.solve(request.clone())), "{request}");
        }
    }
}

#[test]
fn a_thin_shot_does_not_slip_between_two_triangles() {
    let mut wall = Mesh::default();
    wall.add_box(DVec3::new(50.0, 0.0, 0.0), DVec3::new(0.0, 7.0, 7.0), DQuat::from_rotation_x(0.3));
    let request =
        merged(shot(json!({}), floor()), &json!({"surroundings": {"level": "level", "obstacles": []}}));
    assert_eq!(Engine::new().and_level(&wall).solve(request).blocked_by, "level");
}

#[test]
fn what_is_behind_the_targets_surface_does_not_block() {
    let engine = Engine::new();
    let screen = cuboid([99.5, 0.0, 0.0], [0.1, 5.0, 5.0]);
    assert!(!is_blocked(&engine.solve(shot(json!({"target": {"radius": 0.7}}), screen.clone()))));
    assert!(is_blocked(&engine.solve(shot(json!({"target": {"radius": 0.5}}), screen))));
}

#[test]
fn a_barrel_through_a_wall_is_blocked() {
    let request = shot(json!({"shooter": {"barrel_length": 3}}), cuboid([1.0, 0.0, 0.0], [0.1, 5.0, 5.0]));
    assert!(is_blocked(&Engine::new().solve(request)));
}

#[test]
fn a_moving_obstacle_blocks_only_if_it_is_there_at_the_time() {
    let engine = Engine::new();
    // The shot passes x = 40 one second after its launch.
    for (start, delay, blocked) in [(-10, 0, true), (0, 0, false), (-10, 1, false), (-20, 1, true)] {
        let teammate =
            json!({"sphere": {"center": {"x": 40, "z": start}, "radius": 0.5}, "velocity": {"z": 10}});
        assert_eq!(is_blocked(&engine.solve(shot(json!({"shooter": {"delay": delay}}), teammate))), blocked);
    }
}

#[test]
fn the_first_thing_in_the_way_is_named_unless_it_is_ignored() {
    let engine = Engine::new();
    let ball = |id: &str, x: f64| json!({"id": id, "sphere": {"center": {"x": x}, "radius": 1}});
    let obstacles =
        json!({"surroundings": {"obstacles": [ball("far", 60.0), ball("me", 0.0), ball("<near>", 30.0)]}});
    for (ignored, named) in
        [(json!([]), "me"), (json!(["me", "nobody"]), "<near>"), (json!(["me", "far", "<near>"]), "")]
    {
        let request = merged(shot(json!({"ignore_obstacles": ignored}), floor()), &obstacles);
        assert_eq!(engine.solve(request).blocked_by, named);
    }
}

#[test]
fn an_obstacle_with_no_id_is_not_ignored_with_the_others() {
    let outcome = |ignored| {
        let wall = cuboid([50.0, 0.0, 0.0], [1.0, 20.0, 20.0]);
        let request = merged(
            shot(json!({"ignore_obstacles": ignored}), floor()),
            &json!({"surroundings": {"obstacles": [wall]}}),
        );
        Engine::new().solve(request).outcome()
    };
    assert_eq!(outcome(json!(["me"])), Outcome::Blocked);
    assert_eq!(outcome(json!(["me", "", ""])), Outcome::Hit);
}

#[test]
fn a_blocked_low_arc_gives_way_to_the_lob_only_by_default() {
    let engine = Engine::new();
    let behind_wall = shot(falling(), cuboid([50.0, 0.0, 0.0], [1.0, 20.0, 20.0]));
    let low = engine.solve(merged(behind_wall.clone(), &json!({"include_alternatives": true})));
    let any = engine.solve(merged(behind_wall.clone(), &json!({"arc": null})));
    assert!(is_blocked(&low) && low.alternatives == [any.hit().clone()]);

    // With both ruled out, the earlier one says why.
    let short_lived = engine.solve(merged(behind_wall, &json!({"arc": null, "projectile": {"lifetime": 5}})));
    assert!(is_blocked(&short_lived));
    assert_near(short_lived.attempt().flight_time, low.attempt().flight_time, 0.0);
}

#[test]
fn a_batch_shares_its_surroundings_with_requests_that_have_none() {
    let engine = Engine::new();
    let walled = shot(json!({}), cuboid([50.0, 0.0, 0.0], [1.0; 3]));
    let (bare, mut open) = (merged(walled.clone(), &json!({"surroundings": null})), walled.clone());
    open["surroundings"] = json!({});
    let results =
        engine.batch(message(json!({"requests": [bare, open], "surroundings": walled["surroundings"]})));
    assert_eq!(results.iter().flatten().map(is_blocked).collect::<Vec<_>>(), [true, false]);

    let results =
        engine.batch(message(json!({"requests": [bare, open], "surroundings": {"level": "nowhere"}})));
    let [Err(error), Ok(_)] = &results[..] else { panic!("{results:?}") };
    assert_eq!((error.code, &*error.field), (NOT_FOUND, "surroundings.level"));
}

#[test]
fn bad_surroundings_and_walkers_are_refused() {
    let engine = Engine::new();
    let second = |obstacle: Value| json!({"surroundings": {"obstacles": [floor(), obstacle]}});
    for (obstacle, field, words) in [
        (json!({"id": "x"}), "shape", "required"),
        (merged(floor(), &json!({"id": "x".repeat(300)})), "id", "longer"),
        (json!({"cuboid": {}}), "cuboid.half_extents", "required"),
        (cuboid([0.0; 3], [1.0, -1.0, 1.0]), "cuboid.half_extents.y", "negative"),
        (json!({"cuboid": {"half_extents": {}, "rotation": {}}}), "cuboid.rotation", "length 1"),
        (json!({"sphere": {"radius": -1}}), "sphere.radius", "negative"),
        (json!({"capsule": {"end": {"z": "NaN"}}}), "capsule.end.z", "finite"),
        (json!({"half_space": {"normal": {}}}), "half_space.normal", "zero"),
    ] {
        refused(&engine, second(obstacle), &format!("surroundings.obstacles[1].{field}"), words);
    }
    let walker = |fields: Value| json!({"target": {"walker": merged(json!({"up": {"y": 1}}), &fields)}});
    refused(&engine, walker(json!({"up": null})), "target.walker.up", "required");
    refused(&engine, walker(json!({"gravity": {"z": -9}})), "target.walker.gravity", "target.walker.up");
    refused(&engine, walker(json!({"step_height": -1})), "target.walker.step_height", "negative");
    refused(&engine, merged(walker(json!({})), &json!({"strategy": 1})), "strategy", "target.walker");
}
