//! Levels, models, tokens and certificates that change under a running server.
#![cfg(unix)]

use std::fs;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use serde_json::{Value, json};
use support::proto::aim_service_client::AimServiceClient;
use support::proto::{InterceptRequest, InterceptStreamRequest};
use support::server::{Server, block_on, eventually};
use support::world::Ticker;
use support::world::World;
use support::{merged, message, players, valid, vector};
use tonic::{Code, Request};

use crate::secrets::{MUTUAL, Secrets, TLS, TOKENS};

/// A wall `x` along the line of [`valid`].
fn wall(x: u32) -> String {
    format!("v {x} -9 -9\nv {x} 9 -9\nv {x} 0 9\nf 1 2 3\n")
}

fn in_level(name: &str) -> Value {
    merged(valid(), &json!({"surroundings": {"level": name}}))
}

fn wall_in(server: &Server, level: &str) -> Result<f64, Code> {
    let response = server.call(message(in_level(level))).map_err(|status| status.code())?;
    Ok(vector(response.attempt().contacts[0].position).x.round())
}

fn reloads(server: &Server, kind: &str, result: &str) -> f64 {
    server.metric(&format!(r#"reloads_total{{kind="{kind}",result="{result}"}}"#))
}

#[test]
fn sighup_takes_in_new_changed_and_removed_levels_and_worlds_follow() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    ["changed", "gone", "same"]
        .iter()
        .for_each(|name| fs::write(path(&format!("{name}.obj")), wall(2)).unwrap());
    let server = Server::with(&["--levels", folder.path().to_str().unwrap(), "--admin-listen=127.0.0.1:0"]);
    let mut worlds = ["changed", "gone", "new"].map(|level| {
        let mut world = World::new(server.channel(), level);
        assert_eq!(
            world.tick(json!({"surroundings": {"level": level}})).errors.len(),
            usize::from(level == "new")
        );
        world
    });

    fs::write(path("changed.obj"), wall(20)).unwrap();
    fs::rename(path("gone.obj"), path("new.obj")).unwrap();
    assert_eq!(wall_in(&server, "changed"), Ok(2.0));
    server.reload();
    assert_eq!(
        ["gone", "new", "same"].map(|level| wall_in(&server, level)),
        [Err(Code::NotFound), Ok(2.0), Ok(2.0)]
    );
    let [changed, gone, new] =
        worlds.each_mut().map(|world| world.tick(json!({"requests": [valid()]})).verdicts().remove(0));
    assert!(changed == "hit" && gone.contains("no such level") && new == "new");
    assert_eq!(
        ["loaded", "removed", "failed"].map(|result| reloads(&server, "level", result)),
        [2.0, 1.0, 0.0]
    );
}

#[test]
fn a_broken_or_half_written_file_is_logged_and_counted_and_the_old_one_serves() {
    let folder = tempfile::tempdir().unwrap();
    let (level, model) = (folder.path().join("arena.obj"), folder.path().join("patrol.model"));
    let whole_model = fs::read(format!("{}/patrol-v1.model", players::MODELS)).unwrap();
    fs::write(&level, wall(2)).unwrap();
    fs::write(&model, &whole_model).unwrap();
    let path = folder.path().to_str().unwrap();
    let server = Server::with(&[
        "--levels",
        path,
        "--models",
        path,
        "--reload-interval=0.05",
        "--admin-listen=127.0.0.1:0",
    ]);
    let history = json!({"up": {"z": 1}, "times": [0], "positions": [5, 0, 0], "model": "patrol"});
    let forecast = || {
        server
            .call(message(json!({"target": {"history": history, "radius": 1}, "projectile": {"speed": 10}})))
    };

    fs::write(&model, &whole_model[..1000]).unwrap();
    for (text, words) in
        [("v 1 2 3\n", "no triangles"), ("v 1 2\n", "line 1"), (wall(3).trim_end(), "cut short")]
    {
        fs::write(&level, text).unwrap();
        eventually(|| server.log().lines().any(|line| line.contains("arena.obj") && line.contains(words)));
        assert_eq!(wall_in(&server, "arena"), Ok(2.0));
    }
    eventually(|| reloads(&server, "level", "failed") >= 3.0 && reloads(&server, "model", "failed") >= 1.0);
    forecast().unwrap();

    fs::write(&level, wall(4)).unwrap();
    fs::remove_file(&model).unwrap();
    eventually(|| {
        wall_in(&server, "arena") == Ok(4.0)
            && forecast().is_err_and(|status| status.code() == Code::NotFound)
    });
}

#[test]
fn a_changed_buffer_reloads_its_gltf() {
    let folder = tempfile::tempdir().unwrap();
    let gltf = json!({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "wall.bin", "byteLength": 36}],
    });
    let write_wall = |x: f32| {
        fs::write(
            folder.path().join("wall.bin"),
            [x, -9.0, -9.0, x, 9.0, -9.0, x, 0.0, 9.0].map(f32::to_le_bytes).concat(),
        )
        .unwrap()
    };
    fs::write(folder.path().join("arena.gltf"), gltf.to_string()).unwrap();
    write_wall(2.0);
    let server = Server::with(&["--levels", folder.path().to_str().unwrap()]);
    write_wall(3.0);
    server.reload();
    assert_eq!(wall_in(&server, "arena"), Ok(3.0));
}

#[test]
fn no_batch_fails_or_sees_two_versions() {
    let folder = tempfile::tempdir().unwrap();
    let level = folder.path().join("arena.obj");
    fs::write(&level, wall(1)).unwrap();
    let (server, done) =
        (Server::with(&["--levels", folder.path().to_str().unwrap()]), AtomicBool::new(false));
    let batch: support::proto::InterceptBatchRequest =
        message(json!({"requests": vec![in_level("arena"); 5000]}));
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while !done.load(Relaxed) {
                let answers: Vec<_> = server.batch(batch.clone()).into_iter().map(Result::unwrap).collect();
                assert!(answers.iter().all(|answer| *answer == answers[0]));
            }
        });
        for x in 2..7 {
            fs::write(&level, wall(x)).unwrap();
            server.reload();
        }
        done.store(true, Relaxed);
    });
    assert_eq!(wall_in(&server, "arena"), Ok(6.0));
}

#[test]
fn a_revoked_tokens_streams_and_worlds_end_and_others_go_on() {
    let secrets = Secrets::new();
    let server = secrets.serve(&[TOKENS]);
    let world = |token| World { token: Some(token), ..World::new(server.channel(), "world") };
    let (mut revoked, mut kept) = (world("first-secret"), world("second-secret"));
    revoked.tick(json!({}));
    kept.tick(json!({}));
    let mut request = Request::new(tokio_stream::pending::<InterceptStreamRequest>());
    request.metadata_mut().insert("authorization", "Bearer first-secret".parse().unwrap());
    let mut stream = block_on(server.client().intercept_stream(request)).unwrap().into_inner();

    fs::write(secrets.path("tokens"), "").unwrap();
    server.reload();
    revoked.tick(json!({}));
    assert_eq!(reloads(&server, "tokens", "failed"), 1.0);

    fs::write(secrets.path("tokens"), "second-secret\nthird-secret").unwrap();
    server.reload();
    assert_eq!(block_on(stream.message()).unwrap_err().code(), Code::Unauthenticated);
    assert_eq!(revoked.try_tick(json!({})).unwrap_err().code(), Code::Unauthenticated);
    eventually(|| server.metric("open_worlds") == 1.0);
    kept.tick(json!({}));
    world("third-secret").tick(json!({}));
    assert!(!server.log().contains("-secret"));
}

#[test]
fn certificates_change_together_and_a_dropped_authoritys_connections_are_refused() {
    let secrets = Secrets::new();
    let copy = |from: &str, to: &str| fs::copy(secrets.path(from), secrets.path(to)).unwrap();
    copy("ca.pem", "clients.pem");
    let server = secrets.serve(&[TLS[0], TLS[1], (MUTUAL.0, "clients.pem")]);
    let works = |name| {
        block_on(
            AimServiceClient::new(secrets.channel(&server, Some(name)))
                .intercept(message::<InterceptRequest>(valid())),
        )
        .is_ok()
    };
    let mut world = World::new(secrets.channel(&server, Some("client")), "world");
    world.tick(json!({}));

    // A certificate without its key is half a change.
    copy("stranger.pem", "server.pem");
    server.reload();
    assert!(works("client") && reloads(&server, "tls", "failed") == 1.0);
    copy("stranger.key", "server.key");
    server.reload();
    assert!(!works("client"));
    copy("other-ca.pem", "ca.pem");
    assert!(works("client") && !works("stranger"));
    world.tick(json!({}));

    copy("other-ca.pem", "clients.pem");
    server.reload();
    assert!(!works("client") && works("stranger"));
    assert_eq!(world.try_tick(json!({})).unwrap_err().code(), Code::Unauthenticated);
    eventually(|| server.metric("open_worlds") == 0.0);
}
