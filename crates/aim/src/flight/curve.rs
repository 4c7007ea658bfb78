//! The curve that one shot follows.

use glam::DVec3;

use super::integrator::DenseOutput;
use super::linear::LinearFlight;
use super::simulated::Steps;
use crate::motion::{Polyline, line_through};
use crate::mount::Muzzle;
use crate::scene::Contact;

/// Seconds over which a velocity is measured.
const MOMENT: f64 = 1e-5;

/// Positions are relative to the pivot. They are asked for by the fraction of the way from launch to
/// the end, in time, so that a beam, which takes no time, has a curve too.
pub struct Curve<'a> {
    kind: CurveKind<'a>,
    duration: f64,
}

pub(super) enum CurveKind<'a> {
    Beam {
        start: DVec3,
        end: DVec3,
    },
    Exact {
        flight: &'a LinearFlight,
        muzzle: Muzzle,
        direction: DVec3,
    },
    Integrated(DenseOutput<'a>),
    Simulated(Box<Steps<'a>>),
    /// With how far from the truth it may be.
    Traced(Polyline, f64),
    Joined(Box<Legs<'a>>),
}

/// A flight between two contacts. The projectile then lies still until the next leg begins.
pub struct Leg<'a> {
    /// Seconds after the launch.
    pub start: f64,
    /// How much of the curve is flown, in seconds.
    pub length: f64,
    pub origin: DVec3,
    pub curve: Curve<'a>,
}

/// At least one leg, and the contacts that end them.
#[derive(Default)]
pub struct Legs<'a> {
    pub legs: Vec<Leg<'a>>,
    pub bounces: Vec<Contact<'a>>,
    /// The contact at which it does not bounce.
    pub stop: Option<Contact<'a>>,
}

impl Leg<'_> {
    /// At a time after the launch.
    pub fn at(&self, time: f64) -> DVec3 {
        self.origin + self.curve.at((time - self.start).min(self.length).max(0.0))
    }
}

impl Legs<'_> {
    pub fn at(&self, time: f64) -> DVec3 {
        self.legs[self.legs.partition_point(|leg| leg.start <= time).max(1) - 1].at(time)
    }

    /// How far the corners stray from the chord, and the legs from the corners.
    fn sag(&self, from: f64, to: f64) -> f64 {
        let chord = line_through((from, self.at(from)), (to, self.at(to)));
        let (mut corners, mut legs) = (0.0_f64, 0.0_f64);
        for leg in &self.legs {
            for time in
                [leg.start, leg.start + leg.length].into_iter().filter(|&time| from < time && time < to)
            {
                corners = corners.max(leg.at(time).distance(chord(time)));
            }
            let (first, last) = ((from - leg.start).max(0.0), (to - leg.start).min(leg.length));
            if first < last {
                legs = legs.max(leg.curve.sag_between(first, last));
            }
        }
        corners + legs
    }
}

impl<'a> Curve<'a> {
    #[inline(always)]
    pub(super) fn new(kind: CurveKind<'a>, duration: f64) -> Self {
        Self { kind, duration }
    }

    pub fn beam(start: DVec3, end: DVec3) -> Self {
        Self::new(CurveKind::Beam { start, end }, 0.0)
    }

    pub fn traced(line: Polyline, error: f64, duration: f64) -> Self {
        Self::new(CurveKind::Traced(line, error), duration)
    }

    pub fn joined(legs: Legs<'a>, duration: f64) -> Self {
        Self::new(CurveKind::Joined(Box::new(legs)), duration)
    }

    #[cold]
    pub fn shifted(self, origin: DVec3) -> Self {
        let length = self.duration;
        Self::joined(
            Legs { legs: vec![Leg { start: 0.0, length, origin, curve: self }], ..Legs::default() },
            length,
        )
    }

    pub fn duration(&self) -> f64 {
        self.duration
    }

    #[inline(always)]
    pub fn along(&self, fraction: f64) -> DVec3 {
        match &self.kind {
            CurveKind::Beam { start, end } => start.lerp(*end, fraction),
            _ => self.at(fraction * self.duration),
        }
    }

    /// At a time after its start.
    #[inline(always)]
    pub fn at(&self, time: f64) -> DVec3 {
        match &self.kind {
            CurveKind::Beam { end, .. } => *end,
            CurveKind::Exact { flight, muzzle, direction } => {
                let reach = flight.reach(muzzle, time);
                reach.centre + *direction * reach.radius
            }
            CurveKind::Integrated(output) => output.position(time),
            CurveKind::Simulated(steps) => steps.position(time),
            CurveKind::Traced(line, _) => line.at(time),
            CurveKind::Joined(legs) => legs.at(time),
        }
    }

    /// By a difference of the second order, which looks back where it can.
    pub fn velocity(&self, time: f64) -> DVec3 {
        let step = if time >= 2.0 * MOMENT { -MOMENT } else { MOMENT };
        (4.0 * self.at(time + step) - 3.0 * self.at(time) - self.at(time + 2.0 * step)) / (2.0 * step)
    }

    /// The velocity that a bounce at `time` turns, and the time at which the flight goes on.
    pub fn interrupt(&self, time: f64) -> (DVec3, f64) {
        if let CurveKind::Simulated(steps) = &self.kind {
            steps.interrupt(time)
        } else {
            (self.velocity(time), time)
        }
    }

    /// As [`crate::motion::Motion::sag`], between two fractions of the way.
    pub fn sag(&self, from: f64, to: f64) -> f64 {
        self.sag_between(from * self.duration, to * self.duration)
    }

    /// Likewise between two times.
    pub fn sag_between(&self, from: f64, to: f64) -> f64 {
        match &self.kind {
            CurveKind::Beam { .. } => 0.0,
            CurveKind::Exact { flight, muzzle, .. } => flight.sag(muzzle, from, to),
            CurveKind::Integrated(output) => output.sag(from, to),
            CurveKind::Simulated(steps) => steps.sag(from, to),
            CurveKind::Traced(line, _) => line.sag(from, to),
            CurveKind::Joined(legs) => legs.sag(from, to),
        }
    }

    /// How far from the truth a position may be, rounding aside.
    #[inline]
    pub fn error(&self) -> f64 {
        match &self.kind {
            CurveKind::Beam { .. } | CurveKind::Exact { .. } => 0.0,
            CurveKind::Integrated(output) => output.error(),
            CurveKind::Simulated(steps) => steps.error(),
            CurveKind::Traced(_, error) => *error,
            CurveKind::Joined(joined) => joined.legs.iter().map(|leg| leg.curve.error()).sum(),
        }
    }

    /// Whether its error is that of a trace, which is not held to the tolerance.
    pub fn is_traced(&self) -> bool {
        matches!(self.kind, CurveKind::Traced(..))
    }

    pub fn bounces(&self) -> &[Contact<'a>] {
        if let CurveKind::Joined(legs) = &self.kind { &legs.bounces } else { &[] }
    }

    /// Where a curve that was flown with its bounces comes to a stop.
    pub fn stop(&self) -> Option<Contact<'a>> {
        if let CurveKind::Joined(legs) = &self.kind { legs.stop } else { None }
    }
}
