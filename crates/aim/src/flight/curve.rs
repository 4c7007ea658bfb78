//! The curve that one shot follows.

use glam::DVec3;

use super::integrator::DenseOutput;
use super::linear::LinearFlight;
use super::simulated::Steps;
use crate::motion::line_through;
use crate::mount::Muzzle;
use crate::scene::Contact;

/// Seconds over which a velocity is measured.
const MOMENT: f64 = 1e-5;

/// Positions are relative to the pivot. They are asked for by the fraction of the way from launch to
/// the end, in time, so that a beam, which takes no time, has a curve too.
pub struct Curve<'a> {
    kind: CurveKind<'a>,
    duration: f64,
    /// Past this time it shows nothing: the steps ran out, or its error has grown too large.
    known_until: f64,
}

pub(super) enum CurveKind<'a> {
    Beam { start: DVec3, end: DVec3 },
    Exact { flight: &'a LinearFlight, muzzle: Muzzle, direction: DVec3 },
    Integrated(Box<DenseOutput<'a>>),
    Simulated(Box<Steps>),
    Joined(Box<Legs<'a>>),
}

/// A flight between two contacts. After its tail, the projectile lies still until the next leg begins.
pub struct Leg<'a> {
    /// Seconds after the launch.
    pub start: f64,
    /// How much of the curve is flown, in seconds.
    pub length: f64,
    pub origin: DVec3,
    pub curve: Curve<'a>,
    /// The ticks in which an engine bounces it: the time after the launch at which each ends, and where.
    pub tail: Vec<(f64, DVec3)>,
}

/// At least one leg, and the contacts that end them.
#[derive(Default)]
pub struct Legs<'a> {
    pub legs: Vec<Leg<'a>>,
    pub bounces: Vec<Contact<'a>>,
    /// The contact at which it does not bounce.
    pub stop: Option<Contact<'a>>,
    /// Whether it has a bounce in which its engine cannot be followed.
    pub is_doubtful: bool,
}

impl Leg<'_> {
    /// At a time after the launch.
    pub fn at(&self, time: f64) -> DVec3 {
        let end = self.start + self.length;
        let mut last = (end, self.origin + self.curve.at((time - self.start).min(self.length).max(0.0)));
        for &next in self.tail.iter().take_while(|_| time > end) {
            if time <= next.0 {
                return line_through(last, next)(time);
            }
            last = next;
        }
        last.1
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
            let times =
                [leg.start, leg.start + leg.length].into_iter().chain(leg.tail.iter().map(|tick| tick.0));
            for time in times.filter(|&time| from < time && time < to) {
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
        Self { kind, duration, known_until: f64::INFINITY }
    }

    pub fn beam(start: DVec3, end: DVec3) -> Self {
        Self::new(CurveKind::Beam { start, end }, 0.0)
    }

    /// One that is not followed at all.
    pub fn unknown() -> Self {
        Self::beam(DVec3::ZERO, DVec3::ZERO).doubted_after(0.0)
    }

    #[inline(always)]
    pub fn doubted_after(self, time: f64) -> Self {
        Self { known_until: self.known_until.min(time), ..self }
    }

    pub fn joined(legs: Legs<'a>, duration: f64) -> Self {
        let cut_short = legs.legs.iter().find(|leg| leg.curve.known_until < leg.length);
        let known_until = cut_short.map_or(f64::INFINITY, |leg| leg.start + leg.curve.known_until);
        Self::new(CurveKind::Joined(Box::new(legs)), duration).doubted_after(known_until)
    }

    #[cold]
    pub fn shifted(self, origin: DVec3) -> Self {
        let length = self.duration;
        Self::joined(
            Legs {
                legs: vec![Leg { start: 0.0, length, origin, curve: self, tail: Vec::new() }],
                ..Legs::default()
            },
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
            CurveKind::Joined(legs) => legs.sag(from, to),
        }
    }

    /// The time at which friction has stopped it, or else its duration.
    pub fn moves_until(&self) -> f64 {
        match &self.kind {
            CurveKind::Simulated(steps) => steps.end_time().min(self.duration),
            CurveKind::Joined(legs) => {
                legs.legs.last().map_or(0.0, |leg| leg.start + leg.curve.moves_until())
            }
            _ => self.duration,
        }
    }

    /// What the steps of a simulated leg take up.
    pub fn step_bytes(&self) -> usize {
        if let CurveKind::Simulated(steps) = &self.kind { steps.bytes() } else { 0 }
    }

    pub fn known_until(&self) -> f64 {
        self.known_until
    }

    /// How far from the truth its position at `time` may be, rounding aside.
    #[inline]
    pub fn error_at(&self, time: f64) -> f64 {
        match &self.kind {
            CurveKind::Beam { .. } | CurveKind::Exact { .. } => 0.0,
            _ if time > self.known_until => f64::INFINITY,
            CurveKind::Integrated(output) => output.error(),
            CurveKind::Simulated(steps) => steps.error(),
            CurveKind::Joined(joined) => joined.legs.iter().map(|leg| leg.curve.error_at(0.0)).sum(),
        }
    }

    pub fn bounces(&self) -> &[Contact<'a>] {
        if let CurveKind::Joined(legs) = &self.kind { &legs.bounces } else { &[] }
    }

    /// As [`Legs::is_doubtful`].
    pub fn is_doubtful(&self) -> bool {
        matches!(&self.kind, CurveKind::Joined(legs) if legs.is_doubtful)
    }

    /// Where a curve that was flown with its bounces comes to a stop.
    pub fn stop(&self) -> Option<Contact<'a>> {
        if let CurveKind::Joined(legs) = &self.kind { legs.stop } else { None }
    }
}
