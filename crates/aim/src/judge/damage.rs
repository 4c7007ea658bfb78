//! The goal of doing damage: by touching a hitbox, or by a blast.

use glam::DVec3;

use super::blast::Blast;
use super::body::Body;
use super::goal::{Goal, Score};
use crate::context::{Aim, LaunchFrame, SolveContext};
use crate::flight::Curve;
use crate::fly::{Occluders, advance, first_contact};
use crate::scene::{Contact, Convex, Move};

/// A touch is timed to this fraction of the tolerance.
const TOUCH_PRECISION: f64 = 0.1;
/// A shot is flown this many of the body's radii past its aim point, which may be on the very surface.
const OVERSHOOT: f64 = 4.0;

pub struct Damage<'a> {
    pub body: Body<'a>,
    pub blast: Option<Blast<'a>>,
    /// Whether it bursts before it can touch the body.
    bursts_short: bool,
}

impl<'a> Damage<'a> {
    pub fn of(context: SolveContext<'a>) -> Self {
        let projectile = &context.problem.projectile;
        let bursts_short = projectile.splash.is_some_and(|splash| splash.proximity > projectile.radius);
        Self { body: Body::of(context), blast: Blast::of(context), bursts_short }
    }

    /// The most that a blast can do.
    pub fn of_nearest_blast(&self) -> f64 {
        let blast = self.blast.as_ref().filter(|_| self.bursts_short);
        blast.map_or(1.0, |blast| blast.splash.falloff(blast.splash.proximity))
    }

    /// What a shot that comes to this hitbox does, if nothing shields it.
    pub fn of_reaching(&self, hitbox: usize) -> f64 {
        if self.bursts_short { self.of_nearest_blast() } else { self.of_touch(hitbox) }
    }

    /// What a touch of this hitbox does, in place of any blast.
    fn of_touch(&self, hitbox: usize) -> f64 {
        self.body.hitboxes[hitbox].value * self.blast.as_ref().map_or(1.0, |blast| blast.splash.direct_damage)
    }

    /// The fraction of the curve at which it first comes to a hitbox, and which.
    pub fn first_touch(&self, frame: &LaunchFrame<'_>, curve: &Curve<'_>) -> Option<(f64, usize)> {
        let (duration, rotation) = (curve.duration(), frame.problem.target.rotation.as_deref());
        let sag = |from: f64, to: f64| {
            let ends = || [from, to].map(|fraction| frame.relative(curve, fraction));
            curve.sag(from, to)
                + frame.target_sag(from * duration, to * duration)
                + rotation.map_or(0.0, |rotation| rotation.sag(ends(), (to - from) * duration))
        };
        advance(
            // What lies still is not touched.
            curve.stop().and_then(|stop| stop.fraction).unwrap_or(1.0),
            TOUCH_PRECISION * frame.problem.limits.tolerance,
            frame.work,
            |fraction| frame.on_body(curve, fraction),
            sag,
            |from, to, sag| self.body.sweep(Move::between(from, to), sag),
        )
    }

    /// Scores a shot that is flown for the whole of `curve`.
    pub fn score_along(&self, frame: &LaunchFrame<'a>, aim: Aim, curve: Curve<'a>) -> Score<'a> {
        self.score_flown(frame, aim, &curve, |end| first_contact(frame, &aim, &curve, end))
    }

    /// Likewise, where `contact_by` gives the first contact up to a fraction of the curve.
    pub fn score_flown(
        &self,
        frame: &LaunchFrame<'a>,
        aim: Aim,
        curve: &Curve<'a>,
        contact_by: impl FnOnce(f64) -> Option<Contact<'a>>,
    ) -> Score<'a> {
        let (problem, duration) = (frame.problem, curve.duration());
        let is_certain = frame.is_certain(&aim, curve);
        let latest = curve.known_until().min(problem.limits.max_time);
        let counts = |fraction: f64| is_certain && fraction * duration <= latest;
        let touch = self.first_touch(frame, curve).filter(|touch| counts(touch.0));
        let contact = contact_by(touch.map_or(1.0, |touch| touch.0));
        let timed = |fraction: f64| {
            Score::unmet(
                frame,
                Aim { flight_time: fraction * curve.duration(), ..aim },
                curve.along(fraction),
            )
        };
        let mut score = match touch {
            Some((fraction, _)) => Score { arrives: true, ..timed(fraction) },
            None if aim.flight_time > 0.0 && aim.flight_time <= duration => {
                Score::unmet(frame, aim, curve.at(aim.flight_time))
            }
            None => Score::unmet(frame, aim, frame.curve(&aim, aim.flight_time).along(1.0)),
        };
        let touched = touch.filter(|_| contact.is_none());
        let nearest =
            |fraction, index: usize| self.body.hitboxes[index].solid.nearest(frame.on_body(curve, fraction));
        let is_reached = touched.is_some_and(|(_, index)| self.body.hitboxes[index].value > 0.0);
        // Even what bursts short can leave the muzzle touching the body.
        let struck_box = touched.filter(|&(fraction, index)| {
            !(is_reached && self.bursts_short) || nearest(fraction, index).distance <= self.body.radius
        });
        let is_direct = is_reached && struck_box.is_some();
        score.hitbox = struck_box.map(|(fraction, index)| {
            (index, problem.target.turned(nearest(fraction, index).normal, score.aim.impact_time()))
        });
        score.damage = Some(struck_box.map_or(0.0, |(_, index)| self.of_touch(index)));
        (score.contact, score.blocked) = (contact, !is_reached && (contact.is_some() || touched.is_some()));

        let projectile = &problem.projectile;
        let fuse_ends = (duration == projectile.fuse).then_some(1.0);
        let bursts_at = match (contact, &projectile.bounce) {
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
        let centre = pivot + frame.target_at(burst.aim.flight_time);
        let damage = if is_direct { 0.0 } else { blast.damage(&self.body, centre, point, time) };
        if damage > 0.0 {
            score = Score { arrives: true, damage: Some(damage), contact, hitbox: score.hitbox, ..burst };
        } else if is_reached && !is_direct {
            // It burst short, and too far off or behind cover. If it was cover, that is what blocks it.
            let cover = blast.cover(&self.body, centre, point, time);
            let contact = cover.map(|piece| Contact {
                fraction: Some(fraction),
                time: burst.aim.flight_time,
                position: point,
                normal: piece.nearest_at(point, time).normal,
                piece,
                gap: 0.0,
            });
            score = Score { arrives: contact.is_some(), blocked: contact.is_some(), contact, ..score };
        }
        Score {
            burst_point: Some(pivot + burst.end),
            friend: struck.or_else(|| {
                blast.endangered(
                    point,
                    contact.map_or(DVec3::ZERO, |contact| contact.normal),
                    time,
                    &Occluders::default(),
                )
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
