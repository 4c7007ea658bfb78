//! A target's shape, as a projectile meets it. Positions are relative to the target's centre.

use std::borrow::Cow;

use glam::DVec3;

use crate::budget::WorkBudget;
use crate::context::SolveContext;
use crate::problem::{Hitbox, Problem, Target};
use crate::roots::POLISH;
use crate::scene::{Convex, Move, Solid};

/// A ball with no size is touched within this fraction of the tolerance, which any root is.
const POINT: f64 = 0.75;
/// A given aim touches within this fraction of the tolerance. The rest is for the timing of the touch.
const GIVEN: f64 = 0.9;

pub struct Body<'a> {
    /// A target that has none is one sphere.
    pub hitboxes: Cow<'a, [Hitbox]>,
    /// The projectile's, as it meets a shield.
    pub radius: f64,
    /// The projectile's centre is this near to any other hitbox when it touches that, or bursts by it.
    pub reach: f64,
    /// The projectile's centre is no farther off than this when it touches.
    pub bound: f64,
    target: &'a Target,
    work: &'a WorkBudget<'a>,
}

impl<'a> Body<'a> {
    pub fn of(context: SolveContext<'a>) -> Self {
        let Problem { target, projectile, limits, given, .. } = context.problem;
        let (least, slack) = if given.is_some() { (0.0, GIVEN) } else { (POINT, 0.0) };
        // A little short, so that a blast whose radius is the same does reach. A given aim bursts no later.
        let short = limits.tolerance * if given.is_some() { 0.15 } else { 0.4 };
        let proximity = projectile.splash.map_or(0.0, |splash| splash.proximity - short);
        let ball = || {
            let radius = target.radius.max(least * limits.tolerance - projectile.radius.max(proximity));
            let solid = Solid::Capsule { start: DVec3::ZERO, end: DVec3::ZERO, radius };
            Vec::from_iter(context.problem.has_target().then_some(Hitbox {
                id: String::new(),
                solid,
                value: 1.0,
            }))
        };
        let hitboxes = if target.hitboxes.is_empty() { ball().into() } else { Cow::from(&target.hitboxes) };
        // With some width, so that it cannot slip through a hitbox that is flat.
        let radius = projectile.radius.max(limits.tolerance * POLISH);
        let reach = radius.max(projectile.radius + slack * limits.tolerance).max(proximity);
        let bound = context.contact_distance + reach - projectile.radius;
        Self { hitboxes, radius, reach, bound, target, work: context.work }
    }

    /// The fraction of a move in the body's frame at which a projectile, fattened by `extra`, first comes to a
    /// hitbox, and which.
    #[inline]
    pub fn sweep(&self, path: Move, extra: f64) -> Option<(f64, usize)> {
        self.work.charge(2 * self.hitboxes.len() as u64);
        let touch = |index: usize| {
            Some((self.hitboxes[index].solid.sweep(path, self.reach_of(index) + extra)?, index))
        };
        (0..self.hitboxes.len()).filter_map(touch).min_by(|one, other| one.0.total_cmp(&other.0))
    }

    pub fn reach_of(&self, hitbox: usize) -> f64 {
        if self.hitboxes[hitbox].value > 0.0 { self.reach } else { self.radius }
    }

    /// The distance at `time` from `point` to the nearest part that is not a shield, and that part's nearest point.
    #[inline]
    pub fn nearest(&self, point: DVec3, time: f64) -> (f64, DVec3) {
        self.work.charge(self.hitboxes.len() as u64);
        let seen = self.target.unturned(point, time);
        let parts =
            self.hitboxes.iter().filter(|hitbox| hitbox.value > 0.0).map(|hitbox| hitbox.solid.nearest(seen));
        parts
            .min_by(|one, other| one.distance.total_cmp(&other.distance))
            .map_or((f64::INFINITY, point), |nearest| {
                (nearest.distance.max(0.0), self.target.turned(nearest.point(seen), time))
            })
    }
}
