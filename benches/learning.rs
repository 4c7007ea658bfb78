//! What a learnt shot costs beside a trained one, as the memory fills and after it has. Each is the
//! server's processor time for a tick of one shot and its observations.
//!
//! `cargo bench --bench learning`

use serde_json::json;
use support::dodger::{Dodger, RUNNER};
use support::proto::{InterceptStreamRequest, TickWorldRequest};
use support::server::{Server, leadshot};
use support::world::Ticker;
use support::world::World;
use support::{half_space, message, players, xyz};

const TICK: f64 = 1.0 / 30.0;
const BOTS: usize = 16;
/// Each bot is observed this many times for each shot at it. A shot is asked for once and fired.
const TICKS_A_SHOT: usize = 16;
/// A round fills about a third of the memory.
const TICKS_A_ROUND: usize = 900;

struct Match {
    bots: Vec<Dodger>,
    ticks: usize,
}

impl Match {
    fn new(seed: usize) -> Self {
        Self {
            bots: (0..BOTS).map(|bot| Dodger::new(RUNNER, (seed * BOTS + bot) as u64)).collect(),
            ticks: 0,
        }
    }

    /// Returns the time.
    fn step(&mut self) -> f64 {
        self.ticks += 1;
        self.bots[self.ticks % TICKS_A_SHOT].see_shot();
        self.bots.iter_mut().for_each(|bot| bot.step(TICK));
        self.ticks as f64 * TICK
    }

    /// With a model and no learning, and then the other way round.
    fn tick(&mut self) -> [InterceptStreamRequest; 2] {
        let (time, target) = (self.step(), self.ticks % TICKS_A_SHOT);
        [("bots", ""), ("", "bot")].map(|(model, learn_as)| {
            let seen = |(track, bot): (usize, &Dodger)| json!({"track": track.to_string(), "time": time, "position": xyz(bot.position), "learn_as": learn_as, "enemy_position": {}});
            let history = json!({"up": {"z": 1}, "track": target.to_string(), "model": model});
            let last = (target + BOTS - 1) % BOTS;
            let fired = json!({"track": last.to_string(), "time": time - 0.99 * TICK, "launch_position": {}, "launch_velocity": xyz(self.bots[last].position)});
            message(json!({
                "observations": self.bots.iter().enumerate().map(seen).collect::<Vec<_>>(),
                "requests": [{"target": {"radius": 0.5, "history": history}, "projectile": {"speed": 22}}],
                "fired": if learn_as.is_empty() { vec![] } else { vec![fired] },
            }))
        })
    }
}

fn train(folder: &std::path::Path) {
    let (mut game, mut rows) = (Match::new(1), Vec::new());
    for _ in 0..3 * TICKS_A_ROUND {
        let time = game.step();
        rows.extend((0..).zip(&game.bots).map(|(track, bot)| {
            [f64::from(track), time, bot.position.x, bot.position.y, 0.0].map(|number| number.to_string())
        }));
    }
    let (tracks, model) = (folder.join("tracks.csv"), folder.join("bots.model"));
    std::fs::write(&tracks, players::csv(&rows)).unwrap();
    assert!(
        leadshot()
            .args(["train", "--up=z", "--out"])
            .args([model, tracks])
            .output()
            .unwrap()
            .status
            .success()
    );
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    train(folder.path());
    let walls = [[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0]]
        .map(|[x, y]| half_space([-24.0 * x, -24.0 * y, 0.0], [x, y, 0.0]));
    for (title, obstacles) in [("In the open", &[][..]), ("Between four walls", &walls)] {
        println!(
            "\n{title}\n\n| Seconds played | The world's memory | A trained shot | A learnt shot | Ratio |\n|---|---|---|---|---|"
        );
        let servers = [(); 2].map(|()| {
            Server::with(&[
                "--workers=1",
                "--admin-listen=127.0.0.1:0",
                "--models",
                folder.path().to_str().unwrap(),
            ])
        });
        let (mut game, mut worlds) =
            (Match::new(0), servers.each_ref().map(|server| World::new(server.channel(), "match")));
        worlds
            .iter_mut()
            .for_each(|world| drop(world.tick(json!({"surroundings": {"obstacles": obstacles}}))));
        for _ in 0..8 {
            let before = servers.each_ref().map(Server::processor_seconds);
            for _ in 0..TICKS_A_ROUND {
                for (tick, world) in game.tick().into_iter().zip(&mut worlds) {
                    let answer = world
                        .call(TickWorldRequest {
                            sequence: world.sequence,
                            tick: Some(tick),
                            ..Default::default()
                        })
                        .unwrap();
                    assert!(answer.errors.is_empty() && answer.verdicts() == ["hit"]);
                    world.sequence += 1;
                }
            }
            let [trained, learnt] = [0, 1]
                .map(|kind| 1e6 * (servers[kind].processor_seconds() - before[kind]) / TICKS_A_ROUND as f64);
            let (seconds, memory) =
                (game.ticks as f64 * TICK, servers[1].metric("world_bytes") / f64::from(1 << 20));
            println!(
                "| {seconds:.0} | {memory:.2} MiB | {trained:.0} µs | {learnt:.0} µs | {:.2} |",
                learnt / trained
            );
        }
    }
}
