//! Every sag bound holds against dense sampling. Bracketing and the line of fire rest on them.

use std::sync::Arc;

use glam::DVec3;

use super::random::{between, scale, vector};
use crate::budget::WorkBudget;
use crate::flight::{
    Attractor, BasicForces, Damping, DragCurve, Flight, Forces, Law, LinearFlight, Simulated, Spin, Start,
    Stepped, Thrust, UpdateRule,
};
use crate::motion::{Accelerating, Motion, Route, Turn, Walk, Walker};
use crate::mount::{Muzzle, Shooter};
use crate::rng::Rng;
use crate::rotation::Rotation;
use crate::scene::{Obstacle, Scene, SceneView, Shape, Solid};

const CASES: u64 = 400;
const SAMPLES: u32 = 400;

/// How far `at` strays from its chord, by the measure `size`.
fn sampled_sag<T: Copy + std::ops::Sub<Output = T> + std::ops::Mul<f64, Output = T>>(
    at: impl Fn(f64) -> T,
    (from, to): (f64, f64),
    size: impl Fn(T) -> f64,
) -> f64 {
    let (start, shift) = (at(from), at(to) - at(from));
    let fractions = (0..=SAMPLES).map(|step| f64::from(step) / f64::from(SAMPLES));
    fractions
        .map(|fraction| size(at(from + (to - from) * fraction) - start - shift * fraction))
        .fold(0.0, f64::max)
}

fn stretch(rng: &mut Rng) -> (f64, f64) {
    let from = if rng.uniform() < 0.3 { 0.0 } else { scale(rng, 0.01, 10.0) };
    (from, from + scale(rng, 0.005, 10.0))
}

#[test]
fn motions() {
    let work = WorkBudget::new(u64::MAX, &|| None);
    let solid = Solid::HalfSpace { point: DVec3::NEG_Y * 3.0, normal: DVec3::Y };
    let scene = Scene::new(None, vec![Obstacle::still(String::new(), Shape::Solid(solid))]);
    for seed in 0..CASES {
        let rng = &mut Rng::new(seed);
        let velocity = vector(rng, 10.0);
        let waypoints: Vec<_> = (0..scale(rng, 1.0, 300.0) as usize).map(|_| vector(rng, 3.0)).collect();
        let walker = Walker {
            velocity,
            up: DVec3::Y,
            max_sidestep: 45.0,
            gravity: 9.8,
            step_height: 0.0,
            jump_speed: 4.0,
            half_axis: DVec3::ZERO,
            plane_normal: DVec3::ZERO,
        };
        let motions: [&dyn Motion; 4] = [
            &Accelerating { velocity, acceleration: vector(rng, 10.0) },
            &Turn::new(velocity, vector(rng, 1.0).normalize(), between(rng, -700.0, 700.0)),
            &Route::new(DVec3::ZERO, &waypoints, scale(rng, 1.0, 100.0), seed % 2 == 0),
            &Walk::new(&walker, DVec3::ZERO, 0.5, Some(SceneView::new(&scene, &[])), &work),
        ];
        for (kind, motion) in motions.into_iter().enumerate() {
            let (from, to) = stretch(rng);
            let seen = sampled_sag(|time| motion.displacement(time), (from, to), DVec3::length);
            assert!(seen <= motion.sag(from, to) + 1e-10, "seed {seed}, motion {kind}");
        }
    }
}

fn muzzle_and_thrust(rng: &mut Rng) -> (Muzzle, Thrust) {
    let shooter = Shooter { velocity: vector(rng, 20.0), barrel_length: 1.0, ..Shooter::default() };
    let acceleration = if rng.uniform() < 0.5 { 0.0 } else { scale(rng, 1.0, 100.0) };
    (
        shooter.muzzle(0.0, scale(rng, 1.0, 300.0), 1.0),
        Thrust { acceleration, burn_time: scale(rng, 0.1, 20.0) },
    )
}

#[test]
fn the_reach_of_linear_flights() {
    use crate::flight::Operation::{Drag, Gravity, Move};
    let orders = [
        [Gravity, Drag, Move],
        [Drag, Gravity, Move],
        [Gravity, Move, Drag],
        [Drag, Move, Gravity],
        [Move, Gravity, Drag],
        [Move, Drag, Gravity],
    ];
    for seed in 0..CASES {
        let rng = &mut Rng::new(seed);
        let ((muzzle, thrust), drag) = (muzzle_and_thrust(rng), scale(rng, 1e-3, 5.0));
        let ordered = |damping| UpdateRule::Ordered(orders[seed as usize % orders.len()], damping);
        let rules = [
            ordered(Damping::Subtractive),
            ordered(Damping::Reciprocal),
            UpdateRule::DampedOnceATick,
            UpdateRule::Verlet,
        ];
        let stepped = rules.map(|rule| {
            Law::Stepped(Box::new(
                Stepped::new(rule, scale(rng, 0.005, 0.1), 1 + seed as u32 % 5, drag).unwrap(),
            ))
        });
        for (kind, law) in [Law::Vacuum, Law::LinearDrag(drag)].into_iter().chain(stepped).enumerate() {
            let thrust =
                if kind < 2 { thrust } else { Thrust { acceleration: 0.0, burn_time: f64::INFINITY } };
            let flight = LinearFlight { law, gravity: vector(rng, 20.0), wind: vector(rng, 10.0), thrust };
            let (from, to) = stretch(rng);
            let reach = |time| {
                Some(flight.reach(&muzzle, time)).map(|reach| reach.centre.extend(reach.radius)).unwrap()
            };
            let seen = sampled_sag(reach, (from, to), |off| off.truncate().length() + off.w.abs());
            assert!(seen <= flight.sag(&muzzle, from, to) + 1e-10, "seed {seed}, law {kind}");
        }
    }
}

#[test]
fn shots_under_quadratic_drag() {
    let work = WorkBudget::new(u64::MAX, &|| None);
    for seed in 0..CASES {
        let rng = &mut Rng::new(seed);
        let ((muzzle, thrust), linear) = (muzzle_and_thrust(rng), between(rng, -0.5, 0.5).max(0.0));
        let (gravity, wind) = (vector(rng, 20.0), vector(rng, 10.0));
        let flight = Flight::Quadratic(BasicForces {
            gravity,
            wind,
            thrust,
            linear,
            quadratic: scale(rng, 1e-5, 0.05),
        });
        let (from, to) = stretch(rng);
        let curve = flight.fly(Start::new(muzzle, vector(rng, 1.0).normalize()), None, to, 1e-7, &work);
        let seen = sampled_sag(|fraction| curve.along(fraction), (from / to, 1.0), DVec3::length);
        assert!(seen <= curve.sag(from / to, 1.0) + 1e-8, "seed {seed}");
    }
}

#[test]
fn simulated_shots_and_what_a_turning_body_sees_of_a_line() {
    let work = WorkBudget::new(u64::MAX, &|| None);
    for seed in 0..CASES {
        let rng = &mut Rng::new(seed);
        let ((muzzle, thrust), quadratic) = (muzzle_and_thrust(rng), scale(rng, 1e-5, 0.01));
        let planet = Attractor { centre: vector(rng, 100.0), strength: scale(rng, 1e2, 1e4), radius: 10.0 };
        let forces = Forces {
            basic: BasicForces {
                gravity: vector(rng, 20.0),
                wind: vector(rng, 10.0),
                thrust,
                linear: 0.0,
                quadratic,
            },
            drag_curve: DragCurve::default(),
            thinning: DVec3::ZERO,
            friction: 0.0,
            max_speed: scale(rng, 20.0, 1000.0),
            others: vec![Arc::new(planet), Arc::new(Spin { up: DVec3::Y, lift: 0.3, curve: 0.2 })],
        };
        let (flight, (from, to)) =
            (Flight::Simulated(Box::new(Simulated { forces, ticks: None })), stretch(rng));
        let curve = flight.fly(Start::new(muzzle, vector(rng, 1.0).normalize()), None, to, 1e-3, &work);
        let seen = sampled_sag(|time| curve.at(time), (from, to), DVec3::length);
        assert!(seen <= curve.sag_between(from, to) + 1e-8, "seed {seed}");

        let rotation = Rotation { axis: vector(rng, 1.0).normalize(), rate: between(rng, -200.0, 200.0) };
        let (start, velocity) = (vector(rng, 10.0), vector(rng, 30.0));
        let seen =
            sampled_sag(|time| rotation.after(-time) * (start + velocity * time), (from, to), DVec3::length);
        assert!(
            seen <= rotation.sag([from, to].map(|time| start + velocity * time), to - from) + 1e-8,
            "seed {seed}"
        );
    }
}
