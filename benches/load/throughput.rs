//! How many shots of each kind fit in a millisecond and in a tick, and what a second worker adds.

use serde_json::json;
use support::merged;
use support::server::Server;

use crate::calls::{self, BATCH, VOLLEY, shots};
use crate::h2load::{Load, race};
use crate::{dragged, falling, pinned_server, turret};

pub fn run() {
    // This one first, before this process keeps to one core. Its load shares both with it.
    let pair = Server::with(&["--workers=2"]);
    let single = pinned_server(&[]);
    println!("\n| Call | A shot | In 1 ms | In a 60 Hz tick | Second worker |\n|---|---|---|---|---|");
    let row = |name: &str, shots: usize, load: Load| {
        let [one, two] = race([(&single, &load), (&pair, &load)]).map(|calls| calls * shots as f64);
        println!(
            "| {name} | {:.3} µs | {:.0} | {:.0} | {:.2} |",
            1e6 / one,
            one / 1000.0,
            one / 60.0,
            two / one
        );
    };
    let none = json!({});
    row("Unary, straight", 1, calls::unary(&single));
    row("Volley, straight", VOLLEY, calls::volley(&single, &none));
    row("Volley, gravity", VOLLEY, calls::volley(&single, &falling()));

    let stepping = json!({"linear_drag": 0.05, "stepping": {"engine": "PHYSICS_ENGINE_JOLT", "tick": 0.02}});
    row(
        "Volley, linear drag",
        VOLLEY,
        calls::volley(&single, &merged(falling(), &json!({"linear_drag": 0.05}))),
    );
    row("Volley, stepped as in Jolt", VOLLEY, calls::volley(&single, &merged(falling(), &stepping)));
    row("Volley, quadratic drag", VOLLEY, calls::volley(&single, &dragged()));
    for (name, projectile, changes) in [
        ("straight", json!({}), json!({})),
        ("gravity", falling(), json!({})),
        ("gravity, bracketing", falling(), json!({"strategy": "STRATEGY_BRACKETING"})),
        ("gravity, step halving", falling(), json!({"strategy": "STRATEGY_STEP_HALVING"})),
        ("gravity, forward integration", falling(), json!({"strategy": "STRATEGY_FORWARD_INTEGRATION"})),
        ("stepped as in Jolt", merged(falling(), &stepping), json!({})),
        ("gravity, turning turret", falling(), turret()),
        ("quadratic drag", dragged(), json!({})),
        ("quadratic drag, lob", dragged(), json!({"arc": "ARC_CHOICE_HIGH"})),
    ] {
        row(&format!("Batch, {name}"), BATCH, calls::batch(&single, shots(BATCH, &projectile, &changes)));
    }
}
