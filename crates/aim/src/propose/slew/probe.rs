//! What one launch time offers a turret.

use glam::DVec2;

use crate::context::Aim;
use crate::mount::Angles;

#[derive(Clone, Copy)]
pub struct Probe {
    pub launch_time: f64,
    pub found: Found,
}

#[derive(Clone, Copy)]
pub enum Found {
    Shot(Pointing),
    /// There are other shots, or nobody looked for how near one comes.
    Nothing,
    /// No shot at all: how near one comes, and how fast that can change.
    NearMiss {
        attempt: Aim,
        shortfall: f64,
        closing_speed: f64,
        /// As [`Pointing::lag`], for the shot that comes nearest.
        lag: f64,
    },
}

#[derive(Clone, Copy)]
pub struct Pointing {
    pub aim: Aim,
    pub angles: Angles,
    pub turning_times: DVec2,
}

/// Flight times that differ by this fraction, beyond the time between their launches, may be two shots'.
const JUMP: f64 = 0.15;

impl Pointing {
    /// Whether a later launch's shot is another one, and not this one changed a little.
    pub fn jumps_to(&self, later: &Self) -> bool {
        let (one, other) = (self.aim.flight_time, later.aim.flight_time);
        (one - other).abs() > JUMP * one.min(other) + (later.aim.launch_time - self.aim.launch_time)
    }

    /// How long after the launch the barrel would arrive.
    pub fn lag(&self) -> f64 {
        self.turning_times.abs().max_element() - self.aim.launch_time
    }
}

impl Probe {
    pub fn lag(&self) -> f64 {
        match self.found {
            Found::Shot(pointing) => pointing.lag(),
            Found::NearMiss { lag, .. } => lag,
            Found::Nothing => f64::INFINITY,
        }
    }

    pub fn pointing(&self) -> Option<Pointing> {
        if let Found::Shot(pointing) = self.found { Some(pointing) } else { None }
    }

    pub fn ready(&self) -> Option<Pointing> {
        self.pointing().filter(|pointing| pointing.lag() <= 0.0)
    }
}
