//! Whole matches and battles, in the server's processor time, beside one shot of a plain batch: on the build that
//! `BASELINE` names, or else on this one.
//!
//! `LEVEL` is an OBJ file, and `TRACKS` a gzipped recording on it, in metres with z up.

use prost::Message;
use serde_json::json;
use support::battle::battle;
use support::mesh::Mesh;
use support::message;
use support::proto::{InterceptBatchRequest, InterceptRequest, InterceptStreamRequest};
use support::server::{Server, block_on, leadshot};
use support::ticks::Ticks;

use crate::calls::{BATCH, plain_shot, shots};
use crate::matches::{Aimer, Match, TICK, overload};
use crate::{baseline_server, falling, pinned_server, turret};

const ROUNDS: usize = 9;
/// Of each match in a round.
const TICKS: usize = 120;

/// The server's processor time for each of `count` things that `work` has it do.
pub fn cost(server: &Server, count: usize, work: impl FnOnce()) -> f64 {
    let before = server.processor_seconds();
    work();
    (server.processor_seconds() - before) / count as f64
}

pub fn play(stream: &mut Ticks, ticks: &[InterceptStreamRequest]) {
    for tick in ticks {
        stream.send_message(tick.clone());
        let answer = stream.receive().unwrap();
        assert!(
            answer.errors.is_empty()
                && answer.results.into_iter().all(|result| support::server::unpack(result).is_ok())
        );
    }
}

pub fn run() {
    let [level, tracks] =
        ["LEVEL", "TRACKS"].map(|name| std::env::var(name).unwrap_or_else(|_| panic!("set {name}")));
    let mesh = Mesh::read(level.as_ref());
    let (levels, models) = (mesh.save(), tempfile::tempdir().unwrap());
    let trained = leadshot()
        .args(["train", "--up=z", &tracks, "--out"])
        .arg(models.path().join("model.model"))
        .output()
        .unwrap();
    assert!(trained.status.success());
    let server = pinned_server(&[
        "--levels",
        levels.path().to_str().unwrap(),
        "--models",
        models.path().to_str().unwrap(),
    ]);
    let baseline = baseline_server(&[]);
    let game = Match::new(&mesh, &tracks, ROUNDS * TICKS);
    let kinds = [
        ("A tick of the match, with a model", Aimer::Model, true),
        ("The same with no level", Aimer::Model, false),
        ("On the level, learning in play", Aimer::Learning, true),
        ("On the level, with neither", Aimer::Untrained, true),
        ("The same with no level", Aimer::Untrained, false),
    ];
    let mut matches = kinds.map(|(_, aimer, has_level)| {
        let (mut stream, (opening, ticks)) =
            (Ticks::open(server.client()).unwrap(), game.ticks(aimer, has_level));
        play(&mut stream, &opening);
        (stream, ticks)
    });
    let batch = |requests: Vec<InterceptRequest>, level: &str| InterceptBatchRequest {
        requests,
        surroundings: Some(message(json!({"level": level}))),
    };
    let batches = [
        InterceptBatchRequest { requests: shots(BATCH, &falling(), &turret()), surroundings: None },
        batch(game.histories("model"), "level"),
        batch(game.histories("model"), ""),
        batch(game.histories(""), ""),
    ];
    let (whole, mut client, mut world) = (battle(0), server.client(), Ticks::open(server.client()).unwrap());
    play(
        &mut world,
        &[InterceptStreamRequest { surroundings: whole.surroundings.clone(), ..Default::default() }],
    );
    let mut in_world = InterceptStreamRequest { assign: Some(whole.clone()), ..Default::default() };
    in_world.assign.as_mut().unwrap().surroundings = None;
    // They take turns, so that a noisy moment falls on all alike.
    let mut round = |round: usize| {
        let mut costs = vec![plain_shot(baseline.as_ref().unwrap_or(&server))];
        for batch in &batches {
            let calls = if batch.surroundings.is_none() { 30 } else { 3 };
            costs.push(cost(&server, calls * batch.requests.len(), || {
                (0..calls).for_each(|_| drop(block_on(client.intercept_batch(batch.clone())).unwrap()))
            }));
        }
        for (stream, ticks) in &mut matches {
            costs.push(cost(&server, TICKS, || play(stream, &ticks[round * TICKS..][..TICKS])));
        }
        costs.push(cost(&server, 10, || {
            (0..10).for_each(|_| drop(block_on(client.assign_targets(whole.clone())).unwrap()))
        }));
        costs.push(cost(&server, 10, || play(&mut world, &vec![in_world.clone(); 10])));
        costs
    };
    let rounds: Vec<_> = (0..ROUNDS).map(&mut round).collect();
    let median = |index: usize| {
        let mut costs: Vec<_> = rounds.iter().map(|round| round[index]).collect();
        costs.sort_by(f64::total_cmp);
        costs[ROUNDS / 2]
    };
    let alone = format!("The battle, with its terrain: {} kB", whole.encoded_len() / 1000);
    let names = [
        "One shot of a plain batch",
        "A shot from a turning turret",
        "A history with a model, on the level",
        "The same with no level",
        "The same with no model",
    ];
    let names = names
        .into_iter()
        .chain(kinds.map(|kind| kind.0))
        .chain([&*alone, "The battle, in a world that has the terrain"]);
    println!("\n| Work | Time | In plain shots | In a 60 Hz tick |\n|---|---|---|---|");
    for (name, cost) in names.zip((0..).map(median)) {
        println!("| {name} | {:.2} µs | {:.0} | {:.1} |", cost * 1e6, cost / median(0), TICK / cost);
    }
    overload(&server, &game, median(1 + batches.len()));
}
