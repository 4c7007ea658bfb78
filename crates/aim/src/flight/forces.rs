//! Everything that acts on a projectile whose flight has no formula.
//!
//! A velocity here has a fourth part: how much of it is along the barrel's direction, and would turn
//! with the barrel. Its integral is the radius of the sphere that fits the reach around this shot.

use glam::{DVec3, DVec4};

use super::basic_forces::BasicForces;
use super::drag_curve::DragCurve;
use super::runge_kutta::State;
use crate::mount::Muzzle;
use crate::numbers::direction_of;

#[derive(Clone)]
pub struct Forces {
    pub basic: BasicForces,
    pub drag_curve: DragCurve,
    pub spin: Spin,
    /// Infinite if there is no cap.
    pub max_speed: f64,
}

/// Radians a second.
#[derive(Clone, Copy, Default)]
pub struct Spin {
    pub lift: f64,
    pub curve: f64,
}

/// The beginning of a flight, or of its leg after a bounce.
#[derive(Clone, Copy)]
pub struct Start {
    pub muzzle: Muzzle,
    /// The barrel's.
    pub direction: DVec3,
    /// Seconds since the launch.
    pub age: f64,
}

impl Start {
    pub fn state(&self) -> State<DVec4> {
        let Self { muzzle, direction, .. } = *self;
        State {
            position: direction.extend(1.0) * muzzle.radius_after(0.0),
            velocity: muzzle.inherited.extend(0.0) + direction.extend(1.0) * muzzle.speed,
        }
    }
}

impl Spin {
    /// The angular velocity at which it turns the airspeed of a shot fired along `direction`.
    pub fn turning(self, direction: DVec3, gravity: DVec3) -> DVec3 {
        let up = direction_of(-gravity).unwrap_or_default();
        direction_of(direction.cross(up)).unwrap_or_default() * self.lift + up * self.curve
    }

    pub fn rate(self) -> f64 {
        (self.lift * self.lift + self.curve * self.curve).sqrt()
    }
}

impl Forces {
    /// Gravity, and the thrust if it still burns `time` after `start`.
    pub fn push(&self, start: &Start, time: f64) -> DVec4 {
        let thrust = self.basic.thrust;
        let burning = if time < thrust.burn_time - start.age { thrust.acceleration } else { 0.0 };
        self.basic.gravity.extend(0.0) + start.direction.extend(1.0) * burning
    }

    #[inline]
    pub fn through_air(&self, velocity: DVec4) -> DVec4 {
        velocity - self.basic.wind.extend(0.0)
    }

    /// The fraction of this airspeed that is lost in a second, with this factor from the curve.
    #[inline]
    pub fn drag(&self, airspeed: f64, factor: f64) -> f64 {
        self.basic.linear + self.basic.quadratic * factor * airspeed
    }

    #[inline]
    pub fn capped(&self, velocity: DVec4) -> DVec4 {
        let squared = velocity.truncate().length_squared();
        if squared > self.max_speed * self.max_speed {
            velocity * (self.max_speed / squared.sqrt())
        } else {
            velocity
        }
    }

    /// An upper bound on the sag of every shot from `muzzle`.
    pub fn sag(&self, muzzle: &Muzzle, from: f64, to: f64) -> f64 {
        let law = &self.basic;
        let [weakest, strongest] =
            self.drag_curve.range().map(|factor| BasicForces { quadratic: law.quadratic * factor, ..*law });
        // A cap slows a shot against the ground, which can leave it faster through the air.
        let wind = if self.max_speed.is_finite() { law.wind.length() } else { 0.0 };
        let airspeed = (weakest.top_airspeed(muzzle, from, to) + wind).min(self.max_speed + wind);
        strongest.sag_at(airspeed, self.spin.rate(), from, to)
    }
}
