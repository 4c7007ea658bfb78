//! How often a walker hits recorded players, beside linear lead. docs/measurements.md has the method.
//!
//! `cargo bench --bench walker_hit_rate -- LEVEL.obj TRACKS.csv.gz`

use glam::DVec3;
use serde_json::{Value, json};
use support::mesh::{Mesh, segment_distance, to_segment};
use support::players::{Samples as Track, position, read_tracks};
use support::proto::Shot;
use support::random::Random;
use support::{merged, message, vector, xyz};

/// Quake's rocket, with 32 units to the metre.
const SPEED: f64 = 31.25;
const RADIUS: f64 = 1.0;
const MAX_REDRAWS: u32 = 200;

struct Moment<'a> {
    track: &'a Track,
    now: f64,
    shooter: DVec3,
}

fn moments<'a>(track: &'a Track, mesh: &Mesh, random: &mut Random) -> Vec<Moment<'a>> {
    let times = (0..).map(|step| track[0].0 + 2.0 + 0.5 * f64::from(step));
    let moment = |time: f64| {
        let (now, target) = track[track.partition_point(|sample| sample.0 < time)];
        let mut draws = (0..MAX_REDRAWS).map(|_| {
            let (bearing, height) =
                (random.uniform(0.0, 360.0).to_radians(), random.uniform(0.0, 15.0).to_radians());
            let direction =
                DVec3::new(bearing.cos() * height.cos(), bearing.sin() * height.cos(), height.sin());
            target + direction * SPEED * random.uniform(0.3, 1.0)
        });
        let shooter = draws.find(|&shooter| mesh.least(&[shooter, target], 0.01, segment_distance) > 0.0)?;
        Some(Moment { track, now, shooter })
    };
    times.take_while(|&time| time <= track[track.len() - 1].0 - 2.0).filter_map(moment).collect()
}

fn hits(moment: &Moment<'_>, shot: &Shot) -> bool {
    let Moment { track, now, shooter } = *moment;
    let inner = track.iter().map(|sample| sample.0).filter(|&time| now < time && time < now + 2.0);
    let apart = |time: f64| shooter + vector(shot.launch_velocity) * (time - now) - position(track, time);
    let offsets: Vec<_> = [now].into_iter().chain(inner).chain([now + 2.0]).map(apart).collect();
    offsets.windows(2).any(|leg| to_segment(DVec3::ZERO, leg[0], leg[1]) <= RADIUS)
}

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let [level, tracks] = &arguments[..] else { return eprintln!("give a level's OBJ file, and its tracks") };
    let (mesh, tracks, random) = (Mesh::read(level.as_ref()), read_tracks(tracks), &mut Random::new(0));
    let moments: Vec<_> = tracks.values().flat_map(|track| moments(track, &mesh, random)).collect();
    let server = mesh.serve();

    let score = |changes: Value| -> Vec<bool> {
        let request = |moment: &Moment<'_>| {
            let here = position(moment.track, moment.now);
            let velocity = (here - position(moment.track, moment.now - 0.1)) / 0.1;
            let target = json!({"position": xyz(here), "velocity": xyz(velocity), "radius": 0.7});
            let request = json!({"shooter": {"position": xyz(moment.shooter)}, "target": target, "projectile": {"speed": SPEED}});
            message(merged(request, &changes))
        };
        let responses = server.solve_all(&moments.iter().map(request).collect::<Vec<_>>());
        moments.iter().zip(responses).map(|(moment, response)| hits(moment, response.attempt())).collect()
    };
    let linear = score(json!({}));
    let walker = json!({"up": {"z": 1}, "gravity": {"z": -25}, "step_height": 0.56});
    let shots = moments.len() as f64;
    println!("{shots} shots\n\n| Aim | Hits | Against linear lead |\n|---|---|---|");
    for (name, hits) in [
        ("No lead", score(json!({"target": {"velocity": null}}))),
        ("Linear lead", linear.clone()),
        ("Walker", score(json!({"target": {"walker": walker}, "surroundings": {"level": "level"}}))),
    ] {
        let share = |count: usize| 100.0 * count as f64 / shots;
        let total = |hits: &[bool]| share(hits.iter().filter(|&&hit| hit).count());
        // The same shots for both, so only those on which they differ add error.
        let error = (100.0 * share(hits.iter().zip(&linear).filter(|(a, b)| a != b).count()) / shots).sqrt();
        println!(
            "| {name} | {:.1}% | {:+.1} ± {error:.1} points |",
            total(&hits),
            total(&hits) - total(&linear)
        );
    }
}
