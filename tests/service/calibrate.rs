//! `leadshot calibrate`, on flights from a loop that shares no code with it.

use std::fs;

use glam::DVec3;
use serde_json::{Value, json};
use support::random::{Random, case_count};
use support::server::{Server, leadshot};
use support::{vector, xyz};

use crate::models::path;

const HEADER: &str = "track,t,x,y,z\n";
const MUZZLE: DVec3 = DVec3::new(3.2, 1.7, -8.4);
/// Degrees.
const ELEVATIONS: [f64; 3] = [5.0, 30.0, 60.0];

/// A game's hand-written loop.
#[derive(Clone, Copy, Debug)]
struct Game {
    /// Gravity, Drag and Move.
    order: &'static str,
    tick: f64,
    speed: f64,
    gravity: DVec3,
    linear: f64,
    quadratic: f64,
    cap: f64,
    /// Radians a second about the vertical.
    curve: f64,
    friction: f64,
    air_height: f64,
    /// Of a planet at [`PLANET`].
    pull: f64,
}

const GAME: Game = Game {
    order: "GDM",
    tick: 1.0 / 60.0,
    speed: 60.0,
    gravity: DVec3::new(0.0, -9.81, 0.0),
    linear: 0.13,
    quadratic: 0.0,
    cap: f64::INFINITY,
    curve: 0.0,
    friction: 0.0,
    air_height: f64::INFINITY,
    pull: 0.0,
};
const PLANET: DVec3 = DVec3::new(20.0, -150.0, 0.0);
const ORDERS: [&str; 6] = ["GDM", "DGM", "GMD", "DMG", "MGD", "MDG"];

/// A track's number, the tick's number, the time and the position.
type Sample = (usize, usize, f64, DVec3);

impl Game {
    /// The position at launch and after every tick.
    fn fly(self, mut velocity: DVec3) -> impl Iterator<Item = DVec3> {
        std::iter::successors(Some(MUZZLE), move |&(mut position)| {
            for operation in self.order.chars() {
                match operation {
                    'G' => {
                        let planet = (PLANET - position) * self.pull / PLANET.distance(position).powi(3);
                        velocity +=
                            (self.gravity + DVec3::Y.cross(velocity) * self.curve + planet) * self.tick;
                    }
                    'D' => {
                        let density = (-position.y / self.air_height).exp();
                        velocity *=
                            1.0 - (self.linear + self.quadratic * velocity.length()) * density * self.tick;
                        velocity = velocity.move_towards(DVec3::ZERO, self.friction * self.tick);
                    }
                    _ => {
                        velocity = velocity.clamp_length_max(self.cap);
                        position += velocity * self.tick;
                    }
                }
            }
            Some(position)
        })
    }

    fn samples(self, elevations: &[f64], seconds: f64) -> Vec<Sample> {
        let flight = |(track, elevation): (usize, &f64)| {
            let (rise, run) = elevation.to_radians().sin_cos();
            let (z, x) = (0.4 + track as f64).sin_cos();
            let path = self.fly(DVec3::new(x * run, rise, z * run) * self.speed);
            let ticks = path.take((seconds / self.tick) as usize).enumerate();
            ticks.map(move |(tick, at)| (track, tick, (tick + 617 * track) as f64 * self.tick, at))
        };
        elevations.iter().enumerate().flat_map(flight).collect()
    }

    /// How far the server's shot with `spec` misses in this game, at twice the range of the log.
    fn miss(self, server: &Server, spec: &Value, samples: &[Sample]) -> f64 {
        let range = |position: &DVec3| (*position - MUZZLE).with_y(0.0).length();
        let logged = samples.iter().map(|(.., position)| range(position)).fold(0.0, f64::max);
        let path = self.fly(DVec3::new(0.48, 0.6, -0.64).normalize() * self.speed);
        let target = path.take(100_000).find(|position| range(position) >= 2.0 * logged).unwrap();
        let answer = server.solve(json!({
            "shooter": {"position": xyz(MUZZLE)}, "target": {"position": xyz(target)}, "projectile": spec
        }));
        let ticks = answer.hit().flight_time / self.tick;
        let mut path = self.fly(vector(answer.hit().launch_velocity)).skip(ticks as usize);
        path.next().unwrap().lerp(path.next().unwrap(), ticks.fract()).distance(target)
    }
}

fn csv(samples: &[Sample]) -> String {
    rounded_csv(samples, 12, 12)
}

fn rounded_csv(samples: &[Sample], time_decimals: usize, decimals: usize) -> String {
    let row = |&(track, _, time, DVec3 { x, y, z }): &Sample| {
        format!("{track},{time:.time_decimals$},{x:.decimals$},{y:.decimals$},{z:.decimals$}\n")
    };
    samples.iter().map(row).fold(HEADER.to_owned(), |text, row| text + &row)
}

/// The spec and the report, or else the complaint.
fn calibrate(flags: &[&str], text: &str) -> Result<(Value, String), String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(path(&folder, "flights.csv"), text).unwrap();
    let output =
        leadshot().current_dir(&folder).args(["calibrate", "flights.csv"]).args(flags).output().unwrap();
    let report = String::from_utf8(output.stderr).unwrap();
    assert!(!report.contains("NaN") && !report.contains("inf"), "{report}");
    if output.status.success() {
        return Ok((serde_json::from_slice(&output.stdout).unwrap(), report));
    }
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(1), &[][..]), "{report}");
    Err(report)
}

#[track_caller]
fn assert_says(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in: {text}"));
}

#[test]
fn planted_loops_are_hit_within_a_centimetre_at_twice_the_range() {
    let server = Server::start();
    for seed in 0..case_count(24).min(600) {
        let mut random = Random::new(seed);
        let speed = random.uniform(30.0, 90.0).round();
        let forces = seed / 6 % 4;
        let game = Game {
            order: ORDERS[seed as usize % 6],
            tick: random.pick(&[1.0 / 20.0, 1.0 / 30.0, 0.02, 1.0 / 60.0, 1.0 / 64.0]),
            speed,
            gravity: DVec3::Y * -random.pick(&[9.81, 9.8, 10.0, 12.5]),
            linear: random.uniform(0.02, 0.15) * [1.0, 0.0, 0.2, 1.0][forces as usize],
            quadratic: if forces % 2 == 1 { random.uniform(0.0005, 0.002) } else { 0.0 },
            // A dive reaches it. One that cuts the launch hides the order of a step, and has its own test.
            cap: if forces == 2 { speed + random.uniform(1.0, 5.0) } else { f64::INFINITY },
            ..GAME
        };
        let samples = game.samples(if forces == 2 { &[-60.0, 5.0, 45.0] } else { &ELEVATIONS }, 1.5);
        // A loop that moves first looks like a launch that a cap has cut, unless some flight gets faster.
        let with_speed = |why: String| {
            assert!(game.order.starts_with('M') && why.contains("--speed"), "{game:?}: {why}");
            calibrate(&[&format!("--speed={speed}")], &csv(&samples))
        };
        let (spec, report) = calibrate(&[], &csv(&samples))
            .or_else(with_speed)
            .unwrap_or_else(|why| panic!("{game:?}: {why}"));
        let miss = game.miss(&server, &spec, &samples);
        assert!(miss < 0.01, "{game:?} is missed by {miss}: {spec}\n{report}");
    }
}

#[test]
fn rounded_skipped_and_sparse_samples_give_the_games_own_numbers() {
    let expected = json!({
        "speed": 60.0, "gravity": {"y": -9.81}, "linearDrag": 0.13,
        "stepping": {"engine": "PHYSICS_ENGINE_PHYSX", "tick": 1.0 / 60.0}
    });
    let all = GAME.samples(&ELEVATIONS, 4.0);
    let only = |keep: &mut dyn FnMut(usize) -> bool| -> Vec<_> {
        all.iter().copied().filter(|&(_, tick, ..)| tick == 0 || keep(tick)).collect()
    };
    let mut random = Random::new(1);
    for (name, text) in [
        ("exact", csv(&all)),
        ("millimetres and milliseconds", rounded_csv(&all, 3, 3)),
        ("hundredths", rounded_csv(&all, 2, 2)),
        ("a third lost", rounded_csv(&only(&mut |_| random.chance(0.67)), 3, 3)),
        ("every sixth tick", rounded_csv(&only(&mut |tick| tick % 6 == 0), 3, 3)),
        ("a second's hole", rounded_csv(&only(&mut |tick| !(60..120).contains(&tick)), 3, 3)),
    ] {
        let (spec, report) = calibrate(&[], &text).unwrap_or_else(|why| panic!("{name}: {why}"));
        assert_eq!(spec, expected, "{name}: {report}");
    }
}

#[test]
fn a_simple_flight_gets_a_simple_spec() {
    let straight = Game { gravity: DVec3::ZERO, linear: 0.0, ..GAME }.samples(&ELEVATIONS, 2.0);
    assert_eq!(calibrate(&[], &rounded_csv(&straight, 3, 3)).unwrap().0, json!({"speed": 60.0}));

    // A 2D game in pixels, with y down, that draws a parabola at an uneven frame rate.
    let (mut text, mut random) = ("shot,time,x,y\n".to_owned(), Random::new(2));
    for (shot, (vx, vy)) in [(1200.0, 0.0), (960.0, -720.0), (-720.0, -960.0)].into_iter().enumerate() {
        for time in std::iter::successors(Some(0.0), |time| Some(time + random.uniform(0.01, 0.03))).take(90)
        {
            text += &format!("{shot},{time},{:.2},{:.2}\n", 100.0 + vx * time, (vy + 490.0 * time) * time);
        }
    }
    let (spec, _) = calibrate(&["--track-column=shot"], &text).unwrap();
    assert_eq!(spec, json!({"speed": 1200.0, "gravity": {"y": 980.0}}));
}

#[test]
fn a_cap_is_found_when_only_the_descent_reaches_it() {
    let game = Game { speed: 20.0, linear: 0.0, cap: 25.0, ..GAME };
    let (spec, report) = calibrate(&[], &rounded_csv(&game.samples(&ELEVATIONS, 4.0), 3, 3)).unwrap();
    assert_eq!((&spec["speed"], &spec["maxSpeed"]), (&json!(20.0), &json!(25.0)), "{spec}");
    assert!(!report.contains("No speed cap"), "{report}");
}

#[test]
fn a_launch_that_a_cap_may_have_cut_needs_the_speed_or_a_dive() {
    let log = csv(&Game { cap: 45.0, ..GAME }.samples(&ELEVATIONS, 1.5));
    assert_says(&calibrate(&[], &log).unwrap_err(), &["speed cap cuts at once", "--speed", "dive"]);
    let no_drag = csv(&Game { cap: 45.0, linear: 0.0, ..GAME }.samples(&ELEVATIONS, 1.5));
    assert_says(&calibrate(&[], &no_drag).unwrap_err(), &["do not decide", "cap cuts"]);
    let dived = csv(&Game { order: "MGD", ..GAME }.samples(&[-80.0, 5.0, 60.0], 1.5));
    assert_eq!(calibrate(&[], &dived).unwrap().0["stepping"]["order"], "STEP_ORDER_MOVE_GRAVITY_DRAG");
    // The cap also hides whether gravity bent the launch before the first move.
    assert_says(&calibrate(&["--speed=60"], &log).unwrap_err(), &["do not decide", "--rule"]);
    let (spec, _) = calibrate(&["--speed=60", "--rule=gravity_drag_move"], &log).unwrap();
    assert!(
        Game { cap: 45.0, ..GAME }.miss(&Server::start(), &spec, &GAME.samples(&[60.0], 1.5)) < 0.01,
        "{spec}"
    );
    assert_eq!((&spec["speed"], &spec["maxSpeed"]), (&json!(60.0), &json!(45.0)), "{spec}");
}

#[test]
fn flights_that_do_not_decide_get_no_spec_but_what_would_decide() {
    let (_, report) = calibrate(&[], &csv(&GAME.samples(&ELEVATIONS, 2.0))).unwrap();
    assert_says(&report, &["JOLT", "GRAVITY_DRAG_MOVE", "No speed cap shows", "A plain parabola's is"]);

    let why = calibrate(&[], &csv(&GAME.samples(&[30.0], 2.0))).unwrap_err();
    assert_says(&why, &["do not decide", "PHYSX", "elevations far apart"]);
    let odd = Game { speed: 47.31942, gravity: DVec3::Y * -9.123456, linear: 0.3123457, ..GAME };
    assert_says(
        &calibrate(&[], &csv(&odd.samples(&ELEVATIONS, 2.0))).unwrap_err(),
        &["do not decide", "--speed"],
    );
    let spinning = rounded_csv(&Game { curve: 0.02, linear: 0.0, ..GAME }.samples(&[30.0], 0.7), 3, 3);
    assert_says(
        &calibrate(&["--speed=60"], &spinning).unwrap_err(),
        &["do not decide", "spin", "a steady push", "bearing"],
    );
}

#[test]
fn spin_a_push_friction_thin_air_and_a_planet_are_fitted() {
    let (still, weightless) =
        (Game { linear: 0.0, ..GAME }, Game { linear: 0.0, gravity: DVec3::ZERO, ..GAME });
    let server = Server::start();
    for (game, field, expected) in [
        (Game { curve: 0.2, ..still }, "/spin", json!({"curve": 0.2})),
        (Game { gravity: DVec3::new(2.0, -9.81, 0.0), ..GAME }, "/acceleration", json!({"x": 2.0})),
        (Game { friction: 4.0, ..weightless }, "/friction", json!(4.0)),
        (Game { quadratic: 0.002, air_height: 200.0, ..still }, "/airScaleHeight", json!(200.0)),
        (Game { pull: 1e5, ..weightless }, "/attractors/0/strength", json!(1e5)),
    ] {
        let samples = game.samples(&ELEVATIONS, 1.5);
        let (spec, report) =
            calibrate(&["--speed=60"], &csv(&samples)).unwrap_or_else(|why| panic!("{field}: {why}"));
        assert_eq!(spec.pointer(field), Some(&expected), "{spec}");
        assert!(game.miss(&server, &spec, &samples) < 0.01, "{spec}\n{report}");
    }
}

#[test]
fn a_log_that_starts_late_is_not_taken_to_start_at_the_launch() {
    let late = |game: Game, ticks: usize| {
        let samples: Vec<_> =
            game.samples(&ELEVATIONS, 2.0).into_iter().filter(|sample| sample.1 >= ticks).collect();
        rounded_csv(&samples, 4, 4)
    };
    let on_time = calibrate(&[], &late(GAME, 0)).unwrap().0;
    for ticks in [1, 2, 5] {
        let (spec, report) = calibrate(&[], &late(GAME, ticks)).unwrap();
        assert_eq!(spec, on_time);
        assert_says(&report, &["after its launch"]);
    }
    // One tick late, a loop that moves first leaves just the rows of one that moves last, from a long barrel.
    let moving_first = late(Game { order: "MGD", ..GAME }, 1);
    assert_says(
        &calibrate(&["--speed=60"], &moving_first).unwrap_err(),
        &["do not decide", "--start 0 or --start 0.01666"],
    );
    let (spec, _) = calibrate(&["--speed=60", "--start=0.016666666666666666"], &moving_first).unwrap();
    assert_eq!(spec["stepping"]["order"], "STEP_ORDER_MOVE_GRAVITY_DRAG");
}

#[test]
fn a_known_speed_and_tick_settle_what_round_numbers_cannot() {
    let game = Game { order: "GMD", tick: 0.0137, speed: 47.31942, gravity: DVec3::Y * -9.123456, ..GAME };
    let samples: Vec<_> =
        game.samples(&ELEVATIONS, 1.5).into_iter().filter(|sample| sample.1 % 3 == 0).collect();
    let (spec, _) = calibrate(&["--speed=47.31942", "--tick=0.0137"], &csv(&samples)).unwrap();
    assert_eq!((&spec["speed"], &spec["stepping"]["tick"]), (&json!(game.speed), &json!(game.tick)));
    assert!(game.miss(&Server::start(), &spec, &samples) < 0.001, "{spec}");
}

#[test]
fn flights_that_no_rule_fits_are_refused_with_the_place_and_a_cure() {
    let changed = |change: &dyn Fn(usize, DVec3) -> DVec3| {
        let mut samples = GAME.samples(&ELEVATIONS, 2.0);
        samples.iter_mut().for_each(|(track, _, _, position)| *position = change(*track, *position));
        csv(&samples)
    };
    let off_a_roof = changed(&|_, position| position.with_y(70.0 - (position.y - 70.0).abs()));
    let why = calibrate(&[], &off_a_roof).unwrap_err();
    assert_says(&why, &["no rule fits", "parabola", "flights.csv: line 242", "before it touches"]);
    calibrate(&["--tolerance=20", "--speed=60"], &off_a_roof).unwrap();

    let from_a_truck = changed(&|track, position| position + DVec3::X * track as f64 * position.x / 50.0);
    assert_says(&calibrate(&[], &from_a_truck).unwrap_err(), &["no rule fits", "at one speed"]);
}

#[test]
fn bad_input_is_named_by_file_and_line() {
    let rows = |count: i32, row: &dyn Fn(f64) -> String| {
        (0..count).map(|index| row(f64::from(index)) + "\n").fold(HEADER.to_owned(), |text, row| text + &row)
    };
    for (text, complaint) in [
        (
            rows(20, &|n| format!("a,{},{},0,0", n / 10.0, if n == 3.0 { "far" } else { "1" })),
            "line 5: \"x\"",
        ),
        (rows(5, &|n| format!("a,{},{n},0,0", n / 10.0)), "line 2: a flight must move, and have 8 samples"),
        (rows(20, &|n| format!("a,{},1,2,3", n / 10.0)), "line 2: a flight must move"),
        (rows(300, &|n| format!("a,{},{n},0,0", n / 2.0)), "line 2: this track lasts over 120 seconds"),
        (rows(20, &|n| format!("a,{n}e-300,{n}e9,0,0")), "the speeds are beyond"),
    ] {
        assert_says(&calibrate(&[], &text).unwrap_err(), &[&format!("flights.csv: {complaint}")]);
    }
    let with_a_dud = csv(&GAME.samples(&ELEVATIONS, 1.0)) + "dud,0,0,0,0\ndud,0.1,1,0,0\n";
    assert_says(&calibrate(&[], &with_a_dud).unwrap().1, &["flights.csv: line 182", "left out: 1"]);
}

#[test]
fn random_walks_at_any_scale_end_with_a_refusal_or_a_spec_that_a_server_takes() {
    let server = Server::start();
    for seed in 0..case_count(12).min(300) {
        let mut random = Random::new(seed);
        let (length, tick) = (random.scale(1e-8, 1e9), random.scale(1e-7, 0.9));
        let (drift, roughness) = (random.direction() * length, length * random.scale(1e-4, 1.0));
        let (mut text, mut position) = (HEADER.to_owned(), DVec3::ZERO);
        for index in 0..8 + random.below(40) {
            text += &format!("a,{},{},{},{}\n", index as f64 * tick, position.x, position.y, position.z);
            position += drift + random.vector(roughness);
        }
        match calibrate(&[], &text) {
            Ok((spec, _)) => {
                drop(server.solve(json!({"target": {"position": {"x": 1}}, "projectile": spec})))
            }
            Err(why) => assert_says(&why, &["flights.csv"]),
        }
    }
}

#[test]
fn the_manuals_example_prints_what_the_manual_shows() {
    let page = include_str!("../../docs/calibration.md").replace('\r', "");
    let block = |kind: &str| page.split_once(&format!("```{kind}\n")).unwrap().1.split("```").next().unwrap();
    let (spec, report) = calibrate(&[], include_str!("../data/flights.csv")).unwrap();
    assert_eq!(spec, serde_json::from_str::<Value>(block("json output")).unwrap());
    assert!(report.split_whitespace().eq(block("text").split_whitespace()), "{report}");
}
