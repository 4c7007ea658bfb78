//! The cases in `tests/data/reports.jsonl`, each modelled on a fault that aiming code has had.

use serde_json::{Value, json};
use support::proto::{AssignTargetsRequest, InterceptResponse, SelectTargetRequest};
use support::{assert_at, assert_near, merged, message, to_json, vector};

use crate::harness::{Engine, INVALID_ARGUMENT};

fn cases(part: &str) -> Vec<Value> {
    let cases = include_str!("../data/reports.jsonl").lines().map(|line| serde_json::from_str(line).unwrap());
    let cases: Vec<Value> = cases.filter(|case: &Value| case["part"] == part).collect();
    assert!(!cases.is_empty());
    cases
}

/// Two numbers are a range, and several names are each acceptable.
fn check(response: &InterceptResponse, expected: &Value) {
    let (shot, answer) = (response.attempt(), to_json(response));
    for (key, value) in expected.as_object().unwrap() {
        let actual = match key.as_str() {
            "outcome" | "blocked_by" => &answer[key],
            "launch_z" => &answer["shot"]["launch_velocity"]["z"],
            "impact_z" => &answer["shot"]["impact_point"]["z"],
            "burst_height" => &answer["shot"]["burst_point"]["y"],
            _ => &answer["shot"][key],
        };
        let number = actual.as_f64().unwrap_or(0.0);
        match (key.as_str(), value) {
            ("direction", _) => assert_at(shot.direction, vector(Some(message(value.clone()))), 0.002),
            ("impact_point", _) => assert_at(shot.impact_point, vector(Some(message(value.clone()))), 0.05),
            ("launch_velocity", _) => {
                assert_at(shot.launch_velocity, vector(Some(message(value.clone()))), 0.05)
            }
            ("contact", _) => {
                assert_at(shot.contacts.last().unwrap().position, vector(Some(message(value.clone()))), 0.05);
            }
            (_, Value::String(_)) => assert_eq!(actual, value),
            (_, Value::Array(names)) if names[0].is_string() => assert!(names.contains(actual), "{actual}"),
            (_, Value::Array(range)) => {
                assert!((range[0].as_f64()..=range[1].as_f64()).contains(&Some(number)), "{key} is {number}");
            }
            _ => assert_near(number, value.as_f64().unwrap(), 0.002),
        }
    }
}

fn run(part: &str) {
    let engine = Engine::new();
    for case in cases(part) {
        let has_speed = case["request"]["projectile"]["speed"].is_number();
        let strategies = ["UNSPECIFIED", "BRACKETING", "FORWARD_INTEGRATION", "STEP_HALVING"];
        for strategy in &strategies[..if has_speed { 4 } else { 2 }] {
            println!("{} with {strategy}", case["name"]);
            let request =
                merged(case["request"].clone(), &json!({"strategy": format!("STRATEGY_{strategy}")}));
            check(&engine.solve(request), &case["expect"]);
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
fn physics() {
    run("physics");
}

#[test]
fn surroundings() {
    run("surroundings");
}

#[test]
fn faults_bodies_and_guns() {
    let engine = Engine::new();
    for case in cases("faults").into_iter().chain(cases("bodies")).chain(cases("guns")) {
        println!("{}", case["name"]);
        if case["method"] == "SelectTarget" {
            let selection = engine.select(message::<SelectTargetRequest>(case["request"].clone()));
            assert_eq!(selection.unwrap().candidate, case["expect"]["candidate"]);
        } else {
            check(&engine.solve(case["request"].clone()), &case["expect"]);
        }
    }
}

#[test]
fn defaults() {
    let engine = Engine::new();
    for case in cases("defaults") {
        println!("{}", case["name"]);
        match engine.call(message(case["request"].clone())) {
            Ok(response) => check(&response, &case["expect"]),
            Err(error) => {
                assert_eq!(
                    (error.reason.code(), &case["expect"]["outcome"]),
                    (INVALID_ARGUMENT, &json!("INVALID_ARGUMENT"))
                );
                assert!(error.message.contains(case["expect"]["names"].as_str().unwrap()), "{error}");
            }
        }
    }
}

#[test]
fn forecasts() {
    run("forecast");
}

#[test]
fn assignment() {
    let engine = Engine::new();
    for case in cases("assignment") {
        let answer = engine.assign(message::<AssignTargetsRequest>(case["request"].clone()));
        let mut chosen: Vec<_> = answer.unwrap().iter().map(|one| one.candidate).collect();
        chosen.sort_unstable();
        assert_eq!(json!(chosen), case["expect"]["candidates_in_any_order"], "{}", case["name"]);
    }
}
