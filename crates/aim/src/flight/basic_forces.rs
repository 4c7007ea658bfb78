//! Gravity, thrust and drag in a steady wind, and the bounds that follow from them.

use glam::DVec3;

use super::reach::Thrust;
use crate::mount::Muzzle;

#[derive(Clone)]
pub struct BasicForces {
    pub gravity: DVec3,
    pub wind: DVec3,
    pub thrust: Thrust,
    pub linear: f64,
    pub quadratic: f64,
}

impl BasicForces {
    pub fn terminal_speed(&self) -> f64 {
        let gravity = self.gravity.length();
        2.0 * gravity / (self.linear + (self.linear * self.linear + 4.0 * self.quadratic * gravity).sqrt())
    }

    /// An upper bound on the airspeed of every shot from `muzzle`, between two times.
    pub fn top_airspeed(&self, muzzle: &Muzzle, from: f64, to: f64) -> f64 {
        let push = self.gravity.length() + self.thrust.acceleration;
        let at_launch = muzzle.speed + muzzle.inherited.distance(self.wind);
        // What is left of the launch speed, and what the forces can have added to it.
        at_launch * (-self.linear * from).exp() / (1.0 + self.quadratic * at_launch * from)
            + (push * to).min((push / self.quadratic).sqrt()).min(push / self.linear)
    }

    /// An upper bound on the sag of a shot that is no faster than `airspeed`.
    pub fn sag_at(&self, airspeed: f64, from: f64, to: f64) -> f64 {
        let burning = if from < self.thrust.burn_time { self.thrust.acceleration } else { 0.0 };
        let drag = (self.linear + self.quadratic * airspeed) * airspeed;
        let length = to - from;
        ((self.gravity.length() + burning + drag) * length / 8.0).min(airspeed / 2.0) * length
    }

    /// How much the drag of a flight of `time` depends on its direction, from 0 to 1.
    pub fn asymmetry(&self, muzzle: &Muzzle, time: f64) -> f64 {
        let drift = muzzle.inherited.distance(self.wind) + self.gravity.length() * time / 2.0;
        (self.quadratic * drift * time).min(1.0)
    }
}
