//! What a world's tick costs with ten times the players, the obstacles or the samples.

use glam::DVec3;
use serde_json::{Value, json};
use support::dodger::{Dodger, RUNNER};
use support::proto::InterceptStreamRequest;
use support::random::Random;
use support::ticks::Ticks;
use support::{cuboid, half_space, message, xyz};

use crate::fleet::{cost, play};
use crate::pinned_server;

const TICK: f64 = 1.0 / 15.0;
/// Enough to fill each track's ten seconds. These ticks have no shots.
const OPENING: usize = 150;
const ROUNDS: usize = 9;
const TICKS_A_ROUND: usize = 20;

#[derive(Clone, Copy)]
struct Size {
    /// Half of them are shot at in each tick.
    players: usize,
    crates: usize,
    /// Of each player in a tick.
    samples: usize,
}

const USUAL: Size = Size { players: 16, crates: 100, samples: 1 };

fn surroundings(crates: usize) -> Value {
    let random = &mut Random::new(0);
    let crates = (0..crates).map(|_| cuboid(random.vector(100.0).with_z(0.0).to_array(), [0.5; 3]));
    let floor = half_space([0.0, 0.0, -0.5], [0.0, 0.0, 1.0]);
    json!({"obstacles": crates.chain([floor]).collect::<Vec<_>>()})
}

fn ticks(size: Size, learn_as: &str) -> Vec<InterceptStreamRequest> {
    let mut players: Vec<_> = (0..size.players as u64).map(|seed| Dodger::new(RUNNER, seed)).collect();
    let step = TICK / size.samples as f64;
    let tick = |tick: usize| {
        // They take turns to dodge, about twice a second.
        for player in players.iter_mut().skip(tick % 8).step_by(8) {
            player.see_shot();
        }
        let mut observations = Vec::new();
        for sample in tick * size.samples..(tick + 1) * size.samples {
            for (track, player) in players.iter_mut().enumerate() {
                player.step(step);
                let (time, position) = (sample as f64 * step, xyz(player.position));
                observations.push(
                    json!({"track": track.to_string(), "time": time, "position": position, "learn_as": learn_as}),
                );
            }
        }
        let shot = |track: usize| {
            let target = json!({"radius": 0.5, "history": {"up": {"z": 1}, "track": track.to_string()}});
            json!({"shooter": {"position": xyz(3.0 * DVec3::Z)}, "target": target, "projectile": {"speed": 30}})
        };
        let shots = (tick % 2..size.players).step_by(2).filter(|_| tick >= OPENING).map(shot);
        message(json!({
            "observations": observations,
            "requests": shots.collect::<Vec<_>>(),
            "surroundings": (tick == 0).then(|| surroundings(size.crates)),
        }))
    };
    (0..OPENING + ROUNDS * TICKS_A_ROUND).map(tick).collect()
}

pub fn run() {
    let sizes = [
        USUAL,
        Size { players: 10 * USUAL.players, ..USUAL },
        Size { crates: 10 * USUAL.crates, ..USUAL },
        Size { samples: 10 * USUAL.samples, ..USUAL },
    ];
    let server = pinned_server(&[]);
    println!(
        "\n| A tick | Usual | Ten times the players | The obstacles | The samples |\n|---|---|---|---|---|"
    );
    for (name, learn_as) in [("With no model", ""), ("Learning in play", "players")] {
        let mut worlds = sizes.map(|size| {
            let (mut stream, mut ticks) = (Ticks::open(server.client()).unwrap(), ticks(size, learn_as));
            let timed = ticks.split_off(OPENING);
            play(&mut stream, &ticks);
            (stream, timed, Vec::new())
        });
        // They take turns, so that a noisy moment falls on all alike.
        for round in 0..ROUNDS {
            for (stream, ticks, costs) in &mut worlds {
                let ticks = &ticks[round * TICKS_A_ROUND..][..TICKS_A_ROUND];
                costs.push(cost(&server, ticks.len(), || play(stream, ticks)));
            }
        }
        let [usual, players, crates, samples] = worlds.map(|(_, _, mut costs)| {
            costs.sort_by(f64::total_cmp);
            costs[ROUNDS / 2]
        });
        let [players, crates, samples] = [players, crates, samples].map(|cost| cost / usual);
        println!(
            "| {name} | {:.2} ms | {players:.1} times | {crates:.1} times | {samples:.1} times |",
            usual * 1e3
        );
    }
}
