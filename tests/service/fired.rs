//! The real shots that a game tells of, and their metrics.

use serde_json::{Value, json};
use support::merged;
use support::server::Server;
use support::world::Ticker;
use support::world::World;

fn shot(changes: Value) -> Value {
    merged(json!({"track": "a", "time": 20, "launch_position": {"x": 1}}), &changes)
}

#[test]
fn each_shot_counts_once_beside_its_claim() {
    let server = Server::with(&["--admin-listen=127.0.0.1:0"]);
    let mut world = World::new(server.channel(), "fired");
    world.tick(json!({"observations": [{"track": "a", "time": 20}]}));
    let told = shot(json!({"hit": true}));
    for fired in [
        json!([shot(json!({"hit_probability": 0.5}))]),
        json!([
            told,
            told,
            shot(json!({"launch_position": {"x": 2}, "hit": false, "hit_probability": 0.45}))
        ]),
        json!([told, shot(json!({"time": 9, "hit": true})), shot(json!({"track": "unknown", "hit": true}))]),
    ] {
        assert_eq!(world.tick(json!({"fired": fired})).errors, []);
    }
    // It is taken before the track is forgotten.
    world.tick(json!({"fired": [shot(json!({"time": 19, "hit": true}))], "forget": ["a"]}));
    let count =
        |claim, result| server.metric(&format!(r#"fired_shots_total{{claim="{claim}",result="{result}"}}"#));
    assert_eq!([count("40-60", "hit"), count("40-60", "miss"), count("none", "hit")], [1.0; 3]);
    assert_eq!(server.metric(r#"claimed_hits_total{claim="40-60"}"#), 0.95);
}

#[test]
fn one_whose_track_is_forgotten_counts_as_a_miss_unless_the_game_tells_of_a_hit() {
    let server = Server::with(&["--admin-listen=127.0.0.1:0"]);
    let mut world = World::new(server.channel(), "forgotten");
    let [told, untold] = [19.5, 20.0].map(|time| shot(json!({"time": time, "hit_probability": 0.9})));
    world.tick(json!({"observations": [{"track": "a", "time": 20}]}));
    world.tick(json!({"fired": [told, untold], "forget": ["a"]}));
    world.tick(json!({"fired": [merged(told, &json!({"hit": true}))]}));
    world.tick(json!({"observations": [{"track": "b", "time": 31}]}));
    let count = |result| server.metric(&format!(r#"fired_shots_total{{claim="80-100",result="{result}"}}"#));
    assert_eq!([count("hit"), count("miss")], [1.0; 2]);
}

#[test]
fn a_bad_one_is_refused_alone() {
    let server = Server::start();
    let bad = [
        json!({"track": ""}),
        json!({"launch_position": null}),
        json!({"time": "NaN"}),
        json!({"hit_probability": 2}),
        json!({"flight_time": -1}),
    ];
    let seen = [
        json!({"track": "a", "learn_as": "x".repeat(300)}),
        json!({"track": "a", "enemy_position": {"y": "NaN"}}),
    ];
    let tick = World::new(server.channel(), "bad")
        .tick(json!({"fired": bad.map(shot), "observations": seen, "requests": [support::valid()]}));
    let fields: Vec<_> = tick.errors.iter().map(|error| &error.field).collect();
    let expected = [
        "fired[0].track",
        "fired[1].launch_position",
        "fired[2].time",
        "fired[3].hit_probability",
        "fired[4].flight_time",
        "observations[0].learn_as",
        "observations[1].enemy_position.y",
    ];
    assert_eq!(fields, expected);
    assert_eq!(tick.verdicts(), ["hit"]);
}
