//! A problem as seen from the pivot at the moment of launch.

use glam::DVec3;

use super::budget::WorkBudget;
use super::flight::{Curve, Flight, Law, Start};
use super::motion::{Accelerating, Motion};
use super::mount::{Muzzle, Turret};
use super::numbers::{direction_of, rounding_error};
use super::problem::{Launch, Problem};
use super::strategy::Strategy;

/// One way to fire.
#[derive(Clone, Copy, Debug)]
pub struct Aim {
    pub launch_time: f64,
    pub flight_time: f64,
    /// A unit vector.
    pub direction: DVec3,
    /// The muzzle speed.
    pub speed: f64,
    /// Whether it is flown with its bounces or its homing. If not, it is meant to get there directly.
    pub is_deflected: bool,
}

impl Aim {
    pub fn impact_time(&self) -> f64 {
        self.launch_time + self.flight_time
    }
}

/// A problem, and the point that is aimed at: the target's centre, or one that a goal offers.
#[derive(Clone, Copy)]
pub struct SolveContext<'a> {
    pub problem: &'a Problem<'a>,
    /// Where the point is at time zero.
    pub origin: DVec3,
    /// From there to the point, in the frame of a body that turns. `None` if the point follows no such body.
    pub arm: Option<DVec3>,
    /// The widest miss of it that can still be a hit.
    pub contact_distance: f64,
    pub motion: &'a dyn Motion,
    pub work: &'a WorkBudget<'a>,
    /// The launch time, if it has been chosen to hold fire until then.
    pub held_until: Option<f64>,
    /// The fraction of a `speed` launch's speed that has been chosen.
    pub power: f64,
}

impl<'a> SolveContext<'a> {
    /// Aims at the centre of a target that moves by `motion`.
    #[inline(always)]
    pub fn new(problem: &'a Problem<'a>, motion: &'a dyn Motion, work: &'a WorkBudget<'a>) -> Self {
        Self {
            problem,
            origin: problem.target.position,
            arm: problem.target.rotation.as_ref().map(|_| DVec3::ZERO),
            contact_distance: problem.contact_distance(),
            motion,
            work,
            held_until: None,
            power: 1.0,
        }
    }

    /// At the earliest moment that is left to choose.
    #[inline(always)]
    pub fn first_launch(self) -> LaunchFrame<'a> {
        self.launching_at(self.held_until.unwrap_or(self.problem.shooter.delay))
    }

    /// The turret, if the launch time is to be when it has turned.
    #[inline(always)]
    pub fn awaited_turret(self) -> Option<&'a Turret> {
        self.problem.shooter.slewing_turret().filter(|_| self.held_until.is_none())
    }

    /// With the wait and the speed that were chosen for `aim`.
    pub fn firing_as(self, aim: &Aim) -> Self {
        let Problem { shooter, projectile, .. } = self.problem;
        let power = match projectile.launch {
            Launch::Speed(most) if projectile.least_power < 1.0 => aim.speed / most,
            _ => 1.0,
        };
        Self { held_until: (shooter.max_wait > 0.0).then_some(aim.launch_time), power, ..self }
    }

    #[inline(always)]
    pub fn launching_at(self, launch_time: f64) -> LaunchFrame<'a> {
        let shooter = &self.problem.shooter;
        LaunchFrame {
            problem: self.problem,
            motion: self.motion,
            work: self.work,
            contact_distance: self.contact_distance,
            power: self.power,
            launch_time,
            arm: self.arm.filter(|&arm| arm != DVec3::ZERO),
            // Positions are subtracted first: they can be far larger than their difference.
            target_origin: (self.origin - shooter.position) - shooter.displacement(launch_time),
        }
    }

    /// Aims at the point that keeps this `offset` from the present one, turning with any body, and must be met exactly.
    pub fn offset_by(self, offset: DVec3) -> Self {
        let point = Self { contact_distance: self.problem.limits.tolerance, ..self };
        match self.arm {
            None => Self { origin: self.origin + offset, ..point },
            Some(arm) => Self { arm: Some(arm + offset), ..point },
        }
    }

    /// Aims at a fixed point in the world.
    pub fn fixed_at(self, origin: DVec3) -> Self {
        Self { origin, arm: None, motion: &Accelerating::AT_REST, ..self }.offset_by(DVec3::ZERO)
    }

    /// Where the target is in the world, `time` after time zero.
    #[inline(always)]
    pub fn target_at(&self, time: f64) -> DVec3 {
        let centre = self.origin + self.motion.displacement(time);
        self.arm.map_or(centre, |arm| centre + swung(self.problem, arm, time))
    }
}

/// Where an arm has turned to. Apart, so that the commonest shot does not carry it at every look at its target.
#[cold]
#[inline(never)]
fn swung(problem: &Problem<'_>, arm: DVec3, time: f64) -> DVec3 {
    problem.target.turned(arm, time)
}

/// Here positions are relative to the pivot, and times are flight times.
#[derive(Clone, Copy)]
pub struct LaunchFrame<'a> {
    pub problem: &'a Problem<'a>,
    pub motion: &'a dyn Motion,
    pub work: &'a WorkBudget<'a>,
    pub contact_distance: f64,
    pub power: f64,
    pub launch_time: f64,
    /// Where the target was at time zero.
    pub target_origin: DVec3,
    /// As [`SolveContext::arm`], unless that is zero.
    pub arm: Option<DVec3>,
}

impl<'a> LaunchFrame<'a> {
    /// Where the pivot is in the world.
    #[inline(always)]
    pub fn pivot(&self) -> DVec3 {
        self.problem.shooter.position + self.problem.shooter.displacement(self.launch_time)
    }

    #[inline(always)]
    pub fn target_at(&self, time: f64) -> DVec3 {
        let centre = self.target_origin + self.motion.displacement(self.launch_time + time);
        match self.arm {
            None => centre,
            Some(arm) => centre + swung(self.problem, arm, self.launch_time + time),
        }
    }

    #[inline]
    pub fn target_sag(&self, from: f64, to: f64) -> f64 {
        let swing = self.arm.zip(self.problem.target.rotation.as_deref());
        self.motion.sag(self.launch_time + from, self.launch_time + to)
            + swing.map_or(0.0, |(arm, rotation)| rotation.sag([arm; 2], to - from))
    }

    /// As [`Motion::coefficients`], for the aim point.
    #[inline(always)]
    pub fn target_coefficients(&self) -> Option<[DVec3; 2]> {
        if self.arm.is_some() { None } else { self.motion.coefficients() }
    }

    /// The strategy for this one launch time. A search over many, or over many aim points, solves a polynomial at
    /// each where there is one.
    #[inline(always)]
    pub fn strategy(&self) -> Strategy {
        let Problem { strategy, shooter, projectile, .. } = self.problem;
        let is_one_of_many = || {
            shooter.max_wait > 0.0
                || shooter.slewing_turret().is_some()
                || projectile.is_indirect()
                || self.problem.is_forecast()
        };
        let has_polynomial = || {
            matches!(&projectile.flight, Flight::Linear(flight)
                if matches!(flight.law, Law::Vacuum) && flight.thrust.acceleration == 0.0)
                && self.given_speed().is_some_and(|speed| speed > 0.0)
                && self.target_coefficients().is_some()
        };
        match strategy {
            Strategy::Bracketing | Strategy::Shooting if is_one_of_many() && has_polynomial() => {
                Strategy::ClosedForm
            }
            _ => *strategy,
        }
    }

    /// As [`Motion::top_speed`], for the aim point.
    #[inline(always)]
    pub fn target_top_speed(&self, time: f64) -> f64 {
        if self.arm.is_some() { f64::INFINITY } else { self.motion.top_speed(self.launch_time + time) }
    }

    #[inline(always)]
    pub fn start(&self, speed: f64, direction: DVec3) -> Start {
        let origin = self.problem.shooter.barrel_root(self.launch_time, direction);
        Start { muzzle: self.muzzle(speed), direction, age: 0.0, pivot: self.pivot(), origin }
    }

    #[inline(always)]
    pub fn muzzle(&self, speed: f64) -> Muzzle {
        self.problem.shooter.muzzle(self.launch_time, speed, self.problem.projectile.inherit_velocity)
    }

    #[inline(always)]
    pub fn aim(&self, flight_time: f64, toward: DVec3, speed: f64) -> Aim {
        let direction =
            direction_of(toward).unwrap_or_else(|| self.problem.shooter.resting_direction(self.launch_time));
        let direction = self.problem.in_plane(direction);
        Aim { launch_time: self.launch_time, flight_time, direction, speed, is_deflected: false }
    }

    /// Which way the barrel points for its line to go through `point`, and whether it then does.
    #[inline(always)]
    pub fn sight_through(&self, point: DVec3) -> (DVec3, bool) {
        let shooter = &self.problem.shooter;
        if shooter.muzzle_offset() == 0.0 {
            return (point, true);
        }
        shooter.turret_at(self.launch_time).map_or((point, true), |turret| turret.direction_through(point))
    }

    /// The shot whose barrel's line goes through `point`, or nearest to it.
    #[inline(always)]
    pub fn aim_through(&self, flight_time: f64, point: DVec3, speed: f64) -> Aim {
        self.aim(flight_time, self.sight_through(point).0, speed)
    }

    /// The muzzle speed, if the launch gives one.
    #[inline(always)]
    pub fn given_speed(&self) -> Option<f64> {
        if let Launch::Speed(speed) = self.problem.projectile.launch {
            Some(speed * self.power)
        } else {
            None
        }
    }

    /// Where the projectile starts.
    #[inline(always)]
    pub fn muzzle_position(&self, aim: &Aim) -> DVec3 {
        self.muzzle(aim.speed).position(aim.direction)
            + self.problem.shooter.barrel_root(self.launch_time, aim.direction)
    }

    #[inline(always)]
    pub fn launch_velocity(&self, aim: &Aim) -> DVec3 {
        match self.problem.projectile.launch {
            Launch::Hitscan => DVec3::ZERO,
            _ => self.muzzle(aim.speed).inherited + aim.direction * aim.speed,
        }
    }

    /// Whether a projectile that is at `position` after `time` is within the least range of the pivot.
    #[inline(always)]
    pub fn is_too_close(&self, position: DVec3, time: f64) -> bool {
        self.problem.min_range > 0.0 && position.distance(self.pivot_after(time)) < self.problem.min_range
    }

    /// Where the pivot has got to, `time` after the launch.
    pub fn pivot_after(&self, time: f64) -> DVec3 {
        let shooter = &self.problem.shooter;
        shooter.displacement(self.launch_time + time) - shooter.displacement(self.launch_time)
    }

    /// From the aim point to the projectile, at this fraction of its curve.
    #[inline]
    pub fn relative(&self, curve: &Curve<'_>, fraction: f64) -> DVec3 {
        curve.along(fraction) - self.target_at(fraction * curve.duration())
    }

    /// Likewise in the frame of the target's body.
    #[inline]
    pub fn on_body(&self, curve: &Curve<'_>, fraction: f64) -> DVec3 {
        self.problem
            .target
            .unturned(self.relative(curve, fraction), self.launch_time + fraction * curve.duration())
    }

    /// A flight that is less certain than the tolerance shows nothing.
    pub fn is_certain(&self, aim: &Aim, curve: &Curve<'_>) -> bool {
        curve.error_at(0.0) + self.rounding(aim) <= self.problem.limits.tolerance
    }

    /// How far rounding can have moved the projectile against the target.
    #[inline(always)]
    pub fn rounding(&self, aim: &Aim) -> f64 {
        let problem = self.problem;
        let lengths = problem.shooter.position.abs().max_element()
            + problem.target.position.abs().max_element()
            + problem.shooter.displacement(aim.launch_time).abs().max_element()
            + self.motion.travel(aim.impact_time())
            + problem.projectile.flight.travel(self.muzzle(aim.speed), aim.flight_time);
        rounding_error(lengths)
    }
}
