//! What becomes of one launch.

use glam::DVec3;

use super::caster::{Caster, Waypoint};
use crate::aim::context::{Aim, LaunchFrame};
use crate::aim::flight::Curve;
use crate::aim::scene::Piece;

pub struct Trajectory<'a> {
    /// It goes on past the contact, as if nothing were there.
    pub curve: Curve<'a>,
    /// The first thing that the barrel or the projectile enters.
    pub contact: Option<Contact<'a>>,
}

#[derive(Clone, Copy)]
pub struct Contact<'a> {
    /// How far along the curve it is. `None` if the barrel is stopped, and nothing flies.
    pub fraction: Option<f64>,
    /// Seconds after the launch.
    pub time: f64,
    /// Of the projectile's centre, in the world.
    pub position: DVec3,
    /// A unit vector out of the surface.
    pub normal: DVec3,
    pub piece: Piece<'a>,
    /// A thin shot is stopped this far short of a surface, or less.
    pub gap: f64,
}

impl Contact<'_> {
    /// A point there that is surely outside the surface, on the side that the shot came from.
    pub fn outside(&self) -> DVec3 {
        self.position + self.normal * self.gap
    }
}

impl<'a> Trajectory<'a> {
    /// Flies the shot along `aim` up to the flight time `until`.
    #[inline(always)]
    pub fn fly(frame: &LaunchFrame<'a>, aim: &Aim, until: f64) -> Self {
        Self::along(frame, frame.curve(aim, until), 1.0)
    }

    /// Flies a curve up to the fraction `end`.
    #[inline(always)]
    pub fn along(frame: &LaunchFrame<'a>, curve: Curve<'a>, end: f64) -> Self {
        let contact = frame.problem.surroundings.and_then(|_| first_contact(frame, &curve, end));
        Self { curve, contact }
    }
}

fn first_contact<'a>(frame: &LaunchFrame<'a>, curve: &Curve<'_>, end: f64) -> Option<Contact<'a>> {
    let (caster, pivot) = (Caster::new(frame.problem, frame.work)?, frame.pivot());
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
    let (fraction, piece) = caster.follow(curve, end, frame.problem.projectile.radius, at)?;
    Some(contact(Some(fraction), at(fraction).position, piece))
}
