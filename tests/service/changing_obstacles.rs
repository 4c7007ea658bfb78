//! `put_obstacles` and `remove_obstacles`.

use std::collections::BTreeMap;

use glam::{DVec3, IVec3};
use prost::Message;
use serde_json::{Value, json};
use support::http::JSON;
use support::proto::{
    InterceptResponse, InterceptResult, InterceptStreamRequest, Obstacle, Outcome, TickWorldRequest, obstacle,
};
use support::random::Random;
use support::server::{Server, unpack};
use support::terrain::{chunk, cubes_of};
use support::ticks::Ticks;
use support::world::Ticker;
use support::world::{World, wall};
use support::{cover, merged, message, to_json, valid, xyz};

fn any_obstacle(random: &mut Random, id: &str) -> Value {
    let centre = random.vector(12.0);
    let shape = match random.below(4) {
        0 => {
            let hollow = 2 + random.below(4) as i32;
            chunk(id, centre.round(), 1.0, IVec3::ZERO, IVec3::splat(3), |cube| {
                cube.element_sum() % hollow > 0
            })
        }
        1 => {
            let heights: Vec<_> = (0..9).map(|_| random.uniform(0.0, 2.0)).collect();
            json!({"heightfield": {"origin": xyz(centre), "column_step": {"x": 2}, "row_step": {"y": 2}, "up": {"z": 1}, "columns": 3, "heights": heights}})
        }
        _ => merged(
            to_json(&cover::any_solid(random, centre, 2.0).to_obstacle(id)),
            &json!({"friendly": random.chance(0.1)}),
        ),
    };
    merged(shape, &json!({"id": id, "velocity": xyz(random.sometimes(0.1, |random| random.vector(3.0)))}))
}

fn any_shot(random: &mut Random) -> Value {
    let walker = json!({"up": {"z": 1}, "gravity": {"z": -5}, "step_height": 0.3});
    let target = json!({"position": xyz(random.vector(12.0)), "velocity": xyz(random.vector(4.0)), "radius": 0.4, "walker": random.chance(0.3).then_some(walker)});
    let projectile = json!({"speed": 25, "gravity": {"z": -10}, "radius": random.pick(&[0.0, 0.2]), "splash": random.chance(0.2).then(|| json!({"radius": 3}))});
    json!({"shooter": {"position": xyz(random.direction() * 16.0)}, "target": target, "projectile": projectile})
}

/// Without their `iterations`, which count work, and so depend on the shape that the index of obstacles has grown to.
fn answers(results: &[InterceptResult]) -> Vec<InterceptResponse> {
    results
        .iter()
        .map(|result| InterceptResponse { iterations: 0, ..unpack(result.clone()).unwrap() })
        .collect()
}

#[test]
fn a_world_built_by_random_changes_answers_as_one_sent_whole() {
    let (server, random) = (Server::start(), &mut Random::new(1));
    let (mut world, mut stream) =
        (World::new(server.channel(), "changed"), Ticks::open(server.client()).unwrap());
    let (mut standing, mut changes, mut blocked, mut ran_out) = (BTreeMap::new(), 0, 0, 0);
    while changes < 1000 {
        // Few ids at first, so that the world is often empty or nearly.
        let ids = 3 + changes / 8;
        let mut id = |random: &mut Random| {
            changes += 1;
            random.below(ids).to_string()
        };
        let removals: Vec<_> = (0..random.below(5)).map(|_| id(random)).collect();
        let put_ids: Vec<_> = (0..random.below(6)).map(|_| id(random)).collect();
        let puts: Vec<_> = put_ids.iter().map(|id| any_obstacle(random, id)).collect();
        standing.retain(|id, _| !removals.contains(id));
        standing.extend(put_ids.into_iter().zip(puts.clone()));

        let requests: Vec<_> = (0..20).map(|_| any_shot(random)).collect();
        let changed =
            world.tick(json!({"remove_obstacles": removals, "put_obstacles": puts, "requests": requests}));
        let whole = stream.exchange(json!({"surroundings": {"obstacles": standing.values().collect::<Vec<_>>()}, "requests": requests}));
        assert_eq!(
            (&changed.errors[..], answers(&changed.results)),
            (&[][..], answers(&whole.results)),
            "after {changes}"
        );
        blocked += changed.verdicts().iter().filter(|verdict| verdict.parse::<u32>().is_ok()).count();
        ran_out += answers(&whole.results)
            .iter()
            .filter(|answer| answer.outcome() == Outcome::IterationLimit)
            .count();
    }
    assert!(blocked > 200 && ran_out <= 1, "{blocked} were blocked, and {ran_out} ran out");
}

fn verdict(world: &mut World, changes: Value) -> String {
    world.tick(merged(changes, &json!({"requests": [valid()]}))).verdicts().remove(0)
}

#[test]
fn changes_are_made_in_the_order_of_the_contract() {
    let server = Server::start();
    let world = &mut World::new(server.channel(), "order");
    let twins = json!({"obstacles": [wall("twin", 2.0), wall("twin", 3.0), wall("", 9.0)]});
    assert_eq!(verdict(world, json!({"surroundings": twins})), "twin");
    assert_eq!(verdict(world, json!({"put_obstacles": [wall("twin", 6.0), wall("door", 5.0)]})), "door");
    assert_eq!(
        verdict(
            world,
            json!({"remove_obstacles": ["door", "unknown"], "put_obstacles": [wall("door", 5.0)]})
        ),
        "door"
    );
    assert_eq!(verdict(world, json!({"remove_obstacles": ["door"]})), "twin");
    assert_eq!(verdict(world, json!({"surroundings": twins, "remove_obstacles": ["twin", ""]})), "");
    assert_eq!(verdict(world, json!({"surroundings": {}, "put_obstacles": [wall("door", 5.0)]})), "door");
    assert_eq!(verdict(world, json!({"surroundings": {}})), "hit");
}

#[test]
fn a_refused_put_stops_shots_until_it_is_put_right_or_removed() {
    let server = Server::start();
    let world = &mut World::new(server.channel(), "refusals");
    for id in ["door", "", &"long".repeat(100)] {
        let bad = json!({"id": id, "sphere": {"radius": -1}});
        for mend in [json!({"remove_obstacles": [id]}), json!({"surroundings": {}})] {
            let own = merged(valid(), &json!({"surroundings": {}}));
            let tick =
                world.tick(json!({"put_obstacles": [wall("far", 20.0), bad], "requests": [valid(), own]}));
            assert!(
                tick.errors.len() == 1 && tick.errors[0].field.starts_with("put_obstacles[1]."),
                "{:?}",
                tick.errors
            );
            assert!(tick.verdicts()[0].contains("whose put was refused") && tick.verdicts()[1] == "hit");
            assert!(verdict(world, json!({"remove_obstacles": ["far"]})).contains("whose put was refused"));
            assert_eq!(verdict(world, mend), "hit");
        }
    }
    world.tick(json!({"put_obstacles": [{"id": "door"}]}));
    assert_eq!(verdict(world, json!({"put_obstacles": [wall("door", 5.0)]})), "door");
}

#[test]
fn a_put_that_json_cannot_carry_fails_alone_and_is_known_by_its_id() {
    let server = Server::start();
    let call = |sequence: u64, puts: Value| {
        let request = json!({"world": "a-name-of-16-bytes", "open": sequence == 0, "sequence": sequence, "tick": {"putObstacles": puts, "requests": [valid()]}});
        server.post("TickWorld", &[JSON], request.to_string()).json()["tick"].take()
    };
    let tick = call(0, json!([{"sphere": {"radius": "wide"}, "id": "door"}, wall("wall", 8.0)]));
    assert_eq!(tick["errors"][0]["field"], "put_obstacles[0].sphere.radius");
    assert!(tick["results"][0]["error"]["message"].as_str().unwrap().contains("\"door\""));
    assert_eq!(call(1, json!([wall("door", 20.0)]))["results"][0]["response"]["blockedBy"], "wall");
}

#[test]
fn a_world_is_bounded_in_obstacles_and_bytes() {
    let fence = |id: &str, posts: usize| json!({"id": id, "voxels": {"origin": {"y": 5}, "size": 1, "count_x": 2 * posts, "count_y": 1, "count_z": 1, "runs": vec![1; 2 * posts]}});
    for (flag, puts) in [
        ("--max-obstacles=2", [wall("a", 20.0), wall("b", 20.0), wall("c", 20.0)]),
        ("--max-world-bytes=700000", [fence("a", 7500), fence("b", 7500), fence("c", 7500)]),
        ("--max-buffered-bytes=500000", [fence("a", 7500), fence("b", 7500), fence("c", 1)]),
        ("--max-shape-bytes=700000", [fence("a", 7500), fence("b", 7500), fence("c", 60_000)]),
    ] {
        let server = Server::with(&[flag]);
        let world = &mut World::new(server.channel(), "bounded");
        let errors: Vec<_> =
            puts.iter().flat_map(|put| world.tick(json!({"put_obstacles": [put]})).errors).collect();
        assert!(
            errors.len() == 1 && errors[0].message.contains(flag.split('=').next().unwrap()),
            "{flag}: {errors:?}"
        );
        assert!(verdict(world, json!({})).contains("\"c\""));
        // Digging goes on when there is no room to build.
        assert_eq!(verdict(world, json!({"remove_obstacles": ["c"], "put_obstacles": [puts[0]]})), "hit");
    }
}

#[test]
fn when_too_many_changes_are_lost_only_new_surroundings_mend_it() {
    let server = Server::with(&["--max-obstacles=2000"]);
    let world = &mut World::new(server.channel(), "overflow");
    let ids = |count| (0..count).map(|id: u32| id.to_string());
    for changes in [
        json!({"put_obstacles": ids(1500).map(|id| json!({"id": id})).collect::<Vec<_>>()}),
        json!({"remove_obstacles": ids(2001).collect::<Vec<_>>()}),
    ] {
        world.tick(changes);
        assert!(
            verdict(world, json!({"remove_obstacles": ids(1500).collect::<Vec<_>>()}))
                .contains("send `surroundings` again")
        );
        assert_eq!(verdict(world, json!({"surroundings": {}})), "hit");
    }
}

#[test]
fn the_defaults_hold_a_large_map_sent_in_pieces() {
    let server = Server::start();
    let hills: Obstacle = message(chunk("", DVec3::ZERO, 1.0, IVec3::ZERO, IVec3::splat(16), |cube| {
        cube.x + cube.z > cube.y + 7
    }));
    let Some(obstacle::Shape::Voxels(hills)) = hills.shape else { unreachable!() };
    let chunks = cubes_of(IVec3::splat(16)).map(|place| {
        obstacle::Shape::Voxels(support::proto::Voxels {
            origin: support::wire(place.as_dvec3() * 16.0 - 8.5),
            ..hills.clone()
        })
    });
    let strips = (0..16).map(|strip| {
        let mut strip: support::proto::Heightfield = message(json!({"origin": {"x": 5, "y": strip * 64 - 500, "z": -500}, "column_step": {"z": 1}, "row_step": {"y": 1}, "up": {"x": 1}, "columns": 1025}));
        strip.heights = vec![0.25; 1025 * 65];
        obstacle::Shape::Heightfield(strip)
    });
    for shapes in [chunks.collect::<Vec<_>>(), strips.collect()] {
        let mut world = World::new(server.channel(), "large");
        let obstacles: Vec<_> = (0..)
            .zip(shapes)
            .map(|(id, shape): (u32, _)| Obstacle {
                id: id.to_string(),
                shape: Some(shape),
                ..Obstacle::default()
            })
            .collect();
        for piece in obstacles.chunks(obstacles.len() / 4) {
            let tick = Some(InterceptStreamRequest { put_obstacles: piece.to_vec(), ..Default::default() });
            let request = TickWorldRequest {
                open: world.sequence == 0,
                sequence: world.sequence,
                tick,
                ..Default::default()
            };
            assert!(request.encoded_len() < 4 << 20 && world.call(request).unwrap().errors.is_empty());
            world.sequence += 1;
        }
        assert!(verdict(&mut world, json!({})).parse::<u32>().is_ok());
    }
}
