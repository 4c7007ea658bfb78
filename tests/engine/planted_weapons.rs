//! Plants hits for mounts, waits and the flights that need shooting, and flies the answers in the simulator.

use glam::DVec3;
use serde_json::json;
use support::planting::{self, Planted};
use support::proto::projectile_spec::Launch;
use support::proto::{
    DragPoint, Hull, InterceptResponse, PhysicsEngine, SpeedRange, Spin, Stepping, Turn, Turret,
};
use support::random::{Random, cases};
use support::solids::Solid;
use support::{flight, merged, message, mount, referee, room, simulator, vector, wire};

use crate::harness::{Engine, check_share};

fn flies_true(planted: &Planted, response: &InterceptResponse) -> Result<bool, String> {
    mount::check_turret(&planted.request, response.attempt())?;
    simulator::check_hit(&planted.request, response.attempt()).map(|_| true)
}

/// Any weapon, on a turret that is set off, on a turning hull. The turret can point the planted way in time.
fn mounted(random: &mut Random, mut planted: Planted, turns_slowly: bool) -> Planted {
    let shooter = planted.request.shooter.as_mut().unwrap();
    let (up, size) = (random.axis(), planted.speed.max(5.0) * planted.flight_time.min(1.0) / 20.0);
    let axis = if random.chance(0.7) { up } else { random.direction() };
    shooter.hull = random.chance(0.75).then(|| Hull {
        turn: Some(Turn { axis: wire(axis), rate: random.scale(1.0, 60.0) * random.pick(&[1.0, -1.0]) }),
        pivot_offset: wire(random.vector(size)),
        steers: random.chance(0.5),
        parts: Vec::new(),
    });
    let [muzzle_side, muzzle_rise] =
        [0; 2].map(|_| random.sometimes(0.6, |random| random.uniform(-size, size)));
    let [yaw_rate, pitch_rate] = [0; 2].map(|_| if turns_slowly { random.scale(20.0, 180.0) } else { 0.0 });
    let (forward, yaw, pitch) =
        (up.any_orthonormal_vector(), random.uniform(-180.0, 180.0), random.uniform(-70.0, 70.0));
    shooter.turret = Some(Turret {
        forward: wire(forward),
        up: wire(up),
        muzzle_side,
        muzzle_rise,
        yaw_rate,
        pitch_rate,
        ..Turret::default()
    });
    planted.launch_time = shooter.delay.max(mount::time_to_turn(shooter, yaw, pitch).unwrap());
    planted.direction = mount::direction(shooter, planted.launch_time, yaw, pitch);
    planted
}

/// One whose target is slower than the shot, and which flies for up to five seconds.
fn ordinary(random: &mut Random) -> Planted {
    let mut planted = planting::any_weapon(random);
    let metre = if vector(planted.request.shooter.as_ref().unwrap().position).length() > 1000.0 {
        100.0
    } else {
        1.0
    };
    let target = planting::any_mover(
        random,
        planted.speed.max(5.0) / 4.0,
        metre * (planted.speed / metre / 80.0).clamp(0.05, 1.0),
    );
    (planted.request.target, planted.flight_time) = (Some(target), random.scale(0.2, 5.0));
    planted
}

#[test]
fn every_launch_hits_from_a_set_off_barrel_on_a_hull() {
    let plant = |random: &mut Random| {
        let planted = planting::any_weapon(random);
        let planted = mounted(random, planted, false);
        planting::with_any_launch(random, planted).place_target()
    };
    check_share(&cases(2000, plant), 0.999, flies_true);
}

#[test]
fn a_turret_turns_with_its_hull() {
    let plant = |random: &mut Random| {
        let planted = ordinary(random);
        mounted(random, planted, true).place_target()
    };
    check_share(&cases(1000, plant), 0.999, flies_true);
}

/// Plants a shot of a weapon that `change` has given something that needs shooting.
fn shooting(quick: u64, change: impl Fn(&mut Random, &mut support::proto::ProjectileSpec, f64)) {
    let plant = |random: &mut Random| {
        let mut planted = ordinary(random);
        let spec = planted.request.projectile.as_mut().unwrap();
        change(random, spec, planted.speed.max(spec.thrust));
        if random.chance(0.2) { mounted(random, planted, false) } else { planted }.place_target()
    };
    check_share(&cases(quick, plant), 0.999, flies_true);
}

#[test]
fn capped_shots_hit() {
    shooting(500, |random, spec, speed| {
        spec.max_speed = speed * random.pick(&[0.8, 1.0, 1.0, 1.05, 1.5]);
        spec.stepping.take_if(|stepping| stepping.engine() == PhysicsEngine::Godot);
    });
}

#[test]
fn shots_with_a_drag_curve_hit() {
    shooting(500, |random, spec, speed| {
        (spec.stepping, spec.quadratic_drag) = (None, random.scale(0.02, 1.0) / speed);
        let points = 1 + random.below(12) as u32;
        let point = |index: u32| DragPoint {
            speed: speed * (0.3 + f64::from(index) / f64::from(points)),
            factor: random.uniform(0.4, 2.0),
        };
        spec.drag_curve = (0..points).map(point).collect();
    });
}

#[test]
fn shots_with_spin_hit() {
    shooting(500, |random, spec, speed| {
        let [lift, curve] = [0; 2].map(|_| random.sometimes(0.7, |random| random.uniform(-0.4, 0.4)));
        (spec.stepping, spec.spin) = (None, Some(Spin { lift, curve }));
        if vector(spec.gravity) == DVec3::ZERO {
            spec.gravity = wire(DVec3::NEG_Y * speed / 5.0);
        }
    });
}

#[test]
fn hand_written_loops_hit() {
    shooting(500, |random, spec, speed| {
        let (tick, order) = (random.pick(&[0.05, 0.02, 1.0 / 60.0]), 1 + random.below(6) as i32);
        spec.stepping = Some(Stepping {
            engine: PhysicsEngine::Custom as i32,
            tick,
            substeps: random.pick(&[0, 0, 2]),
            order,
            discrete: false,
        });
        (spec.linear_drag, spec.quadratic_drag) = (Some(spec.linear_drag()), random.scale(0.01, 1.0) / speed);
    });
}

/// Checks a hit that may be a graze, and that it was fired no later than the planted one.
fn waited_no_longer(planted: &Planted, response: &InterceptResponse) -> Result<bool, String> {
    let (request, shot) = (&planted.request, response.attempt());
    simulator::check_launch(request, shot).and(mount::check_turret(request, shot))?;
    let miss = simulator::separation(request, shot, shot.flight_time);
    if miss > request.target.as_ref().unwrap().radius.max(1e-3) {
        return Err(format!("it misses by {miss}"));
    }
    Ok(miss <= 1e-3 && shot.launch_time <= planted.launch_time + 0.02)
}

#[test]
fn a_shooter_waits_for_its_chance() {
    let plant = |random: &mut Random| {
        let mut planted = ordinary(random);
        let kind = random.below(4);
        planted = if kind == 0 { planted } else { mounted(random, planted, false) };
        let (shooter, spec) =
            (planted.request.shooter.as_mut().unwrap(), planted.request.projectile.as_mut().unwrap());
        shooter.max_wait = random.uniform(2.0, 10.0);
        planted.launch_time = shooter.delay + random.uniform(0.0, shooter.max_wait);
        let (yaw, pitch, half) =
            (random.uniform(-150.0, 150.0), random.uniform(-60.0, 60.0), random.scale(2.0, 25.0));
        if let Some(turret) = &mut shooter.turret {
            // A narrow traverse, or a fixed gun.
            let half = if kind == 1 { 0.0 } else { half };
            (turret.min_yaw, turret.max_yaw, turret.yaw) = (Some(yaw - half), Some(yaw + half), yaw);
            (turret.min_pitch, turret.max_pitch, turret.pitch) =
                (Some(pitch - half), Some(pitch + half), pitch);
            planted.direction = mount::direction(shooter, planted.launch_time, yaw, pitch);
        } else if vector(spec.gravity) != DVec3::ZERO && spec.thrust == 0.0 && random.chance(0.6) {
            // A bomb.
            (spec.launch, spec.inherit_velocity, shooter.barrel_length) =
                (Some(Launch::Speed(0.0)), 1.0, 0.0);
            (shooter.velocity, planted.speed) = (wire(random.direction() * planted.speed), 0.0);
        }
        spec.lifetime = random.sometimes(0.5, |_| 1.2 * planted.flight_time);
        planted.request.target.as_mut().unwrap().radius = random.scale(0.1, 3.0);
        planted.place_target()
    };
    check_share(&cases(1000, plant), 0.999, waited_no_longer);
}

/// A thrower in a room, with a random throw that the simulator has yet to fly.
fn thrower(random: &mut Random, projectile: serde_json::Value) -> Planted {
    let (solids, half) = room::room(random);
    let position = std::iter::repeat_with(|| room::within(random, half))
        .find(|&point| solids.iter().all(|solid| solid.distance(point) > 0.5));
    let obstacles =
        solids.iter().zip(0..).map(|(solid, id): (_, u32)| solid.to_obstacle(&id.to_string())).collect();
    let speed = random.uniform(8.0, 25.0);
    let projectile = merged(
        json!({"speed": speed, "gravity": {"y": -9.81}, "radius": random.pick(&[0.0, 0.1])}),
        &projectile,
    );
    let target = json!({"radius": 0.3, "velocity": support::xyz(random.sometimes(0.5, |random| random.vector(3.0).with_y(0.0)))});
    let mut request: support::proto::InterceptRequest = message(
        json!({"shooter": {"position": support::xyz(position.unwrap())}, "target": target, "projectile": projectile}),
    );
    request.surroundings.get_or_insert_default().obstacles = obstacles;
    Planted {
        request,
        launch_time: 0.0,
        flight_time: random.uniform(0.3, 3.0),
        direction: random.direction(),
        speed,
    }
}

/// Puts the target where the throw is after exactly so many contacts, if it has had those and is in the open.
fn place_after(mut planted: Planted, contacts: usize) -> Option<Planted> {
    let flown = flight::fly(&planted.request, &planted.shot(), None, planted.flight_time);
    let end = flown.at(planted.flight_time);
    let is_open =
        support::cover::solids_of(&planted.request).iter().all(|solid: &Solid| solid.distance(end) > 0.3);
    let target = planted.request.target.as_mut().unwrap();
    target.position = wire(end - vector(target.velocity) * planted.flight_time);
    (flown.contacts.len() == contacts && flown.lost_at.is_infinite() && !flown.has_stopped && is_open)
        .then_some(planted)
}

/// Flies the answer through the room. Returns how far from the target's centre it ends, if it gets that far.
fn flown_in_the_room(planted: &Planted, response: &InterceptResponse) -> Result<Option<f64>, String> {
    let (request, shot) = (&planted.request, response.attempt());
    simulator::check_launch(request, shot)?;
    let flown = flight::fly(request, shot, None, shot.flight_time + 1e-7);
    let agree = flown.contacts.iter().zip(&shot.contacts).all(|(flown, told)| {
        flown.1.distance(vector(told.position)) < 2e-3 && (flown.0 - told.time).abs() < 1e-3
    });
    let target = |time: f64| simulator::target_at(request.target.as_ref().unwrap(), shot.launch_time + time);
    // What it meets once it has touched the target does not matter.
    let radii = 0.3 + request.projectile.as_ref().unwrap().radius;
    if let Some(&(time, place)) = flown.contacts.get(shot.contacts.len()).filter(|_| agree) {
        return if place.distance(target(time)) <= radii {
            Ok(None)
        } else {
            Err(format!("it is stopped at {place}"))
        };
    } else if !agree || flown.contacts.len() + usize::from(shot.burst_point.is_some()) < shot.contacts.len() {
        return Err(format!("its contacts are {:?}", flown.contacts));
    }
    Ok(Some(flown.at(shot.flight_time).distance(target(shot.flight_time))))
}

fn meets_the_ball(planted: &Planted, response: &InterceptResponse) -> Result<bool, String> {
    let Some(miss) = flown_in_the_room(planted, response)? else { return Ok(true) };
    let claimed = response.attempt().miss_distance;
    let radii = 0.3 + planted.request.projectile.as_ref().unwrap().radius;
    if miss > radii || (miss - claimed).abs() > 1e-3 { Err(format!("it misses by {miss}")) } else { Ok(true) }
}

/// Cases that `plant` makes, and that have no shot when `plainer` is applied to their projectiles.
fn needing(
    quick: u64,
    plainer: fn(&mut support::proto::ProjectileSpec),
    plant: impl Fn(&mut Random) -> Option<Planted>,
) -> Vec<Planted> {
    let (engine, wanted) = (Engine::new(), support::random::case_count(quick) as usize);
    let needed = |batch: u64| {
        let planted: Vec<_> =
            (200 * batch..200 * (batch + 1)).filter_map(|seed| plant(&mut Random::new(seed))).collect();
        let mut requests: Vec<_> = planted.iter().map(|planted| planted.request.clone()).collect();
        requests.iter_mut().for_each(|request| plainer(request.projectile.as_mut().unwrap()));
        let responses = engine.solve_all(&requests).into_iter();
        planted
            .into_iter()
            .zip(responses)
            .filter(|both| both.1.outcome() != support::proto::Outcome::Hit)
            .map(|both| both.0)
    };
    (0..).flat_map(needed).take(wanted).collect()
}

fn bank_shot(random: &mut Random, bounces: usize) -> Option<Planted> {
    let bounce =
        json!({"count": bounces, "restitution": random.uniform(0.4, 1.0), "slide": random.uniform(0.6, 1.0)});
    let flights = [
        json!({}),
        json!({}),
        json!({"gravity": null}),
        json!({"linear_drag": 0.2}),
        json!({"quadratic_drag": 0.01}),
        json!({"linear_drag": 0.05, "stepping": {"engine": "PHYSICS_ENGINE_JOLT", "tick": 1.0 / 60.0}}),
        json!({"thrust": 5, "burn_time": 1, "spin": {"lift": 0.1, "curve": 0.1}}),
    ];
    let mut projectile = random.pick(&flights);
    projectile["bounce"] = bounce;
    place_after(thrower(random, projectile), bounces)
}

#[test]
fn one_bounce_gets_round_cover() {
    check_share(
        &needing(150, |spec| spec.bounce = None, |random| bank_shot(random, 1)),
        0.95,
        meets_the_ball,
    );
}

#[test]
fn two_or_three_bounces_get_where_one_does_not() {
    let plant = |random: &mut Random| {
        let bounces = 2 + random.below(2);
        bank_shot(random, bounces)
    };
    check_share(&needing(60, |spec| spec.bounce.as_mut().unwrap().count = 1, plant), 0.85, meets_the_ball);
}

#[test]
fn a_grenade_bursts_beside_a_target_in_cover() {
    let plant = |random: &mut Random| {
        let (count, fuse) = (1 + random.below(3), random.uniform(1.5, 3.0));
        let mut planted = thrower(
            random,
            json!({"bounce": {"count": count, "restitution": 0.5, "slide": 0.7}, "fuse": fuse, "splash": {"radius": 3, "through_walls": true}}),
        );
        let beside = flight::fly(&planted.request, &planted.shot(), None, fuse).at(fuse) + random.vector(1.5);
        let target = planted.request.target.as_mut().unwrap();
        target.position = wire(beside - vector(target.velocity) * fuse);
        Some(planted)
    };
    let plainer =
        |spec: &mut support::proto::ProjectileSpec| (spec.bounce, spec.splash, spec.fuse) = (None, None, 0.0);
    check_share(&needing(100, plainer, plant), 0.95, |planted, response| {
        let (gap, shot) = (flown_in_the_room(planted, response)?.unwrap_or(0.3) - 0.3, response.attempt());
        let spec = planted.request.projectile.as_ref().unwrap();
        let damage = if gap <= spec.radius + 2e-3 && shot.flight_time < spec.fuse {
            1.0
        } else {
            1.0 - gap.max(0.0) / 3.0
        };
        let is_timed = damage == 1.0 || shot.flight_time == spec.fuse;
        if is_timed && (shot.damage() - damage).abs() < 2e-3 {
            Ok(true)
        } else {
            Err(format!("it does {damage}"))
        }
    });
}

#[test]
fn a_speed_is_found_that_clears_the_room() {
    let plant = |random: &mut Random| {
        let mut planted = thrower(random, json!({}));
        planted.speed = random.uniform(4.0, 16.0);
        planted.request.projectile.as_mut().unwrap().launch =
            Some(Launch::SpeedRange(SpeedRange { min: random.pick(&[0.0, 3.0]), max: 25.0 }));
        place_after(planted, 0)
    };
    check_share(&needing(300, |spec| spec.launch = Some(Launch::Speed(25.0)), plant), 0.999, meets_the_ball);
}

#[test]
fn a_missile_arrives_whenever_one_could() {
    let plant = |random: &mut Random| loop {
        let (speed, range) = (random.scale(30.0, 300.0), random.scale(40.0, 800.0));
        let homing = json!({"turn_rate": random.scale(10.0, 180.0), "delay": random.pick(&[0.0, 0.0, 0.4]), "navigation_gain": random.pick(&[0, 0, 3, 4])});
        let motors = [
            json!({}),
            json!({}),
            json!({"speed": speed / 4.0, "thrust": speed, "max_speed": speed}),
            json!({"thrust": speed / 2.0, "burn_time": 2, "quadratic_drag": 0.2 / speed}),
        ];
        let projectile = merged(
            json!({"speed": speed, "lifetime": 8, "homing": homing, "inherit_velocity": 1}),
            &random.pick(&motors),
        );
        let (half, rate) = (random.pick(&[0.0, 20.0, 60.0, 180.0]), random.pick(&[0, 0, 90]));
        let turret = json!({"forward": {"x": 1}, "up": {"y": 1}, "min_yaw": -half, "max_yaw": half, "min_pitch": -half / 4.0, "max_pitch": half / 2.0, "yaw_rate": rate});
        let mut request: support::proto::InterceptRequest = message(
            json!({"shooter": {"turret": turret, "velocity": support::xyz(random.vector(speed / 5.0))}, "projectile": projectile}),
        );
        let mut target = planting::any_mover(random, speed / 3.0, speed / 80.0);
        (target.position, target.radius) = (wire(random.direction() * range), random.scale(0.5, 5.0));
        if random.chance(0.25) {
            target
                .hitboxes
                .push(support::cover::any_solid(random, DVec3::ZERO, target.radius).to_hitbox("hull", 1.0));
        }
        request.target = Some(target);
        if random.chance(0.25) {
            let rock = Solid::ball(
                vector(request.target.as_ref().unwrap().position) / 2.0 + random.vector(range / 8.0),
                range / 8.0,
            );
            request.surroundings.get_or_insert_default().obstacles.push(rock.to_obstacle("rock"));
        }
        let (shooter, yaw, pitch) = (
            request.shooter.clone().unwrap(),
            half * random.uniform(-1.0, 1.0),
            half * random.uniform(-0.25, 0.5),
        );
        let launch_time = mount::time_to_turn(&shooter, yaw, pitch).unwrap();
        let direction = mount::direction(&shooter, launch_time, yaw, pitch);
        let Some(Launch::Speed(speed)) = request.projectile.as_ref().unwrap().launch else { unreachable!() };
        let planted = Planted { request, launch_time, flight_time: 0.0, direction, speed };
        if let Some(flight_time) = referee::touch_time(&planted.request, &planted.shot(), 8.0, 0.0) {
            return Planted { flight_time, ..planted };
        }
    };
    check_share(&cases(150, plant), 0.99, |planted, response| {
        referee::check(&planted.request, response.attempt()).map(|()| true)
    });
}
