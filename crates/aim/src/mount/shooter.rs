//! The pivot, and the barrel on it. Times count from time zero, and directions are in the world.

use glam::DVec3;

use super::hull::Hull;
use super::muzzle::Muzzle;
use super::turret::Turret;
use crate::budget::WorkBudget;
use crate::numbers::MAX_MAGNITUDE;
use crate::roots::bisect;

/// Seconds. A turn that ends this long after the launch is rounding.
const TURN_SLACK: f64 = 1e-9;

#[derive(Clone, Default)]
pub struct Shooter {
    /// Of the pivot, at time zero.
    pub position: DVec3,
    /// With a hull, that of its centre.
    pub velocity: DVec3,
    /// The earliest launch time.
    pub delay: f64,
    /// How much longer it may hold fire.
    pub max_wait: f64,
    /// Read it through [`Self::muzzle`].
    pub barrel_length: f64,
    /// Boxed, like whatever else is large and rare in a problem, since moving one shows in a batch.
    pub turret: Option<Box<Turret>>,
    pub hull: Option<Box<Hull>>,
    /// The unit vector of its last answer, which a forecast's aim keeps near to.
    pub previous_direction: Option<Box<DVec3>>,
}

impl Shooter {
    /// How far the pivot has moved by `time`.
    #[inline(always)]
    pub fn displacement(&self, time: f64) -> DVec3 {
        match &self.hull {
            None => self.velocity * time,
            Some(hull) => hull.displacement(self.velocity, time),
        }
    }

    /// The pivot's.
    #[inline(always)]
    pub fn velocity_at(&self, time: f64) -> DVec3 {
        match &self.hull {
            None => self.velocity,
            Some(hull) => hull.velocity(self.velocity, time),
        }
    }

    /// Degrees a second, whichever way the hull turns.
    pub fn hull_rate(&self) -> f64 {
        self.hull.as_ref().map_or(0.0, |hull| hull.turn.rate.abs())
    }

    /// For a projectile that keeps the fraction `inherits` of the pivot's velocity.
    #[inline(always)]
    pub fn muzzle(&self, time: f64, speed: f64, inherits: f64) -> Muzzle {
        Muzzle {
            inherited: self.velocity_at(time) * inherits,
            speed,
            barrel_length: self.barrel_length,
            muzzle_offset: self.muzzle_offset(),
        }
    }

    /// How far the barrel's line passes from the pivot.
    #[inline(always)]
    pub fn muzzle_offset(&self) -> f64 {
        match &self.turret {
            None => 0.0,
            Some(turret) => turret.muzzle_offset.length(),
        }
    }

    /// From the pivot to the nearest point of the barrel's line.
    #[inline(always)]
    pub fn barrel_root(&self, time: f64, direction: DVec3) -> DVec3 {
        if self.muzzle_offset() == 0.0 {
            return DVec3::ZERO;
        }
        self.turret_at(time).map_or(DVec3::ZERO, |turret| turret.barrel_root(direction))
    }

    /// The turret, with its axes where the hull has turned them to.
    pub fn turret_at(&self, time: f64) -> Option<Turret> {
        let turret = *self.turret.as_deref()?;
        let Some(rotation) = self.hull.as_ref().map(|hull| hull.rotation(time)) else { return Some(turret) };
        Some(Turret { forward: rotation * turret.forward, up: rotation * turret.up, ..turret })
    }

    /// The turret, if it takes time to turn.
    pub fn slewing_turret(&self) -> Option<&Turret> {
        self.turret.as_deref().filter(|turret| turret.takes_time())
    }

    /// Whether the stops allow it.
    #[inline(always)]
    pub fn can_point(&self, time: f64, direction: DVec3) -> bool {
        self.turret.is_none() || self.turret_at(time).is_some_and(|turret| turret.can_point(direction))
    }

    /// How long after `time` the barrel would get to `direction`, or to the stop on the way.
    pub fn lag(&self, time: f64, direction: DVec3) -> f64 {
        self.turret_at(time).map_or(0.0, |turret| turret.time_to_point(direction)) - time
    }

    /// Whether the stops allow it, and the barrel can be there by then.
    #[inline(always)]
    pub fn can_fire(&self, time: f64, direction: DVec3) -> bool {
        self.can_point(time, direction)
            && (self.slewing_turret().is_none() || self.lag(time, direction) <= TURN_SLACK)
    }

    /// The direction nearest to `direction` that the stops allow.
    pub fn restrain(&self, time: f64, direction: DVec3) -> DVec3 {
        self.turret_at(time).map_or(direction, |turret| turret.restrain(direction))
    }

    /// Where the barrel points at `time`, on its way to `direction`.
    pub fn toward(&self, time: f64, direction: DVec3) -> DVec3 {
        let turret = self.turret_at(time).filter(|_| !self.can_fire(time, direction));
        turret.map_or(direction, |turret| turret.toward(direction, time))
    }

    /// The launch time and the direction of a shot at the angles that `direction` has at the earliest launch.
    pub fn turn_to(&self, direction: DVec3) -> (f64, DVec3) {
        // An axis can be too slow for its time to be a number. The shot is then ruled out for coming too soon.
        let lag = self.lag(self.delay, direction).clamp(0.0, MAX_MAGNITUDE);
        (self.delay + lag, self.hull.as_ref().map_or(direction, |hull| hull.rotation(lag) * direction))
    }

    /// The first launch time, up to `latest`, at which the barrel can have turned to a direction in the world.
    /// If a stop is in the way, it is the time at which the barrel gets to that.
    pub fn ready_at(&self, direction: DVec3, latest: f64, work: &WorkBudget<'_>) -> f64 {
        /// Degrees that a hull may turn between two looks, and the most looks.
        const SWING: f64 = 2.0;
        const LOOKS: f64 = 720.0;
        const LOOK_WORK: u64 = 4;
        let Some(turret) = self.slewing_turret().filter(|_| !self.can_fire(self.delay, direction)) else {
            return self.delay;
        };
        if self.hull.is_none() {
            return turret.time_to_point(direction).min(latest).max(self.delay);
        }
        let has_turned = |time: f64| work.charge(LOOK_WORK) && self.lag(time, direction) <= TURN_SLACK / 2.0;
        let end = turret.longest_turn().min(latest).max(self.delay);
        let looks = ((end - self.delay) * self.hull_rate() / SWING).clamp(8.0, LOOKS) as u32;
        let time = |look: u32| self.delay + (end - self.delay) * f64::from(look) / f64::from(looks);
        match (0..=looks).find(|&look| has_turned(time(look))) {
            None => end,
            Some(look) => bisect([time(look), time(look.max(1) - 1)], 40, has_turned)[0],
        }
    }

    /// Where to point when any direction would do.
    pub fn resting_direction(&self, time: f64) -> DVec3 {
        self.turret_at(time).map_or(DVec3::X, |turret| turret.resting_direction())
    }
}
