//! A room for a projectile to bounce in.

use glam::{DQuat, DVec3};

use super::random::Random;
use super::solids::Solid;

/// A closed room with y up, about the origin, with crates, a screen across its middle and a pillar.
pub fn room(random: &mut Random) -> (Vec<Solid>, DVec3) {
    let half = DVec3::new(random.uniform(8.0, 15.0), random.uniform(2.0, 4.0), random.uniform(6.0, 12.0));
    let wall = |out: DVec3| Solid::HalfSpace { point: out * half, normal: -out };
    let mut solids: Vec<_> = DVec3::AXES.into_iter().flat_map(|axis| [wall(axis), wall(-axis)]).collect();
    for index in 0..9 {
        let size = DVec3::new(random.uniform(0.4, 1.5), random.uniform(0.4, 1.5), random.uniform(0.4, 1.5));
        let half_extents = if index == 0 { DVec3::new(0.2, 0.8 * half.y, 0.4 * half.z) } else { size };
        let centre =
            (within(random, half) * if index == 0 { 0.2 } else { 1.0 }).with_y(half_extents.y - half.y);
        solids.push(Solid::Cuboid {
            centre,
            half_extents,
            rotation: DQuat::from_rotation_y(random.uniform(-0.8, 0.8)),
        });
    }
    let foot = within(random, half);
    solids.push(Solid::Capsule { start: foot.with_y(-half.y), end: foot.with_y(half.y), radius: 0.5 });
    (solids, half)
}

pub fn within(random: &mut Random, half: DVec3) -> DVec3 {
    DVec3::from(half.to_array().map(|half| random.uniform(-half, half)))
}
