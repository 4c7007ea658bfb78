//! Draws a launch, forces, stepping, a mount, a motion, a body and a scene, all at random, and plants a hit.
//! Lengths are metres, and y is up.

use glam::DVec3;

use super::cover::any_solid;
use super::planting::{Planted, any_mover, uncapped};
use super::proto::projectile_spec::Launch;
use super::proto::target::Motion;
use super::proto::{
    Attractor, Bounce, DragPoint, Hitbox, Homing, Hull, InterceptRequest, Obstacle, PhysicsEngine,
    ProjectileSpec, Shooter, Shot, SpeedRange, Spin, Splash, Stepping, Target, Turn, Turret,
};
use super::random::Random;
use super::referee::{self, Body};
use super::solids::Solid;
use super::{flat, flight, mount, room, vector, wire};

/// A plant hits with this much to spare.
const MARGIN: f64 = 5e-4;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Kind {
    Direct,
    Homing,
    /// The planted shot bounces so many times.
    Bouncing(usize),
}

pub fn plant(random: &mut Random, kind: Kind) -> Planted {
    std::iter::repeat_with(|| attempt(random, kind)).flatten().next().unwrap()
}

fn any_turn(random: &mut Random, fastest: f64) -> Option<Turn> {
    let axis = if random.is_flat { DVec3::Z } else { random.axis() };
    Some(Turn { axis: wire(axis), rate: random.scale(2.0, fastest) * random.pick(&[1.0, -1.0]) })
}

/// For a projectile of about this `speed`, that starts near the origin.
fn forces(random: &mut Random, speed: f64, can_roll: bool) -> ProjectileSpec {
    let mut spec = ProjectileSpec {
        linear_drag: random.sometimes(0.4, |random| Some(random.scale(0.01, 0.5))),
        quadratic_drag: random.sometimes(0.4, |random| random.scale(0.01, 0.6) / speed),
        ..ProjectileSpec::default()
    };
    if random.chance(0.4) {
        let engine = 1 + random.below(9) as i32;
        spec.stepping = Some(Stepping {
            engine,
            tick: random.pick(&[0.05, 0.02, 1.0 / 60.0, 1.0 / 128.0]),
            substeps: random.pick(&[0, 0, 0, 2]),
            order: if engine == PhysicsEngine::Custom as i32 { 1 + random.below(6) as i32 } else { 0 },
            discrete: engine == PhysicsEngine::Jolt as i32 && random.chance(0.5),
        });
        spec.linear_drag =
            Some(if engine == PhysicsEngine::Unreal as i32 { 0.0 } else { spec.linear_drag() });
    }
    if spec.linear_drag() + spec.quadratic_drag > 0.0 {
        spec.wind = wire(random.sometimes(0.5, |random| random.vector(10.0)));
    }
    if spec.quadratic_drag > 0.0 && random.chance(0.2) {
        let point = |part: f64| DragPoint { speed: speed * part, factor: random.uniform(0.6, 1.6) };
        spec.drag_curve = [0.4, 0.7, 0.9, 1.2].map(point).to_vec();
    }
    if random.chance(0.12) && spec.stepping.is_none_or(|stepping| stepping.engine() != PhysicsEngine::Godot) {
        spec.max_speed = speed * random.pick(&[1.05, 1.2, 1.5]);
    }
    spec = uncapped(spec);
    if can_roll && random.chance(0.08) {
        return ProjectileSpec { friction: speed * random.scale(0.02, 0.4), ..spec };
    }
    if random.chance(0.9) {
        spec.gravity = wire(DVec3::NEG_Y * random.uniform(3.0, 15.0));
        spec.air_scale_height = random.sometimes(0.15, |random| speed * random.scale(2.0, 50.0));
        let [lift, curve] = [0; 2].map(|_| random.sometimes(0.7, |random| random.uniform(-0.3, 0.3)));
        spec.spin = random.chance(0.2).then_some(Spin { lift, curve });
    }
    spec.acceleration = random.sometimes(0.2, |random| wire(random.vector(3.0)));
    if random.chance(0.2) {
        spec.thrust = speed * random.scale(0.05, 0.8);
        spec.burn_time = random.sometimes(0.6, |random| random.scale(0.2, 3.0));
    }
    let planet = |random: &mut Random| {
        let radius = speed * random.scale(0.05, 0.3);
        Attractor {
            center: wire(random.direction() * speed * random.uniform(0.6, 2.5)),
            strength: radius * radius * random.scale(2.0, 40.0) * random.pick(&[1.0, 1.0, 1.0, -1.0]),
            radius,
            id: "planet".to_owned(),
        }
    };
    spec.attractors =
        (0..random.sometimes(0.12, |random| 1 + random.below(2))).map(|_| planet(random)).collect();
    spec
}

/// With the launch time and the direction of a shot that it can fire.
fn shooter(random: &mut Random, position: DVec3, speed: f64) -> (Shooter, f64, DVec3) {
    let mut shooter = Shooter {
        position: wire(position),
        velocity: wire(random.sometimes(0.4, |random| random.vector(speed / 6.0))),
        delay: random.sometimes(0.4, |random| random.uniform(0.0, 0.5)),
        barrel_length: random.sometimes(0.4, |random| random.uniform(0.1, 1.0)),
        ..Shooter::default()
    };
    if random.chance(0.25) {
        let part = |random: &mut Random| {
            let centre = random.direction() * random.uniform(2.0, 4.0);
            Hitbox { value: None, ..any_solid(random, centre, 1.0).to_hitbox("mast", 1.0) }
        };
        shooter.hull = Some(Hull {
            turn: any_turn(random, 40.0),
            pivot_offset: wire(random.vector(0.8)),
            steers: random.chance(0.5),
            parts: (0..random.below(3)).map(|_| part(random)).collect(),
        });
    }
    if random.chance(0.65) {
        return (shooter.clone(), shooter.delay, random.direction());
    }
    let (yaw, pitch) = (random.uniform(-150.0, 150.0), random.uniform(-50.0, 70.0));
    let [yaw_rate, pitch_rate] = random.sometimes(0.5, |random| [0; 2].map(|_| random.scale(60.0, 360.0)));
    let [muzzle_side, muzzle_rise] =
        random.sometimes(0.4, |random| [0; 2].map(|_| random.uniform(-0.3, 0.3)));
    let has_stops = random.chance(0.4);
    // A 2D turret either yaws in the plane, or pitches in it and turns about to face the other way.
    let yaws_in_plane = random.is_flat && random.chance(0.5);
    let (yaw, pitch, muzzle_side, muzzle_rise) = match (random.is_flat, yaws_in_plane) {
        (false, _) => (yaw, pitch, muzzle_side, muzzle_rise),
        (true, true) => (yaw, 0.0, muzzle_side, 0.0),
        (true, false) => (if yaw > 50.0 { 180.0 } else { 0.0 }, pitch, 0.0, muzzle_rise),
    };
    let stop = |angle: f64| has_stops.then_some(angle);
    shooter.turret = Some(Turret {
        forward: wire(DVec3::X),
        up: wire(if yaws_in_plane { DVec3::Z } else { DVec3::Y }),
        min_yaw: stop(yaw.min(0.0) - 20.0),
        max_yaw: stop(yaw.max(0.0) + 20.0),
        min_pitch: stop(pitch.min(0.0) - 15.0),
        max_pitch: stop(pitch.max(0.0) + 15.0),
        yaw_rate,
        pitch_rate,
        muzzle_side,
        muzzle_rise,
        ..Turret::default()
    });
    let launch_time = shooter.delay.max(mount::time_to_turn(&shooter, yaw, pitch).unwrap());
    let direction = mount::direction(&shooter, launch_time, yaw, pitch);
    (shooter, launch_time, direction)
}

/// At the origin, and not placed yet. It is about this `size`, unless it is a point.
fn target(random: &mut Random, speed: f64, size: f64, may_be_a_point: bool) -> Target {
    let mut target = any_mover(random, speed / 8.0, speed / 100.0);
    if random.chance(0.2) {
        let pace = speed * random.uniform(0.1, 0.5);
        let bounce = Bounce { count: 4, restitution: random.uniform(0.4, 0.9), slide: Some(0.9) };
        let spec =
            ProjectileSpec { bounce: random.chance(0.6).then_some(bounce), ..forces(random, pace, true) };
        // A planet or a height of air would stay behind when the target is moved into place.
        let spec = ProjectileSpec { attractors: Vec::new(), air_scale_height: 0.0, ..spec };
        (target.velocity, target.motion) = (wire(random.direction() * pace), Some(Motion::Flight(spec)));
    }
    target.radius = if may_be_a_point && random.chance(0.3) { 0.0 } else { size };
    if random.chance(0.35) {
        for index in 0..=random.below(3) {
            let (centre, reach) = (random.vector(1.5 * size), size * random.scale(0.4, 1.0));
            let value = if index == 0 { 1.0 } else { random.pick(&[0.0, 0.5, 2.0]) };
            target.hitboxes.push(any_solid(random, centre, reach).to_hitbox(&index.to_string(), value));
        }
        target.rotation = random.sometimes(0.5, |random| any_turn(random, 120.0));
    }
    target
}

/// With a place for the shooter.
fn scene(random: &mut Random, kind: Kind, speed: f64) -> (Vec<Obstacle>, DVec3) {
    let (mut solids, mut position) = (Vec::new(), DVec3::ZERO);
    if let Kind::Bouncing(_) = kind {
        let half;
        (solids, half) = room::room(random);
        position = room::within(random, half);
    } else if random.chance(0.5) {
        solids.push(Solid::HalfSpace { point: DVec3::NEG_Y * random.scale(2.0, speed), normal: DVec3::Y });
        for _ in 0..random.sometimes(0.6, |random| 1 + random.below(5)) {
            let (centre, size) = (random.vector(2.0 * speed), speed * random.scale(0.05, 0.4));
            solids.push(any_solid(random, centre, size));
        }
    }
    let mut obstacles: Vec<_> =
        (0..).zip(solids).map(|(id, solid): (u32, _)| solid.to_obstacle(&id.to_string())).collect();
    if let Some(last) = obstacles.iter_mut().skip(1).last().filter(|_| random.chance(0.2)) {
        last.velocity = wire(random.vector(speed / 10.0));
    }
    (obstacles, position)
}

fn attempt(random: &mut Random, kind: Kind) -> Option<Planted> {
    let is_bouncing = matches!(kind, Kind::Bouncing(_));
    let speed = if is_bouncing { random.uniform(8.0, 25.0) } else { random.scale(8.0, 200.0) };
    let size = if is_bouncing { 0.3 } else { (speed / 30.0).min(2.0) * random.scale(0.5, 2.0) };
    let is_beam = kind == Kind::Direct && random.chance(0.03);
    let mut spec =
        if is_beam { ProjectileSpec::default() } else { forces(random, speed, kind != Kind::Homing) };
    (spec.launch, spec.radius) = (Some(Launch::Speed(speed)), random.pick(&[0.0, 0.0, 0.1]));
    spec.inherit_velocity = if is_beam { 0.0 } else { random.pick(&[0.0, 0.5, 1.0]) };
    let count = match kind {
        Kind::Bouncing(count) => count as u32,
        _ => u32::from(!is_beam && random.chance(0.05)),
    };
    spec.bounce = (count > 0).then(|| Bounce {
        count,
        restitution: random.uniform(0.4, 1.0),
        slide: Some(random.uniform(0.6, 1.0)),
    });
    spec.homing = (kind == Kind::Homing).then(|| Homing {
        turn_rate: random.scale(20.0, 360.0),
        delay: random.sometimes(0.4, |random| random.uniform(0.0, 0.5)),
        navigation_gain: random.pick(&[0.0, 0.0, 3.0, 4.0]),
    });
    let (obstacles, position) = scene(random, kind, speed);
    let (shooter, launch_time, direction) = shooter(random, position, speed);
    let mut request = InterceptRequest {
        shooter: Some(shooter),
        target: Some(target(random, speed, size, kind == Kind::Direct)),
        projectile: Some(spec),
        ..InterceptRequest::default()
    };
    if !obstacles.is_empty() {
        request.surroundings.get_or_insert_default().obstacles = obstacles;
    }
    if random.is_flat {
        request = flat::flattened(&request);
    }
    let flight_time = if is_bouncing { random.uniform(0.3, 3.0) } else { random.scale(0.3, 5.0) };
    let mut planted = Planted { request, launch_time, flight_time, direction, speed };
    let peak = if kind == Kind::Homing {
        in_a_missiles_reach(random, &mut planted)?
    } else {
        in_the_way(&mut planted, kind, is_beam)?
    };

    let (flight_time, spec) = (planted.flight_time, planted.request.projectile.as_mut().unwrap());
    let mut launches =
        vec![Launch::Speed(speed), Launch::SpeedRange(SpeedRange { min: 0.6 * speed, max: speed })];
    if kind != Kind::Homing {
        launches.push(Launch::FlightTime(flight_time));
        if spec.gravity.is_some() {
            launches.extend([Launch::MinSpeed(true), Launch::Elevation(direction.y.asin().to_degrees())]);
            launches.extend(peak.into_iter().flat_map(|height| [Launch::ApexHeight(height); 2]));
        }
    }
    spec.launch = Some(if is_beam { Launch::Hitscan(true) } else { random.pick(&launches) });
    spec.lifetime = random.sometimes(0.3, |random| flight_time * random.uniform(1.1, 3.0));
    if random.chance(0.2) {
        let radius = size * random.uniform(2.0, 6.0);
        spec.splash = Some(Splash { radius, through_walls: random.chance(0.3), ..Splash::default() });
        spec.proximity = random.sometimes(0.4, |random| radius * random.uniform(0.2, 0.8));
        spec.fuse = random
            .sometimes(if is_beam { 0.0 } else { 0.25 }, |random| flight_time * random.uniform(1.02, 1.3));
    }
    planted.flight_time *= f64::from(!is_beam);
    let hits = referee::check_flight(&planted.request, &planted.shot(), MARGIN).is_ok();
    hits.then_some(planted)
}

fn shift(target: &mut Target, by: DVec3) {
    target.position = wire(vector(target.position) + by);
    if let Some(Motion::Route(route)) = &mut target.motion {
        route.waypoints.iter_mut().for_each(|point| *point = wire(vector(Some(*point)) + by).unwrap());
    }
}

/// Puts the middle of the target's first part where the shot is at its flight time. Gives the height of its peak.
fn in_the_way(planted: &mut Planted, kind: Kind, is_beam: bool) -> Option<Option<f64>> {
    let flown = flight::fly(&planted.request, &planted.shot(), None, planted.flight_time);
    let bounces = if let Kind::Bouncing(count) = kind { count } else { 0 };
    (!flown.has_stopped && flown.contacts.len() == bounces).then_some(())?;
    let request = &mut planted.request;
    let (end, time) =
        (flown.at(planted.flight_time), planted.launch_time + planted.flight_time * f64::from(!is_beam));
    let aim_point = |request: &InterceptRequest| {
        let path = flight::target_path(request, time);
        let body = Body::of(request, &path);
        path(time) + body.turned(time) * body.parts[0].0.bounds().0
    };
    // A target that bounces goes another way once it is moved, and settles only if it is lucky or over a floor.
    for _ in 0..8 {
        let off = end - aim_point(request);
        if off.length() < 1e-6 {
            let peak =
                referee::first_peak(&flown, DVec3::Y).filter(|peak| peak.1 < 0.9 * planted.flight_time);
            let obstacles = flight::obstacles(request, request.projectile.as_ref().unwrap(), true);
            let target = request.target.as_ref().unwrap();
            let is_clear =
                |point, time, room| obstacles.iter().all(|obstacle| obstacle.distance(point, time) > room);
            let starts_clear = !matches!(target.motion, Some(Motion::Flight(_)))
                || is_clear(vector(target.position), 0.0, target.radius);
            return (is_clear(end, time, 0.3) && starts_clear).then_some(peak.map(|peak| peak.0));
        }
        shift(request.target.as_mut().unwrap(), off);
    }
    None
}

/// Puts the target somewhere ahead, and keeps it if the missile goes well into it.
fn in_a_missiles_reach(random: &mut Random, planted: &mut Planted) -> Option<Option<f64>> {
    let (shot, range) = (planted.shot(), planted.speed * random.uniform(0.8, 3.0));
    let place = vector(shot.launch_position) + (planted.direction + random.vector(1.2)).normalize() * range;
    shift(planted.request.target.as_mut().unwrap(), place);
    planted.flight_time = referee::touch_time(&planted.request, &shot, 5.0, 0.02)?;
    // One that goes through a hollow centre hits, or does not, by the luck of the simulator's steps.
    let later = Shot { flight_time: planted.flight_time, ..shot };
    referee::check_in_steps(&planted.request, &later, MARGIN, flight::STEP / 3.0).ok().map(|_| None)
}
