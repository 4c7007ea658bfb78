//! What becomes of one launch.

use glam::DVec3;

use super::caster::{ShapeCaster, Waypoint};
use crate::context::{Aim, LaunchFrame};
use crate::flight::Curve;
use crate::scene::{Contact, Piece};

pub struct Trajectory<'a> {
    /// It goes on past the contact, as if nothing were there.
    pub curve: Curve<'a>,
    /// The first thing that the barrel enters, or that the projectile does without bouncing off.
    pub contact: Option<Contact<'a>>,
}

impl<'a> Trajectory<'a> {
    /// Flies the shot along `aim` up to the flight time `until`.
    #[inline(always)]
    pub fn fly(frame: &LaunchFrame<'a>, aim: &Aim, until: f64) -> Self {
        Self::along(frame, aim, frame.curve(aim, until), 1.0)
    }

    /// Flies the curve of `aim` up to the fraction `end`.
    #[inline(always)]
    pub fn along(frame: &LaunchFrame<'a>, aim: &Aim, curve: Curve<'a>, end: f64) -> Self {
        let contact = if frame.problem.has_scene() { first_contact(frame, aim, &curve, end) } else { None };
        Self { curve, contact }
    }
}

/// As [`Trajectory::contact`], up to the fraction `end`.
pub fn first_contact<'a>(
    frame: &LaunchFrame<'a>,
    aim: &Aim,
    curve: &Curve<'a>,
    end: f64,
) -> Option<Contact<'a>> {
    let (caster, pivot) = (ShapeCaster::new(frame.problem, frame.work)?, frame.pivot());
    let at = |fraction| Waypoint {
        position: pivot + curve.along(fraction),
        time: frame.launch_time + fraction * curve.duration(),
    };
    let contact = |fraction: Option<f64>, position: DVec3, piece: Piece<'a>| {
        let time = fraction.unwrap_or(0.0) * curve.duration();
        let normal = piece.nearest_at(position, frame.launch_time + time).normal;
        Contact { fraction, time, position, normal, piece, gap: 2.0 * caster.skin }
    };
    let muzzle = at(0.0).position;
    if let Some((along, piece)) =
        (muzzle != pivot).then(|| caster.line(pivot, muzzle, frame.launch_time)).flatten()
    {
        return Some(contact(None, pivot.lerp(muzzle, along), piece));
    }
    if aim.is_deflected && frame.problem.projectile.bounce.is_some() {
        return curve.stop().filter(|stop| stop.fraction <= Some(end));
    }
    let (fraction, piece) = caster.follow(curve, end, frame.problem.projectile.radius, at)?;
    Some(contact(Some(fraction), at(fraction).position, piece))
}
