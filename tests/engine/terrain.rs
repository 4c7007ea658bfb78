//! Meshes, heightfields and voxels: their seams, their limits, and the other features on them.

use glam::{DVec3, IVec3};
use leadshot_engine::Ceilings;
use serde_json::{Value, json};
use support::proto::{Outcome, Vec3};
use support::random::Random;
use support::terrain::{chunk, cubes_of};
use support::{assert_at, assert_near, merged, message, players, valid, vector, xyz};

use crate::harness::Engine;

/// Chunks of 4 cubed, from -8 to 8 each way.
fn chunks(is_solid: impl Fn(IVec3) -> bool) -> Value {
    let one = |place| chunk("rock", DVec3::ZERO, 1.0, place * 4 - 8, IVec3::splat(4), &is_solid);
    json!({"obstacles": cubes_of(IVec3::splat(4)).map(one).collect::<Vec<_>>()})
}

fn line(from: [f64; 3], to: [f64; 3], surroundings: &Value) -> Value {
    json!({"shooter": {"position": xyz(from)}, "target": {"position": xyz(to)}, "projectile": {"speed": 10}, "surroundings": surroundings})
}

/// Level ground at z = 0, in each kind of shape and with seams at every whole number.
fn floors() -> [Value; 3] {
    let half = |x: f64| {
        let steps = json!({"column_step": {"x": 1}, "row_step": {"y": 1}, "up": {"z": 1}});
        json!({"id": "rock", "heightfield": merged(steps, &json!({"origin": {"x": x, "y": -8}, "columns": 9, "heights": vec![0; 9 * 17]}))})
    };
    let square =
        json!({"vertices": [-8, -8, 0, 8, -8, 0, 8, 8, 0, -8, 8, 0], "triangles": [0, 1, 2, 0, 2, 3]});
    [
        chunks(|cube| cube.z == -1),
        json!({"obstacles": [half(-8.0), half(0.0)]}),
        json!({"obstacles": [{"id": "rock", "mesh": square}]}),
    ]
}

#[test]
fn no_shot_slips_through_a_seam() {
    let engine = Engine::new();
    for floor in floors() {
        // Inside a face, between cubes, between chunks, and where four meet.
        for (x, y) in [(0.5, 0.5), (1.0, 0.5), (0.0, 0.5), (1.0, 1.0), (0.0, 0.0), (4.0, -4.0)] {
            for slant in [0.0, 2.0] {
                let response = engine.solve(line([x, y - slant, 3.0], [x, y + slant, -3.0], &floor));
                assert_eq!(
                    (response.outcome(), &*response.blocked_by),
                    (Outcome::Blocked, "rock"),
                    "{x} {y}"
                );
                let contact = &response.attempt().contacts[0];
                assert_at(contact.position, [x, y, 0.0], 1e-3);
                assert_at(contact.normal, DVec3::Z, 1e-6);
            }
        }
    }
}

#[test]
fn cubes_that_meet_only_along_an_edge_have_no_gap() {
    let wall = chunks(|cube| cube.x == cube.y);
    assert_eq!(
        Engine::new().solve(line([-2.0, 2.0, 0.5], [2.0, -2.0, 0.5], &wall)).outcome(),
        Outcome::Blocked
    );
}

#[test]
fn a_shot_may_start_on_the_ground_and_skim_it() {
    let engine = Engine::new();
    for floor in floors() {
        engine.solve(line([-6.0, 0.0, 0.0], [6.0, 0.0, 0.0], &floor)).hit();
        engine.solve(line([0.0, 0.0, 0.0], [6.0, 1.0, 2.0], &floor)).hit();
    }
}

/// With a ball for a hitbox, so that the shot is not stopped early by a capsule.
fn walked_to(engine: &Engine, request: Value) -> Option<Vec3> {
    engine
        .solve(merged(request, &json!({"target": {"hitboxes": [{"sphere": {"radius": 1e-4}}]}})))
        .hit()
        .impact_point
}

#[test]
fn a_walker_does_not_snag_on_seams() {
    let engine = Engine::new();
    let corridor = chunks(|cube| cube.z == -1 || cube.y == -1);
    for floor in floors().iter().chain([&corridor]) {
        for (height, step_height) in [(0.0, 0.0), (1.8, 0.0), (1.8, 0.5)] {
            let walker =
                json!({"up": {"z": 1}, "gravity": {"z": -10}, "height": height, "step_height": step_height});
            let start = DVec3::new(-6.0, 0.4, f64::max(0.4, height / 2.0));
            let target =
                json!({"position": xyz(start), "velocity": {"x": 4}, "radius": 0.4, "walker": walker});
            let request = json!({"shooter": {"position": {"y": 5, "z": 5}}, "target": target, "projectile": {"flight_time": 3}, "surroundings": floor});
            assert_at(walked_to(&engine, request), start + DVec3::X * 12.0, 1e-3);
        }
    }
}

#[test]
fn a_walker_steps_up_cubes_that_are_low_enough() {
    let (engine, stairs) = (Engine::new(), chunks(|cube| cube.z < (cube.x / 2).clamp(0, 2)));
    let end = |step_height: f64| {
        let walker =
            json!({"up": {"z": 1}, "gravity": {"z": -10}, "height": 1.7, "step_height": step_height});
        let target =
            json!({"position": {"x": -2, "z": 0.85}, "velocity": {"x": 3}, "radius": 0.3, "walker": walker});
        let request = json!({"shooter": {"position": {"z": 9}}, "target": target, "projectile": {"flight_time": 3}, "surroundings": stairs});
        walked_to(&engine, request)
    };
    assert_at(end(1.1), [7.0, 0.0, 2.85], 0.3);
    assert_at(end(0.6), [1.7, 0.0, 0.85], 1e-3);
}

#[test]
fn they_hide_targets_catch_blasts_and_hold_forecasts() {
    let engine = Engine::new();
    for floor in floors() {
        let request =
            json!({"shooter": {"position": {"z": 3}}, "projectile": {"speed": 20}, "surroundings": floor});
        let selection = json!({"request": request, "candidates": [{"position": {"z": -2}}, {"position": {"x": 7, "z": 1}}]});
        assert_eq!(engine.select(message(selection)).unwrap().candidate, 1);

        let rocket = |z: f64| {
            let splash = json!({"radius": 4, "prefer_surface": true});
            engine.solve(merged(request.clone(), &json!({"target": {"position": {"x": 5, "z": z}, "radius": 0.5}, "projectile": {"splash": splash}})))
        };
        assert_near(vector(rocket(1.0).hit().contacts[0].position).z, 0.0, 1e-3);
        assert_eq!(rocket(-2.0).outcome(), Outcome::Blocked);

        let falling = |time: f64| DVec3::new(5.0, 0.0, 1.0 - 10.0 * time);
        let mut history = players::history(&players::sample(falling, -0.5, 0.0, 0.0, &mut Random::new(0)));
        history["up"] = json!({"z": 1});
        let forecast = engine.solve(merged(
            request,
            &json!({"target": {"history": history, "radius": 0.5}, "projectile": {"speed": 8}}),
        ));
        assert!(vector(forecast.hit().impact_point).z > 0.0, "{forecast:?}");
    }
}

#[test]
fn a_blast_finds_the_floor_beside_the_cube_that_a_hidden_target_stands_on() {
    let is_solid = |cube: IVec3| cube.z == 0 || cube == IVec3::new(10, 10, 1);
    let floor =
        chunk("rock", DVec3::new(-10.5, -10.5, -1.0), 1.0, IVec3::ZERO, IVec3::new(21, 21, 2), is_solid);
    let shield = json!({"sphere": {"center": {"z": 15}, "radius": 1}});
    let request = line([0.0, 0.0, 30.0], [0.0, 0.0, 2.0], &json!({"obstacles": [floor, shield]}));
    let rocket = json!({"target": {"radius": 0.5}, "projectile": {"splash": {"radius": 6}}});
    let response = Engine::new().solve(merged(request, &rocket));
    assert_near(vector(response.hit().burst_point).z, 0.0, 0.01);
}

#[test]
fn they_can_move() {
    let mut door = chunk("door", DVec3::new(5.0, -3.0, -0.5), 1.0, IVec3::ZERO, IVec3::ONE, |_| true);
    let engine = Engine::new();
    for (speed, blocker) in [(0.0, ""), (5.0, "door"), (20.0, "")] {
        door["velocity"] = json!({"y": speed});
        assert_eq!(
            engine.solve(merged(valid(), &json!({"surroundings": {"obstacles": [door]}}))).blocked_by,
            blocker
        );
    }
}

#[test]
fn a_bad_shape_is_refused_by_its_field() {
    let engine = Engine::new();
    let mesh = json!({"mesh": {"vertices": [0, 0, 0, 1, 0, 0, 0, 1, 0], "triangles": [0, 1, 2]}});
    let field = json!({"heightfield": {"column_step": {"x": 1}, "row_step": {"y": 1}, "up": {"z": 1}, "columns": 2, "heights": [0, 0, 0, 0]}});
    let voxels = json!({"voxels": {"size": 1, "count_x": 2, "count_y": 2, "count_z": 2, "runs": [3, 5]}});
    for (good, change, words) in [
        (&mesh, json!({"mesh": {"vertices": [0, 0]}}), "mesh.vertices has 2 numbers"),
        (&mesh, json!({"mesh": {"vertices": [0, "NaN", 0]}}), "mesh.vertices[1] must be a finite"),
        (&mesh, json!({"mesh": {"triangles": [1, 2, 3]}}), "mesh.triangles[2] is 3"),
        (&mesh, json!({"mesh": {"triangles": []}}), "mesh.triangles is required"),
        (&mesh, json!({"friendly": true}), "friendly does not go with mesh"),
        (&field, json!({"heightfield": {"columns": 1}}), "heightfield.columns must be 2"),
        (&field, json!({"heightfield": {"columns": 4}}), "heightfield.heights has 4 numbers"),
        (&field, json!({"heightfield": {"heights": [0, 0, 0, 0, 0]}}), "heightfield.heights has 5 numbers"),
        (&field, json!({"heightfield": {"up": null}}), "heightfield.up is required"),
        (&field, json!({"heightfield": {"row_step": {"y": 0}}}), "heightfield.row_step must not be zero"),
        (
            &field,
            json!({"heightfield": {"up": {"x": 1}}}),
            "heightfield.up must be at right angles to heightfield.column_step",
        ),
        (&voxels, json!({"voxels": {"size": 0}}), "voxels.size must be above zero"),
        (&voxels, json!({"voxels": {"count_y": 0}}), "voxels.count_y is required"),
        (&voxels, json!({"voxels": {"runs": [u32::MAX, 9]}}), "voxels.runs add up to 4294967304"),
        (
            &voxels,
            json!({"voxels": {"count_x": u32::MAX, "count_y": u32::MAX, "count_z": u32::MAX}}),
            "cubes, and the most is",
        ),
    ] {
        let with = |obstacle: Value| {
            engine.call(message(merged(valid(), &json!({"surroundings": {"obstacles": [obstacle]}}))))
        };
        with(good.clone()).unwrap();
        let refusal = with(merged(good.clone(), &change)).unwrap_err();
        assert!(
            refusal.message.starts_with("surroundings.obstacles[0]") && refusal.message.contains(words),
            "{refusal}"
        );
    }
}

#[test]
fn voxels_cost_what_their_runs_do() {
    let engine = Engine::with(Ceilings { max_shape_bytes: 1000, max_work: 1000, ..Ceilings::DEFAULT });
    let solve = |runs: Value| {
        let voxels = json!({"origin": {"x": 5, "y": -800, "z": -800}, "size": 1, "count_x": 1600, "count_y": 1600, "count_z": 1600, "runs": runs});
        engine.call(message(merged(
            valid(),
            &json!({"surroundings": {"obstacles": [{"id": "rock", "voxels": voxels}]}}),
        )))
    };
    assert_eq!(solve(json!([7, 4_095_999_990_u32, 3])).unwrap().blocked_by, "rock");
    let speckled = [&[1; 100][..], &[4_095_999_900_u32]].concat();
    assert!(solve(json!(speckled)).unwrap_err().message.contains("(--max-shape-bytes)"));
}
