//! The cost of a shot at a body or with a blast, against the same shot at a ball in the same surroundings.
//!
//! `cargo bench --bench body_cost`

use std::time::Instant;

use glam::DVec3;
use serde_json::{Value, json};
use support::mesh::{Mesh, ground};
use support::proto::{InterceptRequest, Outcome};
use support::random::Random;
use support::server::Server;
use support::{cuboid, half_space, merged, message, xyz};

const SHOTS: u64 = 2000;
const ROUNDS: usize = 9;

/// Shots of 10 to 25 m at a runner. With `cover`, a crate hides between half and all of it.
fn shots(on_level: bool, cover: bool, changes: &Value) -> Vec<InterceptRequest> {
    let shot = |seed| {
        let random = &mut Random::new(seed);
        let at = |point: DVec3, height: f64| {
            (if on_level { ground(point.x, point.y) } else { point }) + DVec3::Z * height
        };
        let level = |random: &mut Random| random.direction().with_z(0.0).normalize();
        let (feet, way) = (level(random) * random.uniform(0.0, 20.0), level(random));
        let shooter = at(feet + way * random.uniform(10.0, 25.0), 2.5);
        let crate_ = cuboid(at(feet + way * 1.5, 0.0).into(), [0.8, 0.8, random.uniform(1.1, 1.95)]);
        let floor = half_space([0.0; 3], [0.0, 0.0, 1.0]);
        let obstacles: Vec<_> =
            [cover.then_some(crate_), (!on_level).then_some(floor)].into_iter().flatten().collect();
        let request = json!({
            "shooter": {"position": xyz(shooter)},
            "target": {"position": xyz(at(feet, 0.9)), "velocity": xyz(level(random) * if cover { 0.3 } else { 4.0 }), "radius": 0.4},
            "projectile": {"speed": 60, "gravity": {"z": -9.81}, "radius": 0.05},
            "arc": "ARC_CHOICE_LOW",
            "surroundings": {"level": if on_level { "level" } else { "" }, "obstacles": obstacles},
        });
        message(merged(request, changes))
    };
    (0..SHOTS).map(shot).collect()
}

/// The least time that a shot of each kind takes, in microseconds. They take turns, so that noise is shared.
fn costs(server: &Server, kinds: [&[InterceptRequest]; 2]) -> [f64; 2] {
    let time = |shots: &[InterceptRequest]| {
        let started = Instant::now();
        server.solve_all(shots);
        started.elapsed().as_secs_f64() * 1e6 / SHOTS as f64
    };
    (0..ROUNDS).fold([f64::MAX; 2], |least, _| [0, 1].map(|kind| least[kind].min(time(kinds[kind]))))
}

fn main() {
    let body = json!({"target": {"hitboxes": [
        {"id": "chest", "value": 1, "cuboid": {"center": {"z": 0.2}, "half_extents": {"x": 0.25, "y": 0.25, "z": 0.35}}},
        {"id": "head", "value": 2, "sphere": {"center": {"z": 0.72}, "radius": 0.15}},
        {"id": "legs", "value": 0.5, "capsule": {"start": {"z": -0.7}, "end": {"z": -0.3}, "radius": 0.2}},
    ]}});
    let mut equal = body.clone();
    equal["target"]["hitboxes"].as_array_mut().unwrap().iter_mut().for_each(|part| part["value"] = json!(1));
    let splash = |prefer_surface: bool| json!({"projectile": {"splash": {"radius": 4, "prefer_surface": prefer_surface}}});
    let server = Mesh::landscape(100.0, 70, 60).serve();
    println!("| Shot | Surroundings | Hits | A ball | This | Ratio |\n|---|---|---|---|---|---|");
    for (name, cover, changes) in [
        ("Three hitboxes, in the open", false, body),
        ("Three hitboxes, behind a crate", true, equal),
        ("Splash, at the floor", false, splash(true)),
        ("Splash, behind a crate", true, splash(false)),
    ] {
        for (on_level, surroundings) in [(false, "A floor"), (true, "10,000 triangles")] {
            let (balls, bodies) = (shots(on_level, cover, &json!({})), shots(on_level, cover, &changes));
            let hits = server
                .solve_all(&bodies)
                .iter()
                .filter(|response| response.outcome() == Outcome::Hit)
                .count();
            let ([ball, this], hits) = (costs(&server, [&balls, &bodies]), hits * 100 / bodies.len());
            println!(
                "| {name} | {surroundings} | {hits}% | {ball:.1} µs | {this:.1} µs | {:.1} |",
                this / ball
            );
        }
    }
}
