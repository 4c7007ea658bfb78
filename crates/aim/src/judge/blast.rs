//! What a burst reaches. Positions are in the world, and times count from time zero.

use glam::DVec3;

use super::body::Body;
use crate::budget::WorkBudget;
use crate::context::SolveContext;
use crate::fly::{Occluders, ShapeCaster, Waypoint};
use crate::problem::Splash;
use crate::scene::{Part, Piece, SceneView};

pub struct Blast<'a> {
    pub splash: Splash,
    /// `None` if nothing shields.
    caster: Option<ShapeCaster<'a>>,
    surroundings: Option<SceneView<'a>>,
    work: &'a WorkBudget<'a>,
}

impl<'a> Blast<'a> {
    pub fn of(context: SolveContext<'a>) -> Option<Self> {
        let (problem, work) = (context.problem, context.work);
        let splash = problem.projectile.splash?;
        Some(Self {
            splash,
            caster: ShapeCaster::new(problem, work).filter(|_| !splash.through_walls),
            surroundings: problem.scene(),
            work,
        })
    }

    pub fn reaches(&self, burst: DVec3, point: DVec3, time: f64, known: &Occluders<'a>) -> bool {
        let [from, to] = [burst, point].map(|position| Waypoint { position, time });
        self.caster.as_ref().is_none_or(|caster| {
            burst == point || !known.cut(caster, [from, to], 0.0, || caster.shield(burst, point, time))
        })
    }

    /// To a body whose centre is at `centre`.
    pub fn damage(&self, body: &Body<'_>, centre: DVec3, burst: DVec3, time: f64) -> f64 {
        self.damage_unless(body, centre, burst, time, |nearest| {
            !self.reaches(burst, nearest, time, &Occluders::default())
        })
    }

    /// Likewise, where `is_shielded` is asked of the body's nearest point.
    #[inline]
    pub fn damage_unless(
        &self,
        body: &Body<'_>,
        centre: DVec3,
        burst: DVec3,
        time: f64,
        is_shielded: impl FnOnce(DVec3) -> bool,
    ) -> f64 {
        let (distance, point) = body.nearest(burst - centre, time);
        let damage = self.splash.falloff(distance);
        if damage > 0.0 && distance > 0.0 && is_shielded(centre + point) { 0.0 } else { damage }
    }

    /// What shields a body that is within its radius.
    pub fn cover(&self, body: &Body<'_>, centre: DVec3, burst: DVec3, time: f64) -> Option<Piece<'a>> {
        let (distance, point) = body.nearest(burst - centre, time);
        self.caster.as_ref().filter(|_| distance <= self.splash.radius)?.shield(burst, centre + point, time)
    }

    /// A friend that it reaches. `normal` is that of the surface that it bursts on, or zero.
    pub fn endangered(
        &self,
        burst: DVec3,
        normal: DVec3,
        time: f64,
        known: &Occluders<'a>,
    ) -> Option<Piece<'a>> {
        /// In blast radii. Games differ in where they start and end a blast's line, so a friend's cover
        /// must also hold from up to this far off the surface to as far inside the friend.
        const MARGIN: f64 = 0.02;
        // The small steps sideways get round the foot of a corner that the burst is just behind.
        let (across, along) = normal.normalize_or(DVec3::Z).any_orthonormal_pair();
        let [left, right, ahead, behind] = [across, -across, along, -along].map(|way| (way + normal) / 10.0);
        let shifts = [DVec3::ZERO, normal, left, right, ahead, behind];
        self.surroundings?.friends(self.work).find(|&friend| {
            let Part::Solid(solid) = friend.part() else { return false };
            let nearest = friend.nearest_at(burst, time);
            let point = nearest.point(burst);
            let middle = solid.middle() + friend.velocity() * time;
            let margin = MARGIN * self.splash.radius;
            let reaches = |&shift: &DVec3| {
                self.reaches(
                    burst + shift * margin,
                    point.move_towards(middle, shift.length() * margin),
                    time,
                    known,
                )
            };
            nearest.distance <= self.splash.radius && shifts.iter().any(reaches)
        })
    }
}
