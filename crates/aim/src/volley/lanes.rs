//! What a kernel is given and gives, lane by lane.

use glam::DVec3;

use crate::mount::Muzzle;
use crate::numbers::{MAX_MAGNITUDE, rounding_error};

/// Four of the widest SIMD vectors, so that one runs while another waits for its division.
pub const LANES: usize = 32;

pub type Lanes = [f64; LANES];

#[derive(Default)]
pub struct Vectors {
    x: Lanes,
    y: Lanes,
    z: Lanes,
}

impl Vectors {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> DVec3 {
        DVec3::new(self.x[lane], self.y[lane], self.z[lane])
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, vector: DVec3) {
        (self.x[lane], self.y[lane], self.z[lane]) = vector.into();
    }
}

#[derive(Default)]
pub struct Shots {
    pub shooters: Vectors,
    pub targets: Vectors,
    pub velocities: Vectors,
}

impl Shots {
    /// From the shooter to the target, at the launch.
    #[inline(always)]
    pub(super) fn offset(&self, lane: usize, delay: f64) -> DVec3 {
        (self.targets.get(lane) - self.shooters.get(lane)) + self.velocities.get(lane) * delay
    }

    /// Whether a lane's numbers are finite and small enough to compute with.
    #[inline(always)]
    pub fn is_valid(&self, lane: usize) -> bool {
        let fits = |vectors: &Vectors| {
            let DVec3 { x, y, z } = vectors.get(lane).abs();
            (x <= MAX_MAGNITUDE) & (y <= MAX_MAGNITUDE) & (z <= MAX_MAGNITUDE)
        };
        fits(&self.shooters) & fits(&self.targets) & fits(&self.velocities)
    }
}

#[derive(Default)]
pub struct Hits {
    pub found: [bool; LANES],
    pub launch_velocities: Vectors,
    pub flight_times: Lanes,
}

pub struct KernelSettings {
    pub muzzle: Muzzle,
    pub gravity: DVec3,
    pub lob: bool,
    pub delay: f64,
    pub max_time: f64,
    pub tolerance: f64,
    pub contact_distance: f64,
}

impl KernelSettings {
    /// Whether a shot of this flight `time` is a plain hit, if it lands with `margin` to spare before rounding.
    #[inline(always)]
    pub fn admits(&self, shots: &Shots, lane: usize, time: f64, margin: f64) -> bool {
        let places = shots.shooters.get(lane).abs()
            + shots.targets.get(lane).abs()
            + shots.velocities.get(lane).abs() * (self.delay + time);
        let lengths =
            places.element_sum() + (self.muzzle.speed + self.gravity.abs().element_sum() * time) * time;
        let apart = self.muzzle.is_short_of(shots.offset(lane, self.delay), self.contact_distance);
        (rounding_error(lengths) <= margin)
            & apart
            & (time > 0.0)
            & (time < self.max_time)
            & shots.is_valid(lane)
    }
}
