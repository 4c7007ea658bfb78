//! A target's shape, as a projectile meets it. Positions are relative to the target's centre.

use std::borrow::Cow;

use glam::DVec3;

use crate::budget::WorkBudget;
use crate::context::SolveContext;
use crate::problem::{Hitbox, Problem};
use crate::roots::POLISH;
use crate::scene::{Convex, Move, Solid};

/// A ball with no size is touched within this fraction of the tolerance, which any root is.
const POINT: f64 = 0.75;

pub struct Body<'a> {
    /// A target that has none is one sphere.
    pub hitboxes: Cow<'a, [Hitbox]>,
    /// The projectile's.
    pub radius: f64,
    /// The projectile's centre is no farther off than this when it touches.
    pub bound: f64,
    work: &'a WorkBudget<'a>,
}

impl<'a> Body<'a> {
    pub fn of(context: SolveContext<'a>) -> Self {
        let Problem { target, projectile, limits, .. } = context.problem;
        let ball = || {
            let radius = target.radius.max(POINT * limits.tolerance - projectile.radius);
            vec![Hitbox {
                id: String::new(),
                solid: Solid::Capsule { start: DVec3::ZERO, end: DVec3::ZERO, radius },
                value: 1.0,
            }]
        };
        let hitboxes = if target.hitboxes.is_empty() { ball().into() } else { Cow::from(&target.hitboxes) };
        // With some width, so that it cannot slip through a hitbox that is flat.
        let radius = projectile.radius.max(limits.tolerance * POLISH);
        Self {
            hitboxes,
            radius,
            bound: context.contact_distance + radius - projectile.radius,
            work: context.work,
        }
    }

    /// The fraction of a move at which a projectile, fattened by `extra`, first touches a hitbox, and which.
    pub fn sweep(&self, path: Move, extra: f64) -> Option<(f64, usize)> {
        self.work.charge(2 * self.hitboxes.len() as u64);
        let touch =
            |(index, hitbox): (usize, &Hitbox)| Some((hitbox.solid.sweep(path, self.radius + extra)?, index));
        self.hitboxes.iter().enumerate().filter_map(touch).min_by(|one, other| one.0.total_cmp(&other.0))
    }

    /// The distance from `point` to the nearest part that is not a shield, and that part's nearest point.
    pub fn nearest(&self, point: DVec3) -> (f64, DVec3) {
        self.work.charge(self.hitboxes.len() as u64);
        let parts = self
            .hitboxes
            .iter()
            .filter(|hitbox| hitbox.value > 0.0)
            .map(|hitbox| hitbox.solid.nearest(point));
        parts
            .min_by(|one, other| one.distance.total_cmp(&other.distance))
            .map_or((f64::INFINITY, point), |nearest| (nearest.distance.max(0.0), nearest.point(point)))
    }
}
