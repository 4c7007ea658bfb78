//! A release's answers to the seeded corpus still hold, within the default tolerance.
//!
//! Line `n` of `tests/data/answers.jsonl` answers seed `n - 1`. To correct or improve answers, run this
//! with `RECORD_ANSWERS=1`, which rewrites only the lines that differ, and say why in the commit.

use leadshot_engine::Error;
use serde_json::{Value, json};
use support::mesh::Mesh;
use support::proto::{InterceptBatchRequest, InterceptBatchResponse};
use support::world::Ticker;
use support::{corpus, message, to_json};

use crate::harness::Engine;

const ANSWERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../data/answers.jsonl");
const CALLS: u64 = 1000;
const TOLERANCE: f64 = 1e-3;

fn ask(engine: &Engine, seed: u64) -> Value {
    fn answer<M: prost::Message + prost::Name>(result: Result<M, Error>) -> Value {
        let refusal = |error: Error| json!({"code": error.reason.code(), "reason": error.reason.name(), "field": error.field});
        result.map_or_else(refusal, |response| to_json(&response))
    }
    let (method, request) = corpus::call(seed);
    stable_part(match method {
        "Intercept" => answer(engine.call(message(request))),
        "InterceptBatch" => {
            answer(engine.ask::<InterceptBatchResponse>(method, message::<InterceptBatchRequest>(request)))
        }
        "InterceptVolley" => answer(engine.volley(message(request))),
        "SelectTarget" => answer(engine.select(message(request))),
        _ => {
            let mut world = engine.world("corpus");
            request.as_array().unwrap().iter().map(|tick| to_json(&world.tick(tick.clone()))).collect()
        }
    })
}

/// Without what is not promised or was added since, and with no more digits than the comparison needs.
fn stable_part(value: Value) -> Value {
    match value {
        Value::Object(fields) => {
            let promised = fields
                .into_iter()
                .filter(|(name, _)| !["iterations", "message", "contacts"].contains(&&**name));
            promised.map(|(name, value)| (name, stable_part(value))).collect()
        }
        Value::Array(items) => items.into_iter().map(stable_part).collect(),
        Value::Number(number) if number.is_f64() => ((number.as_f64().unwrap() * 1e5).round() / 1e5).into(),
        other => other,
    }
}

/// Protobuf JSON leaves zeros out, so a missing number is zero.
fn agree(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Object(fields), Value::Object(others)) => {
            fields.keys().chain(others.keys()).all(|name| agree(&one[name], &other[name]))
        }
        (Value::Array(items), Value::Array(others)) => {
            items.len() == others.len() && items.iter().zip(others).all(|(one, other)| agree(one, other))
        }
        (Value::Number(_) | Value::Null, Value::Number(_) | Value::Null) => {
            (one.as_f64().unwrap_or(0.0) - other.as_f64().unwrap_or(0.0)).abs() <= TOLERANCE
        }
        _ => one == other,
    }
}

#[test]
fn the_corpus_gets_the_stored_answers() {
    let level = Mesh::landscape(120.0, 12, 20);
    let engine = Engine::new().and_model().and_level(&level);
    let mut lines: Vec<_> = std::fs::read_to_string(ANSWERS).unwrap().lines().map(str::to_owned).collect();
    lines.resize(CALLS as usize, "null".to_owned());
    let mut changes = Vec::new();
    for (seed, line) in (0..).zip(&mut lines) {
        let answer = ask(&engine, seed);
        if !agree(&answer, &serde_json::from_str(line).unwrap()) {
            changes.push(format!("seed {seed} was {line}\nand is {answer}\nfor {}", corpus::call(seed).1));
            *line = answer.to_string();
        }
    }
    if std::env::var_os("RECORD_ANSWERS").is_some() {
        return std::fs::write(ANSWERS, lines.join("\n") + "\n").unwrap();
    }
    assert!(changes.is_empty(), "{} answers changed:\n{}", changes.len(), changes.join("\n\n"));
}

#[test]
fn the_stored_answers_have_every_first_outcome_strategy_and_kind_of_refusal() {
    let answers = std::fs::read_to_string(ANSWERS).unwrap();
    let names = "HIT UNREACHABLE ITERATION_LIMIT EXPIRED BLOCKED OUT_OF_TRAVERSE CLOSED_FORM FORWARD_INTEGRATION \
        STEP_HALVING BRACKETING MISSING_FIELD INVALID_VALUE CONFLICTING_FIELDS ABOVE_CEILING UNKNOWN_LEVEL \
        hit_probability ideal_shot alternatives yaw target_path candidate flight_times errors";
    for name in names.split_whitespace() {
        assert!(answers.contains(&format!("{name}\"")), "{name}");
    }
}
