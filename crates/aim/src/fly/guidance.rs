//! Traces a missile as it turns toward its target, by the midpoint method.
//!
//! Guidance switches between turning flat out and holding on, so a higher order would gain little.

use glam::DVec3;

use crate::context::{Aim, LaunchFrame};
use crate::flight::{Flight, Forces};
use crate::problem::Homing;

/// In steps' angles: the fraction of the range that a step may cover, and its longest time in seconds.
const CLOSING: f64 = 3.0;
const LONGEST: f64 = 10.0;
/// A missile that circles for longer than this many steps is given up on.
const MAX_STEPS: u32 = 20_000;
/// Within this fraction of touching it has gone through the target, and no longer steers.
const THROUGH: f64 = 0.2;

/// A missile in flight. Its position is relative to the pivot at launch.
#[derive(Clone, Copy)]
pub struct Missile {
    pub time: f64,
    pub position: DVec3,
    /// From it to the target's centre.
    pub sight: DVec3,
    /// A unit vector.
    heading: DVec3,
    speed: f64,
}

struct Guidance<'f, 'a> {
    frame: &'f LaunchFrame<'a>,
    homing: &'f Homing,
    forces: &'a Forces,
    /// From the pivot to the target, at launch.
    range: f64,
}

/// `heading` turned toward `goal` by up to this `angle`, which is small.
fn turned(heading: DVec3, goal: DVec3, angle: f64) -> DVec3 {
    let aside = goal.reject_from_normalized(heading);
    let (tangent, ahead) = (angle * (1.0 + angle * angle / 3.0), goal.dot(heading));
    if ahead >= 0.0 && aside.length_squared() <= (tangent * ahead).powi(2) {
        return goal.normalize_or(heading);
    }
    let aside = aside.try_normalize().unwrap_or_else(|| heading.any_orthonormal_vector());
    (heading + aside * tangent).normalize()
}

impl Guidance<'_, '_> {
    fn acceleration(&self, time: f64, speed: f64) -> f64 {
        let (forces, thrust) = (self.forces, self.forces.basic.thrust);
        let burning = if time < thrust.burn_time { thrust.acceleration } else { 0.0 };
        burning - speed * forces.drag(speed, forces.drag_curve.factor(speed))
    }

    /// As long as `angle` allows, and up to the next moment at which the law changes.
    fn step_length(&self, missile: &Missile, last: &Missile, angle: f64) -> f64 {
        let Missile { time, speed, sight, heading, .. } = *missile;
        let (forces, homing, elapsed) = (self.forces, self.homing, time - last.time);
        let acceleration = self.acceleration(time, speed);
        let closing = if elapsed > 0.0 { sight.distance(last.sight) / elapsed } else { 0.0 }.max(speed);
        let is_on_course =
            time > homing.delay && heading.distance(last.heading) < 0.5 * homing.turn_rate * elapsed;
        let turning = if time < homing.delay {
            0.0
        } else if is_on_course {
            2.0 * heading.distance(last.heading) / elapsed
        } else {
            homing.turn_rate
        };
        let rate = turning
            // A high gain answers a swing of the line of sight that much faster.
            .max(
                closing
                    / (CLOSING.min(12.0 / homing.navigation_gain)
                        * sight.length().max(self.frame.contact_distance)),
            )
            .max(forces.drag(speed, forces.drag_curve.factor(speed)))
            .max((acceleration.abs() / self.range).sqrt());
        let to_cap = (forces.max_speed - speed) / acceleration;
        let events = [homing.delay - time, forces.basic.thrust.burn_time - time, to_cap];
        events.into_iter().filter(|&wait| wait > 1e-9).fold(angle * rate.recip().min(LONGEST), f64::min)
    }

    /// A step of up to `length`, cut short if the target swerves in it or the missile turns by much over `angle`.
    /// Across such a corner the method loses its order, and step doubling can then overlook the error.
    fn smooth_step(&self, missile: &Missile, mut length: f64, angle: f64, steers: bool) -> Missile {
        let shortest = length / 50.0;
        let swerves = |length: f64| {
            self.frame.target_sag(missile.time, missile.time + length) > missile.speed * length * angle / 8.0
        };
        while steers && length > shortest && swerves(length) {
            length /= 2.0;
        }
        let next = self.step(missile, length, steers);
        if next.heading.distance_squared(missile.heading) <= (1.5 * angle).powi(2) {
            return next;
        }
        self.frame.work.charge(2);
        self.step(missile, length.min(angle / self.homing.turn_rate), steers)
    }

    fn step(&self, missile: &Missile, length: f64, steers: bool) -> Missile {
        let Missile { time, position, sight, heading, speed } = *missile;
        let sped = |wait: f64, at: f64| {
            (speed + self.acceleration(time + length / 2.0, at) * wait).clamp(0.0, self.forces.max_speed)
        };
        let midway = sped(length / 2.0, speed);
        let target = self.frame.target_at(time + length);
        let moved = |next: DVec3| {
            // The chord of an arc, which is a little longer than the mean of its ends' directions.
            position
                + heading.midpoint(next) * (midway * length * (1.0 + heading.distance_squared(next) / 12.0))
        };
        let most = self.homing.turn_rate * length;
        let steer = |guess: DVec3| {
            let seen = target - moved(guess);
            if self.homing.navigation_gain == 0.0 {
                // Flat out, the plane of the turn is that of the middle of the step.
                let middle = || seen.midpoint(sight) + (heading - guess) * (seen.length() / 2.0);
                let is_flat_out = seen.cross(heading).length_squared()
                    > (4.0 * most).powi(2) * seen.length_squared()
                    || seen.dot(heading) < 0.0;
                return turned(heading, if is_flat_out { middle() } else { seen }, most);
            }
            let swing = sight.cross(seen)
                / (sight.length_squared() * seen.length_squared()).sqrt().max(f64::MIN_POSITIVE);
            let turn =
                (swing * self.homing.navigation_gain).cross(heading.midpoint(guess)).clamp_length_max(most);
            (heading + turn).normalize()
        };
        let heading = if steers { steer(steer(heading)) } else { heading };
        Missile {
            time: time + length,
            position: moved(heading),
            sight: target - moved(heading),
            heading,
            speed: sped(length, midway),
        }
    }
}

/// Shows `visit` the start and each step, of about `angle` radians, until it has had enough. Says whether the steps lasted.
pub fn trace(
    frame: &LaunchFrame<'_>,
    homing: &Homing,
    aim: &Aim,
    (until, angle): (f64, f64),
    mut visit: impl FnMut(&Missile) -> bool,
) -> bool {
    let Flight::Simulated(flight) = &frame.problem.projectile.flight else {
        unreachable!("homing is simulated")
    };
    let guidance = Guidance { frame, homing, forces: &flight.forces, range: frame.target_at(0.0).length() };
    let (position, velocity) = (frame.muzzle_position(aim), frame.launch_velocity(aim));
    let mut missile = Missile {
        time: 0.0,
        position,
        sight: frame.target_at(0.0) - position,
        heading: velocity.normalize_or(aim.direction),
        speed: velocity.length().min(flight.forces.max_speed),
    };
    let (mut last, mut is_through) = (missile, false);
    for _ in 0..MAX_STEPS {
        if !visit(&missile) || missile.time >= until {
            return true;
        } else if !frame.work.charge(2) {
            break;
        }
        is_through |= missile.sight.length() < THROUGH * frame.contact_distance
            && frame.problem.target.hitboxes.is_empty();
        let length =
            guidance.step_length(&missile, &last, angle).min(until - missile.time).max(until * 1e-12);
        let next =
            guidance.smooth_step(&missile, length, angle, missile.time >= homing.delay - 1e-9 && !is_through);
        if !next.position.is_finite() {
            break;
        }
        last = std::mem::replace(&mut missile, next);
    }
    false
}
