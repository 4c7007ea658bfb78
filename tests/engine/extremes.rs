//! Valid requests with absurd numbers in them get finite answers, and no panic or endless loop.

use leadshot_engine::{Ceilings, Reason};
use prost::Message;
use prost_reflect::{DynamicMessage, Value as Field};
use serde_json::json;
use support::proto::{InterceptRequest, InterceptStreamRequest, TickWorldRequest};
use support::random::{Random, case_count};
use support::{descriptor_of, every_field, message, raw, simulator};

use crate::harness::{Engine, INVALID_ARGUMENT};

const EXTREMES: [f64; 12] = [0.0, -0.0, 5e-324, 1e-300, 1e-160, 1e-30, 1e-12, 1e-6, 1.0, 1e6, 1e9, 1e12];

/// Replaces some of the numbers, at any depth.
fn distort(field: &mut Field, random: &mut Random, share: f64) {
    match field {
        Field::F64(number) if random.chance(share) => *number = random.pick(&EXTREMES).copysign(*number),
        Field::Message(message) => message.fields_mut().for_each(|(_, field)| distort(field, random, share)),
        Field::List(items) => items.iter_mut().for_each(|item| distort(item, random, share)),
        _ => {}
    }
}

fn extreme_request(random: &mut Random) -> InterceptRequest {
    let request = every_field::request(random);
    let descriptor = descriptor_of::<InterceptRequest>();
    let mut field = Field::Message(DynamicMessage::decode(descriptor, &request.encode_to_vec()[..]).unwrap());
    let share = random.pick(&[0.05, 0.2, 0.6]);
    distort(&mut field, random, share);
    field.as_message().unwrap().transcode_to().unwrap()
}

/// Each request as a batch of one, or now and then as a `SelectTargetRequest`, and some as the ticks of a world.
fn save_corpus(requests: &[InterceptRequest], folder: &str) {
    for (index, mut request) in requests.iter().cloned().enumerate() {
        let candidate =
            request.target.take_if(|_| index % 8 == 0).map(|target| raw::field(2, &target.encode_to_vec()));
        let bytes = [raw::field(1, &request.encode_to_vec()), candidate.unwrap_or_default()].concat();
        std::fs::write(format!("{folder}/solve/seed-{index}"), bytes).unwrap();
    }
    for (index, request) in requests.iter().take(200).enumerate() {
        let mut request = request.clone();
        let mut put_obstacles = request.surroundings.take().unwrap_or_default().obstacles;
        put_obstacles.iter_mut().zip(0..).for_each(|(obstacle, id): (_, u32)| obstacle.id = id.to_string());
        let changes = json!({"remove_obstacles": ["1"], "save": ["b"], "restore": [{"name": "b", "data": "bGVhZHNob3QgbWVtb3J5DQo="}], "observations": (0..30).map(|time| json!({"track": "a", "time": f64::from(time) / 9.0, "position": {"x": time % 7}, "learn_as": "b", "enemy_position": {"z": 9}, "velocity": {"x": 3, "y": 1}})).collect::<Vec<_>>(), "fired": [{"track": "a", "time": 2, "launch_position": {"z": 9}, "launch_velocity": {"z": -9}}]});
        let learnt = message(
            json!({"target": {"history": {"up": {"y": 1}, "track": "a"}, "radius": 1}, "projectile": {"speed": 20}}),
        );
        let tick = Some(InterceptStreamRequest {
            requests: vec![request, learnt],
            put_obstacles,
            ..message(changes)
        });
        let calls = [0, 1].map(|sequence| TickWorldRequest {
            world: "w".repeat(16),
            open: sequence == 0,
            sequence,
            tick: tick.clone(),
            ..Default::default()
        });
        std::fs::write(
            format!("{folder}/solve/world-{index}"),
            calls.map(|call| raw::field(1, &call.encode_to_vec())).concat(),
        )
        .unwrap();
    }
    let volley = json!({"projectile": {"speed": 9, "gravity": {"y": -1}}, "shooter_positions": [1, 1, 1], "target_positions": [5, 6, 7], "target_velocities": [1, 2, 3]});
    std::fs::write(
        format!("{folder}/solve/volley"),
        message::<support::proto::InterceptVolleyRequest>(volley).encode_to_vec(),
    )
    .unwrap();
    std::fs::write(format!("{folder}/solve/json"), json!({"requests": [support::costly(9)]}).to_string())
        .unwrap();
}

/// For the C door: ceilings, a level, and a request in each encoding and in a tick.
fn save_c_corpus(requests: &[InterceptRequest], folder: &str) {
    for (index, request) in requests.iter().take(300).enumerate() {
        let tick = json!({"surroundings": {"level": "level"}, "requests": [support::to_json(request)]});
        let parts = [
            br#""max_tracks": 2, "max_learnt_bytes": 0,"#.to_vec(),
            b"\x07\x00v 5 -9 -9\nv 5 9 -9\nv 5 0 9\nf 1 2 3\n".to_vec(),
            [&[0, 0], &request.encode_to_vec()[..]].concat(),
            [&[3, 1], tick.to_string().as_bytes()].concat(),
        ];
        std::fs::write(format!("{folder}/c_door/seed-{index}"), parts.join(&b"~~"[..])).unwrap();
    }
}

#[test]
fn every_answer_is_finite() {
    let engine = Engine::with(Ceilings { max_work: 1000000, ..Ceilings::DEFAULT }).and_model();
    let requests: Vec<_> =
        (0..case_count(4000)).map(|seed| extreme_request(&mut Random::new(seed))).collect();
    if let Ok(folder) = std::env::var("FUZZ_CORPUS") {
        save_corpus(&requests, &folder);
        save_c_corpus(&requests, &folder);
    }
    let (sender, results) = std::sync::mpsc::channel();
    let unsolved = requests.clone();
    std::thread::spawn(move || {
        unsolved.into_iter().try_for_each(|request| sender.send(engine.call(request)).ok())
    });
    let mut answered = 0;
    for request in &requests {
        // Far longer than that much work takes: only a loop that the work does not count gets there.
        let response = match results.recv_timeout(std::time::Duration::from_secs(30)) {
            Ok(Ok(response)) => response,
            Ok(Err(error)) if error.reason.code() == INVALID_ARGUMENT || error.reason == Reason::TooLarge => {
                continue;
            }
            failure => panic!("{failure:?}: {request:?}"),
        };
        answered += 1;
        let mut shots =
            response.alternatives.iter().chain([response.attempt()]).chain(response.ideal_shot.as_ref());
        assert!(shots.all(simulator::is_sound) && response.iterations <= 300, "{request:?}\n{response:?}");
    }
    assert!(answered > requests.len() / 3, "only {answered} were valid");
}
