//! Makes requests that are known to have a hit: fires a random shot, then puts a target in its way.

use glam::DVec3;

use super::proto::projectile_spec::Launch;
use super::proto::target::Motion;
use super::proto::{
    InterceptRequest, InterceptResponse, PhysicsEngine, ProjectileSpec, Route, Shooter, Shot, Stepping,
    Target, Turn,
};
use super::random::Random;
use super::{simulator, vector, wire};

#[derive(Clone, Debug)]
pub struct Planted {
    pub request: InterceptRequest,
    pub launch_time: f64,
    pub flight_time: f64,
    pub direction: DVec3,
    pub speed: f64,
}

impl Planted {
    /// The planted shot, as an answer would give it.
    pub fn shot(&self) -> Shot {
        let Self { launch_time, flight_time, direction, speed, .. } = *self;
        let (position, velocity) = simulator::muzzle(&self.request, launch_time, direction, speed);
        let [launch_position, launch_velocity, direction] = [position, velocity, direction].map(wire);
        Shot { launch_time, flight_time, launch_position, launch_velocity, direction, ..Shot::default() }
    }

    /// Shifts the target's whole path so that the shot meets it.
    pub fn place_target(mut self) -> Self {
        let (position, velocity) =
            simulator::muzzle(&self.request, self.launch_time, self.direction, self.speed);
        let spec = self.request.projectile.as_mut().unwrap();
        let impact = simulator::fly(spec, position, velocity, self.direction, self.flight_time);
        if let Some(Launch::Hitscan(_)) = spec.launch {
            self.flight_time = 0.0;
        }
        let target = self.request.target.as_mut().unwrap();
        let shift = impact - simulator::target_at(target, self.launch_time + self.flight_time);
        target.position = wire(vector(target.position) + shift);
        if let Some(Motion::Route(route)) = &mut target.motion {
            route.waypoints.iter_mut().for_each(|point| *point = wire(vector(Some(*point)) + shift).unwrap());
        }
        self
    }

    /// How fast the planted shot gains on its target along the barrel's direction, as it hits.
    fn passing_speed(&self) -> f64 {
        let (position, velocity) =
            simulator::muzzle(&self.request, self.launch_time, self.direction, self.speed);
        let (spec, target) =
            (self.request.projectile.as_ref().unwrap(), self.request.target.as_ref().unwrap());
        let apart = |time: f64| {
            simulator::fly(spec, position, velocity, self.direction, time)
                - simulator::target_at(target, self.launch_time + time)
        };
        (apart(self.flight_time + 1e-3) - apart(self.flight_time)).dot(self.direction).abs() / 1e-3
    }

    pub fn describe(&self, response: &InterceptResponse) -> String {
        let Self { launch_time, flight_time, direction, speed, .. } = self;
        let [request, response] = [super::to_json(&self.request), super::to_json(response)];
        format!(
            "planted at {launch_time} for {flight_time}, at {speed} along {direction}\n{request}\n{response}\n"
        )
    }

    /// Checks that `response` is a true hit, and no later than the planted one.
    pub fn check(&self, response: &InterceptResponse) -> Result<f64, String> {
        if response.outcome() != super::proto::Outcome::Hit {
            return Err(format!("the outcome is {:?}", response.outcome()));
        }
        let shot = response.attempt();
        let miss = simulator::check_hit(&self.request, shot)?;
        let late = shot.launch_time + shot.flight_time - (self.launch_time + self.flight_time);
        let slowest = matches!(self.request.projectile.as_ref().unwrap().launch, Some(Launch::MinSpeed(_)));
        // Only the planted shot decides the slack: a slow one is dead on for as long as it takes to pass.
        if late > 2e-3 && late > 2e-3 + (1e-3 / self.passing_speed()).min(0.1) && !slowest {
            return Err(format!("it is {late} s later than the planted shot"));
        }
        Ok(miss)
    }
}

/// A shot in a vacuum at an accelerating target, at any scale.
pub fn vacuum_shot(random: &mut Random) -> Planted {
    let speed = random.scale(0.01, 1e5);
    let flight_time = random.scale(0.01, 50.0);
    let delay = random.sometimes(0.5, |random| random.uniform(0.0, 2.0));
    let pace = speed * random.pick(&[0.0, 0.1, 0.5, 1.0, 1.0 + 1e-9, 1.0 - 1e-9, 2.0, 10.0]);
    let pull = |random: &mut Random| random.axis() * random.scale(0.01, 4.0) * speed / flight_time.max(1.0);
    let request = InterceptRequest {
        shooter: Some(Shooter {
            position: wire(random.direction() * random.scale(1.0, 1e7)),
            velocity: wire(random.sometimes(0.5, |random| random.vector(speed))),
            delay,
            ..Shooter::default()
        }),
        target: Some(Target {
            velocity: wire(random.direction() * pace),
            motion: random.sometimes(0.4, |random| wire(pull(random)).map(Motion::Acceleration)),
            ..Target::default()
        }),
        projectile: Some(ProjectileSpec {
            launch: Some(Launch::Speed(speed)),
            gravity: wire(random.sometimes(0.6, pull)),
            inherit_velocity: random.pick(&[0.0, 0.5, 1.0]),
            ..ProjectileSpec::default()
        }),
        ..InterceptRequest::default()
    };
    Planted { request, launch_time: delay, flight_time, direction: random.direction(), speed }.place_target()
}

/// Any flight at any motion, at a game's scale, in metres or centimetres. The target is not placed.
pub fn any_weapon(random: &mut Random) -> Planted {
    let metre = random.pick(&[1.0, 100.0]);
    let speed = random.scale(5.0, 400.0) * metre;
    let delay = random.sometimes(0.5, |random| random.uniform(0.0, 1.0));
    let projectile = any_flight(random, speed, metre);
    let request = InterceptRequest {
        shooter: Some(Shooter {
            position: wire(random.vector(1000.0 * metre)),
            velocity: wire(random.sometimes(0.5, |random| random.vector(30.0 * metre))),
            delay,
            barrel_length: random.sometimes(0.4, |random| random.uniform(0.1, 5.0) * metre),
            ..Shooter::default()
        }),
        target: Some(any_mover(random, speed, metre)),
        projectile: Some(projectile.clone()),
        ..InterceptRequest::default()
    };
    let Some(Launch::Speed(speed)) = projectile.launch else { unreachable!() };
    Planted {
        request,
        launch_time: delay,
        flight_time: random.scale(0.05, 15.0),
        direction: random.direction(),
        speed,
    }
}

/// The simulator's engines have no cap unless one is given, which a request must say of those that have a default.
pub fn uncapped(spec: ProjectileSpec) -> ProjectileSpec {
    use PhysicsEngine::{Box2dV2, Box2dV3, Jolt, Rapier};
    let has_default =
        spec.stepping.is_some_and(|stepping| [Jolt, Rapier, Box2dV2, Box2dV3].contains(&stepping.engine()));
    ProjectileSpec {
        max_speed: if has_default && spec.max_speed == 0.0 { 1e9 } else { spec.max_speed },
        ..spec
    }
}

fn any_flight(random: &mut Random, speed: f64, metre: f64) -> ProjectileSpec {
    let mut spec = ProjectileSpec {
        launch: Some(Launch::Speed(speed)),
        gravity: wire(random.sometimes(0.85, |random| random.axis() * random.uniform(1.0, 25.0) * metre)),
        inherit_velocity: random.pick(&[0.0, 0.5, 1.0]),
        ..ProjectileSpec::default()
    };
    // Half the drags are from the strong end, where the trouble is.
    let drag = |random: &mut Random, most: f64| {
        let least = random.pick(&[1e-9, most / 30.0]);
        random.scale(least, most)
    };
    spec.linear_drag = random.sometimes(0.5, |random| Some(drag(random, 1.0)));
    if random.chance(0.3) {
        let engine = random.below(9) as i32 + 1;
        let custom = engine == PhysicsEngine::Custom as i32;
        spec.stepping = Some(Stepping {
            engine,
            tick: random.pick(&[0.05, 0.02, 1.0 / 60.0, 1.0 / 128.0]),
            substeps: random.pick(&[0, 0, 1, 3]),
            order: if custom { random.below(6) as i32 + 1 } else { 0 },
            discrete: false,
        });
        spec.linear_drag =
            Some(if engine == PhysicsEngine::Unreal as i32 { 0.0 } else { spec.linear_drag() });
        return uncapped(spec);
    }
    spec.quadratic_drag = random.sometimes(0.5, |random| drag(random, 0.01) / metre);
    if spec.linear_drag() + spec.quadratic_drag > 0.0 {
        spec.wind = wire(random.sometimes(0.5, |random| random.vector(20.0 * metre)));
    }
    if random.chance(0.25) {
        spec.thrust = random.scale(1.0, 100.0) * metre;
        spec.burn_time = random.sometimes(0.6, |random| random.scale(0.1, 5.0));
        spec.launch = Some(Launch::Speed(random.pick(&[0.0, speed, speed])));
    }
    spec
}

pub fn any_mover(random: &mut Random, shot_speed: f64, metre: f64) -> Target {
    let pace = if random.chance(0.3) {
        shot_speed * random.uniform(1.0, 3.0)
    } else {
        random.scale(0.5, 40.0) * metre
    };
    let mut velocity = random.direction() * pace;
    let motion = match random.below(4) {
        0 => None,
        1 => wire(random.vector(20.0 * metre)).map(Motion::Acceleration),
        2 => {
            let rate = random.scale(1.0, 720.0) * random.pick(&[1.0, -1.0]);
            Some(Motion::Turn(Turn { axis: wire(random.direction() * 3.0), rate }))
        }
        _ => {
            velocity = DVec3::ZERO;
            let (size, most) = (pace * random.scale(0.2, 10.0), random.pick(&[4, 8, 200]));
            let waypoints = (0..2 + random.below(most)).filter_map(|_| wire(random.vector(size))).collect();
            Some(Motion::Route(Route { waypoints, speed: Some(pace), looped: random.chance(0.5) }))
        }
    };
    Target { position: wire(DVec3::ZERO), velocity: wire(velocity), motion, ..Target::default() }
}

/// Restates the planted shot with another kind of launch, where its flight allows one.
pub fn with_any_launch(random: &mut Random, mut planted: Planted) -> Planted {
    let (_, velocity) =
        simulator::muzzle(&planted.request, planted.launch_time, planted.direction, planted.speed);
    let barrel_length = planted.request.shooter.as_ref().unwrap().barrel_length;
    let spec = planted.request.projectile.as_mut().unwrap();
    let gravity = vector(spec.gravity);
    let plain = spec.linear_drag() == 0.0 && spec.stepping.is_none();
    if spec.thrust > 0.0 || spec.quadratic_drag > 0.0 {
        return planted;
    }
    let mut launches = vec![Launch::Speed(planted.speed), Launch::FlightTime(planted.flight_time)];
    if let Some(up) = (-gravity).try_normalize() {
        launches.extend([
            Launch::MinSpeed(true),
            Launch::Elevation(planted.direction.dot(up).asin().to_degrees()),
        ]);
        let apex_time = velocity.dot(up) / gravity.length();
        if plain && barrel_length == 0.0 && apex_time > 0.0 && apex_time < 25.0 {
            planted.flight_time += apex_time;
            launches = vec![Launch::ApexHeight(velocity.dot(up) * apex_time / 2.0)];
        }
    } else if plain {
        launches.push(Launch::Hitscan(true));
    }
    spec.launch = Some(random.pick(&launches));
    if let Some(Launch::Hitscan(_)) = spec.launch {
        spec.inherit_velocity = 0.0;
    }
    planted
}
