//! Flights whose reach is known only by flying trial shots, and the bounds on integrating one.

use glam::DVec3;

use super::basic_forces::BasicForces;
use super::reach::Reach;
use super::start::Start;
use crate::budget::WorkBudget;
use crate::mount::Muzzle;

/// The fraction of the tolerance that one step's estimated error may take.
const STEP_ERROR: f64 = 1.0 / 200.0;
/// A flight's error is taken as this many times that. The estimate is for the fourth-order
/// solution, and the fifth-order one is kept, so the true error is far smaller.
pub const FLIGHT_ERROR: f64 = 40.0;
/// Relative to the distance flown. Any less would be chasing rounding.
const MIN_STEP_ERROR: f64 = 1e-15;
/// Units of work in one step.
pub const STEP_WORK: u64 = 5;
/// A drag so stiff as to need more steps than this is given up on.
pub const MAX_STEPS: u32 = 2000;

/// The reach at one time, as one shot sees it, and how it is changing.
#[derive(Clone, Copy)]
pub struct Arrival {
    pub reach: Reach,
    /// Of the centre.
    pub velocity: DVec3,
    pub acceleration: DVec3,
    /// The centre's speed is at most these two together: gravity's part, and the rest.
    pub fall: f64,
    pub drift: f64,
    /// Of the radius, a second.
    pub growth: f64,
    /// The fraction of the airspeed that is being lost, a second.
    pub drag: f64,
}

impl Arrival {
    /// To the second order.
    pub fn radius_after(&self, wait: f64) -> f64 {
        self.reach.radius + self.growth * wait * (1.0 - self.drag * wait / 2.0)
    }
}

pub trait TrialFlight {
    /// A law that is near enough for a first guess.
    fn law(&self) -> &BasicForces;

    fn max_speed(&self) -> f64 {
        f64::INFINITY
    }

    /// For one shot, unless it is too stiff to fly.
    fn arrival(&self, start: Start, time: f64, tolerance: f64, work: &WorkBudget<'_>) -> Option<Arrival>;

    /// An upper bound on the sag of every shot from the muzzle of `start`.
    fn sag(&self, start: &Start, from: f64, to: f64) -> f64;

    /// How far off an arrival may be when it is carried on for `wait`.
    fn truncation_error(&self, arrival: &Arrival, speed: f64, wait: f64) -> f64;

    /// Roughly how far the reach at `time` moves, in radii, as the trial shot turns by a radian.
    fn anisotropy(&self, start: &Start, time: f64) -> f64 {
        self.law().asymmetry(&start.muzzle, time)
    }

    /// The error that one step of a flight of `time` may make.
    fn step_error(&self, muzzle: &Muzzle, time: f64, tolerance: f64) -> f64 {
        let law = self.law();
        let push = law.gravity.length() + law.thrust.acceleration;
        let distance = (muzzle.speed + muzzle.inherited.distance(law.wind) + push * time) * time;
        (tolerance * STEP_ERROR).max(distance * MIN_STEP_ERROR)
    }
}
