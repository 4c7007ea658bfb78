//! The server gives the bytes that the engine gives in process, however its threads share the work.
//!
//! If `CORPUS_CALLS` names a folder, the corpus's calls and those replies are left there, for `checks/doors.sh` to replay.

use leadshot_engine::{Encoding, Engine};
use prost::Message;
use serde_json::{Value, json};
use support::battle::battle;
use support::dodger::FLYER;
use support::duel::Duel;
use support::mesh::Mesh;
use support::players::MODELS;
use support::proto::InterceptStreamRequest;
use support::server::{Server, block_on};
use support::ticks::Ticks;
use support::world::World;
use support::{corpus, http, message};
use tonic_types::StatusExt;

fn engine(level: &Mesh) -> Engine {
    let engine = Engine::default();
    engine.load("level.obj", level.to_obj().as_bytes()).unwrap();
    engine.load("patrol-v1.model", include_bytes!("../data/patrol-v1.model")).unwrap();
    engine
}

#[test]
fn the_corpus_gets_the_same_answers_and_errors() {
    let level = Mesh::landscape(120.0, 12, 20);
    let server = Server::with(&["--models", MODELS, "--levels", level.save().path().to_str().unwrap()]);
    let (shared, mut refused, mut lines) = (engine(&level), 0, String::new());
    let mut call = |method: &str, request: &Value| {
        let answer = shared.call(method, Encoding::Json, request.to_string().as_bytes());
        let status = answer.as_ref().map_or_else(|error| error.reason.code(), |_| 0);
        let reply =
            String::from_utf8(answer.clone().unwrap_or_else(|error| Encoding::Json.error(error))).unwrap();
        lines += &format!(
            "{}\n",
            json!({"method": method, "request": request.to_string(), "status": status, "reply": reply})
        );
        answer
    };
    for (method, request) in (0..1000).map(corpus::call) {
        if let Value::Array(ticks) = request {
            let (mut stream, engine) = (Ticks::open(server.client()).unwrap(), engine(&level));
            for (sequence, tick) in ticks.into_iter().enumerate() {
                let named = json!({"world": "a-world-of-the-corpus", "open": sequence == 0, "sequence": sequence, "tick": tick});
                let reply = server.post("TickWorld", &[http::JSON], named.to_string());
                assert_eq!(reply.text().as_bytes(), call("TickWorld", &named).unwrap(), "{named}");
                let request = message::<InterceptStreamRequest>(tick.clone()).encode_to_vec();
                let response = engine.call(method, Encoding::Protobuf, &request).unwrap();
                assert_eq!(stream.exchange(tick), Message::decode(&response[..]).unwrap());
            }
            continue;
        }
        let reply = server.post(method, &[http::JSON], request.to_string());
        match call(method, &request) {
            Ok(response) => assert_eq!(reply.text().as_bytes(), response, "{request}"),
            Err(error) if method == "Intercept" => {
                let status = server.call(message(request)).unwrap_err();
                assert_eq!((status.code() as i32, status.message()), (error.reason.code(), &*error.message));
                assert_eq!(status.get_details_error_info().unwrap().reason, error.reason.name());
                assert_eq!(
                    status.get_details_bad_request().unwrap().field_violations[0].field,
                    error.field.unwrap()
                );
                refused += 1;
            }
            Err(error) => assert_eq!(reply.json()["message"], json!(error.message)),
        }
    }
    assert!(refused > 10, "{refused}");
    if let Ok(folder) = std::env::var("CORPUS_CALLS") {
        let loads =
            ["level.obj".to_owned(), format!("{MODELS}/patrol-v1.model")].map(|file| json!({"load": file}));
        std::fs::write(format!("{folder}/level.obj"), level.to_obj()).unwrap();
        std::fs::write(format!("{folder}/calls.jsonl"), format!("{}\n{}\n{lines}", loads[0], loads[1]))
            .unwrap();
    }
}

#[test]
fn a_battle_that_workers_share_is_assigned_the_same() {
    let server = Server::with(&["--workers=2"]);
    let shared = block_on(server.client().assign_targets(battle(1))).unwrap();
    let alone = Engine::default().call("AssignTargets", Encoding::Protobuf, &battle(1).encode_to_vec());
    assert_eq!(shared.into_inner(), Message::decode(&alone.unwrap()[..]).unwrap());
}

#[test]
fn learning_does_not_depend_on_the_workers_or_the_worlds_name() {
    let answers = |workers: &str| {
        let (server, mut duel) = (Server::with(&["--workers", workers]), Duel::new(FLYER, 3));
        duel.play(&mut World::new(server.channel(), workers), 80);
        duel.answers
    };
    assert_eq!(answers("1"), answers("3"));
}
