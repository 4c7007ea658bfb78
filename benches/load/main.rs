//! The server under load, on loopback. Each part prints its figures, and `overload`, `memory` and
//! `soak` fail if they miss their targets. Linux only: memory is read from `/proc`, and cores are
//! assigned with `taskset`.
//!
//! `cargo bench --bench load -- [fleet] [throughput] [overload] [memory] [soak] [prediction] [compare] [baseline] [replay]
//! [scaling]`

mod baseline;
mod calls;
mod compare;
mod fleet;
mod h2load;
mod matches;
mod memory;
mod overload;
mod prediction;
mod replay;
mod scaling;
mod soak;
mod throughput;

use std::process::Command;

use serde_json::{Value, json};
use support::server::{Server, without_settings};

fn pinned_server(flags: &[&str]) -> Server {
    pin(Server::with(&[&["--workers=1"], flags].concat()))
}

/// Of the other build that `BASELINE` names, if it names one.
fn baseline_server(flags: &[&str]) -> Option<Server> {
    let binary = std::env::var("BASELINE").ok()?;
    Some(pin(Server::of(without_settings(&binary), &[&["--workers=1"], flags].concat())))
}

/// Keeps the server to the first core, and this process and those that it starts to the second.
fn pin(server: Server) -> Server {
    for (core, process) in [("0", server.process_id()), ("1", std::process::id())] {
        let pinned = Command::new("taskset")
            .args(["--all-tasks", "--cpu-list", "--pid", core, &process.to_string()])
            .output();
        assert!(pinned.is_ok_and(|output| output.status.success()), "this needs taskset and two cores");
    }
    server
}

/// A shot at a runner, a little different for each `index`, with `projectile` laid over a plain gun.
fn shot(index: usize, projectile: &Value) -> Value {
    let (sin, cos) = (index as f64).sin_cos();
    let target = json!({"position": {"x": 155.0 + 95.0 * sin, "y": 2, "z": 40.0 * cos}, "velocity": {"x": 6.0 * cos, "z": 6.0 * sin}});
    json!({"target": target, "projectile": support::merged(json!({"speed": 90}), projectile)})
}

fn falling() -> Value {
    json!({"gravity": {"y": -9.81}})
}

fn dragged() -> Value {
    json!({"gravity": {"y": -9.81}, "quadratic_drag": 0.002})
}

fn turret() -> Value {
    json!({"shooter": {"turret": {"forward": {"z": 1}, "up": {"y": 1}, "yaw_rate": 60, "pitch_rate": 30}}})
}

fn main() {
    let names: Vec<_> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let quick = ["throughput", "overload", "memory"].map(String::from);
    for name in if names.is_empty() { &quick[..] } else { &names } {
        match name.as_str() {
            "throughput" => throughput::run(),
            "overload" => overload::run(),
            "memory" => memory::run(),
            "soak" => soak::run(),
            "prediction" => prediction::run(),
            "baseline" => baseline::run(),
            "fleet" => fleet::run(),
            "replay" => replay::run(),
            "scaling" => scaling::run(),
            "compare" => compare::run(),
            _ => panic!("there is no check called {name}"),
        }
    }
}
