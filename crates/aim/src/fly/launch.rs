//! The curve that a launch leads to, whether it flies free, bounces or homes.

use glam::DVec3;

use super::bounce;
use crate::context::{Aim, LaunchFrame};
use crate::flight::{Curve, Flight, Start};
use crate::problem::Launch;
use crate::roots::bisect;

/// A sensitive flight is flown again with errors this many times smaller, and compared at so many times.
const FINER: f64 = 32.0;
const COMPARISONS: u32 = 24;

impl<'a> LaunchFrame<'a> {
    /// From the projectile to the aim point at the end of the flight, if nothing stops it.
    pub fn miss_distance(&self, aim: &Aim) -> f64 {
        self.curve(aim, aim.flight_time).along(1.0).distance(self.target_at(aim.flight_time))
    }

    /// The whole of a shot's flight, however far it misses by.
    pub fn whole_curve(&self, aim: &Aim) -> Curve<'a> {
        self.curve_beyond(aim, self.problem.longest_flight(), self.beam_length())
    }

    /// How far a beam is followed: a thousand times the target's distance, or with no target a million units.
    pub fn beam_length(&self) -> f64 {
        let problem = self.problem;
        1e3 * if problem.has_target() {
            self.target_at(0.0).length() + problem.forecast_radius()
        } else {
            1e3
        }
    }

    /// The curve of the shot along `aim` if nothing stops it, known up to the flight time `until`.
    #[inline(always)]
    pub fn curve(&self, aim: &Aim, until: f64) -> Curve<'a> {
        self.curve_beyond(aim, until, 0.0)
    }

    /// Likewise, but a beam, which takes no time, goes `beyond` the aim point by that distance.
    #[inline(always)]
    pub fn curve_beyond(&self, aim: &Aim, until: f64, beyond: f64) -> Curve<'a> {
        let problem = self.problem;
        if let Launch::Hitscan = problem.projectile.launch {
            let Start { muzzle, origin, .. } = self.start(aim.speed, aim.direction);
            let length = (self.target_at(0.0).dot(aim.direction) + beyond).max(muzzle.radius_after(0.0));
            return Curve::beam(origin + muzzle.position(aim.direction), origin + aim.direction * length);
        }
        if aim.is_deflected || matches!(problem.projectile.flight, Flight::Simulated(_)) {
            Self::simulated(*self, *aim, until)
        } else {
            self.free_flight(aim, until, problem.limits.tolerance)
        }
    }

    /// It takes copies, so that the commonest shot can keep its own in registers.
    #[inline(never)]
    fn simulated(self, aim: Aim, until: f64) -> Curve<'a> {
        self.verified(&aim, until, |tolerance| self.sketch(&aim, until, tolerance))
    }

    /// A projectile's curve to any `tolerance`, and unverified: good for a trial, and not for the judge.
    pub fn sketch(&self, aim: &Aim, until: f64, tolerance: f64) -> Curve<'a> {
        if aim.is_deflected && self.problem.projectile.bounce.is_some() {
            bounce::fly(self, aim, until, tolerance)
        } else {
            self.free_flight(aim, until, tolerance)
        }
    }

    #[inline(always)]
    fn free_flight(&self, aim: &Aim, until: f64, tolerance: f64) -> Curve<'a> {
        let start = self.start(aim.speed, aim.direction);
        let curve =
            self.problem.projectile.flight.fly(start, self.guidance(aim), until, tolerance, self.work);
        if start.origin == DVec3::ZERO { curve } else { curve.shifted(start.origin) }
    }

    /// The curve that `fly` gives for a tolerance. A missile or a planet can magnify an error past its estimate,
    /// so such a flight is known only for as long as a much finer one agrees with it.
    pub(super) fn verified(&self, aim: &Aim, until: f64, fly: impl Fn(f64) -> Curve<'a>) -> Curve<'a> {
        let (tolerance, homes) = (self.problem.limits.tolerance, self.guidance(aim).is_some());
        let first = fly(tolerance);
        if !matches!(&self.problem.projectile.flight, Flight::Simulated(flight) if flight.is_sensitive(homes))
        {
            return first;
        }
        let fine = fly(tolerance / FINER);
        // The finer flight is the one that is kept. A search asks for more agreement than that needs, so that its
        // answer still passes when it is sent back as an aim, and is flown in other steps.
        let allowed = tolerance * if self.problem.given.is_some() { 4.0 } else { 1.0 };
        let agrees = |time: f64| first.at(time).distance_squared(fine.at(time)) <= allowed * allowed;
        let time = |index: u32| until * f64::from(index) / f64::from(COMPARISONS);
        let parted = (1..=COMPARISONS).find(|&index| !agrees(time(index)));
        let known_until =
            parted.map_or(f64::INFINITY, |index| bisect([time(index - 1), time(index)], 30, agrees)[0]);
        fine.doubted_after(known_until)
    }
}
