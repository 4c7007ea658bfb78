//! Straight and gravity shots, many at a time, as the proved roots of quartics.

use glam::DVec3;
use multiversion::multiversion;

use super::lanes::{Hits, KernelSettings, LANES, Lanes, Shots, Vectors};
use crate::roots::POLISH;
use crate::roots::quartic::{MAX_STEPS, Quartic};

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
    let KernelSettings { muzzle, gravity, lob, delay, tolerance, .. } = *settings;
    let speed = muzzle.speed;
    let (mut offsets, mut quartics) = (Vectors::default(), Quartics([[0.0; LANES]; 5]));
    for lane in 0..LANES {
        let velocity = shots.velocities.get(lane);
        let offset = shots.offset(lane, delay);
        offsets.set(lane, offset);
        let Quartic(coefficients) = Quartic::of_gap(offset, velocity, -gravity, 0.0, speed);
        quartics.0.iter_mut().zip(coefficients).for_each(|(lanes, coefficient)| lanes[lane] = coefficient);
    }

    match (gravity == DVec3::ZERO, lob) {
        (true, _) => straight_times(&quartics, hits),
        (false, false) => arc_times::<false>(&quartics, speed, hits),
        (false, true) => arc_times::<true>(&quartics, speed, hits),
    }

    for lane in 0..LANES {
        let (time, velocity) = (hits.flight_times[lane], shots.velocities.get(lane));
        let toward = offsets.get(lane) + (velocity - gravity * (time / 2.0)) * time;
        let distance = toward.length();
        hits.launch_velocities.set(lane, toward * (speed / distance) + 0.0);
        let margin = tolerance * POLISH - (distance - speed * time).abs();
        hits.found[lane] &= (distance > tolerance) & settings.admits(shots, lane, time, margin);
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
