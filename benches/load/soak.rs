//! Ten minutes of mixed calls, with cancellations and dropped connections among them.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use prost::Message;
use serde_json::json;
use support::mesh::Mesh;
use support::proto::{InterceptBatchRequest, SelectTargetRequest};
use support::random::Random;
use support::raw::{self, Raw};
use support::server::{Server, block_on, eventually};
use support::ticks::Ticks;
use support::{costly, merged, message, planting, valid, xyz};
use tonic::Code;

use crate::{dragged, shot};

const MINUTES: u32 = 10;
const CALLERS: u64 = 4;
const KINDS: [&str; 8] =
    ["single", "batch", "stream", "selection", "refusal", "cancelled", "deadline", "dropped"];

/// Makes one call of some kind, and panics unless it ends as that kind should.
fn act(kind: &str, server: &Server, client: &mut Raw, random: &mut Random) {
    let planted = |random: &mut Random| planting::any_weapon(random).place_target().request;
    let slow = || {
        InterceptBatchRequest { requests: vec![message(costly(1_000_000)); 50], surroundings: None }
            .encode_to_vec()
    };
    let walker = json!({"position": xyz(random.vector(15.0).with_z(4.0)), "velocity": {"x": 5}, "radius": 0.5, "walker": {"up": {"z": 1}, "gravity": {"z": -10}}});
    let in_level = json!({"shooter": {"position": {"z": 9}}, "projectile": {"speed": 30}, "surroundings": {"level": "level"}});
    match kind {
        "single" => {
            assert_eq!(client.call("Intercept", &[], &planted(random).encode_to_vec()).code(), Code::Ok)
        }
        "batch" => {
            let request = planted(random);
            let count = (random.scale(1.0, 2000.0) as usize).min((4 << 20) / request.encoded_len());
            let requests = vec![request; count];
            assert!(
                server
                    .batch(InterceptBatchRequest { requests, surroundings: None })
                    .iter()
                    .all(Result::is_ok)
            );
        }
        "stream" => {
            let mut ticks = Ticks::open(server.client()).unwrap();
            for tick in 0..10 {
                let requests = [shot(tick, &dragged()), merged(in_level.clone(), &json!({"target": walker}))];
                assert!(ticks.exchange(json!({"tick": tick, "requests": requests})).errors.is_empty());
            }
        }
        "selection" => {
            let selection: SelectTargetRequest =
                message(json!({"request": in_level, "candidates": vec![walker; 5]}));
            block_on(server.client().select_target(selection)).unwrap();
        }
        "refusal" => assert_eq!(client.call("Intercept", &[], &[]).code(), Code::InvalidArgument),
        "deadline" => assert_eq!(
            client.call("InterceptBatch", &[("grpc-timeout", "5m")], &slow()).code(),
            Code::DeadlineExceeded
        ),
        _ => {
            let mut doomed = Raw::connect(server);
            let (_response, mut request) =
                if kind == "dropped" { &mut doomed } else { client }.open("InterceptBatch", &[]);
            let (message, whole) = (raw::framed(&slow()), random.chance(0.7));
            request.send_data(if whole { message } else { message.slice(..100) }, whole).unwrap();
            std::thread::sleep(Duration::from_millis(3));
            doomed.drop_connection();
        }
    }
}

pub fn run() {
    let levels = Mesh::landscape(60.0, 40, 40).save();
    let server = Server::with(&[
        "--admin-listen=127.0.0.1:0",
        "--workers=2",
        "--levels",
        levels.path().to_str().unwrap(),
    ]);
    let (end, counts) =
        (Instant::now() + Duration::from_secs(60) * MINUTES, KINDS.map(|_| AtomicU64::new(0)));
    let mut memory = Vec::new();
    std::thread::scope(|scope| {
        for seed in 0..CALLERS {
            let (server, counts) = (&server, &counts);
            scope.spawn(move || {
                let (mut client, mut random) = (Raw::connect(server), Random::new(seed));
                while Instant::now() < end {
                    let kind = random.below(KINDS.len());
                    act(KINDS[kind], server, &mut client, &mut random);
                    counts[kind].fetch_add(1, Relaxed);
                    // Most kinds make a connection, and ports take a minute to come free.
                    std::thread::sleep(Duration::from_millis(10));
                }
            });
        }
        for _ in 0..MINUTES {
            std::thread::sleep(Duration::from_secs(60));
            memory.push(server.mebibytes("VmRSS"));
        }
    });

    println!(
        "\n{:?}\nMemory at each minute: {memory:.1?} MiB",
        KINDS.iter().zip(&counts).collect::<Vec<_>>()
    );
    server.solve(valid()).hit();
    eventually(|| {
        ["streams", "connections"]
            .iter()
            .all(|open| server.admin_get("/metrics").1.contains(&format!("leadshot_open_{open} 0")))
    });
    assert!(!server.log().contains("WARN") && !server.log().contains("ERROR"), "{}", server.log());
    let (early, late) = memory.split_at(memory.len() / 2);
    let peak = |samples: &[f64]| samples.iter().copied().fold(0.0, f64::max);
    assert!(peak(late) < peak(early) * 1.1, "memory grew");
}
