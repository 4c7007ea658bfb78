//! The goal of doing damage: by touching a hitbox, or by a blast.

use glam::DVec3;

use super::blast::Blast;
use super::body::Body;
use super::goal::{Goal, Score};
use crate::context::{Aim, LaunchFrame, SolveContext};
use crate::flight::Curve;
use crate::fly::{Trajectory, advance};
use crate::scene::{Convex, Move};

/// A touch is timed to this fraction of the tolerance.
const TOUCH_PRECISION: f64 = 0.1;
/// A shot is flown this many of the body's radii past its aim point, which may be on the very surface.
const OVERSHOOT: f64 = 4.0;

pub struct Damage<'a> {
    pub body: Body<'a>,
    pub blast: Option<Blast<'a>>,
}

impl<'a> Damage<'a> {
    pub fn of(context: SolveContext<'a>) -> Self {
        Self { body: Body::of(context), blast: Blast::of(context) }
    }

    /// What a touch of this hitbox does, in place of any blast.
    pub fn of_touch(&self, hitbox: usize) -> f64 {
        self.body.hitboxes[hitbox].value * self.blast.as_ref().map_or(1.0, |blast| blast.splash.direct_damage)
    }

    fn first_touch(&self, frame: &LaunchFrame<'_>, curve: &Curve<'_>) -> Option<(f64, usize)> {
        let sag = |from: f64, to: f64| {
            curve.sag(from, to) + frame.target_sag(from * curve.duration(), to * curve.duration())
        };
        // A trace must go in deeper than it can be off.
        let doubt = if curve.is_traced() { curve.error() } else { 0.0 };
        let cast = |from, to, sag: f64| self.body.sweep(Move::between(from, to), sag - doubt);
        advance(
            // What lies still is not touched.
            curve.stop().and_then(|stop| stop.fraction).unwrap_or(1.0),
            TOUCH_PRECISION * frame.problem.limits.tolerance,
            frame.work,
            |fraction| frame.relative(curve, fraction),
            sag,
            cast,
        )
    }

    /// Scores a shot that is flown for the whole of `curve`.
    pub fn score_along(&self, frame: &LaunchFrame<'a>, aim: Aim, curve: Curve<'a>) -> Score<'a> {
        // A flight that is less certain than the tolerance shows nothing.
        let allowed = if curve.is_traced() { self.body.bound } else { frame.problem.limits.tolerance };
        let certain = curve.error() + frame.rounding(&aim) <= allowed;
        let duration = curve.duration();
        let counts = |fraction: f64| certain && fraction * duration <= frame.problem.limits.max_time;
        let touch = self.first_touch(frame, &curve).filter(|touch| counts(touch.0));
        let Trajectory { curve, contact } =
            Trajectory::along(frame, &aim, curve, touch.map_or(1.0, |touch| touch.0));
        let timed = |fraction: f64| {
            Score::unmet(
                frame,
                Aim { flight_time: fraction * curve.duration(), ..aim },
                curve.along(fraction),
            )
        };
        let mut score = match touch {
            Some((fraction, _)) => Score { arrives: true, ..timed(fraction) },
            None => Score::unmet(frame, aim, frame.curve(&aim, aim.flight_time).along(1.0)),
        };
        let touched = touch.filter(|_| contact.is_none());
        let is_direct = touched.is_some_and(|(_, index)| self.body.hitboxes[index].value > 0.0);
        score.hitbox = touched.map(|(fraction, index)| {
            (index, self.body.hitboxes[index].solid.nearest(frame.relative(&curve, fraction)).normal)
        });
        score.damage = Some(touched.map_or(0.0, |(_, index)| self.of_touch(index)));
        (score.contact, score.blocked) = (contact, !is_direct && (contact.is_some() || touched.is_some()));

        let projectile = &frame.problem.projectile;
        let fuse_ends = (duration == projectile.fuse).then_some(1.0);
        let bursts_at = match (contact, projectile.bounce()) {
            (None, _) => touched.map(|touch| touch.0).or(fuse_ends),
            (Some(contact), None) => contact.fraction,
            // It was meant to get there directly, and where it would bounce to is another shot's business.
            (Some(_), Some(_)) if !aim.is_deflected => None,
            (Some(contact), Some(_)) if projectile.fuse.is_finite() => contact.fraction.and(fuse_ends),
            (Some(contact), Some(_)) => contact.fraction,
        };
        let bursts_at = bursts_at.filter(|&fraction| counts(fraction));
        let (Some(blast), Some(fraction)) = (&self.blast, bursts_at) else { return score };
        let (burst, pivot) = (timed(fraction), frame.pivot());
        let (point, time) =
            (contact.map_or(pivot + burst.end, |contact| contact.outside()), burst.aim.impact_time());
        let struck = contact.map(|contact| contact.piece).filter(|piece| piece.is_friendly());
        let damage = if is_direct {
            0.0
        } else {
            blast.damage(&self.body, pivot + frame.target_at(burst.aim.flight_time), point, time)
        };
        if damage > 0.0 {
            score = Score { arrives: true, damage: Some(damage), contact, hitbox: score.hitbox, ..burst };
        }
        Score {
            burst_point: Some(pivot + burst.end),
            friend: struck.or_else(|| {
                blast.endangered(point, contact.map_or(DVec3::ZERO, |contact| contact.normal), time)
            }),
            blocked: score.blocked && struck.is_none(),
            ..score
        }
    }
}

impl<'a> Goal<'a> for Damage<'a> {
    /// Scores a shot that was aimed at a point on or in the body, or at a surface near it.
    fn score(&self, frame: &LaunchFrame<'a>, aim: Aim) -> Score<'a> {
        let beyond =
            OVERSHOOT * self.body.bound + self.blast.as_ref().map_or(0.0, |blast| blast.splash.radius);
        let longer = (beyond / frame.target_at(aim.flight_time).length()).min(1.0);
        let (until, fuse) = (aim.flight_time * (1.0 + longer), frame.problem.projectile.fuse);
        // Whatever has a fuse bursts in the end, even if it has passed the body.
        let until = if fuse <= frame.problem.limits.max_time { fuse } else { until };
        self.score_along(frame, aim, frame.curve_beyond(&aim, until, beyond))
    }
}
