//! The damage that rockets do to recorded players, beside simpler aims. docs/measurements.md has the method.
//!
//! `cargo bench --bench rocket_damage -- LEVEL.obj TRACKS.csv.gz`

use std::time::Instant;

use glam::{DQuat, DVec3};
use serde_json::{Value, json};
use support::mesh::Mesh;
use support::players::{Samples as Track, csv, history, position, read_tracks};
use support::proto::{InterceptResponse, Outcome, Shot};
use support::random::Random;
use support::server::{Server, leadshot};
use support::solids::{Solid, trace};
use support::{merged, message, vector, xyz};

/// Quake's rocket and player, with 32 units to the metre.
const SPEED: f64 = 31.25;
const BLAST: f64 = 4.0;
const MIDDLE: DVec3 = DVec3::new(0.0, 0.0, 0.125);
const HALF_EXTENTS: DVec3 = DVec3::new(0.5, 0.5, 0.875);
const BODY: Solid = Solid::Cuboid { centre: MIDDLE, half_extents: HALF_EXTENTS, rotation: DQuat::IDENTITY };
const LONGEST_FLIGHT: f64 = 2.0;
const MAX_REDRAWS: u32 = 200;
/// A burst is lifted this far off its surface, which would otherwise shield it.
const LIFT: f64 = 1e-3;

struct Moment<'a> {
    track: &'a Track,
    /// The index of the newest sample.
    now: usize,
    shooter: DVec3,
    /// A place for a teammate, near the player.
    friend: DVec3,
}

fn moments<'a>(tracks: &'a [Track], places: &[DVec3], mesh: &Mesh) -> Vec<Moment<'a>> {
    let random = &mut Random::new(0);
    let mut moments = Vec::new();
    for track in tracks {
        let inner = track[0].0 + 2.0..=track[track.len() - 1].0 - 2.0;
        for now in (0..track.len()).step_by(4).filter(|&now| inner.contains(&track[now].0)) {
            let mut seen_from = |lift: f64, least: f64, most: f64| {
                let draws = (0..MAX_REDRAWS).map(|_| places[random.below(places.len())] + DVec3::Z * lift);
                draws
                    .filter(|place| (least..=most).contains(&place.distance(track[now].1)))
                    .find(|&place| mesh.cast(place, track[now].1).is_none())
            };
            if let Some(shooter) = seen_from(0.5, 4.0, 25.0) {
                let friend = seen_from(0.0, 3.0, 8.0).unwrap_or(DVec3::splat(1e3));
                moments.push(Moment { track, now, shooter, friend });
            }
        }
    }
    moments
}

fn blast(mesh: &Mesh, burst: DVec3, centre: DVec3) -> f64 {
    let nearest = centre + BODY.nearest(burst - centre);
    let damage = 1.0 - nearest.distance(burst) / BLAST;
    if damage > 0.0 && mesh.cast(burst, nearest).is_none() { damage } else { 0.0 }
}

/// What a rocket along `direction` does, against the real walls and the recorded future.
fn damage(moment: &Moment<'_>, mesh: &Mesh, direction: DVec3) -> f64 {
    let end = moment.shooter + direction * SPEED * LONGEST_FLIGHT;
    let wall = mesh.cast(moment.shooter, end);
    let last = wall.unwrap_or(1.0);
    let player =
        |fraction: f64| position(moment.track, moment.track[moment.now].0 + fraction * LONGEST_FLIGHT);
    let clearance = |share: f64| BODY.distance(moment.shooter.lerp(end, share * last) - player(share * last));
    if trace(2.0 * SPEED * LONGEST_FLIGHT * last, 0.005, clearance).is_some() {
        return 1.0;
    }
    wall.map_or(0.0, |wall| blast(mesh, moment.shooter.lerp(end, wall) - direction * LIFT, player(wall)))
}

/// The direction to the nearest surface that the shooter sees: below `point`, or along eight level bearings.
fn to_nearest_surface(mesh: &Mesh, shooter: DVec3, point: DVec3) -> Option<DVec3> {
    let bearings = (0..8).map(|step| DQuat::from_rotation_z(f64::from(step * 45).to_radians()) * DVec3::X);
    let surfaces = bearings
        .chain([-DVec3::Z])
        .filter_map(|way| Some(point + way * 3.0 * mesh.cast(point, point + way * 3.0)?));
    let seen = surfaces.filter(|surface| mesh.cast(shooter, surface.move_towards(shooter, 0.01)).is_none());
    Some(
        (seen.min_by(|one, other| one.distance(point).total_cmp(&other.distance(point)))? - shooter)
            .normalize(),
    )
}

fn serve(mesh: &Mesh, training: &[Track]) -> Server {
    let (levels, models) = (mesh.save(), tempfile::tempdir().unwrap());
    let row = |track: usize, &(t, p): &(f64, DVec3)| {
        [track as f64, t, p.x, p.y, p.z].map(|number| number.to_string())
    };
    let rows: Vec<_> = training
        .iter()
        .enumerate()
        .flat_map(|(index, track)| track.iter().map(move |sample| row(index, sample)))
        .collect();
    let file = tempfile::NamedTempFile::with_suffix(".csv").unwrap();
    std::fs::write(&file, csv(&rows)).unwrap();
    let mut train = leadshot();
    train.args(["train", "--up", "z", "--speed", &SPEED.to_string(), "--radius", "1", "--out"]);
    assert!(
        train.arg(models.path().join("players.model")).arg(file.path()).output().unwrap().status.success()
    );
    Server::with(&["--levels", levels.path().to_str().unwrap(), "--models", models.path().to_str().unwrap()])
}

fn solve(
    server: &Server,
    moments: &[Moment<'_>],
    changes: impl Fn(&Moment<'_>) -> Value,
) -> Vec<InterceptResponse> {
    let request = |moment: &Moment<'_>| {
        let first = moment.track.partition_point(|sample| sample.0 < moment.track[moment.now].0 - 10.0);
        let history = merged(history(&moment.track[first..=moment.now]), &json!({"model": "players"}));
        let request = json!({
            "shooter": {"position": xyz(moment.shooter)},
            "target": {"history": history, "radius": 0.7},
            "projectile": {"speed": SPEED},
            "surroundings": {"level": "level"},
        });
        message(merged(request, &changes(moment)))
    };
    let (requests, started): (Vec<_>, _) = (moments.iter().map(request).collect(), Instant::now());
    let responses: Vec<_> = requests.chunks(20).flat_map(|chunk| server.solve_all(chunk)).collect();
    println!("{:.0} µs a shot", started.elapsed().as_secs_f64() * 1e6 / moments.len() as f64);
    responses
}

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let [level, tracks] = &arguments[..] else { return eprintln!("give a level's OBJ file, and its tracks") };
    let (mesh, mut tracks) = (Mesh::read(level.as_ref()), Vec::from_iter(read_tracks(tracks)));
    tracks.sort_by_key(|(name, _)| name.parse::<u64>().unwrap());
    let tracks: Vec<_> = tracks.into_iter().map(|(_, track)| track).collect();
    let places: Vec<_> = tracks.iter().flatten().map(|sample| sample.1).collect();
    let (training, test) = tracks.split_at(tracks.len() * 7 / 10);
    let (server, moments) = (serve(&mesh, training), moments(test, &places, &mesh));

    let body = |centre: DVec3| json!({"center": xyz(centre + MIDDLE), "half_extents": xyz(HALF_EXTENTS)});
    let rocket = json!({"target": {"hitboxes": [{"cuboid": body(DVec3::ZERO)}]}, "projectile": {"splash": {"radius": BLAST}}});
    let centre = solve(&server, &moments, |_| json!({}));
    let own = solve(&server, &moments, |_| rocket.clone());
    let untrained = solve(&server, &moments, |_| {
        merged(rocket.clone(), &json!({"target": {"history": {"model": null}}}))
    });
    let careful = solve(&server, &moments, |moment| {
        let friend = json!({"cuboid": body(moment.friend), "friendly": true});
        merged(rocket.clone(), &json!({"min_range": BLAST, "surroundings": {"obstacles": [friend]}}))
    });

    let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
    let done = |responses: &[InterceptResponse], traced: bool| -> Vec<f64> {
        let shots = moments.iter().zip(responses.iter().map(InterceptResponse::attempt));
        let fired = shots.map(|(moment, shot)| {
            let surface =
                traced.then(|| to_nearest_surface(&mesh, moment.shooter, vector(shot.impact_point)));
            damage(moment, &mesh, surface.flatten().unwrap_or(vector(shot.direction)))
        });
        fired.collect()
    };
    let baseline = done(&centre, false);
    println!(
        "{} shots\n\n| Aim | Mean damage | Against the centre | Does any |\n|---|---|---|---|",
        moments.len()
    );
    for (name, damages) in [
        ("The centre", baseline.clone()),
        ("The nearest surface", done(&centre, true)),
        ("With `splash`", done(&own, false)),
        ("With `splash`, and no model", done(&untrained, false)),
    ] {
        let any = 100.0 * mean(&damages.iter().map(|&damage| f64::from(damage > 0.0)).collect::<Vec<_>>());
        println!("| {name} | {:.3} | {:.2} | {any:.0}% |", mean(&damages), mean(&damages) / mean(&baseline));
    }
    for (name, responses) in [("With", &own), ("Without", &untrained)] {
        let claimed = |of: fn(&Shot) -> f64| {
            mean(&responses.iter().map(|response| of(response.attempt())).collect::<Vec<_>>())
        };
        println!(
            "{name} the model, mean `damage` is {:.3} and mean `hit_probability` {:.3}.",
            claimed(Shot::damage),
            claimed(Shot::hit_probability)
        );
    }
    for (name, responses) in [("Without", &own), ("With", &careful)] {
        let hits = moments.iter().zip(responses).filter(|(_, response)| response.outcome() == Outcome::Hit);
        let bursts: Vec<_> = hits
            .map(|(moment, hit)| {
                (moment, vector(hit.attempt().burst_point).move_towards(moment.shooter, LIFT))
            })
            .collect();
        println!(
            "{name} `min_range` and a friend: of {} HITs, {} burst within reach of the shooter and {} of the friend.",
            bursts.len(),
            bursts
                .iter()
                .filter(|(moment, burst)| burst.distance(moment.shooter) < BLAST - 2.0 * LIFT)
                .count(),
            bursts.iter().filter(|(moment, burst)| blast(&mesh, *burst, moment.friend) > LIFT).count(),
        );
    }
}
