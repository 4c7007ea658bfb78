//! Flights in which the position is linear in the launch velocity.
//!
//! A shot is at `A(t) * launch velocity + B(t) * constant acceleration`, and a [`Law`] is the pair
//! of functions `A` and `B`.

use glam::DVec3;

use super::linear_drag;
use super::reach::{Reach, Thrust};
use super::stepped::Stepped;
use super::weights::{Bend, Weights};
use crate::mount::Muzzle;

#[derive(Clone)]
pub struct LinearFlight {
    pub law: Law,
    pub gravity: DVec3,
    pub wind: DVec3,
    pub thrust: Thrust,
}

#[derive(Clone)]
pub enum Law {
    Vacuum,
    /// A positive coefficient, per second.
    LinearDrag(f64),
    Stepped(Box<Stepped>),
}

impl Law {
    #[inline]
    pub fn weights(&self, time: f64) -> Weights {
        match self {
            Self::Vacuum => Weights { velocity: time, acceleration: time * time / 2.0 },
            Self::LinearDrag(drag) => linear_drag::weights(*drag, time),
            Self::Stepped(stepped) => stepped.weights(time),
        }
    }

    fn bend(&self, from: f64, to: f64) -> Bend {
        match self {
            Self::Vacuum => Bend { sag: (to - from).powi(2) / 8.0, drag: 0.0 },
            Self::LinearDrag(drag) => linear_drag::bend(*drag, from, to),
            Self::Stepped(stepped) => stepped.bend(from, to),
        }
    }
}

impl LinearFlight {
    /// The constant part of the acceleration, which is the same for every shot.
    #[inline]
    pub fn pull(&self) -> DVec3 {
        match self.law {
            Law::LinearDrag(drag) => self.gravity + self.wind * drag,
            Law::Vacuum | Law::Stepped(_) => self.gravity,
        }
    }

    #[inline(always)]
    pub fn reach(&self, muzzle: &Muzzle, time: f64) -> Reach {
        let weights = self.law.weights(time);
        let Thrust { acceleration: thrust, burn_time } = self.thrust;
        let push = if time <= burn_time {
            weights.acceleration
        } else {
            // What was gained by burn-out then coasts like a launch velocity.
            let burnt = self.law.weights(burn_time);
            burnt.acceleration + burnt.velocity * self.law.weights(time - burn_time).velocity
        };
        Reach {
            centre: muzzle.inherited * weights.velocity + self.pull() * weights.acceleration,
            radius: muzzle.radius_after(muzzle.speed * weights.velocity) + thrust * push,
        }
    }

    /// An upper bound on the sag of the reach's centre and radius together, and so of any shot.
    pub fn sag(&self, muzzle: &Muzzle, from: f64, to: f64) -> f64 {
        let Bend { sag, drag } = self.law.bend(from, to);
        let centre = (self.pull() - muzzle.inherited * drag).length() * sag;
        let Thrust { acceleration: thrust, burn_time } = self.thrust;
        let radius = if to <= burn_time {
            (thrust - muzzle.speed * drag).abs() * sag
        } else if from >= burn_time {
            let gained = thrust * self.law.weights(burn_time).velocity;
            drag * (muzzle.speed * sag + gained * self.law.bend(from - burn_time, to - burn_time).sag)
        } else {
            (thrust + muzzle.speed * drag) * (to - from).powi(2) / 8.0
        };
        centre + radius
    }
}
