//! Turns a hit into a narrow miss.
//!
//! An offset at the point of impact is not enough: a shot aimed ahead of a moving target, or over
//! it on a falling arc, can still hit a moment sooner or later. So each try is flown, and the turn
//! is scaled until the closest approach of the whole flight is right.

use std::f64::consts::PI;
use std::ops::RangeInclusive;

use glam::DVec3;

use super::directions::{side_of, tilt};
use crate::context::{Aim, LaunchFrame};
use crate::fly::separation;
use crate::plane::Plane;
use crate::rng::Rng;

/// In units of the two radii: the misses that are aimed for, well inside those that are accepted.
const WANTED: RangeInclusive<f64> = 1.7..=2.8;
/// These lie inside the promised 1.5 to 3, to leave room for error.
const ACCEPTED: RangeInclusive<f64> = 1.55..=2.95;
/// A stop or a slow target can rule a side out, so this many are tried, evenly round the shot.
const SIDES: u32 = 6;
/// The miss is nearly linear in the angle, so two or three tries are usual.
const TRIES_A_SIDE: u32 = 10;

pub fn turn_aside(frame: &LaunchFrame<'_>, hit: Aim, rng: &mut Rng) -> Aim {
    let problem = frame.problem;
    let wanted = WANTED.start() + (WANTED.end() - WANTED.start()) * rng.uniform();
    let first_side = rng.uniform();
    let distance = frame.target_at(hit.flight_time).length();
    let plane = problem
        .plane
        .as_deref()
        .copied()
        .or(Some(Plane { normal: DVec3::Z }).filter(|_| in_xy_plane(frame, &hit)));
    // Where no narrow miss exists, as at point-blank range, the one nearest to it.
    let mut fallback = (f64::INFINITY, hit);

    for side in 0..if plane.is_some() { 2 } else { SIDES } {
        let side = if let Some(plane) = plane {
            plane.across(hit.direction) * if (first_side < 0.5) == (side == 0) { 1.0 } else { -1.0 }
        } else {
            side_of(hit.direction, first_side + f64::from(side) / f64::from(SIDES))
        };
        let mut angle = (wanted * problem.radii()).atan2(distance);
        let (mut too_little, mut too_much) = (0.0, PI);
        for _ in 0..TRIES_A_SIDE {
            let direction = problem.shooter.restrain(hit.launch_time, tilt(hit.direction, side, angle));
            let aim = Aim { direction, ..hit };
            let passes = closest_approach(frame, &aim) / problem.radii();
            if ACCEPTED.contains(&passes) {
                return aim;
            }
            // A miss that is too wide is still a miss, and so beats one that is too narrow.
            let fault = if passes > 1.0 { (passes / wanted).ln().abs() } else { 1e3 - passes };
            if fault < fallback.0 {
                fallback = (fault, aim);
            }
            *if passes < wanted { &mut too_little } else { &mut too_much } = angle;
            let scaled = angle * (wanted / passes).min(8.0);
            angle =
                if too_little < scaled && scaled < too_much { scaled } else { too_little.midpoint(too_much) };
        }
    }
    fallback.1
}

/// Whether this may be a 2D game that has not said so, in which a shot that misses only in z would hit.
fn in_xy_plane(frame: &LaunchFrame<'_>, aim: &Aim) -> bool {
    let problem = frame.problem;
    let flight = &problem.projectile.flight;
    let target = |time| frame.target_at(time);
    let vectors = [problem.shooter.position, problem.shooter.velocity, flight.gravity(), flight.wind()];
    vectors.iter().chain(&[target(0.0), target(aim.flight_time), aim.direction]).all(|vector| vector.z == 0.0)
}

/// How near the shot comes to the target in twice its flight time, or in its life if that is less.
fn closest_approach(frame: &LaunchFrame<'_>, aim: &Aim) -> f64 {
    let problem = frame.problem;
    let curve = frame.curve(aim, (2.0 * aim.flight_time).min(problem.projectile.lifetime));
    separation::closest_approach(frame, &curve, 1.0).1
}
