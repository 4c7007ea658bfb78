//! This build beside another, whose binary `BASELINE` names.

use serde_json::json;
use support::players::{MODELS, history, patrol, sample};
use support::random::Random;
use support::server::Server;
use support::{merged, message};

use crate::calls::{self, BATCH, shots};
use crate::h2load::race;
use crate::{baseline_server, dragged, falling, pinned_server};

const HISTORIES: u32 = 200;

pub fn run() {
    let ours = pinned_server(&["--models", MODELS]);
    let theirs = baseline_server(&["--models", MODELS]).expect("set BASELINE to another build's binary");
    println!("\n| Calls a second | This build | The baseline | Ratio |\n|---|---|---|---|");
    let row = |name: &str, load: &dyn Fn(&Server) -> crate::h2load::Load| {
        let [new, old] = race([(&ours, &load(&ours)), (&theirs, &load(&theirs))]);
        println!("| {name} | {new:.0} | {old:.0} | {:.2} |", new / old);
    };
    let none = json!({});
    row("Unary", &calls::unary);
    for (name, projectile) in [("straight", &none), ("gravity", &falling()), ("quadratic drag", &dragged())] {
        row(&format!("Batch, {name}"), &|server| calls::batch(server, shots(BATCH, projectile, &none)));
    }
    row("Volley, straight", &|server| calls::volley(server, &none));
    row("Volley, gravity", &|server| calls::volley(server, &falling()));
    for (name, model) in [("untrained", ""), ("trained", "patrol-v1")] {
        let request = |index: u32| {
            let samples =
                sample(patrol, index.into(), f64::from(index) + 10.0, 0.01, &mut Random::new(index.into()));
            let target =
                json!({"radius": 0.5, "history": merged(history(&samples), &json!({"model": model}))});
            message(
                json!({"shooter": {"position": {"x": -15, "z": 2}}, "target": target, "projectile": {"speed": 40}}),
            )
        };
        row(&format!("Histories, {name}"), &|server| {
            calls::batch(server, (0..HISTORIES).map(request).collect())
        });
    }
}
