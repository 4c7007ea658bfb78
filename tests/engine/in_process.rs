//! What only a caller in process can do, or get wrong: loading from bytes, naming methods, and sharing threads.

use leadshot_engine::{Ceilings, Encoding, Reason};
use serde_json::{Value, json};
use support::world::{Ticker, wall};
use support::{merged, message, valid};

use crate::harness::Engine;

/// A triangle across the way of [`valid`], `x` along it.
fn obj(x: f64) -> Vec<u8> {
    format!("v {x} -9 -9\nv {x} 9 -9\nv {x} 0 9\nf 1 2 3\n").into()
}

fn in_json(engine: &Engine, method: &str, request: Value) -> Result<Value, leadshot_engine::Error> {
    let response = engine.0.call(method, Encoding::Json, request.to_string().as_bytes())?;
    Ok(serde_json::from_slice(&response).unwrap())
}

#[test]
fn a_level_is_named_by_its_stem_and_only_a_good_one_replaces_it() {
    let engine = Engine::new();
    let blocked_by =
        || engine.solve(merged(valid(), &json!({"surroundings": {"level": "e1.m1"}}))).blocked_by;
    engine.0.load(r"maps\e1.m1.OBJ", &obj(5.0)).unwrap();
    assert_eq!(blocked_by(), "e1.m1");
    let error = engine.0.load("e1.m1.obj", b"v 1 2 3\nf 1 2 9\n").unwrap_err();
    assert!(error.message.starts_with("e1.m1.obj: line 2"), "{error}");
    assert_eq!(blocked_by(), "e1.m1");
    engine.0.load("maps/e1.m1.obj", &obj(50.0)).unwrap();
    assert_eq!(blocked_by(), "");
}

#[test]
fn a_file_that_cannot_be_loaded_says_why() {
    let gltf = json!({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "map.bin", "byteLength": 36}],
    });
    let crowd = |nodes: usize, count: u32| {
        let node =
            json!({"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}});
        let zeros = json!({"componentType": 5126, "count": count, "type": "VEC3"});
        let scene = json!({"nodes": (0..nodes).collect::<Vec<_>>()});
        merged(gltf.clone(), &json!({"scenes": [scene], "nodes": vec![node; nodes], "accessors": [zeros]}))
            .to_string()
            .into()
    };
    for (file_name, bytes, words) in [
        ("map.gltf", crowd(1, 1 << 27), "too many instances"),
        ("map.gltf", crowd(500, 1 << 17), "places over 1048576 meshes"),
        ("map.fbx", obj(1.0), ".obj, .gltf, .glb or .model"),
        (".obj", obj(1.0), "needs a name"),
        ("map.model", obj(1.0), "not a leadshot model"),
        ("map.glb", b"version https://git-lfs.github.com/spec/v1\n".into(), "Git LFS"),
        ("map.gltf", gltf.to_string().into(), "map.bin: it is another file"),
    ] {
        let error = Engine::new().0.load(file_name, &bytes).unwrap_err();
        assert!(error.message.starts_with(file_name) && error.message.contains(words), "{error}");
    }
}

#[test]
fn an_unknown_method_and_each_ceiling_on_a_call_are_errors() {
    assert_eq!(in_json(&Engine::new(), "intercept", valid()).unwrap_err().reason, Reason::UnknownMethod);
    for (ceilings, flag) in [
        (Ceilings { max_message_bytes: 50, ..Ceilings::DEFAULT }, "--max-message-bytes"),
        (Ceilings { max_response_bytes: 20, ..Ceilings::DEFAULT }, "--max-response-bytes"),
        (Ceilings { max_work: 900, ..Ceilings::DEFAULT }, "--max-work"),
    ] {
        let error = in_json(&Engine::with(ceilings), "Intercept", support::costly(1000)).unwrap_err();
        assert!(error.reason == Reason::TooLarge && error.message.contains(flag), "{error}");
    }
}

#[test]
fn a_tick_that_fits_the_ceilings_fits_them_in_json_too() {
    let engine = Engine::with(Ceilings { max_response_bytes: 150, max_work: 900, ..Ceilings::DEFAULT });
    let tick = json!({"removeObstacles": ["x".repeat(100)], "requests": [valid()]});
    let response =
        in_json(&engine, "TickWorld", json!({"world": "w".repeat(16), "open": true, "tick": tick})).unwrap();
    assert!(response.to_string().len() > 150 && response.to_string().contains("OUTCOME_HIT"), "{response}");
}

#[test]
fn ceilings_are_read_from_json_and_a_bad_one_is_named() {
    let ceilings = Ceilings::from_json(r#"{"max_work": 9e2, "max_time": 2.5}"#).unwrap();
    assert_eq!((ceilings.max_work, ceilings.max_time, ceilings.max_worlds), (900, 2.5, 1000));
    for (text, words) in [
        (r#"{"max-work": 1}"#, "unknown field `max-work`"),
        (r#"{"max_worlds": -1}"#, "max_worlds: invalid value"),
        (r#"{"max_track_samples": 0}"#, "max_track_samples must be above 0"),
        ("[1]", "expected a map"),
    ] {
        let error = Ceilings::from_json(text).and_then(leadshot_engine::Engine::new).err().unwrap();
        assert!(error.message.contains(words), "{error}");
    }
}

#[test]
fn each_typed_call_reaches_its_own_method() {
    use leadshot_engine::proto;
    fn typed<M: prost::Message + prost::Name + Default>(json: Value) -> M {
        message(json)
    }
    let (engine, hit) = (leadshot_engine::Engine::default(), proto::Outcome::Hit as i32);
    let (gun, target) = (json!({"projectile": {"speed": 10}}), &valid()["target"]);
    let requests = json!({"requests": [valid()]});
    assert_eq!(engine.intercept(&typed(valid())).unwrap().outcome, hit);
    assert_eq!(engine.intercept(&typed(gun.clone())).unwrap_err().field.unwrap(), "target");
    assert_eq!(engine.intercept_batch(&typed(requests.clone())).unwrap().results.len(), 1);
    assert_eq!(engine.tick(&typed(merged(requests.clone(), &json!({"tick": 7})))).unwrap().tick, 7);
    let opening = json!({"world": "w".repeat(16), "open": true, "tick": requests});
    assert_eq!(engine.tick_world(&typed(opening)).unwrap().tick.unwrap().results.len(), 1);
    let volley =
        merged(gun.clone(), &json!({"shooter_positions": [0, 0, 0], "target_positions": [10, 0, 0]}));
    assert_eq!(engine.intercept_volley(&typed(volley)).unwrap().flight_times, [1.0]);
    let selection = engine.select_target(&typed(json!({"request": gun, "candidates": [target]})));
    assert_eq!(selection.unwrap().response.unwrap().outcome, hit);
    let battle = json!({"gunners": [{"request": gun}], "candidates": [{"target": target}]});
    assert_eq!(
        engine.assign_targets(&typed(battle)).unwrap().assignments[0].response.as_ref().unwrap().outcome,
        hit
    );
}

#[test]
fn named_worlds_are_bounded_and_closing_one_makes_room() {
    let engine = Engine::with(Ceilings { max_worlds: 1, ..Ceilings::DEFAULT });
    let call = |name: &str, fields: Value| {
        let request = merged(json!({"world": name.repeat(16)}), &fields);
        in_json(&engine, "TickWorld", request).map(drop).map_err(|error| error.reason)
    };
    assert_eq!(call("a", json!({"open": true})), Ok(()));
    assert_eq!(call("b", json!({"open": true})), Err(Reason::Overloaded));
    assert_eq!(call("a", json!({"sequence": 2})), Err(Reason::LostTick));
    for _retry in 0..2 {
        assert_eq!(call("a", json!({"sequence": 1, "close": true})), Ok(()));
    }
    assert_eq!(call("a", json!({"sequence": 2, "close": true})), Err(Reason::UnknownWorld));
    assert_eq!(call("a", json!({"sequence": 2})), Err(Reason::UnknownWorld));
    assert_eq!(call("b", json!({"open": true})), Ok(()));
}

#[test]
fn a_tick_with_too_much_work_keeps_its_changes() {
    let engine = Engine::with(Ceilings { max_work: 900, ..Ceilings::DEFAULT });
    let tick =
        engine.stream(json!({"put_obstacles": [wall("wall", 5.0)], "requests": [support::costly(1000)]}));
    assert!(tick.verdicts()[0].contains("--max-work"));
    assert_eq!(engine.stream(json!({"requests": [valid()]})).verdicts(), ["wall"]);
}

#[test]
fn threads_share_an_engine_and_not_their_worlds() {
    let engine = Engine::new();
    std::thread::scope(|scope| {
        for name in ["a", "b", "c", "d"] {
            let mut world = engine.world(name);
            scope.spawn(move || {
                world.tick(json!({"put_obstacles": [wall(name, 5.0)]}));
                (0..200)
                    .for_each(|_| assert_eq!(world.tick(json!({"requests": [valid()]})).verdicts(), [name]));
            });
        }
    });
}
