//! Random bodies, cover and blasts. Every answer is flown in the arena.

use glam::{DQuat, DVec3};
use serde_json::json;
use support::arena::{Arena, Ending, TOLERANCE};
use support::cover::{any_solid, best_exposed, covered_body};
use support::planting::{Planted, with_any_launch};
use support::proto::{InterceptRequest, InterceptResponse, Obstacle, Outcome, Shot, Surroundings};
use support::random::{Random, case_count};
use support::solids::Solid;
use support::{message, simulator, to_json, vector, wire, xyz};

use crate::harness::Engine;

/// Solves them all, and fails if any HIT is false.
fn solve_truly(requests: &[InterceptRequest]) -> Vec<InterceptResponse> {
    let responses = Engine::new().solve_all(requests);
    let fault = |(request, response): (&InterceptRequest, &InterceptResponse)| {
        let checked = match response.outcome() {
            Outcome::Hit => Arena::of(request).check_hit(response.attempt()).map(drop),
            Outcome::Blocked if response.attempt().contacts.is_empty() => Err("it has no contact".to_owned()),
            _ => Ok(()),
        };
        Some(format!("{}\n{}\n{}\n", checked.err()?, to_json(request), to_json(response)))
    };
    let faults: Vec<_> = requests.iter().zip(&responses).filter_map(fault).collect();
    assert!(faults.is_empty(), "{} are false:\n{}", faults.len(), faults[..faults.len().min(3)].join("\n"));
    responses
}

#[test]
fn an_exposed_part_of_a_body_is_found_and_the_best_is_chosen() {
    let exposed = |seed| {
        let random = &mut Random::new(seed);
        let planted = covered_body(random);
        Some((best_exposed(&planted, random)?, planted))
    };
    let cases: Vec<(f64, Planted)> = (0..).filter_map(exposed).take(case_count(1500) as usize).collect();
    let responses = solve_truly(&cases.iter().map(|case| case.1.request.clone()).collect::<Vec<_>>());
    let (mut missed, mut lesser) = (0, 0);
    for ((value, planted), response) in cases.iter().zip(&responses) {
        // An earlier arc is taken whatever its damage.
        let is_earlier = response.attempt().flight_time < 0.7 * planted.flight_time;
        if response.outcome() != Outcome::Hit {
            missed += 1;
            println!("{:?}: {}", response.outcome(), to_json(&planted.request));
        } else if response.attempt().damage() < *value && !is_earlier {
            lesser += 1;
        }
    }
    println!("{} exposed bodies: {missed} not hit, and {lesser} hit on a lesser part", cases.len());
    assert!(missed * 200 <= cases.len() && lesser * 100 <= cases.len());
}

#[test]
fn no_launch_claims_a_false_hit_on_a_body_or_with_a_blast() {
    let case = |seed| {
        let random = &mut Random::new(seed);
        let planted = covered_body(random);
        let mut request = with_any_launch(random, planted).request;
        let size = Solid::of_hitbox(&request.target.as_ref().unwrap().hitboxes[0]).bounds().1;
        let splash =
            json!({"radius": 1.0 + size * 8.0, "edge_damage": 0.2, "prefer_surface": random.chance(0.5)});
        request.projectile.as_mut().unwrap().splash = random.chance(0.5).then(|| message(splash));
        request.surroundings.as_mut().unwrap().obstacles[0].friendly = random.chance(0.3);
        request
    };
    let responses = solve_truly(&(0..case_count(2000)).map(case).collect::<Vec<_>>());
    let hits = responses.iter().filter(|response| response.outcome() == Outcome::Hit).count();
    assert!(hits > responses.len() / 2, "only {hits} hits were checked");
}

/// A player on a floor with z up, among crates and friends, and a rocket or a grenade.
fn skirmish(random: &mut Random) -> InterceptRequest {
    let level = |random: &mut Random| random.direction().with_z(0.0).normalize();
    let shooter = level(random) * random.uniform(6.0, 25.0) + DVec3::Z * random.uniform(1.0, 5.0);
    let mut obstacles = vec![Solid::HalfSpace { point: DVec3::ZERO, normal: DVec3::Z }.to_obstacle("floor")];
    for index in 0..1 + random.below(4) {
        let half_extents =
            DVec3::new(random.scale(0.1, 1.0), random.scale(0.5, 2.5), random.uniform(1.0, 3.0));
        let place = if index == 0 { shooter.with_z(0.0).normalize() } else { level(random) };
        let rotation = DQuat::from_rotation_z(place.y.atan2(place.x) + random.uniform(-0.4, 0.4));
        let centre = place * random.uniform(2.0, 4.0) + random.vector(0.7).with_z(0.0);
        obstacles
            .push(Solid::Cuboid { centre, half_extents, rotation }.to_obstacle(&format!("crate {index}")));
    }
    if random.chance(0.4) {
        let centre = level(random) * random.uniform(3.0, 6.0) + DVec3::Z;
        let friend = any_solid(random, centre, 0.7).to_obstacle("friend");
        obstacles.push(Obstacle { friendly: true, velocity: wire(level(random)), ..friend });
    }
    let splash = json!({
        "radius": random.uniform(2.0, 5.0), "edge_damage": random.pick(&[0.0, 0.3]),
        "direct_damage": random.pick(&[1.0, 1.0, 0.3]), "through_walls": random.chance(0.2),
    });
    let body = json!({"id": "body", "cuboid": {"half_extents": {"x": 0.4, "y": 0.4, "z": 0.85}}});
    let request = json!({
        "shooter": {"position": xyz(shooter)},
        "target": {"position": {"z": 0.9}, "velocity": xyz(level(random) * random.uniform(0.0, 1.0)), "hitboxes": [body]},
        "projectile": {"speed": 30, "gravity": {"z": random.pick(&[0, -10])}, "radius": random.pick(&[0.0, 0.1]), "splash": splash},
        "arc": "ARC_CHOICE_LOW",
        "min_range": random.sometimes(0.2, |random| shooter.length() + random.uniform(-1.0, 2.0)),
    });
    InterceptRequest {
        surroundings: Some(Surroundings { obstacles, ..Surroundings::default() }),
        ..message(request)
    }
}

/// The best of many random low shots that are safe.
fn best_ending(request: &InterceptRequest, random: &mut Random) -> Option<Ending> {
    let (arena, spec) = (Arena::of(request), request.projectile.clone().unwrap());
    let start = simulator::muzzle(request, 0.0, DVec3::X, 0.0).0;
    let damage = |_| {
        let way = arena.centre(0.0) + random.vector(spec.splash.unwrap().radius + 1.5) - start;
        let direction = (way - vector(spec.gravity) * (way.length() / 30.0).powi(2) / 2.0).normalize();
        let shot =
            Shot { launch_position: wire(start), launch_velocity: wire(direction * 30.0), ..Shot::default() };
        let path = arena.path(&shot, 1.5);
        let (met, fraction) = arena.first_met(&path, TOLERANCE, |_| 0.0)?;
        Some(arena.ending(met, path(fraction))).filter(|ending| !ending.forbidden)
    };
    (0..1000).filter_map(damage).max_by(|one, other| one.damage.total_cmp(&other.damage))
}

#[test]
fn a_blast_does_nearly_the_most_damage_that_any_safe_shot_does() {
    let requests: Vec<_> = (0..case_count(4000) / 10).map(|seed| skirmish(&mut Random::new(seed))).collect();
    let (mut short, mut by_blast) = (0, 0);
    for (request, response) in requests.iter().zip(solve_truly(&requests)) {
        let done = if response.outcome() == Outcome::Hit { response.attempt().damage() } else { 0.0 };
        let most = best_ending(request, &mut Random::new(0));
        by_blast += usize::from(done > 0.0 && response.attempt().hitbox.is_empty());
        if let Some(most) = most.filter(|most| done < 0.9 * most.damage - 0.01) {
            short += 1;
            println!("{done}, against {most:?}: {}", to_json(request));
        }
    }
    println!("{} skirmishes: {by_blast} won by a blast, and {short} short by over a tenth", requests.len());
    assert!(by_blast > requests.len() / 4 && short * 50 <= requests.len());
}
