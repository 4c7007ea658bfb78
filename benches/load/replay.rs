//! Replays the calls of OpenArena matches in process, and gives a call's time for each of its shots.
//!
//! `ARENA_CALLS` lists logs that `evals/openarena/run.sh` wrote, with commas between, and their levels are beside them.
//! A plain shot is timed on the build that `BASELINE` names, or else on this one.

use std::path::Path;
use std::time::Instant;

use leadshot_engine::{Encoding, Engine};
use prost::Message;
use serde_json::Value;
use support::message;
use support::proto::TickWorldRequest;

use crate::calls::plain_shot;
use crate::{baseline_server, pinned_server};

/// Seconds for each shot of each call that has any, in order of size.
fn replay(log: &Path) -> Vec<f64> {
    let (engine, mut times) = (Engine::default(), Vec::new());
    for line in std::fs::read_to_string(log).unwrap().lines() {
        let line: Value = serde_json::from_str(line).unwrap();
        if let Some(level) = line["load"].as_str() {
            engine.load(level, &std::fs::read(log.with_file_name(level)).unwrap()).unwrap();
            continue;
        }
        let call: TickWorldRequest = message(line);
        let (bytes, shots) = (call.encode_to_vec(), call.tick.unwrap_or_default().requests.len());
        let start = Instant::now();
        engine.call("TickWorld", Encoding::Protobuf, &bytes).unwrap();
        times.extend((shots > 0).then(|| start.elapsed().as_secs_f64() / shots as f64));
    }
    times.sort_by(f64::total_cmp);
    times
}

pub fn run() {
    let server = baseline_server(&[]).unwrap_or_else(|| pinned_server(&[]));
    println!("\n| Log | Calls | Median | In plain shots | p99 | In plain shots |\n|---|---|---|---|---|---|");
    for log in std::env::var("ARENA_CALLS").expect("set ARENA_CALLS").split(',') {
        let (before, times) = (plain_shot(&server), replay(log.as_ref()));
        let plain = before.midpoint(plain_shot(&server));
        let [median, p99] = [50, 99].map(|percent| times[times.len() * percent / 100]);
        let cells = |time: f64| format!("{:.2} ms | {:.0}", time * 1e3, time / plain);
        println!("| {log} | {} | {} | {} |", times.len(), cells(median), cells(p99));
    }
}
