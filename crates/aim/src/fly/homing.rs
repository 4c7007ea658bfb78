//! A missile's curve, traced finely enough to be judged.
//!
//! The error is estimated by step doubling, and the judge asks for a touch that is deeper than that.

use super::caster::{ShapeCaster, Waypoint};
use super::guidance::trace;
use crate::context::{Aim, LaunchFrame};
use crate::flight::Curve;
use crate::motion::Polyline;
use crate::problem::Homing;

/// Radians that a step may turn by in a flight that is judged: at first, and at the least.
const FINE: f64 = 0.04;
const FINEST: f64 = 0.002;
/// Steps are shortened until the error is within this fraction of touching, and moves the touch by under this many seconds.
const PRECISION: f64 = 0.3;
const PUNCTUALITY: f64 = 0.003;
/// The same fraction, for a missile that only just clears an obstacle.
const SKIMMING: f64 = 0.002;
/// As a fraction of touching, for an estimate that is small by luck.
const LEAST_ERROR: f64 = 0.02;

struct Traced {
    line: Polyline,
    /// Its least distance from the target up to the first touch, and the time of that.
    nearest: (f64, f64),
    /// How fast that distance was then falling.
    closing: f64,
    is_complete: bool,
}

impl Traced {
    fn new(frame: &LaunchFrame<'_>, homing: &Homing, aim: &Aim, steps: (f64, f64)) -> Self {
        let (mut line, mut nearest) =
            (Polyline::starting_at(frame.muzzle_position(aim)), (f64::INFINITY, 0.0));
        let mut closing = 0.0;
        let is_complete = trace(frame, homing, aim, steps, |missile| {
            line.push(missile.time, missile.position);
            // What comes after it has touched does not matter.
            if nearest.0 > frame.contact_distance && missile.sight.length_squared() < nearest.0 * nearest.0 {
                closing = (nearest.0 - missile.sight.length()) / (missile.time - nearest.1);
                nearest = (missile.sight.length(), missile.time);
            }
            true
        });
        Self { line, nearest, closing, is_complete: is_complete || nearest.0 <= frame.contact_distance }
    }
}

#[inline(never)]
pub fn fly<'a>(frame: &LaunchFrame<'a>, homing: &Homing, aim: &Aim, until: f64) -> Curve<'a> {
    let mut angle = FINE;
    loop {
        let Traced { line, nearest, closing, is_complete } = Traced::new(frame, homing, aim, (until, angle));
        if !is_complete {
            return Curve::traced(line, f64::INFINITY, until);
        }
        // Twice the step makes four times the error, so their difference is three times this one's.
        let mut squared = 0.0_f64;
        trace(frame, homing, aim, (nearest.1, 2.0 * angle), |missile| {
            squared = squared.max(missile.position.distance_squared(line.at(missile.time)));
            true
        });
        let error = squared.sqrt();
        let curve = Curve::traced(line, error + LEAST_ERROR * frame.contact_distance, until);
        let mut wanted = (PRECISION * frame.contact_distance)
            .min(PUNCTUALITY * closing)
            .max((nearest.0 - frame.contact_distance) / 3.0);
        if error <= wanted && skims(frame, &curve, nearest.1, 2.0 * error) {
            wanted = SKIMMING * frame.contact_distance;
        }
        if error <= wanted || angle <= FINEST {
            return curve;
        }
        angle = (angle * (wanted / error).sqrt().min(0.6)).max(FINEST);
    }
}

/// Whether it is clear of the surroundings up to `time`, but by less than `margin`.
fn skims(frame: &LaunchFrame<'_>, curve: &Curve<'_>, time: f64, margin: f64) -> bool {
    let Some(caster) = ShapeCaster::new(frame.problem, frame.work).filter(|_| time > 0.0) else {
        return false;
    };
    let at = |fraction: f64| Waypoint {
        position: frame.pivot() + curve.along(fraction),
        time: frame.launch_time + fraction * curve.duration(),
    };
    let touches = |margin: f64| {
        caster.follow(curve, time / curve.duration(), frame.problem.projectile.radius + margin, at).is_some()
    };
    touches(margin) && !touches(0.0)
}
