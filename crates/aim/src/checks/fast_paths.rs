//! The shortcut and the volley's kernel take the shots that games really send. A search would give
//! the same answers, so only the work that was spent can tell.

use glam::DVec3;

use super::random::vector;
use crate::budget::WorkBudget;
use crate::flight::{
    BasicForces, Damping, Flight, Law, LinearFlight, Operation, Stepped, Thrust, UpdateRule,
};
use crate::intercept::intercept;
use crate::motion::Accelerating;
use crate::problem::{ArcChoice, MotionKind, Problem, Target};
use crate::rng::Rng;
use crate::solution::Outcome;
use crate::strategy::Strategy;
use crate::volley::{Hits, LANES, Shots, Weapon};

/// A shot's overhead and one iteration. A search also pays for each sample.
const CLOSED_FORM_WORK: u64 = 7;
const GRAVITY: DVec3 = DVec3::new(0.0, -9.81, 0.0);

fn runner(rng: &mut Rng) -> (DVec3, DVec3) {
    (DVec3::X * 150.0 + vector(rng, 60.0).with_y(1.0), vector(rng, 5.0))
}

fn problem((position, velocity): (DVec3, DVec3), flight: Flight, arc: ArcChoice) -> Problem<'static> {
    let motion = MotionKind::Accelerating(Accelerating { velocity, acceleration: DVec3::ZERO });
    Problem { arc, ..Problem::plain(Target::ball(position, 0.5, motion), 90.0, flight) }
}

const PLAIN_SHOTS: [(DVec3, ArcChoice); 3] = [
    (DVec3::ZERO, ArcChoice::EarliestClear),
    (GRAVITY, ArcChoice::EarliestClear),
    (GRAVITY, ArcChoice::High),
];

#[test]
fn a_plain_shot_needs_no_search() {
    for (seed, (gravity, arc)) in (0..300).zip(PLAIN_SHOTS.into_iter().cycle()) {
        let problem = Problem {
            strategy: Strategy::ClosedForm,
            ..problem(runner(&mut Rng::new(seed)), Flight::vacuum(gravity), arc)
        };
        let solve = |problem: &Problem<'_>| {
            intercept(problem, &WorkBudget::new(CLOSED_FORM_WORK, &|| None))
                .map(|solution| solution.outcome)
                .ok()
        };
        assert_eq!(solve(&problem), Some(Outcome::Hit), "seed {seed}");
        let searched = Problem {
            include_alternatives: true,
            ..self::problem(runner(&mut Rng::new(seed)), Flight::vacuum(gravity), arc)
        };
        assert_eq!(solve(&Problem { strategy: Strategy::ClosedForm, ..searched }), None, "seed {seed}");
    }
}

#[test]
fn a_shot_with_quadratic_drag_is_ranged_in_a_few_trials() {
    let thrust = Thrust { acceleration: 0.0, burn_time: f64::INFINITY };
    let flight = Flight::Quadratic(BasicForces {
        gravity: GRAVITY,
        wind: DVec3::ZERO,
        thrust,
        linear: 0.0,
        quadratic: 0.002,
    });
    for (seed, arc) in (0..200).zip([ArcChoice::Low, ArcChoice::High].into_iter().cycle()) {
        let (problem, work) =
            (problem(runner(&mut Rng::new(seed)), flight.clone(), arc), WorkBudget::new(u64::MAX, &|| None));
        let solution = intercept(&problem, &work).unwrap();
        assert!(
            solution.outcome == Outcome::Hit && solution.iterations <= 7,
            "seed {seed}: {}",
            solution.iterations
        );
    }
}

#[test]
fn the_kernel_finds_every_lane_of_a_plain_volley() {
    for (seed, (gravity, arc)) in (0..30).zip(PLAIN_SHOTS.into_iter().cycle()) {
        let (rng, mut shots, mut hits) = (&mut Rng::new(seed), Shots::default(), Hits::default());
        for lane in 0..LANES {
            let (position, velocity) = runner(rng);
            shots.targets.set(lane, position);
            shots.velocities.set(lane, velocity);
        }
        Weapon::new(problem(runner(rng), Flight::vacuum(gravity), arc)).solve_together(&shots, &mut hits);
        assert_eq!(hits.found, [true; LANES], "seed {seed}");
    }
}

#[test]
fn the_kernels_find_every_lane_under_drag() {
    let (thrust, wind) = (Thrust { acceleration: 0.0, burn_time: f64::INFINITY }, DVec3::Z * 5.0);
    let linear = |law, wind| Flight::Linear(LinearFlight { law, gravity: GRAVITY, wind, thrust });
    let rule =
        UpdateRule::Ordered([Operation::Gravity, Operation::Drag, Operation::Move], Damping::Subtractive);
    let stepped = Law::Stepped(Box::new(Stepped::new(rule, 0.02, 3, 0.1).unwrap()));
    let quadratic =
        Flight::Quadratic(BasicForces { gravity: GRAVITY, wind, thrust, linear: 0.0, quadratic: 0.002 });
    let (rng, mut shots, mut hits) = (&mut Rng::new(1), Shots::default(), Hits::default());
    let flights = [linear(Law::LinearDrag(0.1), wind), linear(stepped, DVec3::ZERO), quadratic];
    for (flight, arc) in
        flights.iter().flat_map(|flight| [ArcChoice::Low, ArcChoice::High].map(|arc| (flight.clone(), arc)))
    {
        for lane in 0..LANES {
            let (position, velocity) = runner(rng);
            shots.targets.set(lane, position);
            shots.velocities.set(lane, velocity);
        }
        Weapon::new(problem(runner(rng), flight, arc)).solve_together(&shots, &mut hits);
        assert_eq!(hits.found, [true; LANES]);
    }
}
