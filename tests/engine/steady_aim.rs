//! `Shooter.previous_direction`.

use glam::DVec3;
use serde_json::{Value, json};
use support::players::{history, sample};
use support::random::Random;
use support::{half_space, merged, vector, xyz};

use crate::harness::Engine;

const SHOOTER: DVec3 = DVec3::new(0.0, -20.0, 2.0);

/// It changes its mind several times a second, in no pattern.
fn dithering(time: f64) -> DVec3 {
    let strafe = |leg: f64| (time.rem_euclid(2.0 * leg) - leg).abs();
    DVec3::X * 3.0 * (strafe(0.37) + strafe(0.61) + strafe(1.13)) + DVec3::Z * 0.5
}

/// The answers of `ticks` ticks at 30 Hz, each told of the one before if `is_steady`.
fn directions(path: fn(f64) -> DVec3, changes: &Value, ticks: u32, is_steady: bool) -> Vec<DVec3> {
    let (engine, mut answers) = (Engine::new(), Vec::<DVec3>::new());
    for now in (0..ticks).map(|tick| f64::from(tick) / 30.0) {
        let previous = answers.last().filter(|_| is_steady).map(|&last| xyz(last));
        let request = json!({
            "shooter": {"position": xyz(SHOOTER), "previous_direction": previous},
            "target": {"radius": 0.5, "history": history(&sample(path, now - 8.0, now, 0.0, &mut Random::new(0)))},
            "projectile": {"speed": 25},
        });
        answers.push(vector(engine.solve(merged(request, changes)).hit().direction));
    }
    answers
}

#[test]
fn answers_leap_less_often_with_any_weapon() {
    let floor = json!({"obstacles": [half_space([0.0; 3], [0.0, 0.0, 1.0])]});
    for changes in [
        json!({}),
        json!({"projectile": {"gravity": {"z": -9.8}}}),
        json!({"projectile": {"splash": {"radius": 2}}, "surroundings": floor}),
    ] {
        let [free, steady] = [false, true].map(|is_steady| {
            let answers = directions(dithering, &changes, 300, is_steady);
            answers
                .array_windows()
                .filter(|[last, next]| last.angle_between(*next).to_degrees() > 10.0)
                .count()
        });
        assert!(free >= 8 && 3 * steady <= 2 * free, "{changes}: {free} {steady}");
    }
}

#[test]
fn a_sure_shot_is_not_given_up_for_the_last_one() {
    let runner = |time: f64| DVec3::X * 6.0 * time;
    let best = directions(runner, &json!({}), 1, false)[0];
    for degrees in [1.0, 8.0, 30.0, 180.0_f64] {
        let previous = xyz(best.rotate_z(degrees.to_radians()) * 7.0);
        let answer = directions(runner, &json!({"shooter": {"previous_direction": previous}}), 1, false)[0];
        assert!(answer.angle_between(best).to_degrees() < 0.1, "{degrees}");
    }
}

#[test]
fn it_changes_no_shot_at_a_known_path_and_must_be_a_direction() {
    let (engine, with) = (Engine::new(), |way: Value| {
        merged(support::valid(), &json!({"shooter": {"previous_direction": way}}))
    });
    assert_eq!(engine.solve(with(json!({"z": 1}))), engine.solve(support::valid()));
    let error = engine.call(support::message(with(json!({})))).unwrap_err();
    assert!(error.message.starts_with("shooter.previous_direction"), "{error:?}");
}
