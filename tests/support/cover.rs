//! Plants a body in a shot's way, puts cover before it, and measures how much of it is exposed.

use glam::{DMat2, DQuat, DVec2, DVec3};

use super::arena::{Arena, Met};
use super::planting::{Planted, any_weapon};
use super::proto::projectile_spec::Launch;
use super::proto::{Shot, Surroundings, Turret};
use super::random::Random;
use super::solids::{Solid, trace};
use super::{vector, wire};

/// Shots at each outline, which tell a twentieth from a tenth.
const SAMPLES: usize = 120;
/// Legs of a flight.
const LEGS: usize = 48;

/// A sphere, a capsule or a tilted cuboid that reaches about `size` from `centre`.
pub fn any_solid(random: &mut Random, centre: DVec3, size: f64) -> Solid {
    match random.below(3) {
        0 => Solid::ball(centre, size),
        1 => {
            let half = random.direction() * size * 0.7;
            Solid::Capsule {
                start: centre - half,
                end: centre + half,
                radius: size * random.uniform(0.15, 0.6),
            }
        }
        _ => Solid::Cuboid {
            centre,
            half_extents: DVec3::from([(); 3].map(|()| size * random.scale(0.15, 0.9))),
            rotation: DQuat::from_scaled_axis(random.sometimes(0.7, |random| random.vector(3.0))),
        },
    }
}

fn shot_along(planted: &Planted, direction: DVec3) -> Shot {
    Planted { direction, ..planted.clone() }.shot()
}

/// Any weapon and any mover, with up to four hitboxes, one to three pieces of cover, and sometimes a turret's stop.
pub fn covered_body(random: &mut Random) -> Planted {
    let mut planted = Planted { flight_time: random.scale(0.1, 2.5), ..any_weapon(random) }.place_target();
    let (shot, flight_time) = (shot_along(&planted, planted.direction), planted.flight_time);
    let path = Arena::of(&planted.request).path(&shot, flight_time);
    let range = path(0.0).0.distance(path(1.0).0);
    let size = (range * random.scale(0.01, 0.08)).max(0.1);

    let hitbox = |index: usize| {
        let (centre, reach) = (random.vector(size), size * random.scale(0.2, 1.0));
        let value = if index == 0 { 1.0 } else { random.pick(&[0.0, 0.5, 1.0, 3.0]) };
        any_solid(random, centre, reach).to_hitbox(&format!("part {index}"), value)
    };
    let hitboxes: Vec<_> = (0..4).map(hitbox).collect();
    planted.request.target.as_mut().unwrap().hitboxes = hitboxes[..=random.below(4)].to_vec();
    planted.request.projectile.as_mut().unwrap().radius =
        random.sometimes(0.5, |random| size * random.uniform(0.0, 0.2));

    let count = 1 + random.below(3);
    let cover = |index: usize| {
        let (fraction, reach) = (random.uniform(0.3, 0.95), size * random.scale(0.3, 3.0));
        let (point, time) = path(fraction);
        let aside = random.direction().reject_from(path(fraction + 0.01).0 - point).normalize();
        let velocity = random.sometimes(0.25, |random| random.vector(size * 3.0));
        let centre = point + aside * reach * random.uniform(0.2, 1.1) - velocity * time;
        let obstacle = any_solid(random, centre, reach).to_obstacle(&format!("cover {index}"));
        super::proto::Obstacle { velocity: wire(velocity), ..obstacle }
    };
    planted.request.surroundings =
        Some(Surroundings { obstacles: (0..count).map(cover).collect(), ..Surroundings::default() });

    if random.chance(0.15) {
        let up = (planted.direction.any_orthonormal_vector() + random.vector(0.5)).normalize();
        let pitch = (planted.direction.dot(up).asin() + random.uniform(-0.7, 0.7) * size / range)
            .to_degrees()
            .clamp(-89.0, 89.0);
        let turret = Turret { forward: wire(planted.direction), up: wire(up), ..Turret::default() };
        planted.request.shooter.as_mut().unwrap().turret =
            Some(Turret { pitch, max_pitch: Some(pitch), ..turret });
    }
    planted
}

/// The value of the best hitbox that shots near the planted one reach over a twentieth of its outline.
///
/// They are blended from three true flights. Where that is too rough to trust, it gives `None`.
pub fn best_exposed(planted: &Planted, random: &mut Random) -> Option<f64> {
    let (arena, spec) = (Arena::of(&planted.request), planted.request.projectile.clone().unwrap());
    assert!(matches!(spec.launch, Some(Launch::Speed(_))));
    let (duration, sides) = (1.5 * planted.flight_time, planted.direction.any_orthonormal_pair());
    let direction = |turn: DVec2| (planted.direction + sides.0 * turn.x + sides.1 * turn.y).normalize();
    let exact = |turn: DVec2| arena.path(&shot_along(planted, direction(turn)), duration);
    let [base, across, along] = [DVec2::ZERO, DVec2::X, DVec2::Y].map(|axis| {
        let path = exact(axis * 1e-4);
        (0..=LEGS + 1).map(|leg| path(leg as f64 / LEGS as f64).0).collect::<Vec<_>>()
    });
    let slopes = |leg: usize| [&across, &along].map(|other| (other[leg] - base[leg]) * 1e4);
    let blend = |turn: DVec2, fraction: f64| {
        let leg = (fraction * LEGS as f64) as usize;
        let [from, to] =
            [leg, leg + 1].map(|leg| base[leg] + slopes(leg)[0] * turn.x + slopes(leg)[1] * turn.y);
        (from.lerp(to, (fraction * LEGS as f64).fract()), planted.launch_time + duration * fraction)
    };

    // The plane across the arriving shot, and the turn that moves a shot to each place on it.
    let impact = LEGS * 2 / 3;
    let relative =
        |leg: usize| base[leg] - arena.centre(planted.launch_time + duration * leg as f64 / LEGS as f64);
    let arrival = (relative(impact + 1) - relative(impact - 1)).try_normalize()?;
    let plane = arrival.any_orthonormal_pair();
    let flat = |point: DVec3| DVec2::new(point.dot(plane.0), point.dot(plane.1));
    let to_turn = DMat2::from_cols(flat(slopes(impact)[0]), flat(slopes(impact)[1])).inverse();
    let turret = planted.request.shooter.as_ref().unwrap().turret;
    let can_point = |turn| {
        turret.is_none_or(|turret| {
            direction(turn).dot(vector(turret.up)).asin().to_degrees() <= turret.max_pitch()
        })
    };

    let mut best = None;
    for (index, &(solid, _, value)) in arena.hitboxes.iter().enumerate() {
        let (middle, reach) = (solid.bounds().0, solid.bounds().1 + spec.radius);
        if value <= best.unwrap_or(0.0) {
            continue;
        }
        let places = std::iter::repeat_with(|| {
            middle + (plane.0 * random.uniform(-1.0, 1.0) + plane.1 * random.uniform(-1.0, 1.0)) * reach
        });
        let is_on_outline = |place: &DVec3| {
            let clearance =
                |along: f64| solid.distance(*place + arrival * reach * (2.0 * along - 1.0)) - spec.radius;
            trace(2.0 * reach, reach / 100.0, clearance).is_some()
        };
        let turns: Vec<_> =
            places.filter(is_on_outline).take(SAMPLES).map(|place| to_turn * flat(place)).collect();
        if !turns.iter().all(|turn| turn.length() < 0.25) {
            return None;
        }
        let reaches = |path: &dyn Fn(f64) -> (DVec3, f64)| {
            arena.first_met(path, reach / 100.0, |_| 0.0).is_some_and(|first| first.0 == Met::Hitbox(index))
        };
        let open =
            turns.iter().filter(|&&turn| can_point(turn) && reaches(&|fraction| blend(turn, fraction)));
        // Each is confirmed by a true flight.
        if open.filter(|&&turn| reaches(&exact(turn))).take(SAMPLES / 20).count() == SAMPLES / 20 {
            best = Some(value);
        }
    }
    best
}

/// A request's obstacles, which are all solids.
pub fn solids_of(request: &super::proto::InterceptRequest) -> Vec<Solid> {
    let obstacles = request.surroundings.iter().flat_map(|surroundings| &surroundings.obstacles);
    obstacles.map(|obstacle| Solid::of(obstacle.shape.clone().unwrap())).collect()
}
