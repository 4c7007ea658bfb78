//! Everything that acts on a projectile whose flight has no formula.
//!
//! Gravity, thrust, drag and friction have places of their own in an engine's tick. Every other force is a
//! [`Force`], and acts with gravity.

mod attractor;
mod drag_curve;
mod force;
mod spin;

use std::sync::Arc;

use glam::DVec3;

use super::basic_forces::BasicForces;
use super::start::Start;

pub use attractor::Attractor;
pub use drag_curve::{DragCurve, Segment};
pub use force::{Bounds, Force, Situation};
pub use spin::Spin;

/// Air is at most e to this power times as dense as at the origin, which keeps drag finite.
const DENSEST: f64 = 50.0;

#[derive(Clone)]
pub struct Forces {
    pub basic: BasicForces,
    pub drag_curve: DragCurve,
    /// Up, over the height in which the air thins by a factor of e. Zero if the air is the same everywhere.
    pub thinning: DVec3,
    /// The speed that it loses each second, until it stops.
    pub friction: f64,
    /// Infinite if there is no cap.
    pub max_speed: f64,
    pub others: Vec<Arc<dyn Force>>,
}

impl Forces {
    /// The air's, as a fraction of that at the origin.
    #[inline]
    pub fn density(&self, position: DVec3) -> f64 {
        if self.thinning == DVec3::ZERO { 1.0 } else { (-position.dot(self.thinning)).min(DENSEST).exp() }
    }

    pub fn are_sensitive(&self) -> bool {
        self.others.iter().any(|force| force.is_sensitive())
    }

    /// Of all the [`Self::others`] together.
    pub fn bounds(&self, position: DVec3, distance: f64, airspeed: f64) -> Bounds {
        self.others.iter().map(|force| force.bounds(position, distance, airspeed)).fold(
            Bounds::default(),
            |sum, one| Bounds {
                acceleration: sum.acceleration + one.acceleration,
                rate: sum.rate.max(one.rate),
            },
        )
    }

    /// A bound on the sag of every shot from the muzzle of `start`. With air that thins, it is an estimate.
    pub fn sag(&self, start: &Start, from: f64, to: f64) -> f64 {
        let (law, position, length) = (&self.basic, start.position(), to - from);
        let [least, most] = self.drag_curve.range();
        let scaled = |density: f64, factor: f64| BasicForces {
            linear: law.linear * density,
            quadratic: law.quadratic * density * factor,
            ..*law
        };
        // The air is thinnest at the top of the highest flight, which is lower than in a vacuum.
        let fastest = scaled(0.0, 0.0).top_airspeed(&start.muzzle, 0.0, 0.0)
            + law.thrust.acceleration * law.thrust.burn_time.min(to);
        let climb = (fastest * to).min(fastest * fastest / (2.0 * law.gravity.length()));
        let weakest = scaled(self.density(position) * (-climb * self.thinning.length()).exp(), least);
        // A cap slows a shot against the ground, which can leave it faster through the air.
        let wind = if self.max_speed.is_finite() { law.wind.length() } else { 0.0 };
        let airspeed = (weakest.top_airspeed(&start.muzzle, from, to) + wind).min(self.max_speed + wind);
        // However steeply a shot dives into denser air, it slows by no more than this.
        let entry = airspeed * airspeed * self.thinning.length() / 5.0;
        let others = self.bounds(position, airspeed * to, airspeed).acceleration;
        scaled(self.density(position), most).sag_at(airspeed, from, to)
            + ((others + entry + self.friction) * length / 8.0).min(airspeed + others * to) * length
    }
}
