//! Costly batches at ten times what one worker can do, with cheap calls and health checks beside them.

use std::time::{Duration, Instant};

use prost::Message;
use serde_json::json;
use support::encoded_batch::EncodedBatch;
use support::proto::InterceptRequest;
use support::raw::Raw;
use support::server::{Server, block_on};
use support::{merged, message};
use tokio::task::JoinSet;
use tonic::{Code, Status};
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_client::HealthClient;

use crate::{baseline_server, dragged, pinned_server, shot};

const SECONDS: u32 = 20;
const TARGET_P99: Duration = Duration::from_millis(20);

/// Starts a call every `period`, whether or not the last has ended. A latency counts from when the
/// call was due, so a stall hides none of the calls that it delays.
async fn offer<T, F>(period: Duration, call: impl Fn() -> F) -> Vec<(Code, Duration)>
where
    F: Future<Output = Result<T, Status>> + Send + 'static,
{
    let (started, mut calls) = (Instant::now(), JoinSet::new());
    for due in (0..)
        .map(|index| started + period * index)
        .take_while(|&due| (due - started).as_secs() < SECONDS.into())
    {
        tokio::time::sleep_until(due.into()).await;
        let call = call();
        calls
            .spawn(async move { (call.await.err().map_or(Code::Ok, |status| status.code()), due.elapsed()) });
    }
    calls.join_all().await
}

/// Prints a row, and returns the p99.
fn report(name: &str, results: &[(Code, Duration)], allowed: Code) -> Duration {
    assert!(results.iter().all(|(code, _)| [Code::Ok, allowed].contains(code)), "{name} failed");
    let mut times: Vec<_> =
        results.iter().filter(|(code, _)| *code == Code::Ok).map(|(_, time)| *time).collect();
    times.sort_unstable();
    let (p50, p99) = (times[times.len() / 2], times[times.len() * 99 / 100]);
    println!("| {name} | {} | {} | {p50:.1?} | {p99:.1?} |", results.len(), results.len() - times.len());
    p99
}

pub fn run() {
    let (slowest, memory) = overload(pinned_server(&[]));
    if let Some(server) = baseline_server(&[]) {
        println!("\nThe baseline:");
        overload(server);
    }
    assert!(slowest < TARGET_P99 && memory[3] < memory[0] * 1.25);
}

/// The p99 of cheap calls or of health checks, whichever is worse, and the memory at each quarter.
fn overload(server: Server) -> (Duration, Vec<f64>) {
    let lobs =
        (0..1000).map(|index| message(merged(shot(index, &dragged()), &json!({"arc": "ARC_CHOICE_HIGH"}))));
    let batch = EncodedBatch::new(lobs);
    let cost = Raw::connect(&server).fastest("InterceptBatch", &batch.encode_to_vec());
    let request: InterceptRequest = message(shot(0, &json!({})));
    let (costly, cheap, health) = (server.channel(), server.client(), HealthClient::new(server.channel()));

    let (batches, calls, checks, memory) = block_on(async {
        tokio::join!(
            offer(cost / 10, || batch.clone().send(costly.clone())),
            offer(Duration::from_millis(2), || {
                let (mut client, request) = (cheap.clone(), request.clone());
                async move { client.intercept(request).await }
            }),
            offer(Duration::from_millis(50), || {
                let mut client = health.clone();
                async move { client.check(HealthCheckRequest::default()).await }
            }),
            async {
                let mut samples = Vec::new();
                for _ in 0..4 {
                    tokio::time::sleep(Duration::from_secs(SECONDS.into()) / 4).await;
                    samples.push(server.mebibytes("VmRSS"));
                }
                samples
            },
        )
    });
    println!(
        "\nA batch takes {cost:.1?} alone.\n\n| Calls | Offered | Shed | p50 | p99 |\n|---|---|---|---|---|"
    );
    report("Costly batches", &batches, Code::ResourceExhausted);
    let slowest = report("Cheap calls", &calls, Code::Ok).max(report("Health checks", &checks, Code::Ok));
    println!("\nMemory at each quarter: {memory:.1?} MiB");
    (slowest, memory)
}
