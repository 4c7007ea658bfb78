//! The choice of flight.

use glam::DVec3;

use super::basic_forces::BasicForces;
use super::curve::{Curve, CurveKind};
use super::forces::Start;
use super::integrator::DenseOutput;
use super::linear::{Law, LinearFlight};
use super::reach::Thrust;
use super::simulated::Simulated;
use crate::budget::WorkBudget;
use crate::mount::Muzzle;
use crate::numbers::direction_of;

#[derive(Clone)]
pub enum Flight {
    /// The position is linear in the launch velocity, so the reach is exactly a sphere.
    Linear(LinearFlight),
    /// Its quadratic drag is positive.
    Quadratic(BasicForces),
    Simulated(Box<Simulated>),
}

impl Flight {
    pub fn vacuum(gravity: DVec3) -> Self {
        let thrust = Thrust { acceleration: 0.0, burn_time: f64::INFINITY };
        Self::Linear(LinearFlight { law: Law::Vacuum, gravity, wind: DVec3::ZERO, thrust })
    }

    pub fn gravity(&self) -> DVec3 {
        match self {
            Self::Linear(flight) => flight.gravity,
            Self::Quadratic(flight) => flight.gravity,
            Self::Simulated(flight) => flight.forces.basic.gravity,
        }
    }

    /// The direction against gravity, or zero if there is none.
    pub fn up(&self) -> DVec3 {
        direction_of(-self.gravity()).unwrap_or_default()
    }

    pub fn thrust(&self) -> Thrust {
        match self {
            Self::Linear(flight) => flight.thrust,
            Self::Quadratic(flight) => flight.thrust,
            Self::Simulated(flight) => flight.forces.basic.thrust,
        }
    }

    pub fn wind(&self) -> DVec3 {
        match self {
            Self::Linear(flight) => flight.wind,
            Self::Quadratic(flight) => flight.wind,
            Self::Simulated(flight) => flight.forces.basic.wind,
        }
    }

    /// The curve of one shot up to `until`, well within `tolerance`.
    #[inline(always)]
    pub fn fire(
        &self,
        muzzle: Muzzle,
        direction: DVec3,
        until: f64,
        tolerance: f64,
        work: &WorkBudget<'_>,
    ) -> Curve<'_> {
        self.resume(Start { muzzle, direction, age: 0.0 }, until, tolerance, work)
    }

    /// Likewise for a leg. Only a simulated flight counts the leg's age against its burn time.
    #[inline(always)]
    pub fn resume(&self, start: Start, until: f64, tolerance: f64, work: &WorkBudget<'_>) -> Curve<'_> {
        let Start { muzzle, direction, .. } = start;
        let kind = match self {
            Self::Linear(flight) => CurveKind::Exact { flight, muzzle, direction },
            Self::Quadratic(flight) => {
                CurveKind::Integrated(DenseOutput::new(flight, muzzle, direction, until, tolerance, work))
            }
            Self::Simulated(flight) => {
                CurveKind::Simulated(Box::new(flight.fire(start, until, tolerance, work)))
            }
        };
        Curve::new(kind, until)
    }

    /// Roughly how far a shot has gone. This scales the allowance for rounding.
    pub fn travel(&self, muzzle: Muzzle, time: f64) -> f64 {
        let speed = muzzle.speed + (muzzle.inherited.abs() + self.wind().abs()).max_element();
        let acceleration = self.gravity().abs().max_element() + self.thrust().acceleration;
        muzzle.radius_after((speed + acceleration * time) * time)
    }
}
