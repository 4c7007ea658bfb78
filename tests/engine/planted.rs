//! Plants a hit, solves for it, and flies the answer in the simulator.

use support::planting::{self, Planted};
use support::proto::projectile_spec::Launch;
use support::proto::{InterceptResponse, Limits, Outcome, Strategy};
use support::random::cases;
use support::{simulator, vector};

use crate::harness::check_all;

fn using(strategy: Strategy, mut planted: Planted) -> Planted {
    planted.request.set_strategy(strategy);
    planted
}

#[test]
fn closed_form_finds_every_vacuum_shot() {
    check_all(
        &cases(20_000, |random| using(Strategy::ClosedForm, planting::vacuum_shot(random))),
        Planted::check,
    );
}

#[test]
fn bracketing_finds_every_vacuum_shot() {
    check_all(
        &cases(5000, |random| using(Strategy::Bracketing, planting::vacuum_shot(random))),
        Planted::check,
    );
}

/// Whether the target is in reach for all of `step`, just before or just after the planted hit.
fn chance_outlasts(planted: &Planted, step: f64) -> bool {
    let request = &planted.request;
    let in_reach = |time: f64| {
        let (pivot, drift) = simulator::muzzle(request, planted.launch_time, planted.direction, 0.0);
        let centre =
            simulator::fly(request.projectile.as_ref().unwrap(), pivot, drift, planted.direction, time);
        let target = simulator::target_at(request.target.as_ref().unwrap(), planted.launch_time + time);
        target.distance(centre) < planted.speed * time
    };
    let lasts =
        |sign: f64| (1..=65).all(|i| in_reach(planted.flight_time + sign * step * f64::from(i) / 64.0));
    lasts(1.0) || lasts(-1.0)
}

/// A hit must be true, and must be found wherever the strategy promises it.
fn check_stepping(planted: &Planted, response: &InterceptResponse, promised: bool) -> Result<f64, String> {
    match response.outcome() {
        _ if promised => planted.check(response),
        Outcome::Hit => simulator::check_hit(&planted.request, response.attempt()),
        _ => Ok(0.0),
    }
}

fn finds_every_lasting_chance(strategy: Strategy, step: impl Fn(&Planted) -> f64) {
    let cases = cases(5000, |random| {
        let mut planted = using(strategy, planting::vacuum_shot(random));
        planted.request.limits = Some(Limits { max_iterations: 1_000_000, ..Limits::default() });
        planted
    });
    let lasting = cases.iter().filter(|planted| chance_outlasts(planted, step(planted))).count();
    assert!(lasting > cases.len() / 3, "only {lasting} cases hold the strategy to anything");
    check_all(&cases, |planted, response| {
        check_stepping(planted, response, chance_outlasts(planted, step(planted)))
    });
}

#[test]
fn forward_integration_finds_every_chance_longer_than_its_step() {
    finds_every_lasting_chance(Strategy::ForwardIntegration, |_| 1.0 / 60.0);
}

#[test]
fn step_halving_finds_every_chance_longer_than_its_step() {
    finds_every_lasting_chance(Strategy::StepHalving, |planted| {
        let (pivot, _) = simulator::muzzle(&planted.request, planted.launch_time, planted.direction, 0.0);
        simulator::target_at(planted.request.target.as_ref().unwrap(), planted.launch_time).distance(pivot)
            / planted.speed
    });
}

#[test]
fn every_weapon_hits_every_mover() {
    let cases = cases(6000, |random| {
        let planted = planting::any_weapon(random);
        planting::with_any_launch(random, planted).place_target()
    });
    let launch = |planted: &Planted| planted.request.projectile.as_ref().unwrap().launch.unwrap();
    let kinds: std::collections::HashSet<_> =
        cases.iter().map(|case| std::mem::discriminant(&launch(case))).collect();
    assert_eq!(kinds.len(), 6, "every kind of launch is tried");

    check_all(&cases, |planted, response| {
        let miss = planted.check(response)?;
        let shot = response.attempt();
        let gravity = vector(planted.request.projectile.as_ref().unwrap().gravity);
        let up = -gravity.normalize_or_zero();
        let climb = vector(shot.launch_velocity).dot(up);
        let honoured = match launch(planted) {
            Launch::Speed(_) | Launch::SpeedRange(_) | Launch::Hitscan(_) => true,
            Launch::FlightTime(time) => shot.flight_time == time,
            Launch::Elevation(degrees) => {
                (vector(shot.direction).dot(up) - degrees.to_radians().sin()).abs() < 1e-9
            }
            Launch::ApexHeight(height) => {
                let peak = climb * climb / (2.0 * gravity.length());
                (peak - height).abs() < 1e-6 && climb <= gravity.length() * shot.flight_time + 1e-6
            }
            Launch::MinSpeed(_) => simulator::muzzle_speed(&planted.request, shot) <= planted.speed + 1e-4,
        };
        if honoured { Ok(miss) } else { Err("the launch is not the one asked for".to_owned()) }
    });
}

#[test]
fn the_stepping_strategies_work_with_every_weapon_and_mover() {
    for strategy in [Strategy::ForwardIntegration, Strategy::StepHalving] {
        let cases = cases(500, |random| using(strategy, planting::any_weapon(random).place_target()));
        let found = std::cell::Cell::new(0);
        check_all(&cases, |planted, response| {
            found.set(found.get() + usize::from(response.outcome() == Outcome::Hit));
            check_stepping(planted, response, false)
        });
        assert!(found.get() * 100 >= cases.len() * 98, "{strategy:?} found {}", found.get());
    }
}
