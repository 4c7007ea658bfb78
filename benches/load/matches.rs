//! A match made from a recording: 16 players, and 8 bots that shoot at them 60 times a second.

use std::time::{Duration, Instant};

use futures_util::StreamExt;
use futures_util::future::join_all;
use glam::DVec3;
use serde_json::{Value, json};
use support::mesh::Mesh;
use support::players::{self, Samples};
use support::proto::{InterceptRequest, InterceptStreamRequest};
use support::random::Random;
use support::server::{Server, block_on};
use support::{message, xyz};

pub const TICK: f64 = 1.0 / 60.0;
const PLAYERS: usize = 16;
const BOTS: usize = 8;
/// Ticks that are played before any is timed. The last second of them has shots.
const OPENING: usize = 600;
/// Learning gets this many more, so that its memory is full and its guns are past being novices.
const LEARNING: usize = 5400;

#[derive(Clone, Copy, PartialEq)]
pub enum Aimer {
    Model,
    Learning,
    Untrained,
}

pub struct Match {
    /// For each tick, where each player is.
    places: Vec<[DVec3; PLAYERS]>,
    /// For each tick, each bot's player and a recorded place that sees it.
    shots: Vec<[(usize, DVec3); BOTS]>,
}

impl Match {
    /// With so many ticks to time.
    pub fn new(mesh: &Mesh, recording: &str, ticks: usize) -> Self {
        let tracks = players::read_tracks(recording).into_values();
        let tracks: Vec<Samples> = tracks
            .filter(|track| track[track.len() - 1].0 - track[0].0 > (OPENING + ticks) as f64 * TICK)
            .collect();
        let place = |player: usize, tick: usize| {
            let track = &tracks[player % tracks.len()];
            // A track starts again when it runs out, as a player respawns. The timed ticks come well after that.
            let length = track[track.len() - 1].0 - track[0].0;
            players::position(
                track,
                track[0].0
                    + ((tick as f64 - LEARNING as f64) * TICK + (player / tracks.len()) as f64)
                        .rem_euclid(length),
            )
        };
        let places: Vec<[DVec3; PLAYERS]> = (0..LEARNING + OPENING + ticks)
            .map(|tick| std::array::from_fn(|player| place(player, tick)))
            .collect();
        let (random, mut shots) = (&mut Random::new(0), Vec::<[(usize, DVec3); BOTS]>::new());
        for (tick, now) in places.iter().enumerate() {
            let mut post = |bot: usize| {
                let player = (2 * bot + tick / 300) % PLAYERS;
                let last = shots.last().map(|last| last[bot].1);
                let others = (0..10_000)
                    .map(|_| places[random.below(places.len())][random.below(PLAYERS)] + DVec3::Z * 0.5);
                let sees = |eye: &DVec3| {
                    (4.0..40.0).contains(&eye.distance(now[player])) && mesh.cast(*eye, now[player]).is_none()
                };
                (player, last.into_iter().chain(others).find(sees).unwrap_or(now[player] + DVec3::X * 4.0))
            };
            let posts = std::array::from_fn(&mut post);
            shots.push(posts);
        }
        Self { places, shots }
    }

    fn shot(from: DVec3, history: Value) -> Value {
        json!({"shooter": {"position": xyz(from)}, "target": {"history": history, "radius": 1}, "projectile": {"speed": 31.25}})
    }

    /// Those that open it, and those to time.
    pub fn ticks(
        &self,
        aimer: Aimer,
        has_level: bool,
    ) -> (Vec<InterceptStreamRequest>, Vec<InterceptStreamRequest>) {
        let (learns, model) = (aimer == Aimer::Learning, if aimer == Aimer::Model { "model" } else { "" });
        let (first, timed) = (if learns { 0 } else { LEARNING }, LEARNING + OPENING);
        let tick = |tick: usize| {
            let seen = |(player, place): (usize, &DVec3)| json!({"track": player.to_string(), "time": tick as f64 * TICK, "position": xyz(*place), "learn_as": if learns { "players" } else { "" }});
            let shot = |&(player, from): &(usize, DVec3)| {
                Self::shot(from, json!({"track": player.to_string(), "up": {"z": 1}, "model": model}))
            };
            let asks = tick + 60 >= timed || (learns && tick % 15 == 14);
            message(json!({
                "tick": tick,
                "observations": self.places[tick].iter().enumerate().map(seen).collect::<Vec<_>>(),
                "requests": self.shots[tick].iter().filter(|_| asks).map(shot).collect::<Vec<_>>(),
                "surroundings": (has_level && tick == first).then(|| json!({"level": "level"})),
            }))
        };
        ((first..timed).map(tick).collect(), (timed..self.places.len()).map(tick).collect())
    }

    /// Shots of the match that each carry 10 seconds of samples at 30 Hz.
    pub fn histories(&self, model: &str) -> Vec<InterceptRequest> {
        let request = |tick: usize| {
            let (player, from) = self.shots[tick][tick % BOTS];
            let samples: Vec<_> = (tick - 600..=tick)
                .step_by(2)
                .map(|then| (then as f64 * TICK, self.places[then][player]))
                .collect();
            message(Self::shot(from, support::merged(players::history(&samples), &json!({"model": model}))))
        };
        (LEARNING + OPENING..self.places.len()).step_by(5).map(request).collect()
    }
}

/// Plays five times as many matches as the core holds, in real time, with `skip_if_stale`. A tick costs `cost` alone.
pub fn overload(server: &Server, game: &Match, cost: f64) {
    const PLAYED: usize = 300;
    let count = (5.0 * TICK / cost).ceil() as usize;
    let (opening, ticks) = game.ticks(Aimer::Model, true);
    let observations = opening.iter().flat_map(|tick| tick.observations.clone()).collect();
    let opening = InterceptStreamRequest {
        observations,
        surroundings: opening[0].surroundings.clone(),
        ..Default::default()
    };
    let streams: Vec<_> = (0..count)
        .map(|_| {
            let mut stream = support::ticks::Ticks::open(server.client()).unwrap();
            stream.send_message(opening.clone());
            assert!(stream.receive().unwrap().errors.is_empty());
            stream.into_parts()
        })
        .collect();
    let (before, start, ticks) = (server.processor_seconds(), Instant::now(), &ticks[..PLAYED]);
    let play = async |(index, (requests, responses)): (usize, support::ticks::Parts)| {
        let due =
            |tick: usize| start + Duration::from_secs_f64((tick as f64 + index as f64 / count as f64) * TICK);
        let send = async {
            for (number, tick) in ticks.iter().enumerate() {
                tokio::time::sleep_until(due(number).into()).await;
                requests.send(InterceptStreamRequest { skip_if_stale: true, ..tick.clone() }).unwrap();
            }
        };
        let age = |(number, answer): (usize, Result<support::proto::InterceptStreamResponse, _>)| {
            std::future::ready(
                Result::<_, tonic::Status>::unwrap(answer)
                    .errors
                    .is_empty()
                    .then(|| due(number).elapsed().as_secs_f64() / TICK),
            )
        };
        tokio::join!(send, responses.take(PLAYED).enumerate().filter_map(age).collect::<Vec<_>>()).1
    };
    let mut ages = block_on(join_all(streams.into_iter().enumerate().map(play))).concat();
    let spent = server.processor_seconds() - before;
    ages.sort_by(f64::total_cmp);
    println!(
        "\n{count} matches: {} of {} ticks answered, which took {:.0}% of the processor's time. Their age was {:.1} ticks at p50, and {:.1} at p99.",
        ages.len(),
        count * PLAYED,
        100.0 * ages.len() as f64 * cost / spent,
        ages[ages.len() / 2],
        ages[ages.len() * 99 / 100],
    );
}
