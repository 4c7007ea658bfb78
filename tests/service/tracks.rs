//! Observations on `InterceptStream`.

use glam::DVec3;
use serde_json::{Value, json};
use support::players::{history, patrol, sample};
use support::proto::{InterceptResponse, InterceptStreamResponse, RequestError};
use support::random::Random;
use support::server::{Server, unpack};
use support::ticks::Ticks;
use support::{assert_at, xyz};
use tonic::Code;

fn seen(track: &str, time: f64, position: DVec3) -> Value {
    json!({"track": track, "time": time, "position": xyz(position)})
}

fn shot(history: Value) -> Value {
    json!({"shooter": {"position": {"x": 25}}, "target": {"history": history, "radius": 0.5}, "projectile": {"speed": 30}})
}

fn ask(ticks: &mut Ticks, track: &str) -> Result<InterceptResponse, RequestError> {
    unpack(
        ticks
            .exchange(json!({"requests": [shot(json!({"up": {"z": 1}, "track": track}))]}))
            .results
            .remove(0),
    )
}

fn fields(response: &InterceptStreamResponse) -> Vec<&str> {
    response.errors.iter().map(|error| &error.field[..]).collect()
}

#[test]
fn a_track_answers_as_its_samples_would() {
    for (most, flag) in [(usize::MAX, "--max-tracks=1"), (25, "--max-track-samples=25")] {
        let server = Server::with(&[flag]);
        let mut ticks = Ticks::open(server.client()).unwrap();
        let samples = sample(patrol, 0.0, 30.0, 0.1, &mut Random::new(0));
        for (count, &(time, position)) in (1..).zip(&samples) {
            assert!(ticks.exchange(json!({"observations": [seen("a", time, position)]})).errors.is_empty());
            if count % 37 == 1 {
                let given = history(&samples[usize::saturating_sub(count, most)..count]);
                assert_eq!(ask(&mut ticks, "a").unwrap(), server.solve(shot(given)));
            }
        }
    }
}

#[test]
fn forgetting_comes_first_and_streams_keep_to_themselves() {
    let server = Server::start();
    let (mut ticks, mut other) =
        (Ticks::open(server.client()).unwrap(), Ticks::open(server.client()).unwrap());
    ticks.exchange(json!({"observations": [seen("a", 5.0, DVec3::ZERO), seen("b", 5.0, DVec3::ZERO)]}));
    assert_eq!(ask(&mut other, "a").unwrap_err().code, Code::NotFound as i32);
    assert!(
        ticks
            .exchange(json!({"forget": ["a", "b", "c"], "observations": [seen("a", 1.0, DVec3::Y)]}))
            .errors
            .is_empty()
    );
    assert_at(ask(&mut ticks, "a").unwrap().hit().impact_point, DVec3::Y, 0.0);
    assert_eq!(ask(&mut ticks, "b").unwrap_err().field, "target.history.track");
}

#[test]
fn a_bad_observation_is_refused_alone() {
    let server = Server::with(&["--max-tracks=2", "--max-batch-items=7"]);
    let mut ticks = Ticks::open(server.client()).unwrap();
    let observations = [
        seen("a", 1.0, DVec3::X),
        seen("a", 1.0, DVec3::Y),
        seen("", 1.0, DVec3::X),
        seen(&"b".repeat(300), 1.0, DVec3::X),
        json!({"track": "a", "time": 2, "position": {"y": "NaN"}}),
        seen("b", 1.0, DVec3::X),
        seen("c", 1.0, DVec3::X),
        seen("a", 3.0, DVec3::Z),
    ];
    let response = ticks.exchange(json!({"tick": 4, "observations": observations}));
    let expected = ["[1].time", "[2].track", "[3].track", "[4].position.y", "[6].track", ""];
    assert_eq!(fields(&response), expected.map(|rest| format!("observations{rest}")));
    assert!(response.tick == 4 && response.errors[4].message.contains("--max-tracks"));
    assert_at(ask(&mut ticks, "a").unwrap().hit().impact_point, DVec3::X, 0.0);
}

#[test]
fn tracks_count_against_memory() {
    let server = Server::with(&["--max-buffered-bytes=40000"]);
    let mut ticks = Ticks::open(server.client()).unwrap();
    let crowd: Vec<_> = (0..50).map(|track| seen(&track.to_string(), 0.0, DVec3::X)).collect();
    assert!(ticks.exchange(json!({"observations": crowd})).errors.is_empty());
    let more: Vec<_> =
        (1..99).map(|time| seen("0", time.into(), DVec3::Y)).chain([seen("new", 0.0, DVec3::X)]).collect();
    assert_eq!(fields(&ticks.exchange(json!({"observations": more}))), ["observations[98].track"]);
    assert_at(ask(&mut ticks, "0").unwrap().hit().impact_point, DVec3::Y, 1e-9);
}
