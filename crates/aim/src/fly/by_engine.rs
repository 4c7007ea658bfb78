//! Ends a leg with the ticks in which a physics engine bounces it, where that engine can be followed.

use glam::DVec3;

use super::caster::{ShapeCaster, Waypoint};
use crate::context::{Aim, LaunchFrame};
use crate::flight::{ContactRule, Flight, Impact, Leg, Start};
use crate::scene::{Part, Piece, Solid};

/// In radii. Godot loses its way once a ball's centre is inside anything but a plane.
const GODOTS_DEPTH: f64 = 0.9;

/// How closely a flight follows its engine's bounces.
#[derive(Clone, Copy)]
pub enum Contacts<'f, 'a> {
    /// Not at all, which makes its end a smoother function of its launch.
    AtTheTouch,
    ByEngine,
    /// Also makes sure that nothing else is met during a bounce.
    Checked(&'f ShapeCaster<'a>),
}

pub struct ByEngine<'f, 'a> {
    pub frame: &'f LaunchFrame<'a>,
    pub aim: &'f Aim,
    /// Of the leg.
    pub start: Start,
    pub impact: Impact,
    pub piece: Piece<'a>,
    pub contacts: Contacts<'f, 'a>,
}

impl ByEngine<'_, '_> {
    /// Gives a tail to a leg that ends at its touch, and returns the velocity at the end of that.
    pub fn bounce(&self, leg: &mut Leg<'_>, is_doubtful: &mut bool) -> Option<DVec3> {
        let Self { frame, impact, .. } = self;
        let Flight::Simulated(flight) = &frame.problem.projectile.flight else { return None };
        if let Contacts::AtTheTouch = self.contacts {
            return None;
        }
        // A point is no body that an engine could bounce, so a game sweeps that by itself.
        let ticks =
            flight.ticks.filter(|ticks| ticks.contact != ContactRule::AtTheTouch && impact.radius > 0.0)?;
        frame.work.charge(8 * u64::from(ticks.substeps));
        let found = flight.rebound(self.start, frame.guidance(self.aim), (&leg.curve, leg.length), impact);
        let Some((from, rebound)) = found.filter(|found| self.meets_nothing_else(leg, &found.1.path)) else {
            *is_doubtful = true;
            return None;
        };
        *is_doubtful |= ticks.contact == ContactRule::Godot
            && rebound.depth > GODOTS_DEPTH * impact.radius
            && !matches!(self.piece.part(), Part::Solid(Solid::HalfSpace { .. }));
        let end = |(index, place): (u32, DVec3)| {
            (leg.start + from + f64::from(index) * ticks.tick, leg.origin + place)
        };
        (leg.length, leg.tail) = (from, (1..).zip(rebound.path).map(end).collect());
        Some(rebound.velocity)
    }

    /// Each point of the `path` is first lifted out of the surface that it bounces on.
    fn meets_nothing_else(&self, leg: &Leg<'_>, path: &[DVec3]) -> bool {
        let (Impact { position, normal, radius, .. }, origin) =
            (self.impact, self.frame.pivot() + leg.origin);
        let lifted = |place: DVec3| Waypoint {
            position: origin + place + normal * (position - place).dot(normal).max(0.0),
            time: self.frame.launch_time + leg.start + leg.length,
        };
        let mut moves = std::iter::once(&position).chain(path).zip(path);
        let Contacts::Checked(caster) = self.contacts else { return true };
        moves.all(|(&from, &to)| caster.cast(lifted(from), lifted(to), radius).is_none())
    }
}
