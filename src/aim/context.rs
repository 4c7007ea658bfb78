//! A problem as seen from the pivot at the moment of launch.

use glam::DVec3;

use super::budget::WorkBudget;
use super::flight::Curve;
use super::motion::{Accelerating, Motion};
use super::mount::Muzzle;
use super::numbers::{direction_of, rounding_error};
use super::problem::{Launch, Problem};

/// One way to fire.
#[derive(Clone, Copy, Debug)]
pub struct Aim {
    pub launch_time: f64,
    pub flight_time: f64,
    /// A unit vector.
    pub direction: DVec3,
    /// The muzzle speed.
    pub speed: f64,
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
    /// The widest miss of it that can still be a hit.
    pub touching: f64,
    pub motion: &'a dyn Motion,
    pub work: &'a WorkBudget<'a>,
}

impl<'a> SolveContext<'a> {
    /// Aims at the centre of a target that moves by `motion`.
    #[inline(always)]
    pub fn new(problem: &'a Problem<'a>, motion: &'a dyn Motion, work: &'a WorkBudget<'a>) -> Self {
        Self { problem, origin: problem.target.position, touching: problem.touching_distance(), motion, work }
    }

    #[inline(always)]
    pub fn launching_at(self, launch_time: f64) -> LaunchFrame<'a> {
        let shooter = &self.problem.shooter;
        LaunchFrame {
            problem: self.problem,
            motion: self.motion,
            work: self.work,
            touching: self.touching,
            launch_time,
            // Positions are subtracted first: they can be far larger than their difference.
            target_origin: (self.origin - shooter.position) - shooter.displacement(launch_time),
        }
    }

    /// Aims at the point that keeps this `offset` from the present one, and must be met exactly.
    pub fn offset_by(self, offset: DVec3) -> Self {
        Self { origin: self.origin + offset, touching: self.problem.limits.tolerance, ..self }
    }

    /// Aims at a fixed point in the world.
    pub fn fixed_at(self, origin: DVec3) -> Self {
        Self { origin, motion: &Accelerating::AT_REST, ..self }.offset_by(DVec3::ZERO)
    }

    /// Where the target is in the world, `time` after time zero.
    pub fn target_at(&self, time: f64) -> DVec3 {
        self.origin + self.motion.displacement(time)
    }
}

/// Here positions are relative to the pivot, and times are flight times.
#[derive(Clone, Copy)]
pub struct LaunchFrame<'a> {
    pub problem: &'a Problem<'a>,
    pub motion: &'a dyn Motion,
    pub work: &'a WorkBudget<'a>,
    pub touching: f64,
    pub launch_time: f64,
    /// Where the target was at time zero.
    pub target_origin: DVec3,
}

impl<'a> LaunchFrame<'a> {
    /// Where the pivot is in the world.
    pub fn pivot(&self) -> DVec3 {
        self.problem.shooter.position + self.problem.shooter.displacement(self.launch_time)
    }

    #[inline(always)]
    pub fn target_at(&self, time: f64) -> DVec3 {
        self.target_origin + self.motion.displacement(self.launch_time + time)
    }

    #[inline]
    pub fn target_sag(&self, from: f64, to: f64) -> f64 {
        self.motion.sag(self.launch_time + from, self.launch_time + to)
    }

    #[inline(always)]
    pub fn muzzle(&self, speed: f64) -> Muzzle {
        self.problem.shooter.muzzle(speed, self.problem.projectile.inherit_velocity)
    }

    #[inline(always)]
    pub fn aim(&self, flight_time: f64, toward: DVec3, speed: f64) -> Aim {
        let direction = direction_of(toward).unwrap_or_else(|| self.problem.shooter.resting_direction());
        Aim { launch_time: self.launch_time, flight_time, direction, speed }
    }

    pub fn launch_velocity(&self, aim: &Aim) -> DVec3 {
        match self.problem.projectile.launch {
            Launch::Hitscan => DVec3::ZERO,
            _ => self.muzzle(aim.speed).inherited + aim.direction * aim.speed,
        }
    }

    /// From the projectile to the aim point at the end of the flight, if nothing stops it.
    pub fn miss_distance(&self, aim: &Aim) -> f64 {
        self.curve(aim, aim.flight_time).along(1.0).distance(self.target_at(aim.flight_time))
    }

    /// Whether a projectile that is at `position` after `time` is within the least range of the pivot.
    #[inline(always)]
    pub fn is_too_close(&self, position: DVec3, time: f64) -> bool {
        let (shooter, least) = (&self.problem.shooter, self.problem.min_range);
        least > 0.0
            && position.distance(
                shooter.displacement(self.launch_time + time) - shooter.displacement(self.launch_time),
            ) < least
    }

    /// The whole of a shot's flight, however far it misses by.
    pub fn whole_curve(&self, aim: &Aim) -> Curve<'a> {
        /// A beam is followed to this many times the target's distance.
        const BEAM_REACH: f64 = 1e3;
        let until = self.problem.projectile.lifetime.min(self.problem.limits.max_time);
        self.curve_beyond(
            aim,
            until,
            BEAM_REACH * (self.target_at(0.0).length() + self.problem.forecast_radius()),
        )
    }

    /// From the aim point to the projectile, at this fraction of its curve.
    #[inline]
    pub fn relative(&self, curve: &Curve<'_>, fraction: f64) -> DVec3 {
        curve.along(fraction) - self.target_at(fraction * curve.duration())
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

    /// The curve of the shot along `aim` if nothing stops it, known up to the flight time `until`.
    #[inline(always)]
    pub fn curve(&self, aim: &Aim, until: f64) -> Curve<'a> {
        self.curve_beyond(aim, until, 0.0)
    }

    /// Likewise, but a beam, which takes no time, goes `beyond` the aim point by that distance.
    #[inline(always)]
    pub fn curve_beyond(&self, aim: &Aim, until: f64, beyond: f64) -> Curve<'a> {
        let muzzle = self.muzzle(aim.speed);
        if let Launch::Hitscan = self.problem.projectile.launch {
            let length = (self.target_at(0.0).dot(aim.direction) + beyond).max(muzzle.radius_after(0.0));
            return Curve::beam(muzzle.position(aim.direction), aim.direction * length);
        }
        let tolerance = self.problem.limits.tolerance;
        self.problem.projectile.flight.fire(muzzle, aim.direction, until, tolerance, self.work)
    }
}
