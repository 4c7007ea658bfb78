//! Random shots and walkers in a level and in terrain, checked against every triangle and every cube.
//!
//! The level is generated, unless `LEVEL_MESH` names an OBJ file of triangles with z up.

use glam::DVec3;
use serde_json::{Value, json};
use support::mesh::{Mesh, point_distance, segment_distance};
use support::proto::{InterceptBatchRequest, InterceptRequest, InterceptResponse, Outcome};
use support::random::{Random, case_count};
use support::terrain::Terrain;
use support::{message, simulator, vector, xyz};

use crate::harness::Engine;

/// Nearer to touching than this, either answer is right.
const MARGIN: f64 = 1e-3;

/// The cases in one piece of terrain.
const CASES: u64 = 250;

#[derive(Clone, Copy, Debug)]
enum Kind {
    Level,
    Mesh,
    Heightfield,
    Voxels,
}

const KINDS: [Kind; 4] = [Kind::Level, Kind::Mesh, Kind::Heightfield, Kind::Voxels];

/// Makes requests in terrain of this kind, and checks each with its response. It returns how many there were.
fn each_case(
    kind: Kind,
    make: impl Fn(&Terrain, &mut Random) -> Value,
    mut check: impl FnMut(&Terrain, &InterceptRequest, InterceptResponse),
) -> usize {
    let terrains = case_count(1000).div_ceil(CASES);
    for seed in 0..terrains {
        let random = &mut Random::new(seed);
        let terrain = match (kind, std::env::var("LEVEL_MESH")) {
            (Kind::Level, Ok(path)) => Terrain::of_mesh(Mesh::read(path.as_ref())),
            (Kind::Level | Kind::Mesh, _) => Terrain::of_mesh(Mesh::landscape(40.0, 16, 60)),
            (Kind::Heightfield, _) => Terrain::heightfield(random),
            (Kind::Voxels, _) => Terrain::voxels(random),
        };
        let (engine, surroundings) = match kind {
            Kind::Level => (Engine::new().and_level(&terrain.mesh), json!({"level": "level"})),
            _ => (Engine::new(), json!({"obstacles": terrain.obstacles})),
        };
        let requests: Vec<_> = (0..CASES).map(|_| message(make(&terrain, random))).collect();
        let batch =
            InterceptBatchRequest { requests: requests.clone(), surroundings: Some(message(surroundings)) };
        requests
            .iter()
            .zip(engine.batch(batch))
            .for_each(|(request, response)| check(&terrain, request, response.unwrap()));
    }
    (terrains * CASES) as usize
}

#[test]
fn lines_of_fire_agree() {
    KINDS.into_iter().for_each(check_lines_of_fire);
}

#[test]
fn walkers_stay_out_of_the_geometry() {
    KINDS.into_iter().for_each(check_walkers);
}

fn check_lines_of_fire(kind: Kind) {
    let make = |terrain: &Terrain, random: &mut Random| {
        let from = terrain.open_place(random, 4.0);
        let nearby = (0..random.pick(&[1, 20])).map(|_| terrain.open_place(random, 4.0));
        let to = nearby.min_by(|a, b| a.distance(from).total_cmp(&b.distance(from))).unwrap();
        let (gravity, radius) = (random.pick(&[0.0, -9.81]), random.pick(&[0.0, 0.05, 0.3]));
        json!({
            "shooter": {"position": xyz(from)},
            "target": {"position": xyz(to)},
            "projectile": {"flight_time": random.uniform(0.2, 1.5), "gravity": {"z": gravity}, "radius": radius},
        })
    };
    let (mut blocked, mut clear, mut marginal) = (0, 0, 0);
    let count = each_case(kind, make, |terrain, request, response| {
        let (shot, spec) = (response.attempt(), request.projectile.clone().unwrap());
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

        let distance = terrain.mesh.least(&path, spec.radius + 1.0, segment_distance);
        if touch == 0 || (distance > 0.0 && (distance - spec.radius).abs() < MARGIN) {
            marginal += 1;
        } else if distance <= spec.radius {
            blocked += 1;
            assert_eq!(
                (response.outcome(), &*response.blocked_by),
                (Outcome::Blocked, if let Kind::Level = kind { "level" } else { "terrain" }),
                "{request:?}"
            );
        } else {
            clear += 1;
            assert_eq!(response.outcome(), Outcome::Hit, "{distance}: {request:?}");
        }
    });
    println!("{kind:?}: {blocked} blocked and {clear} clear agree; {marginal} are too close to call");
    assert!(blocked.min(clear) > count / 10 && marginal < count / 50);
}

fn check_walkers(kind: Kind) {
    let make = |terrain: &Terrain, random: &mut Random| {
        let mut walker = json!({
            "up": {"z": 1},
            "gravity": {"z": random.pick(&[0.0, -9.81, -25.0])},
            "step_height": random.pick(&[0.0, 0.3, 0.6]),
            "max_sidestep": random.pick(&[0, 45, 45, 90]),
        });
        walker["jump_speed"] = json!(if walker["gravity"]["z"] == 0.0 { 0 } else { random.pick(&[0, 0, 6]) });
        let speed = random.pick(&[2.0, 6.0, 15.0, 1000.0]);
        let heading = (random.direction() * DVec3::new(1.0, 1.0, random.pick(&[0.0, 0.0, 1.0]))).normalize();
        let (position, radius) = (terrain.open_place(random, 1.5), random.pick(&[0.2, 0.5, 0.7]));
        json!({
            "target": {"position": xyz(position), "velocity": xyz(heading * speed), "radius": radius, "walker": walker},
            "projectile": {"flight_time": (30.0_f64 / speed).min(3.0)},
            "path_points": 300,
        })
    };
    let (mut touched, mut shut_in) = (0, 0);
    let count = each_case(kind, make, |terrain, request, response| {
        let radius = request.target.as_ref().unwrap().radius;
        let path: Vec<_> = response.attempt().target_path.iter().map(|&point| vector(Some(point))).collect();
        assert!(!path.iter().any(|&point| terrain.contains(point)), "{kind:?}: it is inside: {request:?}");
        let clearance = terrain.mesh.least(&path, radius + 1.0, |from, to, triangle| {
            let through = segment_distance(from, to, triangle) == 0.0;
            if through { 0.0 } else { point_distance(from, triangle).min(point_distance(to, triangle)) }
        });
        // One that starts shut in a space a little too small for it is squeezed, and stays in there.
        let start =
            terrain.mesh.least(&[path[0]; 2], radius, |point, _, triangle| point_distance(point, triangle));
        if start < radius - 1e-6 && clearance >= 0.85 * radius - 1e-6 {
            shut_in += 1;
            return;
        }
        assert!(clearance >= radius - 1e-6, "{kind:?}: it comes within {clearance}: {request:?}");
        touched += usize::from(clearance < radius + MARGIN);
    });
    println!("{kind:?}: {count} walkers stayed out; {touched} touched it, and {shut_in} started shut in");
    assert!(touched > count / 2 && shut_in < count / 20);
}
