//! How often answers leap, and what a barrel that follows them hits. docs/measurements.md has the method.
//!
//! `cargo bench --bench steady_aim -- TRACKS.csv.gz [MODEL]`

use std::f64::consts::TAU;

use glam::DVec3;
use leadshot_engine::{Encoding, Engine};
use prost::Message;
use serde_json::json;
use support::players::{Samples, history, position, read_tracks};
use support::proto::{InterceptRequest, InterceptResponse};
use support::random::Random;
use support::{merged, message, vector, xyz};

/// Quake's rocket, with 32 units to the metre.
const SPEED: f64 = 31.25;
const RADIUS: f64 = 1.0;
/// Degrees: the barrel's turn in a second, and a leap.
const RATE: f64 = 90.0;
const LEAP: f64 = 10.0;
/// Samples for which the shooter stands in one place, and that are left out at each end of a track.
const SPELL: usize = 60;

#[derive(Default)]
struct Tally {
    frames: f64,
    leaps: f64,
    instant_hits: f64,
    barrel_hits: f64,
}

fn follow(
    engine: &Engine,
    track: &Samples,
    (model, is_steady): (&str, bool),
    random: &mut Random,
    tally: &mut Tally,
) {
    for first in (SPELL..track.len().saturating_sub(2 * SPELL)).step_by(SPELL) {
        let way = DVec3::new(1.0, 0.0, 0.13).rotate_z(random.uniform(0.0, TAU));
        let shooter = track[first + SPELL / 2].1 + way * SPEED * random.uniform(0.3, 1.0);
        // The last answer, and the barrel.
        let mut last = None::<(DVec3, DVec3)>;
        for index in first..first + SPELL {
            let (now, seen) = (track[index].0, &track[index.saturating_sub(300)..=index]);
            let request: InterceptRequest = message(json!({
                "shooter": {"position": xyz(shooter), "previous_direction": last.filter(|_| is_steady).map(|last| xyz(last.0))},
                "target": {"radius": RADIUS, "history": merged(history(seen), &json!({"model": model}))},
                "projectile": {"speed": SPEED},
            }));
            let response = engine.call("Intercept", Encoding::Protobuf, &request.encode_to_vec()).unwrap();
            let answer = vector(InterceptResponse::decode(&response[..]).unwrap().attempt().direction);
            let hits = |direction: DVec3| {
                let miss =
                    |time: f64| (shooter + direction * SPEED * time).distance(position(track, now + time));
                f64::from((0..400).any(|step| miss(f64::from(step) * 0.005) <= RADIUS))
            };
            let turn = (RATE * (now - track[index - 1].0)).to_radians();
            let barrel = last.map_or(answer, |last| last.1.rotate_towards(answer, turn));
            if let Some((previous, _)) = last.replace((answer, barrel)) {
                tally.frames += 1.0;
                tally.leaps += f64::from(previous.angle_between(answer).to_degrees() > LEAP);
                tally.instant_hits += hits(answer);
                tally.barrel_hits += hits(barrel);
            }
        }
    }
}

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let Some(tracks) = arguments.first() else {
        return eprintln!("give a file of tracks, and perhaps a model");
    };
    let (tracks, engine) = (read_tracks(tracks), Engine::default());
    let model =
        arguments.get(1).map(|path| engine.load("given.model", &std::fs::read(path).unwrap()).unwrap());
    for model in [""].into_iter().chain(model.map(|()| "given")) {
        for is_steady in [false, true] {
            let (mut tally, random) = (Tally::default(), &mut Random::new(0));
            tracks.values().for_each(|track| follow(&engine, track, (model, is_steady), random, &mut tally));
            let [leaps, instant, barrel] = [tally.leaps, tally.instant_hits, tally.barrel_hits]
                .map(|count| 100.0 * count / tally.frames);
            println!(
                "model {model:?}, previous_direction {is_steady}: {} frames, {leaps:.2}% leap, an instant gun hits {instant:.1}% and the barrel {barrel:.1}%",
                tally.frames
            );
        }
    }
}
