//! Straight and gravity shots, many at a time, in loops without branches that compile to whatever
//! vector instructions the processor turns out to have.
//!
//! A lane is `found` only if its root is proved to be the one wanted, and its shot lands well within
//! the tolerance. Misses, grazes, near-double roots and bad numbers all fail those tests.
//! Multiplications and additions are never fused, so every processor gives the same bits.

use glam::DVec3;
use multiversion::multiversion;

use crate::aim::mount::Muzzle;
use crate::aim::numbers::{MAX_MAGNITUDE, rounding_error};
use crate::aim::roots::POLISH;
use crate::aim::roots::quartic::{MAX_STEPS, Quartic};

/// Four of the widest vectors, so that one runs while another waits for its division.
pub const LANES: usize = 32;

type Lanes = [f64; LANES];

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
    pub touching: f64,
}

/// One for each lane, coefficient by coefficient.
struct Quartics([Lanes; 5]);

impl Quartics {
    #[inline(always)]
    fn get(&self, lane: usize) -> Quartic {
        Quartic([self.0[0][lane], self.0[1][lane], self.0[2][lane], self.0[3][lane], self.0[4][lane]])
    }
}

#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx512bw", "x86_64+avx2"))]
pub fn solve(settings: &KernelSettings, shots: &Shots, hits: &mut Hits) {
    let KernelSettings { muzzle, gravity, lob, delay, max_time, tolerance, touching } = *settings;
    let speed = muzzle.speed;
    let (mut offsets, mut quartics) = (Vectors::default(), Quartics([[0.0; LANES]; 5]));
    for lane in 0..LANES {
        let velocity = shots.velocities.get(lane);
        let offset = (shots.targets.get(lane) - shots.shooters.get(lane)) + velocity * delay;
        offsets.set(lane, offset);
        let Quartic(coefficients) = Quartic::of_gap(offset, velocity, -gravity, 0.0, speed);
        quartics.0.iter_mut().zip(coefficients).for_each(|(lanes, coefficient)| lanes[lane] = coefficient);
    }

    match (gravity == DVec3::ZERO, lob) {
        (true, _) => straight_times(&quartics, hits),
        (false, false) => arc_times::<false>(&quartics, speed, hits),
        (false, true) => arc_times::<true>(&quartics, speed, hits),
    }

    let fall = gravity.abs().element_sum();
    for lane in 0..LANES {
        let (time, velocity) = (hits.flight_times[lane], shots.velocities.get(lane));
        let toward = offsets.get(lane) + (velocity - gravity * (time / 2.0)) * time;
        let distance = toward.length();
        hits.launch_velocities.set(lane, toward * (speed / distance) + 0.0);
        let lengths = (shots.shooters.get(lane).abs()
            + shots.targets.get(lane).abs()
            + velocity.abs() * (delay + time))
            .element_sum()
            + (speed + fall * time) * time;
        let dead_on = (distance - speed * time).abs() + rounding_error(lengths) <= tolerance * POLISH;
        let apart = muzzle.is_short_of(offsets.get(lane), touching);
        let in_time = (time > 0.0) & (time < max_time);
        hits.found[lane] &= dead_on & apart & in_time & (distance > tolerance) & shots.is_valid(lane);
    }
}

#[inline(always)]
fn straight_times(quadratics: &Quartics, hits: &mut Hits) {
    for lane in 0..LANES {
        hits.flight_times[lane] = quadratics.get(lane).first_root_of_quadratic();
        hits.found[lane] = true;
    }
}

#[inline(always)]
fn arc_times<const LOB: bool>(quartics: &Quartics, speed: f64, hits: &mut Hits) {
    let times = &mut hits.flight_times;
    for (lane, time) in times.iter_mut().enumerate() {
        *time = quartics.get(lane).guess(LOB, speed);
    }
    for _ in 0..MAX_STEPS {
        let mut moving = false;
        for (lane, time) in times.iter_mut().enumerate() {
            hits.found[lane] = !quartics.get(lane).improve(time);
            moving |= !hits.found[lane];
        }
        if !moving {
            break;
        }
    }
    for (lane, &time) in times.iter().enumerate() {
        hits.found[lane] &= quartics.get(lane).proves(LOB, time);
    }
}
