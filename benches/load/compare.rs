//! leadshot beside a bare tonic server and ballistic-solver. `benches/peers/run.sh` sets those up.

use std::process::{Command, Stdio};

use prost::Message;
use serde_json::{Value, json};
use support::proto::InterceptRequest;
use support::server::Server;
use support::vector;
use tonic_health::pb::{HealthCheckRequest, HealthCheckResponse};

use crate::calls::{self, BATCH, VOLLEY, shots};
use crate::h2load::{Load, race};
use crate::{dragged, falling, pin, pinned_server, shot};

fn variable(name: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| panic!("{name} is not set: run benches/peers/run.sh"))
}

fn row(work: &str, ours: f64, peer: &str, theirs: f64) {
    println!("| {work} | {ours:.0} | {peer} | {theirs:.0} | {:.2} |", ours / theirs);
}

/// Its solves a second.
fn ballistic_solver(requests: &[InterceptRequest], lob: bool) -> f64 {
    let z_up = |place| {
        let place = vector(place);
        [place.x, -place.z, place.y]
    };
    let targets = requests.iter().map(|request| request.target.as_ref().unwrap());
    let targets: Vec<_> = targets.map(|target| [z_up(target.position), z_up(target.velocity)]).collect();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers/time_ballistic_solver.py");
    let mut python = Command::new(variable("PYTHON"))
        .arg(script)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let work = json!({"drag": requests[0].projectile.clone().unwrap().quadratic_drag, "lob": lob, "targets": targets});
    serde_json::to_writer(python.stdin.take().unwrap(), &work).unwrap();
    let output = String::from_utf8(python.wait_with_output().unwrap().stdout).unwrap();
    let (seconds, solved) = output.trim().split_once(' ').unwrap();
    assert_eq!(solved.parse(), Ok(requests.len()), "it missed some, so the work is not the same");
    1.0 / seconds.parse::<f64>().unwrap()
}

pub fn run() {
    let answer = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&answer, Server::start().solve(shot(1, &json!({}))).encode_to_vec()).unwrap();
    let (ours, bare) =
        (pinned_server(&[]), pin(Server::spawn(Command::new(variable("BARE_SERVER")).arg(answer.path()))));
    let memory = |measure| [&ours, &bare].map(|server| 1024.0 * server.mebibytes(measure));
    std::thread::sleep(std::time::Duration::from_millis(200));
    let (idle, idle_heap) = (memory("VmRSS"), memory("RssAnon"));

    println!("\n| Work | leadshot | Beside | That | Ratio |\n|---|---|---|---|---|");
    let health = Load::new(
        "/grpc.health.v1.Health/Check",
        &HealthCheckRequest::default(),
        &HealthCheckResponse { status: 1 },
    );
    let [unary, bare_unary, checks] =
        race([(&ours, &calls::unary(&ours)), (&bare, &calls::unary(&bare)), (&ours, &health)]);
    let (loaded, loaded_heap) = (memory("VmHWM"), memory("RssAnon"));
    row("Unary, calls a second", unary, "bare", bare_unary);
    row("The same", unary, "own health check", checks);

    let none = json!({});
    let batch = |server| calls::batch(server, shots(BATCH, &none, &none));
    let [batches, bare_batches, volleys, bare_volleys, arcs] = race([
        (&ours, &batch(&ours)),
        (&bare, &batch(&bare)),
        (&ours, &calls::volley(&ours, &none)),
        (&bare, &calls::volley(&bare, &none)),
        (&ours, &calls::volley(&ours, &falling())),
    ]);
    let (batched, volleyed) = (batches * BATCH as f64, volleys * VOLLEY as f64);
    row("Batch of 1,000, solves a second", batched, "bare", bare_batches * BATCH as f64);
    row("Volley of 10,000", volleyed, "bare", bare_volleys * VOLLEY as f64);
    row("The same", volleyed, "own batch", batched);
    row("The same with gravity", arcs * VOLLEY as f64, "own batch", batched);

    let flights: [(&str, Value, bool); 3] = [
        ("vacuum arc", falling(), false),
        ("quadratic drag", dragged(), false),
        ("quadratic drag, lob", dragged(), true),
    ];
    for (name, projectile, lob) in flights {
        let requests = shots(
            BATCH,
            &projectile,
            &json!({"arc": if lob { "ARC_CHOICE_HIGH" } else { "ARC_CHOICE_UNSPECIFIED" }}),
        );
        let times = ours.solve_all(&requests).into_iter().map(|response| response.hit().flight_time);
        let (shortest, longest) =
            times.fold((f64::MAX, 0.0_f64), |range, time| (range.0.min(time), range.1.max(time)));
        let theirs = ballistic_solver(&requests, lob);
        if !lob {
            let [volleys] = race([(&ours, &calls::volley(&ours, &projectile))]);
            row(&format!("Volley, {name}"), volleys * VOLLEY as f64, "ballistic-solver", theirs);
        }
        let [batches] = race([(&ours, &calls::batch(&ours, requests))]);
        row(
            &format!("Batch, {name}, {shortest:.1} to {longest:.1} s"),
            batches * BATCH as f64,
            "ballistic-solver",
            theirs,
        );
    }
    row("Resident KiB, idle", idle[0], "bare", idle[1]);
    row("Peak under unary load", loaded[0], "bare", loaded[1]);
    row("Of that not mapped from files, idle", idle_heap[0], "bare", idle_heap[1]);
    row("The same after unary load", loaded_heap[0], "bare", loaded_heap[1]);
}
