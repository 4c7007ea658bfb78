//! `save` and `restore`.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use support::assert_near;
use support::dodger::RUNNER;
use support::duel::Duel;
use support::patrol::{GUARD, Patrol};
use support::random::{Random, case_count};
use support::server::unpack;
use support::world::Ticker;

use crate::harness::Engine;

/// Saved by format version 1, after the guard's first 15 lives. It is never written again.
const STORED: &[u8] = include_bytes!("../data/guard-v1.memory");

fn memory(name: &str, data: &[u8]) -> Value {
    json!({"name": name, "data": BASE64_STANDARD.encode(data)})
}

fn save(world: &mut impl Ticker, name: &str) -> Vec<u8> {
    let mut answer = world.tick(json!({"save": ["nobody", name]}));
    assert_eq!((answer.errors.len(), answer.saved.len(), &*answer.saved[0].name), (0, 1, name));
    answer.saved.remove(0).data
}

#[test]
fn a_restored_memory_gives_its_first_shot_as_it_gave_its_last() {
    let engine = Engine::new();
    let (old, new) = (&mut engine.world("old"), &mut engine.world("new"));
    GUARD.play(old, 40);
    old.tick(json!({"forget": [GUARD.track]}));
    assert_eq!(new.tick(json!({"restore": [memory("guard", &save(old, "guard"))]})).errors, []);
    for start in 0..20 {
        let seen: Vec<_> =
            (0..12).map(|step| GUARD.seen(f64::from(start) + f64::from(step) * 0.05)).collect();
        let tick = json!({"forget": [GUARD.track], "observations": seen, "requests": [GUARD.request()]});
        let [last, first] =
            [&mut *old, &mut *new].map(|world| unpack(world.tick(tick.clone()).results.remove(0)).unwrap());
        support::assert_at(first.hit().impact_point, support::vector(last.hit().impact_point), 0.1);
        assert_near(first.hit().hit_probability(), last.hit().hit_probability(), 0.03);
    }
}

#[test]
fn a_dodger_is_hit_from_the_start_of_the_next_match() {
    let (engine, name, matches) = (Engine::new(), Duel::new(RUNNER, 1).learn_as, case_count(4));
    let opening = |restore: &[Value], first: u64| {
        let hits = (first..first + 10).map(|seed| {
            let world = &mut engine.world("next");
            assert_eq!(world.tick(json!({"restore": restore})).errors, []);
            Duel::new(RUNNER, seed).play(world, 20).hits
        });
        hits.sum::<f64>() / (10 * matches) as f64
    };
    // Much depends on where a match leaves off, so there are several.
    let (mut cold, mut warm) = (0.0, 0.0);
    for seed in 1..=matches {
        let old = &mut engine.world("old");
        Duel::new(RUNNER, seed).play(old, 800);
        let data = save(old, name);
        assert!((1_000_000..=1 << 20).contains(&data.len()), "{}", data.len());
        cold += opening(&[], 10 * seed);
        warm += opening(&[memory(name, &data)], 10 * seed);
    }
    assert!(warm > cold + 0.05, "{cold} {warm}");
}

#[test]
fn a_stored_memory_opens_under_any_name_and_replaces_what_was_learnt() {
    let engine = Engine::new();
    let (world, sentry) = (&mut engine.world("stored"), Patrol { learn_as: "sentry", ..GUARD });
    assert!(sentry.play(world, 2) < 0.6);
    assert_eq!(world.tick(json!({"restore": [memory("sentry", STORED)]})).errors, []);
    assert!(sentry.play(world, 4) >= 0.8);
}

#[test]
fn a_bad_memory_is_refused_by_name_and_nothing_else_is_lost() {
    let engine = Engine::new();
    let world = &mut engine.world("damaged");
    world.tick(json!({"restore": [memory("guard", STORED)]}));
    let before = save(world, "guard");
    let changed = |place: usize| {
        let mut data = STORED.to_vec();
        data[place] += 1;
        data
    };
    for (data, cause) in [
        (changed(500), "the memory is damaged"),
        (changed(17), "the memory has format version 2"),
        (STORED[..999].to_vec(), "the memory is truncated"),
        (Vec::new(), "the memory is truncated"),
        (include_bytes!("../data/patrol-v1.model")[..99].to_vec(), "it is not a leadshot memory"),
        (vec![0; (1 << 20) + 1], "the memory has 1048577 bytes"),
    ] {
        let tick =
            json!({"restore": [memory("guard", &data), memory("other", STORED)], "save": ["guard", "other"]});
        let answer = world.tick(tick);
        let [error] = &answer.errors[..] else { panic!("{:?}", answer.errors) };
        let start = format!("restore[0].data cannot be restored as \"guard\": {cause}");
        assert!(error.message.starts_with(&start), "{}", error.message);
        assert!(answer.saved.len() == 2 && answer.saved[0].data == before);
    }
}

#[test]
fn any_contents_with_a_right_checksum_give_sound_answers() {
    let (engine, random) = (Engine::new(), &mut Random::new(1));
    let (world, mut opened) = (&mut engine.world("forged"), 0);
    for _ in 0..200 {
        let mut data = STORED[..STORED.len() - 32].to_vec();
        for _ in 0..3 {
            // The grid is at the start of the contents, and the guns at their end.
            let places = [
                29 + random.below(70),
                29 + random.below(data.len() - 29),
                data.len() - 1 - random.below(550),
            ];
            data[random.pick(&places)] = random.pick(&[0, 0x7f, 0x80, 0xff]);
        }
        data.extend(Sha256::digest(&data));
        opened += u32::from(world.tick(json!({"restore": [memory("guard", &data)]})).errors.is_empty());
        let seen: Vec<_> = (0..9).map(|step| GUARD.seen(f64::from(step) * 0.05)).collect();
        let tick = json!({"forget": [GUARD.track], "observations": seen, "requests": [GUARD.request()]});
        assert!(support::simulator::is_sound(unpack(world.tick(tick).results.remove(0)).unwrap().attempt()));
    }
    assert!((20..200).contains(&opened), "{opened}");
}
