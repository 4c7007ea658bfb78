//! `AssignTargets`, alone and in a tick.

use glam::DVec3;
use leadshot_engine::Ceilings;
use serde_json::{Value, json};
use support::battle::battle;
use support::proto::{AssignTargetsRequest, InterceptRequest, SelectTargetRequest};
use support::random::Random;
use support::world::Ticker;
use support::{assert_near, cuboid, floor, merged, message, simulator, vector, xyz};

use crate::harness::{Engine, INVALID_ARGUMENT};

fn chosen(engine: &Engine, request: Value) -> Vec<i32> {
    engine.assign(message(request)).unwrap().iter().map(|assignment| assignment.candidate).collect()
}

fn gunner(x: f64, more: Value) -> Value {
    merged(json!({"request": {"shooter": {"position": {"x": x}}, "projectile": {"speed": 10}}}), &more)
}

fn candidate(x: f64, more: Value) -> Value {
    merged(json!({"target": {"position": {"x": x, "z": 10}, "radius": 0.5}}), &more)
}

/// The damage that each candidate takes. It fails if any gunner is one too many for a kill.
fn damage_taken(request: &AssignTargetsRequest, choice: &[i32]) -> Vec<f64> {
    let taken = totals(request, choice);
    for (gunner, &index) in request.gunners.iter().zip(choice).filter(|&(_, &index)| index >= 0) {
        let health = request.candidates[index as usize].health.unwrap_or(1.0);
        assert!(
            taken[index as usize] - gunner.damage.unwrap_or(1.0) < health,
            "overkill: {choice:?} {request:?}"
        );
    }
    taken
}

fn totals(request: &AssignTargetsRequest, choice: &[i32]) -> Vec<f64> {
    let mut taken = vec![0.0; request.candidates.len()];
    for (gunner, &index) in request.gunners.iter().zip(choice).filter(|&(_, &index)| index >= 0) {
        taken[index as usize] += gunner.damage.unwrap_or(1.0);
    }
    taken
}

fn priority_killed(request: &AssignTargetsRequest, taken: &[f64]) -> f64 {
    let killed = request
        .candidates
        .iter()
        .zip(taken)
        .filter(|(candidate, taken)| **taken >= candidate.health.unwrap_or(1.0));
    killed.map(|(candidate, _)| candidate.priority.unwrap_or(1.0)).sum()
}

/// Of every way to give each gunner one of its `options`.
fn best_by_trying_all(request: &AssignTargetsRequest, options: &[Vec<i32>], choice: &mut Vec<i32>) -> f64 {
    let Some(own) = options.get(choice.len()) else {
        return priority_killed(request, &totals(request, choice));
    };
    let mut best = 0.0;
    for &index in if own.is_empty() { &[-1][..] } else { own } {
        choice.push(index);
        best = best_by_trying_all(request, options, choice).max(best);
        choice.pop();
    }
    best
}

#[test]
fn small_cases_kill_nearly_as_much_as_the_best_assignment() {
    let (engine, mut shares) = (Engine::new(), Vec::new());
    for seed in 0..1000 {
        let random = &mut Random::new(seed);
        let gunners: Vec<_> = (0..2 + random.below(6))
            .map(|_| {
                gunner(
                    random.uniform(0.0, 40.0),
                    json!({"damage": 1 + random.below(4), "sight_range": random.uniform(12.0, 35.0)}),
                )
            })
            .collect();
        let candidates: Vec<_> = (0..2 + random.below(5))
            .map(|_| {
                candidate(
                    random.uniform(0.0, 40.0),
                    json!({"health": 1 + random.below(7), "priority": random.scale(1.0, 8.0)}),
                )
            })
            .collect();
        let request: AssignTargetsRequest = message(json!({"gunners": gunners, "candidates": candidates}));
        let in_range = |gunner: &support::proto::Gunner| {
            let eye = vector(gunner.request.as_ref().unwrap().shooter.as_ref().unwrap().position);
            let places = request
                .candidates
                .iter()
                .map(|candidate| vector(candidate.target.as_ref().unwrap().position));
            (0..)
                .zip(places)
                .filter(|(_, place)| place.distance(eye) <= gunner.sight_range)
                .map(|(index, _)| index)
                .collect()
        };
        let options: Vec<Vec<i32>> = request.gunners.iter().map(in_range).collect();
        let answer = engine.assign(request.clone()).unwrap();
        let choice: Vec<_> = answer.iter().map(|assignment| assignment.candidate).collect();
        let taken = damage_taken(&request, &choice);
        for (own, index) in options.iter().zip(&choice) {
            let all_are_killed =
                own.iter().all(|&other| taken[other as usize] >= request.candidates[other as usize].health());
            assert!(own.contains(index) || (*index == -1 && all_are_killed), "{choice:?} {request:?}");
        }
        shares.push((
            priority_killed(&request, &taken),
            best_by_trying_all(&request, &options, &mut Vec::new()),
        ));
    }
    let (killed, best) = shares.iter().fold((0.0, 0.0), |sums, case| (sums.0 + case.0, sums.1 + case.1));
    let short = shares.iter().filter(|(killed, best)| *killed < best - 1e-9).count();
    println!("{:.2}% of the best, and short of it in {short}", 100.0 * killed / best);
    assert!(killed >= 0.98 * best, "{killed} of {best}");
}

#[test]
fn a_battle_is_shared_out_and_every_shot_is_what_select_target_gives() {
    let (engine, request) = (Engine::new(), battle(1));
    let assignments = engine.assign(request.clone()).unwrap();
    let choice: Vec<_> = assignments.iter().map(|assignment| assignment.candidate).collect();
    let killed = priority_killed(&request, &damage_taken(&request, &choice));
    println!("{killed} killed");
    assert!(killed >= 94.0, "{killed}");
    for (index, (gunner, assignment)) in request.gunners.iter().zip(&assignments).enumerate() {
        let Some(response) = &assignment.response else { continue };
        let target = request.candidates[assignment.candidate as usize].target.clone();
        let shot = InterceptRequest { target: target.clone(), ..gunner.request.clone().unwrap() };
        simulator::check_hit(&shot, response.hit()).unwrap();
        if index % 10 == 0 {
            let shot = InterceptRequest { target: None, surroundings: request.surroundings.clone(), ..shot };
            let alone = SelectTargetRequest {
                request: Some(shot),
                candidates: Vec::from_iter(target),
                sight_range: 20.0,
                ..Default::default()
            };
            assert_eq!(engine.select(alone).unwrap().response.as_ref(), Some(response));
        }
    }
}

#[test]
fn kills_come_first_then_wounds_then_the_soonest_hits() {
    let (engine, none) = (Engine::new(), json!({}));
    let pair = [gunner(0.0, none.clone()), gunner(30.0, none.clone())];
    let of = |candidates: Value| chosen(&engine, json!({"gunners": pair, "candidates": candidates}));
    assert_eq!(of(json!([candidate(30.0, none.clone()), candidate(0.0, none.clone())])), [1, 0]);
    assert_eq!(of(json!([candidate(29.0, none.clone())])), [-1, 0]);
    assert_eq!(
        of(json!([
            candidate(0.0, json!({"health": 2, "priority": 3})),
            candidate(9.0, none.clone()),
            candidate(30.0, none.clone())
        ])),
        [0, 0]
    );
    let giant = |health: u32| candidate(30.0, json!({"health": health, "priority": 50}));
    assert_eq!(of(json!([candidate(0.0, none.clone()), giant(20), giant(10)])), [0, 2]);
    assert_eq!(
        of(json!([candidate(0.0, json!({"health": 0})), candidate(5.0, json!({"health": -1}))])),
        [-1, -1]
    );
    assert_eq!(of(json!([])), [-1, -1]);
    assert!(chosen(&engine, json!({})).is_empty());
    let tenths = vec![gunner(0.0, json!({"damage": 0.1})); 11];
    assert_eq!(
        chosen(&engine, json!({"gunners": tenths, "candidates": [candidate(0.0, none)]}))
            .iter()
            .filter(|&&index| index == 0)
            .count(),
        10
    );
}

#[test]
fn a_hit_counts_for_its_damage() {
    let body =
        json!({"target": {"hitboxes": [{"id": "head", "value": 3, "sphere": {"radius": 0.3}}]}, "health": 3});
    let request = json!({"gunners": vec![gunner(0.0, json!({})); 3], "candidates": [candidate(0.0, body)]});
    assert_eq!(chosen(&Engine::new(), request), [0, -1, -1]);
}

#[test]
fn a_crowd_finds_the_few_that_can_be_hit() {
    // Only the farthest are not behind the wall, so every gunner is let down again and again.
    let gunners: Vec<_> = (0..20)
        .map(|index| gunner(f64::from(index) / 10.0, json!({"request": {"path_points": 2}})))
        .collect();
    let place = |index: i32| {
        if index < 60 {
            candidate(f64::from(index) / 10.0, json!({}))
        } else {
            candidate(f64::from(index), json!({}))
        }
    };
    let wall = cuboid([0.0, 0.0, 5.0], [15.0, 50.0, 0.5]);
    let request = json!({"gunners": gunners, "candidates": (0..75).map(place).collect::<Vec<_>>(), "surroundings": {"obstacles": [wall]}});
    let assignments = Engine::new().assign(message(request)).unwrap();
    let mut choice: Vec<_> =
        assignments.iter().map(|assignment| assignment.candidate).filter(|&index| index >= 0).collect();
    choice.sort_unstable();
    assert_eq!(choice, Vec::from_iter(60..75));
    assert!(
        assignments.iter().flat_map(|assignment| &assignment.response).all(|response| response
            .hit()
            .projectile_path
            .len()
            == 2)
    );
}

#[test]
fn each_gunner_meets_a_walker_in_its_own_surroundings() {
    let (engine, wall) =
        (Engine::new(), merged(cuboid([2.0, 0.0, 10.0], [0.5, 9.0, 2.0]), &json!({"id": "wall"})));
    let walker = json!({"position": {"y": 0.5, "z": 10}, "velocity": {"x": 3}, "radius": 0.5, "walker": {"up": {"y": 1}, "max_sidestep": 0}});
    let raised =
        |more: Value| gunner(0.0, merged(json!({"request": {"shooter": {"position": {"y": 2}}}}), &more));
    let gunners = [
        raised(json!({})),
        raised(json!({})),
        raised(json!({"request": {"ignore_obstacles": ["wall"]}})),
        raised(json!({"request": {"surroundings": {}}})),
    ];
    let surroundings = json!({"obstacles": [floor(), wall]});
    let request = json!({"gunners": gunners, "candidates": [{"target": walker, "health": 4}], "surroundings": surroundings});
    for (gunner, assignment) in gunners.iter().zip(engine.assign(message(request)).unwrap()) {
        let alone = merged(json!({"target": walker, "surroundings": surroundings}), &gunner["request"]);
        let alone = if gunner["request"]["surroundings"].is_object() {
            merged(alone, &json!({"surroundings": null}))
        } else {
            alone
        };
        assert_eq!(assignment.response.unwrap().hit(), engine.solve(alone).hit());
    }
}

#[test]
fn a_bad_gunner_or_candidate_fails_the_call_by_its_path() {
    let engine = Engine::with(Ceilings { max_pairs: 3, max_candidates: 4, ..Ceilings::DEFAULT });
    let (good, there) = (gunner(0.0, json!({})), candidate(0.0, json!({})));
    let missile = gunner(0.0, json!({"request": {"projectile": {"homing": {"turn_rate": 9}}}}));
    for (gunners, candidates, words) in [
        (json!([good, {}]), json!([]), "gunners[1].request is required"),
        (json!([gunner(0.0, json!({"damage": -1}))]), json!([]), "gunners[0].damage"),
        (json!([gunner(0.0, json!({"field_of_view": 90}))]), json!([]), "gunners[0].facing"),
        (json!([gunner(0.0, json!({"request": {"target": {}}}))]), json!([]), "gunners[0].request.target"),
        (
            json!([gunner(0.0, json!({"request": {"surroundings": {"level": "x"}}}))]),
            json!([]),
            "gunners[0].request.surroundings.level",
        ),
        (json!([good]), json!([there, {}]), "candidates[1].target is required"),
        (json!([good]), json!([candidate(0.0, json!({"priority": -1}))]), "candidates[0].priority"),
        (json!([good]), json!([candidate(0.0, json!({"health": "NaN"}))]), "candidates[0].health"),
        (
            json!([missile]),
            json!([there, candidate(0.0, json!({"target": {"radius": 0}}))]),
            "does not suit candidates[1]",
        ),
        (json!([good, good]), json!([there, there]), "--max-pairs"),
        (json!(vec![&good; 5]), json!([]), "--max-candidates"),
    ] {
        let error =
            engine.assign(message(json!({"gunners": gunners, "candidates": candidates}))).unwrap_err();
        assert!(error.message.contains(words), "{words}: {error}");
    }
}

#[test]
fn in_a_tick_time_zero_is_the_newest_sample_of_any_track() {
    let (engine, velocity) = (Engine::new(), DVec3::X * 2.0);
    let mut world = engine.world("tracks");
    // One was last seen half a second before the other.
    let seen = |track: &'static str, z: f64, samples: u32| {
        (0..samples).map(move |index| {
            let time = f64::from(index) / 10.0;
            json!({"track": track, "time": time, "position": xyz(DVec3::Z * z + velocity * (time - 6.0))})
        })
    };
    let observations: Vec<_> = seen("fresh", 10.0, 61).chain(seen("lost", -10.0, 56)).collect();
    let tracked = |track: &str| json!({"target": {"history": {"track": track, "up": {"y": 1}}, "radius": 0.5}, "health": 0.1});
    let request = json!({"gunners": vec![gunner(0.0, json!({})); 2], "candidates": [tracked("fresh"), tracked("lost")]});
    let answer =
        world.tick(json!({"observations": observations, "assign": request, "requests": [support::valid()]}));
    assert_eq!(answer.verdicts(), ["hit"]);
    let assignments = answer.assigned.unwrap().assignments;
    assert_ne!(assignments[0].candidate, assignments[1].candidate);
    for assignment in assignments {
        let shot = assignment.response.as_ref().unwrap().hit();
        assert_near(vector(shot.impact_point).x, velocity.x * shot.flight_time, 0.01);
    }
}

#[test]
fn in_a_tick_it_has_the_worlds_surroundings_and_fails_alone() {
    let engine = Engine::new();
    let request = json!({"gunners": [gunner(0.0, json!({}))], "candidates": [candidate(0.0, json!({}))]});
    let wall = json!({"obstacles": [cuboid([0.0, 0.0, 5.0], [9.0, 9.0, 0.5])]});
    let choice = |tick: Value| engine.stream(tick).assigned.unwrap().assignments[0].candidate;
    assert_eq!(choice(json!({"assign": request, "surroundings": wall})), -1);
    assert_eq!(choice(json!({"assign": merged(request, &json!({"surroundings": {}}))})), 0);
    let answer = engine.stream(json!({"assign": {"gunners": [{}]}, "requests": [support::valid()]}));
    assert_eq!((answer.verdicts(), answer.assigned), (vec!["hit".to_owned()], None));
    assert_eq!(
        (answer.errors[0].code, answer.errors[0].field.as_str()),
        (INVALID_ARGUMENT, "assign.gunners[0].request")
    );
    assert!(engine.stream(json!({"assign": {}})).assigned.is_some());
}

#[test]
fn the_manuals_towers_share_out_as_it_says() {
    let page = include_str!("../../docs/targets.md");
    let example = page.split_once("```json assign").unwrap().1.split("```").next().unwrap();
    assert_eq!(chosen(&Engine::new(), serde_json::from_str(example).unwrap()), [1, 1, 0]);
}
