//! The curve that one shot follows.

use glam::DVec3;

use super::integrator::DenseOutput;
use super::linear::LinearFlight;
use crate::aim::mount::Muzzle;

/// Positions are relative to the pivot. They are asked for by the fraction of the way from launch to
/// the end, in time, so that a beam, which takes no time, has a curve too.
pub struct Curve<'a> {
    kind: CurveKind<'a>,
    duration: f64,
}

enum CurveKind<'a> {
    Beam { start: DVec3, end: DVec3 },
    Exact { flight: &'a LinearFlight, muzzle: Muzzle, direction: DVec3 },
    Integrated(DenseOutput<'a>),
}

impl<'a> Curve<'a> {
    pub fn beam(start: DVec3, end: DVec3) -> Self {
        Self { kind: CurveKind::Beam { start, end }, duration: 0.0 }
    }

    pub(super) fn exact(flight: &'a LinearFlight, muzzle: Muzzle, direction: DVec3, duration: f64) -> Self {
        Self { kind: CurveKind::Exact { flight, muzzle, direction }, duration }
    }

    pub(super) fn integrated(output: DenseOutput<'a>, duration: f64) -> Self {
        Self { kind: CurveKind::Integrated(output), duration }
    }

    pub fn duration(&self) -> f64 {
        self.duration
    }

    #[inline(always)]
    pub fn along(&self, fraction: f64) -> DVec3 {
        let time = fraction * self.duration;
        match &self.kind {
            CurveKind::Beam { start, end } => start.lerp(*end, fraction),
            CurveKind::Exact { flight, muzzle, direction } => {
                let reach = flight.reach(muzzle, time);
                reach.centre + *direction * reach.radius
            }
            CurveKind::Integrated(output) => output.position(time),
        }
    }

    /// As [`crate::aim::motion::Motion::sag`], between two fractions of the way.
    pub fn sag(&self, from: f64, to: f64) -> f64 {
        let (from, to) = (from * self.duration, to * self.duration);
        match &self.kind {
            CurveKind::Beam { .. } => 0.0,
            CurveKind::Exact { flight, muzzle, .. } => flight.sag(muzzle, from, to),
            CurveKind::Integrated(output) => output.sag(from, to),
        }
    }

    /// How far from the truth a position may be, rounding aside.
    pub fn error(&self) -> f64 {
        match &self.kind {
            CurveKind::Beam { .. } | CurveKind::Exact { .. } => 0.0,
            CurveKind::Integrated(output) => output.error(),
        }
    }
}
