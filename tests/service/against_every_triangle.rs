//! Random shots and walkers in a level, checked against every one of its triangles.
//!
//! The level is generated, unless `LEVEL_MESH` names an OBJ file of triangles with z up.

use glam::DVec3;
use serde_json::json;

use support::mesh::{Mesh, point_distance, segment_distance};
use support::proto::{InterceptRequest, Outcome};
use support::random::{Random, case_count};
use support::{message, simulator, vector, xyz};

/// Nearer to touching than this, either answer is right.
const MARGIN: f64 = 1e-3;

fn mesh() -> Mesh {
    std::env::var("LEVEL_MESH")
        .map_or_else(|_| Mesh::landscape(40.0, 16, 60), |path| Mesh::read(path.as_ref()))
}

fn requests(quick: u64, make: impl Fn(&mut Random) -> serde_json::Value) -> Vec<InterceptRequest> {
    (0..case_count(quick)).map(|seed| message(make(&mut Random::new(seed)))).collect()
}

#[test]
fn lines_of_fire_agree() {
    let mesh = mesh();
    let requests = requests(1000, |random| {
        let from = mesh.random_place(random, 4.0);
        let nearby = (0..random.pick(&[1, 20])).map(|_| mesh.random_place(random, 4.0));
        let to = nearby.min_by(|a, b| a.distance(from).total_cmp(&b.distance(from))).unwrap();
        let (gravity, radius) = (random.pick(&[0.0, -9.81]), random.pick(&[0.0, 0.05, 0.3]));
        json!({
            "shooter": {"position": xyz(from)},
            "target": {"position": xyz(to)},
            "projectile": {"flight_time": random.uniform(0.2, 1.5), "gravity": {"z": gravity}, "radius": radius},
            "surroundings": {"level": "level"},
        })
    });
    let (mut blocked, mut clear, mut marginal) = (0, 0, 0);
    for (request, response) in requests.iter().zip(mesh.serve().solve_all(&requests)) {
        let (shot, spec) = (response.attempt(), request.projectile.unwrap());
        let (start, velocity, target) =
            (vector(shot.launch_position), vector(shot.launch_velocity), vector(shot.impact_point));
        let at = |time: f64| simulator::fly(&spec, start, velocity, DVec3::X, time);
        let mut path: Vec<_> = (0..=200).map(|i| at(shot.flight_time * f64::from(i) / 200.0)).collect();
        // The flight ends where it touches the target.
        let touching = spec.radius.max(MARGIN);
        let touch = path.iter().position(|point| point.distance(target) <= touching).unwrap();
        path.truncate(touch + 1);
        if let [.., outside, inside] = &mut path[..] {
            let mut outside = *outside;
            for _ in 0..30 {
                let middle = outside.midpoint(*inside);
                *if middle.distance(target) <= touching { &mut *inside } else { &mut outside } = middle;
            }
        }

        let distance = mesh.least(&path, spec.radius + 1.0, segment_distance);
        if touch == 0 || (distance > 0.0 && (distance - spec.radius).abs() < MARGIN) {
            marginal += 1;
        } else if distance <= spec.radius {
            blocked += 1;
            assert_eq!(
                (response.outcome(), &*response.blocked_by),
                (Outcome::Blocked, "level"),
                "{request:?}"
            );
        } else {
            clear += 1;
            assert_eq!(response.outcome(), Outcome::Hit, "{distance}: {request:?}");
        }
    }
    println!("{blocked} blocked and {clear} clear agree; {marginal} are too close to call");
    assert!(blocked.min(clear) > requests.len() / 10 && marginal < requests.len() / 50);
}

#[test]
fn walkers_stay_out_of_the_geometry() {
    let mesh = mesh();
    let requests = requests(1000, |random| {
        let walker = json!({
            "up": {"z": 1},
            "gravity": {"z": random.pick(&[0.0, -9.81, -25.0])},
            "step_height": random.pick(&[0.0, 0.3, 0.6]),
            "max_sidestep": random.pick(&[0, 45, 45, 90]),
        });
        let speed = random.pick(&[2.0, 6.0, 15.0, 1000.0]);
        let heading = (random.direction() * DVec3::new(1.0, 1.0, random.pick(&[0.0, 0.0, 1.0]))).normalize();
        let (position, radius) = (mesh.random_place(random, 1.5), random.pick(&[0.2, 0.5, 0.7]));
        json!({
            "target": {"position": xyz(position), "velocity": xyz(heading * speed), "radius": radius, "walker": walker},
            "projectile": {"flight_time": (30.0_f64 / speed).min(3.0)},
            "surroundings": {"level": "level"},
            "path_points": 300,
        })
    });
    let (mut touched, mut shut_in) = (0, 0);
    for (request, response) in requests.iter().zip(mesh.serve().solve_all(&requests)) {
        let radius = request.target.as_ref().unwrap().radius;
        let path: Vec<_> = response.attempt().target_path.iter().map(|&point| vector(Some(point))).collect();
        let clearance = mesh.least(&path, radius + 1.0, |from, to, triangle| {
            let through = segment_distance(from, to, triangle) == 0.0;
            if through { 0.0 } else { point_distance(from, triangle).min(point_distance(to, triangle)) }
        });
        // One that starts shut in a space a little too small for it is squeezed, and stays in there.
        let start = mesh.least(&[path[0]; 2], radius, |point, _, triangle| point_distance(point, triangle));
        if start < radius - 1e-6 && clearance >= 0.85 * radius - 1e-6 {
            shut_in += 1;
            continue;
        }
        assert!(clearance >= radius - 1e-6, "it comes within {clearance}: {request:?}");
        touched += usize::from(clearance < radius + MARGIN);
    }
    println!(
        "{} walkers stayed out; {touched} touched the level, and {shut_in} started shut in",
        requests.len()
    );
    assert!(touched > requests.len() / 2 && shut_in < requests.len() / 20);
}
