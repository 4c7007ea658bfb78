//! The cost of putting one chunk again, against the size of its world.
//!
//! `cargo bench --bench world_changes`

use std::time::Instant;

use glam::{DVec3, IVec3};
use serde_json::json;
use support::mesh::ground;
use support::proto::{InterceptStreamRequest, Obstacle, TickWorldRequest};
use support::random::Random;
use support::server::Server;
use support::terrain::{chunk, cubes_of};
use support::world::Ticker;
use support::world::World;
use support::{message, xyz};

const TICKS: usize = 200;
const ROUNDS: usize = 7;

/// Rolling ground, 16 cubed, one chunk deep.
fn hills(place: IVec3) -> Obstacle {
    let is_solid = |cube: IVec3| f64::from(cube.z) < 8.0 + 2.0 * ground(cube.x.into(), cube.y.into()).z;
    message(chunk(&place.to_string(), DVec3::ZERO, 1.0, place * 16, IVec3::splat(16), is_solid))
}

/// Microseconds a tick.
fn time(world: &mut World, ticks: &[InterceptStreamRequest]) -> f64 {
    let started = Instant::now();
    for tick in ticks {
        let request =
            TickWorldRequest { sequence: world.sequence, tick: Some(tick.clone()), ..Default::default() };
        assert_eq!(world.call(request).unwrap().errors, []);
        world.sequence += 1;
    }
    started.elapsed().as_secs_f64() * 1e6 / ticks.len() as f64
}

fn main() {
    let (server, random) =
        (Server::with(&["--workers=1", "--admin-listen=127.0.0.1:0"]), &mut Random::new(1));
    println!(
        "| Chunks | Memory | A tick of one put and one shot | Each put, among 50 a tick | Each removal and put |\n|---|---|---|---|---|"
    );
    let mut smallest = None;
    for side in [8, 64] {
        let chunks: Vec<_> = cubes_of(IVec3::new(side, side, 1)).map(hills).collect();
        let mut world = World::new(server.channel(), "hills");
        world.tick(json!({}));
        time(&mut world, &[InterceptStreamRequest { put_obstacles: chunks.clone(), ..Default::default() }]);
        let costs = [(1, false), (50, false), (50, true)].map(|(puts, removes)| {
            let tick = |_| {
                let [from, to] = [16.0, 13.0].map(|z| xyz([random.uniform(40.0, 80.0), random.uniform(40.0, 80.0), z]));
                let shot = json!({"shooter": {"position": from}, "target": {"position": to}, "projectile": {"speed": 40, "gravity": {"z": -9.81}}});
                let put_obstacles: Vec<_> = (0..puts).map(|_| random.pick(&chunks)).collect();
                let remove_obstacles = put_obstacles.iter().filter(|_| removes).map(|put| put.id.clone()).collect();
                InterceptStreamRequest { put_obstacles, remove_obstacles, requests: vec![message(shot)], ..Default::default() }
            };
            let ticks: Vec<_> = (0..TICKS).map(tick).collect();
            (0..ROUNDS).map(|_| time(&mut world, &ticks)).fold(f64::MAX, f64::min) / f64::from(puts)
        });
        let cells = costs
            .iter()
            .zip(*smallest.get_or_insert(costs))
            .map(|(cost, least)| format!("{cost:.1} µs ({:.2})", cost / least));
        let memory = server.metric("world_bytes") / f64::from(1 << 20);
        println!("| {} | {memory:.1} MiB | {} |", chunks.len(), cells.collect::<Vec<_>>().join(" | "));
    }
}
