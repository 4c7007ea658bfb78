//! The choice of flight.

use glam::DVec3;

use super::basic_forces::BasicForces;
use super::curve::{Curve, CurveKind};
use super::guidance::Guidance;
use super::integrator::DenseOutput;
use super::linear::{Law, LinearFlight};
use super::reach::{Reach, Thrust};
use super::simulated::Simulated;
use super::start::Start;
use super::trial::TrialFlight;
use crate::budget::WorkBudget;
use crate::mount::Muzzle;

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

    /// With any steady push.
    #[inline(always)]
    pub fn gravity(&self) -> DVec3 {
        match self {
            Self::Linear(flight) => flight.gravity,
            Self::Quadratic(flight) => flight.gravity,
            Self::Simulated(flight) => flight.forces.basic.gravity,
        }
    }

    /// Seconds, if it is moved tick by tick.
    pub fn tick(&self) -> Option<f64> {
        match self {
            Self::Linear(LinearFlight { law: Law::Stepped(stepped), .. }) => Some(stepped.tick),
            Self::Simulated(flight) => flight.ticks.map(|ticks| ticks.tick),
            _ => None,
        }
    }

    /// The longest flight that is followed.
    pub fn longest(&self) -> f64 {
        match self {
            Self::Simulated(flight) => flight.ticks.map_or(f64::INFINITY, |ticks| ticks.longest().max(0.0)),
            _ => f64::INFINITY,
        }
    }

    #[inline(always)]
    pub fn thrust(&self) -> Thrust {
        match self {
            Self::Linear(flight) => flight.thrust,
            Self::Quadratic(flight) => flight.thrust,
            Self::Simulated(flight) => flight.forces.basic.thrust,
        }
    }

    #[inline(always)]
    pub fn wind(&self) -> DVec3 {
        match self {
            Self::Linear(flight) => flight.wind,
            Self::Quadratic(flight) => flight.wind,
            Self::Simulated(flight) => flight.forces.basic.wind,
        }
    }

    /// The curve of one shot or leg up to `until`, well within `tolerance`. Only a simulated flight is guided,
    /// or counts a leg's age against its burn time.
    #[inline(always)]
    pub fn fly(
        &self,
        start: Start,
        guidance: Option<Guidance<'_>>,
        until: f64,
        tolerance: f64,
        work: &WorkBudget<'_>,
    ) -> Curve<'_> {
        let Start { muzzle, direction, .. } = start;
        match self {
            Self::Linear(flight) => Curve::new(CurveKind::Exact { flight, muzzle, direction }, until),
            Self::Quadratic(flight) => {
                let output = DenseOutput::new(flight, muzzle, direction, until, tolerance, work);
                let known_until = output.known_until();
                Curve::new(CurveKind::Integrated(Box::new(output)), until).doubted_after(known_until)
            }
            Self::Simulated(flight) => {
                let (steps, known_until) = flight.fly(start, guidance, until, tolerance, work);
                Curve::new(CurveKind::Simulated(Box::new(steps)), until).doubted_after(known_until)
            }
        }
    }

    /// The sphere that fits the reach around one shot at `time`, unless that is too stiff to fly.
    pub fn reach(&self, start: Start, time: f64, tolerance: f64, work: &WorkBudget<'_>) -> Option<Reach> {
        Some(match self {
            Self::Linear(flight) => flight.reach(&start.muzzle, time),
            Self::Quadratic(flight) => flight.arrival(start, time, tolerance, work)?.reach,
            Self::Simulated(flight) => flight.arrival(start, time, tolerance, work)?.reach,
        })
    }

    /// An upper bound on the sag of every shot from the muzzle of `start`.
    pub fn sag(&self, start: &Start, from: f64, to: f64) -> f64 {
        match self {
            Self::Linear(flight) => flight.sag(&start.muzzle, from, to),
            Self::Quadratic(flight) => flight.sag(start, from, to),
            Self::Simulated(flight) => flight.sag(start, from, to),
        }
    }

    /// About the most that can accelerate a projectile at rest at this place in the world.
    pub fn pull_at(&self, position: DVec3) -> f64 {
        let others = match self {
            Self::Simulated(flight) => flight.forces.bounds(position, 0.0, 0.0).acceleration,
            _ => 0.0,
        };
        self.steady_pull() + others
    }

    /// The most that gravity and thrust can accelerate it.
    pub fn steady_pull(&self) -> f64 {
        self.gravity().length() + self.thrust().acceleration
    }

    /// An upper bound on the speed up to `time` of a shot that leaves at `speed`, which may be infinite.
    pub fn speed_bound(&self, speed: f64, time: f64) -> f64 {
        match self {
            Self::Simulated(flight) if !flight.forces.others.is_empty() => f64::INFINITY,
            _ => {
                speed + 2.0 * self.wind().length() + self.steady_pull() * (time + self.tick().unwrap_or(0.0))
            }
        }
    }

    /// Likewise while it is also within `distance` of the muzzle, where gravity can have done only so much work.
    pub fn speed_bound_within(&self, speed: f64, time: f64, distance: f64) -> f64 {
        let (bound, pull) = (self.speed_bound(speed, time), self.gravity().length());
        if bound.is_infinite() || self.thrust().acceleration > 0.0 || self.wind() != DVec3::ZERO {
            return bound;
        }
        bound.min(self.speed_bound((speed * speed + 2.0 * pull * distance).sqrt(), 0.0))
    }

    /// The highest muzzle speed that is worth trying along the direction of `start`.
    pub fn top_speed(&self, start: &Start) -> f64 {
        if let Self::Simulated(flight) = self { flight.top_speed(start) } else { f64::INFINITY }
    }

    /// Roughly how far a shot has gone. This scales the allowance for rounding.
    #[inline(always)]
    pub fn travel(&self, muzzle: Muzzle, time: f64) -> f64 {
        let speed = muzzle.speed + (muzzle.inherited.abs() + self.wind().abs()).max_element();
        let acceleration = self.gravity().abs().max_element() + self.thrust().acceleration;
        muzzle.radius_after((speed + acceleration * time) * time)
    }
}
