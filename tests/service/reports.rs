//! The cases in `tests/data/reports.jsonl`, each modelled on a fault that aiming code has had.

use serde_json::{Value, json};

use support::proto::InterceptResponse;
use support::server::Server;
use support::{assert_at, assert_near, merged, message, vector};

fn cases(part: &str) -> Vec<Value> {
    let cases = include_str!("../data/reports.jsonl").lines().map(|line| serde_json::from_str(line).unwrap());
    let cases: Vec<Value> = cases.filter(|case: &Value| case["part"] == part).collect();
    assert!(!cases.is_empty());
    cases
}

fn check(response: &InterceptResponse, expected: &Value) {
    let shot = response.attempt();
    for (key, value) in expected.as_object().unwrap() {
        match key.as_str() {
            "outcome" => assert_eq!(response.outcome().as_str_name(), value),
            "blocked_by" => assert_eq!(&response.blocked_by, value),
            "flight_time" => assert_near(shot.flight_time, value.as_f64().unwrap(), 0.002),
            "direction" => assert_at(shot.direction, vector(Some(message(value.clone()))), 0.002),
            "impact_point" => assert_at(shot.impact_point, vector(Some(message(value.clone()))), 0.05),
            _ => panic!("nothing checks {key}"),
        }
    }
}

fn run(part: &str) {
    let server = Server::start();
    for case in cases(part) {
        let has_speed = case["request"]["projectile"]["speed"].is_number();
        let strategies = ["UNSPECIFIED", "BRACKETING", "FORWARD_INTEGRATION", "STEP_HALVING"];
        for strategy in &strategies[..if has_speed { 4 } else { 2 }] {
            println!("{} with {strategy}", case["name"]);
            let request =
                merged(case["request"].clone(), &json!({"strategy": format!("STRATEGY_{strategy}")}));
            check(&server.solve(request), &case["expect"]);
        }
    }
}

#[test]
fn core() {
    run("core");
}

#[test]
fn weapons() {
    run("weapons");
}

#[test]
fn surroundings() {
    run("surroundings");
}
