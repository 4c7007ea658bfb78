//! A whole flight among solids that may move: its bounces, its homing and where it stops.

use glam::{DQuat, DVec3};

use super::projectile::{Projectile, Quarry};
use super::proto::target::Motion;
use super::proto::{InterceptRequest, PhysicsEngine, ProjectileSpec, Shooter, Shot};
use super::solids::Solid;
use super::{engine_bounce, mount, simulator, vector};

/// Seconds. A flight with no ticks is stepped so, or more finely.
pub const STEP: f64 = 2e-3;
/// A step is shortened until it strays from its chord by no more than this.
const SAG: f64 = 5e-5;
/// Solids are looked for at least this often along a flight that is near one.
const NEAREST_LOOK: f64 = 2e-3;

pub struct Obstacle<'a> {
    pub solid: Solid,
    velocity: DVec3,
    /// The shooter whose hull it is a part of.
    carrier: Option<&'a Shooter>,
    /// Whether a projectile can bounce off it.
    is_firm: bool,
}

impl Obstacle<'_> {
    pub fn distance(&self, point: DVec3, time: f64) -> f64 {
        let Some(shooter) = self.carrier else { return self.solid.distance(point - self.velocity * time) };
        let turned = DQuat::from_scaled_axis(mount::angular_velocity(shooter) * time);
        let offset = vector(shooter.hull.as_ref().unwrap().pivot_offset);
        self.solid.distance(turned.inverse() * (point - mount::pivot(shooter, time).0) + offset)
    }

    fn top_speed(&self) -> f64 {
        self.carrier.map_or(self.velocity.length(), |shooter| {
            let (middle, radius) = self.solid.bounds();
            vector(shooter.velocity).length()
                + mount::angular_velocity(shooter).length() * (middle.length() + radius)
        })
    }
}

/// What a projectile of this spec can meet. Only the shooter's own meets its hull.
pub fn obstacles<'a>(
    request: &'a InterceptRequest,
    spec: &ProjectileSpec,
    is_own: bool,
) -> Vec<Obstacle<'a>> {
    let still = |solid| Obstacle { solid, velocity: DVec3::ZERO, carrier: None, is_firm: true };
    let given = request.surroundings.iter().flat_map(|all| &all.obstacles).map(|given| Obstacle {
        velocity: vector(given.velocity),
        is_firm: vector(given.velocity) == DVec3::ZERO && !given.friendly,
        ..still(Solid::of(given.shape.clone().unwrap()))
    });
    let planets =
        spec.attractors.iter().map(|planet| still(Solid::ball(vector(planet.center), planet.radius)));
    let parts = request.shooter.iter().filter(|_| is_own).flat_map(|shooter| {
        let parts = shooter.hull.iter().flat_map(|hull| &hull.parts);
        parts.map(move |part| Obstacle {
            carrier: Some(shooter),
            is_firm: false,
            ..still(Solid::of_hitbox(part))
        })
    });
    given.chain(planets).chain(parts).collect()
}

/// Times count from the launch.
pub struct Flown {
    /// It is straight between these, and lies still after the last.
    pub points: Vec<(f64, DVec3)>,
    /// Its bounces, and then the contact at which it stops.
    pub contacts: Vec<(f64, DVec3)>,
    pub has_stopped: bool,
    /// The time of the first bounce whose outcome in its engine is not known.
    pub lost_at: f64,
}

impl Flown {
    pub fn at(&self, time: f64) -> DVec3 {
        let passed = self.points.partition_point(|point| point.0 <= time).max(1);
        let (from, to) = (self.points[passed - 1], self.points.get(passed));
        to.map_or(from.1, |to| from.1.lerp(to.1, (time - from.0) / (to.0 - from.0)))
    }

    pub fn end(&self) -> DVec3 {
        self.points.last().unwrap().1
    }

    pub fn stopped_at(&self) -> f64 {
        self.contacts.last().filter(|_| self.has_stopped).map_or(f64::INFINITY, |last| last.0)
    }
}

/// Where the target's centre is at each time up to `until`.
pub fn target_path(request: &InterceptRequest, until: f64) -> impl Fn(f64) -> DVec3 {
    let target = request.target.as_ref().unwrap();
    let flown = if let Some(Motion::Flight(spec)) = &target.motion {
        let velocity = vector(target.velocity);
        let start = Projectile::new(spec, vector(target.position), velocity, velocity.normalize_or_zero());
        // A missile steers by the target's velocity, which each step's chord has half a step out.
        let is_chased = request.projectile.as_ref().is_some_and(|spec| spec.homing.is_some());
        let step = if is_chased { STEP / 8.0 } else { STEP };
        Some(among(&obstacles(request, spec, false), start, target.radius, 0.0, [until; 2], step))
    } else {
        None
    };
    move |time| flown.as_ref().map_or_else(|| simulator::target_at(target, time), |flown| flown.at(time))
}

/// Flies a request's projectile as `shot` launches it, for `until` seconds. A missile needs the target's `path`.
pub fn fly(request: &InterceptRequest, shot: &Shot, path: Option<Quarry<'_>>, until: f64) -> Flown {
    fly_in_steps(request, shot, path, [until, 0.0], STEP)
}

/// It goes on `beyond` its end, to show what it is about to meet.
pub fn fly_in_steps(
    request: &InterceptRequest,
    shot: &Shot,
    path: Option<Quarry<'_>>,
    [until, beyond]: [f64; 2],
    step: f64,
) -> Flown {
    let spec = request.projectile.as_ref().unwrap();
    let quarry = |time: f64| path.unwrap()(shot.launch_time + time);
    let start = Projectile::new(
        spec,
        vector(shot.launch_position),
        vector(shot.launch_velocity),
        vector(shot.direction),
    );
    let start = Projectile { quarry: path.and(Some(&quarry)), ..start };
    among(
        &obstacles(request, spec, true),
        start,
        spec.radius,
        shot.launch_time,
        [until, until + beyond],
        step,
    )
}

fn among(
    obstacles: &[Obstacle<'_>],
    mut here: Projectile<'_>,
    radius: f64,
    launch_time: f64,
    [end, until]: [f64; 2],
    step: f64,
) -> Flown {
    let (spec, bounce) = (here.spec, here.spec.bounce.unwrap_or_default());
    let nearest = |point: DVec3, time: f64| {
        let distances = obstacles
            .iter()
            .map(|obstacle| (obstacle.distance(point, launch_time + time) - radius, obstacle));
        distances.min_by(|one, other| one.0.total_cmp(&other.0))
    };
    let clearance = |point: DVec3, time: f64| nearest(point, time).map_or(f64::MAX, |nearest| nearest.0);
    let top_speed = obstacles.iter().map(Obstacle::top_speed).fold(0.0, f64::max);
    let mut flown = Flown {
        points: vec![(0.0, here.position)],
        contacts: Vec::new(),
        has_stopped: false,
        lost_at: f64::INFINITY,
    };
    // The way that is left before anything can be met, so that most steps need not ask the solids.
    let mut free = 0.0;
    while here.time < until - 1e-12 {
        let events = [spec.burn_time, spec.homing.map_or(0.0, |homing| homing.delay), until];
        let events = events.into_iter().map(|time| time - here.time).filter(|&left| left > 1e-12);
        let mut length = spec.stepping.map_or_else(|| events.fold(step, f64::min), |stepping| stepping.tick);
        let mut next = spec.stepping.map_or_else(|| here.stepped(length), |stepping| here.ticked(&stepping));
        while spec.stepping.is_none() && next.velocity.distance(here.velocity) * length / 8.0 > SAG {
            length /= 2.0;
            next = here.stepped(length);
        }
        let on_chord =
            |fraction: f64| (here.position.lerp(next.position, fraction), here.time + length * fraction);
        let way = here.position.distance(next.position) + top_speed * length;
        let (mut outside, mut inside) = (0.0, None);
        while free < way * (1.0 - outside) && inside.is_none() {
            let fraction = (outside + free.max(NEAREST_LOOK) / way).min(1.0);
            free = clearance(on_chord(fraction).0, on_chord(fraction).1);
            if free < -1e-9 { inside = Some(fraction) } else { (outside, free) = (fraction, free.max(0.0)) }
        }
        let Some(mut inside) = inside else {
            (here, free) = (next, free - way * (1.0 - outside));
            flown.points.push((here.time, here.position));
            continue;
        };
        let after = |fraction: f64| match spec.stepping {
            None => here.stepped(length * fraction),
            Some(_) => Projectile { position: on_chord(fraction).0, ..next },
        };
        // The true curve may come to it a little before the chord does.
        (outside, free) = (if spec.stepping.is_none() { 0.0 } else { outside }, 0.0);
        for _ in 0..40 {
            let middle = f64::midpoint(outside, inside);
            let is_inside = clearance(after(middle).position, on_chord(middle).1) < -1e-10;
            *if is_inside { &mut inside } else { &mut outside } = middle;
        }
        let (time, touching) = (on_chord(outside).1, after(outside));
        if time > until {
            flown.points.push((time, touching.position));
            break;
        }
        let before = std::mem::replace(&mut here, touching);
        flown.contacts.push((time, here.position));
        let obstacle = nearest(here.position, time).unwrap().1;
        if flown.contacts.len() > bounce.count as usize || !obstacle.is_firm {
            flown.points.push((time, here.position));
            return Flown { has_stopped: true, ..flown };
        }
        let distance = |shift: DVec3| obstacle.solid.distance(here.position + shift);
        let normal =
            DVec3::from(DVec3::AXES.map(|axis| distance(axis * 1e-6) - distance(axis * -1e-6))).normalize();
        // An engine's rule changes the whole tick, but not for a surface that lies behind the target.
        if engine_bounce::has_rule(spec) && radius > 0.0 && time <= end {
            let depth = |point: DVec3| (here.position - point).dot(normal);
            let is_alone = |ticks: &Vec<Projectile<'_>>| {
                let lifted = ticks.iter().map(|tick| tick.position + normal * depth(tick.position).max(0.0));
                let points: Vec<_> = [here.position].into_iter().chain(lifted).collect();
                let looks = |ends: &[DVec3]| {
                    (0..=64)
                        .all(|look| clearance(ends[0].lerp(ends[1], f64::from(look) / 64.0), time) > -1e-4)
                };
                points.windows(2).all(looks)
            };
            let ticks = engine_bounce::ticks(before, here.position, normal, radius).filter(is_alone);
            let is_godot = spec.stepping.unwrap().engine() == PhysicsEngine::Godot
                && !matches!(obstacle.solid, Solid::HalfSpace { .. });
            if ticks
                .as_ref()
                .is_none_or(|ticks| is_godot && ticks.iter().any(|tick| depth(tick.position) > 0.9 * radius))
            {
                flown.lost_at = flown.lost_at.min(time);
            }
            if let Some(ticks) = ticks {
                flown.points.extend(ticks.iter().map(|tick| (tick.time, tick.position)));
                here = *ticks.last().unwrap();
                continue;
            }
        }
        flown.points.extend([(time, here.position), (here.time, here.position)]);
        let across = here.velocity.project_onto(normal);
        here.velocity = (here.velocity - across) * bounce.slide.unwrap_or(1.0)
            + normal * (across.length() * bounce.restitution);
    }
    flown
}
