//! Worlds that learn while they are played.

use glam::DVec3;
use serde_json::{Value, json};
use support::dodger::{FLYER, RUNNER};
use support::duel::Duel;
use support::patrol::{GUARD, Patrol};
use support::proto::Outcome;
use support::random::{Random, case_count};
use support::server::unpack;
use support::world::Ticker;
use support::{assert_near, half_space, merged, players, simulator, vector, xyz};

use crate::harness::Engine;

#[test]
fn it_beats_a_random_aim_and_no_learning_on_dodgers_and_claims_what_it_hits() {
    let (engine, shots) = (Engine::new(), case_count(600) as usize);
    for (name, build) in [("runner", RUNNER), ("flyer", FLYER)] {
        let learnt = Duel::new(build, 1).play(&mut engine.world(name), shots);
        let unlearnt = Duel { learn_as: "", ..Duel::new(build, 1) }.play(&mut engine.world(name), shots);
        let random = Duel::new(build, 1).play_at_random(20_000);
        println!("{name}: {learnt:?}; with no learning {unlearnt:?}; at random {random}");
        assert!(learnt.hits > 1.5 * random && learnt.hits > unlearnt.hits + 0.05);
        assert_near(learnt.claimed, learnt.hits, 0.05);
    }
}

#[test]
fn its_claims_follow_the_games_own_count_of_hits() {
    let engine = Engine::new();
    let score = Duel { counted: 0.3, ..Duel::new(RUNNER, 2) }.play(&mut engine.world("strict"), 500);
    assert_near(score.claimed, score.hits, 0.05);
}

#[test]
fn it_works_with_hitboxes_splash_turrets_and_surroundings() {
    let engine = Engine::new();
    let floor = json!({"surroundings": {"obstacles": [half_space([0.0, 0.0, -0.5], [0.0, 0.0, 1.0])]}});
    let turret = json!({"forward": {"x": 1}, "up": {"z": 1}, "yaw_rate": 1e5});
    for changes in [
        json!({"target": {"hitboxes": [{"id": "body", "sphere": {"radius": 0.5}}]}}),
        json!({"projectile": {"splash": {"radius": 0.01}}}),
        json!({"shooter": {"turret": turret}}),
    ] {
        let mut duel = Duel { changes: merged(changes.clone(), &floor), ..Duel::new(RUNNER, 4) };
        let score = duel.play(&mut engine.world("combined"), 250);
        assert!(score.hits > 1.5 * Duel::new(RUNNER, 4).play_at_random(20_000), "{changes}: {score:?}");
        assert_near(score.claimed, score.hits, 0.08);
        assert!(duel.answers.iter().all(|answer| simulator::is_sound(answer.hit())));
    }
}

#[test]
fn what_is_learnt_outlasts_a_life_and_serves_every_track_of_the_name_in_that_world_alone() {
    let engine = Engine::new();
    let world = &mut engine.world("patrolled");
    GUARD.play(world, 40);
    assert!(Patrol { track: "b", ..GUARD }.play(world, 5) >= 0.9);
    assert!(Patrol { track: "c", learn_as: "visitor", ..GUARD }.play(world, 2) < 0.6);
    assert!(GUARD.play(&mut engine.world("another"), 2) < 0.6);
}

#[test]
fn a_model_is_used_from_the_first_shot_and_given_up_if_it_is_wrong() {
    let engine = Engine::new().and_model();
    let world = || engine.world("modelled");
    let [alone, both] =
        ["", "guard"].map(|learn_as| Patrol { learn_as, model: "patrol-v1", ..GUARD }.play(&mut world(), 25));
    assert!(alone > 0.8 && both >= alone - 0.02, "{alone} {both}");

    let [alone, both] = ["", "patrol-v1"].map(|model| {
        Duel { changes: json!({"target": {"history": {"model": model}}}), ..Duel::new(RUNNER, 5) }
            .play(&mut world(), 400)
    });
    assert!(both.hits > 0.8 * alone.hits, "{alone:?} {both:?}");
    assert_near(both.claimed, both.hits, 0.05);
}

#[test]
fn absurd_samples_and_shots_give_finite_answers_and_do_no_lasting_harm() {
    const EXTREMES: [f64; 8] = [0.0, 5e-324, 1e-160, 1e-30, 1e-6, 1.0, 1e6, 1e12];
    let engine = Engine::new();
    for seed in 0..case_count(30) {
        let (random, world) = (&mut Random::new(seed), &mut engine.world("absurd"));
        let (share, mut time) = (random.pick(&[0.02, 0.3, 1.0]), 0.0);
        for _ in 0..60 {
            let odd = |random: &mut Random, usual: f64| {
                if random.chance(share) { random.pick(&EXTREMES) } else { usual }
            };
            let point =
                |random: &mut Random, usual: DVec3| xyz(usual.to_array().map(|number| odd(random, number)));
            let step = odd(random, 0.1).min(2.0);
            time += step;
            let seen = merged(
                GUARD.seen(time),
                &json!({"position": point(random, players::patrol(time)), "enemy_position": point(random, DVec3::ONE)}),
            );
            let fired = json!({
                "track": "a", "time": time - odd(random, 0.1), "launch_position": point(random, DVec3::ONE), "launch_velocity": point(random, DVec3::X * 20.0),
                "impact_point": random.chance(0.5).then(|| point(random, DVec3::X)), "flight_time": odd(random, 0.5), "hit": random.pick(&[None, Some(true), Some(false)]),
            });
            let request = merged(
                GUARD.request(),
                &json!({"projectile": {"speed": odd(random, 25.0).max(1e-6)}, "target": {"radius": odd(random, 0.5).max(1e-300)}}),
            );
            let walls =
                json!([merged(half_space([0.0, 0.0, -1.0], [0.0, 0.1, 1.0]), &json!({"id": "floor"}))]);
            let answer = world.tick(json!({"observations": [seen], "fired": [fired], "requests": [request], "put_obstacles": walls}));
            assert!(simulator::is_sound(unpack(answer.results[0].clone()).unwrap().attempt()), "{seed}");
        }
        if seed < 3 {
            GUARD.play(world, 60);
            assert!(GUARD.play(world, 5) >= 0.8, "{seed}");
        }
    }
}

#[test]
fn a_learnt_hit_is_clear_of_the_walls() {
    let engine = Engine::new();
    let world = &mut engine.world("walled");
    GUARD.play(world, 20);
    let wall = merged(half_space([-5.0, 0.0, 0.0], [-1.0, 0.0, 0.0]), &json!({"id": "wall"}));
    let answer =
        unpack(world.tick(json!({"put_obstacles": [wall], "requests": [GUARD.request()]})).results.remove(0))
            .unwrap();
    assert_eq!((answer.outcome(), answer.attempt().hit_probability), (Outcome::Blocked, Some(0.0)));
}

#[test]
fn a_miss_that_is_told_seconds_late_still_lowers_the_claim() {
    let engine = Engine::new();
    let (world, mut shots) = (&mut engine.world("late"), Vec::<Value>::new());
    for half in 1..=200 {
        let seen: Vec<_> = (-9..=0).map(|step| GUARD.seen(f64::from(10 * half + step) * 0.05)).collect();
        let told = shots.iter().rev().nth(6).map(|shot| merged(shot.clone(), &json!({"hit": false})));
        let fired: Vec<_> = shots.last().cloned().into_iter().chain(told).collect();
        let tick = json!({"observations": seen, "fired": fired, "requests": [GUARD.request()]});
        let answer = unpack(world.tick(tick).results.remove(0)).unwrap();
        let [position, velocity] =
            [answer.hit().launch_position, answer.hit().launch_velocity].map(|value| xyz(vector(value)));
        shots.push(json!({"track": "a", "time": f64::from(half) * 0.5, "launch_position": position, "launch_velocity": velocity}));
        // By their flights they hit, but the game says that none does.
        assert!(half < 150 || answer.hit().hit_probability() < 0.2, "{half}: {answer:?}");
    }
}

#[test]
fn a_shot_whose_target_dies_in_its_flight_misses_unless_the_game_says_otherwise() {
    let engine = Engine::new();
    let last_claim = |told: Option<bool>| {
        let (world, mut claim) = (&mut engine.world(&format!("dying-{}", told.is_some())), 0.0);
        for life in 0..60 {
            let time = |step: u32| f64::from(40 * life + step) * 0.05;
            let seen = |step: u32| json!({"track": "a", "learn_as": "guard", "time": time(step), "position": {"y": f64::from(step) / 5.0}});
            let tick =
                json!({"observations": (0..40).map(seen).collect::<Vec<_>>(), "requests": [GUARD.request()]});
            let answer = unpack(world.tick(tick).results.remove(0)).unwrap();
            let (from, velocity) =
                (vector(answer.hit().launch_position), vector(answer.hit().launch_velocity));
            let fired = json!({"track": "a", "time": time(39), "launch_position": xyz(from), "launch_velocity": xyz(velocity)});
            world.tick(json!({"fired": [fired], "forget": ["a"]}));
            world.tick(json!({"fired": [merged(fired, &json!({"hit": told}))]}));
            claim = answer.hit().hit_probability();
        }
        claim
    };
    let (untold, told) = (last_claim(None), last_claim(Some(true)));
    assert!(untold < 0.3 && told > 0.8, "{untold} {told}");
}
