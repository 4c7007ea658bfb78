//! A projectile that bounces off solids, and a room for it to do so in.

use glam::{DQuat, DVec3};

use super::cover::solids_of;
use super::projectile::Projectile;
use super::proto::InterceptRequest;
use super::random::Random;
use super::solids::Solid;

/// Where it is in the end, and each contact on the way: its time and its place.
pub struct Flown {
    pub position: DVec3,
    pub contacts: Vec<(f64, DVec3)>,
    pub has_stopped: bool,
}

/// Flies it from a position, with a velocity, for `until` seconds.
pub fn fly(
    request: &InterceptRequest,
    (position, velocity): (DVec3, DVec3),
    barrel: DVec3,
    until: f64,
) -> Flown {
    let (spec, solids) = (request.projectile.as_ref().unwrap(), solids_of(request));
    let nearest = |point: DVec3| {
        solids.iter().min_by(|one, other| one.distance(point).total_cmp(&other.distance(point)))
    };
    let clearance = |point: DVec3| {
        solids.iter().map(|solid| solid.distance(point)).fold(f64::MAX, f64::min) - spec.radius
    };
    let (bounce, mut contacts) = (spec.bounce.unwrap_or_default(), Vec::new());
    let mut here = Projectile { spec, barrel, time: 0.0, position, velocity };
    // A ball that nothing is inside, so that most steps need not ask the solids.
    let mut free = (position, 0.0);
    while here.time < until - 1e-12 {
        let burn = Some(spec.burn_time - here.time).filter(|&left| left > 1e-12).unwrap_or(f64::MAX);
        let length = spec.stepping.map_or(2e-3_f64.min(burn), |stepping| stepping.tick);
        let ticked = spec.stepping.map(|stepping| here.ticked(&stepping));
        let after = |wait: f64| match ticked {
            None => here.stepped(wait),
            Some(ticked) => {
                Projectile { position: here.position.lerp(ticked.position, wait / length), ..ticked }
            }
        };
        let (most, parts) = (length.min(until - here.time), (length / 2e-3).ceil());
        let looks = (1..=parts as u32).map(|part| most * f64::from(part) / parts);
        let mut last = here;
        let is_inside = |&wait: &f64| {
            last = after(wait);
            if last.position.distance(free.0) >= free.1 {
                free = (last.position, clearance(last.position));
            }
            free.1 < -1e-9
        };
        let Some(mut inside) = looks.into_iter().find(is_inside) else {
            here = last;
            continue;
        };
        let mut outside = 0.0;
        for _ in 0..40 {
            let middle = f64::midpoint(outside, inside);
            *if clearance(after(middle).position) < -1e-10 { &mut inside } else { &mut outside } = middle;
        }
        contacts.push((here.time + outside, after(outside).position));
        here = after(outside);
        if contacts.len() > bounce.count as usize {
            return Flown { position: here.position, contacts, has_stopped: true };
        }
        let solid = nearest(here.position).unwrap();
        let slope = DVec3::AXES.map(|axis| {
            solid.distance(here.position + axis * 1e-6) - solid.distance(here.position - axis * 1e-6)
        });
        let across = here.velocity.project_onto(DVec3::from(slope));
        here.velocity = (here.velocity - across) * bounce.slide.unwrap_or(1.0) - across * bounce.restitution;
    }
    Flown { position: here.position, contacts, has_stopped: false }
}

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
