//! Any launch, forces, stepping, mount, motion, body and scene together: plants a hit, and flies the answer.

use glam::DVec3;
use support::anything::{Kind, plant};
use support::planting::Planted;
use support::proto::projectile_spec::Launch;
use support::proto::{InterceptRequest, InterceptResponse, Outcome, Shot, Strategy};
use support::random::{Random, cases};
use support::{flight, referee, simulator, to_json, vector, wire};

use crate::harness::{Engine, check_share};

/// The request that flies `shot` as a given aim.
fn sent_back(request: &InterceptRequest, shot: &Shot) -> InterceptRequest {
    let mut back = InterceptRequest { aim: shot.direction, ..request.clone() };
    let spec = back.projectile.as_mut().unwrap();
    if !matches!(spec.launch, Some(Launch::Hitscan(_))) {
        spec.launch = Some(Launch::Speed(simulator::muzzle_speed(request, shot)));
    }
    back.shooter.as_mut().unwrap().delay = shot.launch_time;
    back
}

/// The hit is true, and as a given aim it is a true hit that is no later.
fn is_true(planted: &Planted, response: &InterceptResponse) -> Result<bool, String> {
    let shot = response.attempt();
    referee::check(&planted.request, shot)?;
    let back = sent_back(&planted.request, shot);
    let flown = Engine::new().call(back.clone()).map_err(|error| error.to_string())?;
    let late =
        flown.attempt().launch_time + flown.attempt().flight_time - shot.launch_time - shot.flight_time;
    if flown.outcome() != Outcome::Hit || late > 1e-6 {
        return Err(format!("sent back as an aim, it gets {}", to_json(&flown)));
    }
    referee::check(&back, flown.attempt())
        .map_err(|fault| format!("sent back as an aim, {fault}"))
        .map(|()| true)
}

/// `min_speed` never throws harder to get past a wall or a stop, so such a plant is not a shot of that launch.
fn is_slower_and_ruled_out(planted: &Planted) -> bool {
    let request = &planted.request;
    request.projectile.as_ref().unwrap().launch == Some(Launch::MinSpeed(true)) && {
        let response = Engine::new().call(request.clone()).unwrap_or_default();
        [Outcome::Blocked, Outcome::OutOfTraverse].contains(&response.outcome())
            && simulator::muzzle_speed(request, response.attempt()) < planted.speed
    }
}

#[test]
fn direct_shots() {
    let mut planted = cases(1000, |random| plant(random, Kind::Direct));
    let drawn = planted.len();
    planted.retain(|planted| !is_slower_and_ruled_out(planted));
    println!("{} are left out, whose slowest shot is ruled out", drawn - planted.len());
    assert!(planted.len() >= drawn * 97 / 100);
    check_share(&planted, 0.999, is_true);
}

#[test]
fn a_target_that_is_moved_far_off_or_high_up_mostly_gets_a_verdict() {
    let moved = |random: &mut Random| {
        let mut request = plant(random, Kind::Direct).request;
        let from = vector(request.shooter.as_ref().unwrap().position);
        let up = -vector(request.projectile.as_ref().unwrap().gravity).normalize_or(DVec3::NEG_Y);
        let target = request.target.as_mut().unwrap();
        let way = vector(target.position) - from;
        target.position =
            wire(from + if random.chance(0.5) { 4.0 * way } else { way + 1.5 * way.length() * up });
        request
    };
    // Of the flights that have a formula, and of the rest: those with no hit, and those that ran out.
    let (engine, mut counts) = (Engine::new(), [[0; 2]; 2]);
    for request in cases(400, moved) {
        let response = engine.call(request.clone()).unwrap();
        let counts = &mut counts[usize::from(response.strategy() == Strategy::Shooting)];
        match response.outcome() {
            Outcome::Hit => referee::check(&request, response.hit()).unwrap(),
            outcome => *counts = [counts[0] + 1, counts[1] + usize::from(outcome == Outcome::IterationLimit)],
        }
    }
    let [[by_formula, formulas_out], [flown, flown_out]] = counts;
    println!("{formulas_out} of {by_formula} with a formula run out, and {flown_out} of {flown} without");
    assert!(formulas_out <= by_formula / 200 && flown_out <= flown / 12);
}

/// What a missile does after that depends on where a game's ticks fall, so no HIT is promised for it.
fn goes_through_the_centre(planted: &Planted) -> bool {
    let path = flight::target_path(&planted.request, planted.launch_time + planted.flight_time + 0.1);
    let flown = flight::fly(&planted.request, &planted.shot(), Some(&path), planted.flight_time);
    let offsets: Vec<_> =
        flown.points.iter().map(|&(time, point)| (time, point - path(planted.launch_time + time))).collect();
    planted.request.projectile.as_ref().unwrap().stepping.is_none()
        && offsets.windows(2).any(|pair| {
            let ((before, from), (after, to)) = (pair[0], pair[1]);
            let (way, speed) = (to - from, from.distance(to) / (after - before));
            from.dot(way) <= 0.0 && to.dot(way) > 0.0 && from.reject_from(way).length() < 1e-3 * speed
        })
}

#[test]
fn missiles() {
    let drawn = cases(200, |random| plant(random, Kind::Homing));
    let (hollow, planted): (Vec<_>, Vec<_>) = drawn.into_iter().partition(goes_through_the_centre);
    assert!(hollow.len() <= planted.len() / 24);
    if !hollow.is_empty() {
        println!("Planted missiles that first go through a hollow centre, of which none need be found:");
        check_share(&hollow, 0.0, is_true);
    }
    let late = std::cell::Cell::new(0);
    check_share(&planted, 0.995, |planted, response| {
        let shot = response.attempt();
        let delay = planted.request.shooter.as_ref().unwrap().delay;
        let took = |launch_time: f64, flight_time: f64| launch_time + flight_time - delay;
        let is_late =
            took(shot.launch_time, shot.flight_time) > 1.1 * took(planted.launch_time, planted.flight_time);
        late.update(|late| late + usize::from(is_late));
        is_true(planted, response)
    });
    println!("{} are over a tenth later than the planted missile", late.get());
    assert!(late.get() <= planted.len() / 100);
}

#[test]
fn a_missile_that_is_only_just_known_still_hits_as_an_aim() {
    let request =
        support::message(serde_json::from_str(include_str!("../data/stalling_missile.json")).unwrap());
    let response = Engine::new().call(InterceptRequest::clone(&request)).unwrap();
    assert_eq!(Engine::new().call(sent_back(&request, response.hit())).unwrap().outcome(), Outcome::Hit);
}

#[test]
fn one_bounce() {
    check_share(&cases(200, |random| plant(random, Kind::Bouncing(1))), 0.985, is_true);
}

#[test]
fn two_or_three_bounces() {
    let plant = |random: &mut Random| {
        let bounces = 2 + random.below(2);
        plant(random, Kind::Bouncing(bounces))
    };
    check_share(&cases(100, plant), 0.95, is_true);
}
