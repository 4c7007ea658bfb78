//! Targets that mind walls. y is up, and the walker runs along z.

use glam::DVec3;
use serde_json::{Value, json};
use support::{assert_at, assert_near, cuboid, floor, half_space, merged, vector};

use crate::harness::Engine;

const SPEED: f64 = 5.0;
const SECONDS: f64 = 4.0;
const POINTS: usize = 401;

fn runner(changes: Value) -> Value {
    let runner =
        json!({"position": {"y": 0.5}, "velocity": {"z": SPEED}, "radius": 0.5, "walker": {"up": {"y": 1}}});
    merged(runner, &changes)
}

fn heavy(step_height: f64) -> Value {
    json!({"walker": {"gravity": {"y": -10}, "step_height": step_height}})
}

/// Where it is every hundredth of a second.
fn path(changes: Value, obstacles: Value) -> Vec<DVec3> {
    let response = Engine::new().solve(json!({
        "target": runner(changes),
        "projectile": {"flight_time": SECONDS},
        "surroundings": {"obstacles": obstacles},
        "path_points": POINTS,
    }));
    response.attempt().target_path.iter().map(|&point| vector(Some(point))).collect()
}

#[track_caller]
fn assert_ends(path: &[DVec3], expected: [f64; 3], within: f64) {
    assert_at(support::wire(path[POINTS - 1]), expected, within);
}

#[track_caller]
fn assert_full_speed_within(path: &[DVec3], degrees: f64) {
    for step in path.windows(2).map(|pair| pair[1] - pair[0]) {
        // A sample that straddles a turn cuts its corner.
        assert_near(step.length() / 0.01, SPEED * 0.96, SPEED * 0.0401);
        assert!(step.angle_between(DVec3::Z).to_degrees() <= degrees + 1e-3, "{step}");
    }
}

fn pillar(x: f64) -> Value {
    json!({"capsule": {"start": {"x": x, "y": -5, "z": 8}, "end": {"x": x, "y": 5, "z": 8}, "radius": 1}})
}

#[test]
fn with_nothing_in_its_way_it_keeps_its_velocity() {
    assert_ends(&path(json!({"velocity": {"x": 1, "y": 2}}), json!([])), [4.0, 8.5, 20.0], 1e-9);
    assert_ends(&path(heavy(0.3), json!([floor(), pillar(3.0)])), [0.0, 0.5, 20.0], 1e-3);
}

#[test]
fn it_stops_at_a_wall() {
    for changes in [json!({}), heavy(0.3)] {
        for wall in [half_space([0.0, 0.0, 8.0], [0.0, 0.0, -1.0]), cuboid([0.0, 0.0, 9.0], [6.0, 3.0, 1.0])]
        {
            let path = path(changes.clone(), json!([floor(), wall]));
            assert_ends(&path, [0.0, 0.5, 7.5], 1e-3);
            assert_full_speed_within(&path[..150], 0.1);
        }
    }
}

#[test]
fn it_slides_along_a_glancing_wall_at_full_speed() {
    let (sin, cos) = 30_f64.to_radians().sin_cos();
    // The ball first touches it at z = 5.
    let wall = half_space([-0.5 * cos, 0.0, 5.0 + 0.5 * sin], [cos, 0.0, -sin]);
    for changes in [json!({}), heavy(0.3)] {
        let path = path(changes, json!([floor(), wall]));
        assert_full_speed_within(&path, 30.0);
        assert_ends(&path, [15.0 * sin, 0.5, 5.0 + 15.0 * cos], 1e-3);
    }
    assert_ends(&path(json!({"walker": {"max_sidestep": 25}}), json!([wall])), [0.0, 0.5, 5.0], 1e-3);
}

#[test]
fn it_stops_in_a_corner() {
    let walls = json!([
        half_space([1.0, 0.0, 10.0], [2.0, 0.0, -1.0]),
        half_space([1.0, 0.0, 10.0], [-2.0, 0.0, -1.0])
    ]);
    assert_ends(&path(json!({}), walls), [1.0, 0.5, 10.0 - 0.5 * 5_f64.sqrt()], 1e-3);
}

#[test]
fn it_rounds_a_pillar_and_goes_on() {
    for pillar in [pillar(0.0), pillar(0.4), pillar(-1.3), cuboid([0.0, 0.0, 8.0], [1.0, 5.0, 1.0])] {
        for changes in [json!({}), heavy(0.3)] {
            let path = path(changes, json!([floor(), pillar]));
            assert_full_speed_within(&path, 45.0);
            let (end, before) = (path[POINTS - 1], path[POINTS - 2]);
            assert!(end.z > 18.5 && end.x.abs() < 2.5 && end.x == before.x, "{pillar}: {end}");
        }
    }
    assert_ends(&path(json!({"walker": {"max_sidestep": 0}}), json!([pillar(0.0)])), [0.0, 0.5, 6.5], 1e-3);
}

#[test]
fn it_falls_lands_and_runs_on() {
    let path =
        path(merged(heavy(0.0), &json!({"position": {"y": 3.5}, "velocity": {"y": 2}})), json!([floor()]));
    assert_at(support::wire(path[50]), [0.0, 3.5 + 1.0 - 1.25, 2.5], 1e-3);
    assert_near(path[100].y, 0.5, 5e-3);
    assert_ends(&path, [0.0, 0.5, 20.0], 1e-3);
}

#[test]
fn it_falls_off_a_ledge_and_falls_on_after_a_wall_stops_it() {
    let start = merged(heavy(0.3), &json!({"position": {"y": 3.5}}));
    assert_ends(
        &path(start.clone(), json!([floor(), cuboid([0.0; 3], [5.0, 3.0, 5.0])])),
        [0.0, 0.5, 20.0],
        0.01,
    );
    assert_ends(
        &path(start, json!([floor(), half_space([0.0, 0.0, 1.5], [0.0, 0.0, -1.0])])),
        [0.0, 0.5, 1.0],
        1e-3,
    );
}

#[test]
fn it_climbs_a_slope_but_not_a_cliff() {
    let slope = |degrees: f64| {
        half_space([0.0, 0.0, 5.0], [0.0, degrees.to_radians().cos(), -degrees.to_radians().sin()])
    };
    let (tan, cos) = (30_f64.to_radians().tan(), 30_f64.to_radians().cos());
    assert_ends(&path(heavy(0.0), json!([floor(), slope(30.0)])), [0.0, 15.0 * tan + 0.5 / cos, 20.0], 0.01);
    assert!(path(heavy(0.3), json!([floor(), slope(70.0)]))[POINTS - 1].z < 5.0);
    let downhill = half_space([0.0; 3], [0.0, cos, 0.5]);
    assert_ends(&path(heavy(0.0), json!([downhill])), [0.0, -20.0 * tan + 0.5 / cos, 20.0], 0.1);
}

#[test]
fn it_climbs_a_step_up_to_its_step_height() {
    let ledge = |height: f64| json!([floor(), cuboid([0.0, 0.0, 55.0], [50.0, height, 50.0])]);
    for (step_height, height) in [(0.3, 0.3), (0.3, 0.2), (1.0, 0.9)] {
        let path = path(heavy(step_height), ledge(height));
        assert_ends(&path, [0.0, 0.5 + height, 20.0], 0.01);
        assert!(path.iter().all(|point| point.y < 0.51 + height));
    }
    for (step_height, height) in [(0.3, 0.35), (0.0, 0.2), (1.0, 1.1)] {
        assert_ends(&path(heavy(step_height), ledge(height)), [0.0, 0.5, 4.55], 0.06);
    }
    assert_ends(&path(json!({"walker": {"step_height": 0.3}}), ledge(0.25)), [0.0, 0.75, 20.0], 0.01);
}

#[test]
fn it_climbs_stairs() {
    let stairs =
        (1..=12).map(f64::from).map(|step| cuboid([0.0, 0.0, 55.0 + 0.3 * step], [1.0, 0.2 * step, 50.0]));
    assert_ends(&path(heavy(0.25), stairs.chain([floor()]).collect()), [0.0, 2.9, 20.0], 0.05);
}

#[test]
fn it_never_tunnels() {
    for (speed, radius) in [(1e3, 0.5), (1e9, 0.5), (1e6, 0.0)] {
        let sheet = cuboid([0.0, 0.0, 8.0], [1e10, 1e10, 0.0]);
        let path = path(json!({"velocity": {"z": speed}, "radius": radius}), json!([sheet]));
        assert_ends(&path, [0.0, 0.5, 8.0 - radius], 1e-3);
    }
}

#[test]
fn one_that_starts_inside_is_moved_out() {
    let sunk = path(json!({"position": {"y": -0.2}}), json!([floor()]));
    assert_at(support::wire(sunk[0]), [0.0, 0.5, 0.0], 1e-3);
    assert_ends(&sunk, [0.0, 0.5, 20.0], 1e-3);
    let wedged = json!([cuboid([-1.3, 0.0, 0.0], [1.0; 3]), cuboid([1.3, 0.0, 0.0], [1.0; 3])]);
    assert!(path(json!({}), wedged)[0].y >= 1.4);
}

#[test]
fn it_does_not_mind_what_moves_or_is_ignored() {
    let wall = merged(half_space([0.0, 0.0, 8.0], [0.0, 0.0, -1.0]), &json!({"id": "wall"}));
    assert_ends(
        &path(json!({}), json!([merged(wall.clone(), &json!({"velocity": {"x": 1}}))])),
        [0.0, 0.5, 20.0],
        1e-9,
    );
    let response = Engine::new().solve(json!({
        "target": runner(json!({})),
        "projectile": {"flight_time": SECONDS},
        "surroundings": {"obstacles": [wall]},
        "ignore_obstacles": ["wall"],
    }));
    assert_at(response.hit().impact_point, [0.0, 0.5, 20.0], 1e-9);
}

#[test]
fn every_iterative_strategy_hits_it_past_the_bend() {
    let engine = Engine::new();
    let shots = ["FORWARD_INTEGRATION", "STEP_HALVING", "BRACKETING"].map(|strategy| {
        let response = engine.solve(json!({
            "shooter": {"position": {"x": 20, "y": 2, "z": 25}},
            "target": runner(heavy(0.3)),
            "projectile": {"speed": 7},
            "surroundings": {"obstacles": [floor(), pillar(0.0)]},
            "strategy": format!("STRATEGY_{strategy}"),
        }));
        response.hit().clone()
    });
    let expected = path(heavy(0.3), json!([floor(), pillar(0.0)]));
    for shot in shots {
        let lands = vector(shot.launch_position) + vector(shot.launch_velocity) * shot.flight_time;
        let sample = shot.flight_time * 100.0;
        assert!(lands.x.abs() > 1.4);
        assert_at(
            support::wire(lands),
            expected[sample as usize].lerp(expected[sample as usize + 1], sample.fract()),
            1e-3,
        );
    }
}

#[test]
fn one_that_is_shut_in_is_not_moved_through_the_wall() {
    let corridor = json!([
        floor(),
        cuboid([0.6, 0.0, 0.0], [0.1, 9.0, 50.0]),
        cuboid([-0.6, 0.0, 0.0], [0.1, 9.0, 50.0])
    ]);
    assert_ends(&path(heavy(0.3), corridor.clone()), [0.0, 0.5, 20.0], 1e-3);
    assert_ends(&path(merged(heavy(0.3), &json!({"radius": 0.55})), corridor), [0.0, 0.5, 20.0], 0.1);
}

#[test]
fn it_rolls_over_a_kerb_without_hopping() {
    for height in [0.01, 0.05, 0.1] {
        let path = path(heavy(0.3), json!([floor(), cuboid([0.0, 0.0, 55.0], [50.0, height, 50.0])]));
        assert!(path.iter().all(|point| point.y < 0.52 + height), "{height}");
        assert_ends(&path, [0.0, 0.5 + height, 20.0], 0.01);
    }
}

#[test]
fn without_gravity_it_glances_off_a_floor() {
    for sink in [-0.001, -2.0] {
        assert_ends(&path(json!({"velocity": {"y": sink}}), json!([floor()])), [0.0, 0.5, 20.0], 1e-3);
    }
    assert_ends(&path(json!({"velocity": {"y": -9}}), json!([floor()])), [0.0, 0.5, 0.0], 1e-3);
}

#[test]
fn it_finds_a_doorway_that_is_a_little_to_the_side() {
    let wall = json!([
        floor(),
        cuboid([5.75, 0.0, 8.0], [5.0, 3.0, 0.1]),
        cuboid([-5.75, 0.0, 8.0], [5.0, 3.0, 0.1])
    ]);
    for x in (0..=15).map(|tenths| f64::from(tenths) / 10.0) {
        assert!(
            path(merged(heavy(0.3), &json!({"position": {"x": x}})), wall.clone())[POINTS - 1].z > 19.0,
            "{x}"
        );
    }
}

#[test]
fn a_jump_that_brushes_a_crate_carries_on_over_it() {
    let jump = merged(heavy(0.0), &json!({"velocity": {"y": 6}}));
    let end = path(jump, json!([floor(), cuboid([0.0, 0.0, 50.6], [50.0, 1.0, 50.0])]))[POINTS - 1];
    assert!((end.y - 1.5).abs() < 1e-3 && end.z > 18.0, "{end}");
}

#[test]
fn a_walker_far_from_the_origin_goes_where_it_would_near_it() {
    let engine = Engine::new();
    let impact = |far: f64, radius: f64| {
        let walker = json!({"up": {"y": 1}, "gravity": {"y": -9.81}, "step_height": 0.3});
        let obstacles = [
            floor(),
            cuboid([far + 40.0, 0.0, 12.0], [9.0, 0.2, 10.0]),
            cuboid([far + 42.0, 0.0, 0.0], [1.0, 9.0, 99.0]),
        ];
        let response = engine.solve(json!({
            "shooter": {"position": {"x": far, "y": 3}},
            "target": {"position": {"x": far + 40.0, "y": radius}, "velocity": {"x": 1, "z": 5}, "radius": radius, "walker": walker},
            "projectile": {"speed": 30, "gravity": {"y": -9.81}},
            "surroundings": {"obstacles": obstacles},
        }));
        vector(response.hit().impact_point) - DVec3::X * far
    };
    for (far, radius) in [(1e6, 0.5), (1e9, 0.5), (-1e9, 0.05), (1e10, 0.5)] {
        assert!(impact(far, radius).distance(impact(0.0, radius)) < 0.005, "{far}: {}", impact(far, radius));
    }
}

#[test]
fn a_jumper_clears_a_low_ledge_and_keeps_its_speed_along_it_meanwhile() {
    let jumper = |height: f64| {
        let walker = json!({"gravity": {"y": -10}, "jump_speed": 6, "max_sidestep": 0});
        let ledge = cuboid([0.0, 0.0, 54.5], [99.0, height, 50.0]);
        path(json!({"velocity": {"x": 3, "z": 4}, "walker": walker}), json!([floor(), ledge]))
    };
    let low = jumper(1.0);
    // It meets the ledge after a second, and then rises by 6t - 5t².
    assert_near(low[115].y, 0.5 + 6.0 * 0.15 - 5.0 * 0.15 * 0.15, 0.01);
    assert_near(low[105].z, 4.0, 0.01);
    assert_ends(&low, [12.0, 1.5, 15.5], 0.2);
    assert_ends(&jumper(2.0), [3.0, 0.5, 4.0], 1e-3);
}

#[test]
fn it_falls_off_a_deep_ledge_even_if_it_could_step_up_it() {
    for edge in [5.0, 5.05, 5.1, 5.15] {
        let changes = merged(heavy(1.1), &json!({"position": {"y": 1.2}, "radius": 0.2}));
        let path = path(changes, json!([floor(), cuboid([0.0; 3], [9.0, 1.0, edge])]));
        assert!(path[120].y > 0.9 && path[160].y < 0.21, "{edge}");
    }
}
