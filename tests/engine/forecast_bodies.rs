//! Forecasts obey the body's physics, and use what the game knows of it.

use glam::DVec3;
use serde_json::{Value, json};
use support::players::history;
use support::server::unpack;
use support::world::Ticker;
use support::{assert_at, assert_near, cuboid, half_space, merged, message, vector, xyz};

use crate::harness::Engine;

fn ground() -> Value {
    half_space([0.0; 3], [0.0, 0.0, 1.0])
}

fn walker() -> Value {
    json!({"up": {"z": 1}, "gravity": {"z": -10}, "height": 2, "step_height": 0.8})
}

/// At a body 2 tall that has followed `path` for two seconds, by a shot that takes about `flight` seconds.
fn request(path: impl Fn(f64) -> DVec3, flight: f64, obstacles: &[Value]) -> Value {
    let samples: Vec<_> =
        (-40..=0).map(|step| f64::from(step) / 20.0).map(|time| (time, path(time))).collect();
    json!({
        "shooter": {"position": {"y": -1000.0 * flight, "z": 200}}, "projectile": {"speed": 1000},
        "target": {
            "radius": 0.3, "history": merged(history(&samples), &json!({"walker": walker()})),
            "hitboxes": [{"sphere": {"radius": 0.05}}],
        },
        "surroundings": {"obstacles": obstacles},
    })
}

fn runner(time: f64) -> DVec3 {
    DVec3::new(4.0 * time, 0.0, 1.0)
}

/// Checks the impact against the height that the body's centre has at its time.
fn check(request: Value, height: impl Fn(f64) -> f64) {
    let response = Engine::new().solve(request);
    let time = response.hit().flight_time;
    assert_at(response.hit().impact_point, [4.0 * time, 0.0, height(time)], 0.12);
}

#[test]
fn a_true_velocity_shows_a_jump_that_no_sample_does() {
    let jumping = json!({"target": {"velocity": {"x": 4, "z": 5}}});
    for flight in [0.3, 0.7, 1.5] {
        let height = |time: f64| 1.0 + (5.0 * time * (1.0 - time)).max(0.0);
        check(merged(request(runner, flight, &[ground()]), &jumping), height);
    }
    let platform = cuboid([20.0, 0.0, 0.0], [18.0, 9.0, 0.7]);
    check(merged(request(runner, 1.5, &[ground(), platform]), &jumping), |_| 1.7);
}

#[test]
fn a_runner_climbs_a_step_and_falls_from_a_ledge() {
    check(request(runner, 1.0, &[ground(), cuboid([20.0, 0.0, 0.0], [18.0, 9.0, 0.75])]), |_| 1.75);
    let pit = [cuboid([-19.0, 0.0, -5.0], [20.0, 9.0, 5.0]), half_space([0.0, 0.0, -2.0], [0.0, 0.0, 1.0])];
    check(request(runner, 1.5, &pit), |_| -1.0);
}

#[test]
fn one_that_has_turned_back_at_a_ledge_stops_at_the_next() {
    let roof = [cuboid([-2.0, 0.0, -5.0], [3.0, 9.0, 5.0]), half_space([0.0, 0.0, -4.0], [0.0, 0.0, 1.0])];
    let turning = |time: f64| DVec3::new(4.0 * (time + 1.2).abs() - 4.8, 0.0, 1.0);
    let impact = vector(Engine::new().solve(request(turning, 1.2, &roof)).hit().impact_point);
    assert!((0.5..1.4).contains(&impact.x) && (impact.z - 1.0).abs() < 0.3, "{impact}");
}

#[test]
fn a_walker_jumps_onto_a_block_and_steps_round_a_post() {
    let with = |walker: Value, obstacle: &Value| {
        let changes = json!({"target": {"history": {"walker": walker}}});
        let request = merged(request(runner, 2.0, &[ground(), obstacle.clone()]), &changes);
        vector(Engine::new().solve(request).hit().impact_point)
    };
    let (block, post) =
        (cuboid([21.0, 0.0, 0.0], [18.0, 9.0, 1.0]), cuboid([3.2, 0.0, 0.0], [0.2, 0.2, 9.0]));
    let (jumped, sidestepped) = (with(json!({"jump_speed": 5}), &block), with(json!({}), &post));
    assert!(jumped.x > 4.0 && (jumped.z - 2.0).abs() < 0.1 && sidestepped.x > 7.0, "{jumped} {sidestepped}");
    assert_at(support::wire(with(json!({}), &block)), [2.7, 0.0, 1.0], 0.1);
    assert_at(support::wire(with(json!({"max_sidestep": 0}), &post)), [2.7, 0.0, 1.0], 0.1);
}

#[test]
fn one_that_jumps_at_a_wall_comes_down_it() {
    let wall = cuboid([2.0, 0.0, 0.0], [0.7, 0.2, 9.0]);
    let jumping = json!({"target": {"velocity": {"x": 4, "z": 5}}});
    let response = Engine::new().solve(merged(request(runner, 1.5, &[ground(), wall]), &jumping));
    assert_at(response.hit().impact_point, [1.0, 0.0, 1.0], 0.12);
}

#[test]
fn a_flier_is_not_taken_to_fall() {
    let weaving = |time: f64| DVec3::new(4.0 * time, 0.0, 9.0 + (9.0 * time + 2.0).sin());
    let unknown = json!({"target": {"history": {"walker": null}}});
    let response = Engine::new().solve(merged(request(weaving, 1.5, &[ground()]), &unknown));
    assert_near(vector(response.hit().impact_point).z, 9.0, 1.1);
}

#[test]
fn an_observations_velocity_is_its_tracks_unless_the_request_has_one() {
    let engine = Engine::new();
    let seen = json!({"track": "a", "position": {"x": 30}, "velocity": {"y": 4}});
    let ask = |velocity: Value| {
        let target = json!({"radius": 1, "velocity": velocity, "history": {"up": {"z": 1}, "track": "a"}});
        json!({"target": target, "projectile": {"speed": 5}})
    };
    let tick = json!({"observations": [seen], "requests": [ask(Value::Null), ask(xyz(DVec3::NEG_Y * 4.0))]});
    for (result, y) in engine.world("given").tick(tick).results.into_iter().zip([40.0, -40.0]) {
        assert_at(unpack(result).unwrap().hit().impact_point, [30.0, y, 0.0], 0.01);
    }
}

#[test]
fn a_bad_walker_is_refused_by_field() {
    for (walker, start) in [
        (
            json!({"up": {"y": 1, "z": 0}, "gravity": null}),
            "target.history.walker.up must be target.history.up",
        ),
        (
            json!({"gravity": {"x": 5}}),
            "target.history.walker.gravity must point against target.history.walker.up",
        ),
        (json!({"height": -1}), "target.history.walker.height must"),
    ] {
        let request = merged(request(runner, 1.0, &[]), &json!({"target": {"history": {"walker": walker}}}));
        let error = Engine::new().call(message(request)).unwrap_err();
        assert!(error.to_string().starts_with(start), "{error}");
    }
}

#[test]
fn no_blast_or_hitbox_is_hit_on_a_path_through_a_wall() {
    let (engine, wall) = (Engine::new(), cuboid([7.4, 0.0, 0.0], [0.5, 20.0, 3.0]));
    for (seen, changes) in [0.1, 4.0].into_iter().flat_map(|seen| {
        [
            json!({"target": {"hitboxes": [{"sphere": {"radius": 0.5}}]}}),
            json!({"projectile": {"splash": {"radius": 2}}}),
        ]
        .map(|changes| (seen, changes))
    }) {
        let samples = [-seen, 0.0].map(|time| (time, DVec3::X * 10.0 * time));
        let request = json!({
            "shooter": {"position": {"x": 15, "y": -15, "z": 2}}, "projectile": {"speed": 15}, "path_points": 20,
            "target": {"radius": 0.5, "history": history(&samples)}, "surroundings": {"obstacles": [wall]},
        });
        let response = engine.solve(merged(request, &changes));
        assert!(response.attempt().target_path.iter().all(|point| point.x < 6.5), "{response:?}");
    }
}
