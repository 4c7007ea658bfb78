//! A projectile's free flight, in small steps or tick by tick, straight from the contract's words.

use glam::{DQuat, DVec3};

use super::proto::{PhysicsEngine, ProjectileSpec, Stepping};
use super::vector;

/// Where a missile's target is, so long after the launch.
pub type Quarry<'a> = &'a dyn Fn(f64) -> DVec3;

#[derive(Clone, Copy)]
pub struct Projectile<'a> {
    pub spec: &'a ProjectileSpec,
    pub barrel: DVec3,
    pub time: f64,
    pub position: DVec3,
    pub velocity: DVec3,
    /// For one that homes.
    pub quarry: Option<Quarry<'a>>,
}

/// Where a projectile is `time` after it leaves `position` with `velocity`.
pub fn fly(spec: &ProjectileSpec, position: DVec3, velocity: DVec3, barrel: DVec3, time: f64) -> DVec3 {
    let mut start = Projectile::new(spec, position, velocity, barrel);
    if let Some(stepping) = &spec.stepping {
        loop {
            let after = start.ticked(stepping);
            if after.time >= time {
                return start.position.lerp(after.position, (time - start.time) / stepping.tick);
            }
            start = after;
        }
    }
    let is_plain = spec.linear_drag() + spec.quadratic_drag + spec.friction == 0.0
        && spec.spin.is_none()
        && spec.attractors.is_empty();
    let a_second = if !spec.drag_curve.is_empty() {
        // A curve's corners cost it its order, and the more so the smaller the unit.
        4000.0_f64.max(velocity.length() / 2.0)
    } else if spec.max_speed > 0.0 {
        (200.0 * (vector(spec.gravity).length() + spec.thrust) / spec.max_speed).max(1000.0)
    } else if is_plain {
        0.0
    } else {
        200.0
    };
    let burn = if spec.burn_time > 0.0 { spec.burn_time.min(time) } else { time };
    start.flown(burn, a_second).flown(time, a_second).position
}

/// [`fly`] for many times up to `duration`. A smooth flight is taken up again from points on its way.
pub fn path(
    spec: ProjectileSpec,
    position: DVec3,
    velocity: DVec3,
    barrel: DVec3,
    duration: f64,
) -> impl Fn(f64) -> DVec3 {
    let is_smooth = spec.stepping.is_none()
        && spec.max_speed == 0.0
        && spec.burn_time == 0.0
        && spec.drag_curve.is_empty();
    let steps = if is_smooth && duration > 0.0 { (200.0 * duration) as usize + 50 } else { 0 };
    let (start, h) = (Projectile::new(&spec, position, velocity, barrel), duration / steps as f64);
    let flown = std::iter::successors(Some(start), |last| Some(last.stepped(h)));
    let nodes: Vec<_> = flown.take(steps).map(|node| (node.time, node.position, node.velocity)).collect();
    move |until| match nodes.get((until / h) as usize) {
        Some(&(time, position, velocity)) => {
            Projectile { time, ..Projectile::new(&spec, position, velocity, barrel) }
                .stepped(until - time)
                .position
        }
        None => fly(&spec, position, velocity, barrel, until),
    }
}

fn curve_factor(spec: &ProjectileSpec, airspeed: f64) -> f64 {
    let curve = &spec.drag_curve;
    match curve.iter().position(|point| point.speed > airspeed) {
        None => curve.last().map_or(1.0, |last| last.factor),
        Some(0) => curve[0].factor,
        Some(next) => {
            let (low, high) = (curve[next - 1], curve[next]);
            low.factor + (high.factor - low.factor) * (airspeed - low.speed) / (high.speed - low.speed)
        }
    }
}

impl<'a> Projectile<'a> {
    pub fn new(spec: &'a ProjectileSpec, position: DVec3, velocity: DVec3, barrel: DVec3) -> Self {
        let launched = Self { spec, barrel, time: 0.0, position, velocity, quarry: None };
        if spec.stepping.is_some() {
            launched
        } else {
            Self { velocity: launched.capped(velocity), ..launched }
        }
    }

    fn capped(&self, velocity: DVec3) -> DVec3 {
        if self.spec.max_speed > 0.0 { velocity.clamp_length_max(self.spec.max_speed) } else { velocity }
    }

    /// All that acts with gravity, with the thrust of the time `burning`.
    pub fn push(&self, position: DVec3, velocity: DVec3, burning: f64) -> DVec3 {
        let spec = self.spec;
        let mut push = vector(spec.gravity) + vector(spec.acceleration);
        if spec.thrust > 0.0 && (spec.burn_time == 0.0 || burning < spec.burn_time) {
            push += spec.thrust
                * if spec.homing.is_some() { velocity.normalize_or(self.barrel) } else { self.barrel };
        }
        if let Some(spin) = spec.spin {
            let up = -vector(spec.gravity).normalize();
            let turning = self.barrel.cross(up).normalize_or_zero() * spin.lift + up * spin.curve;
            push += turning.cross(velocity - vector(spec.wind));
        }
        for planet in &spec.attractors {
            let toward = vector(planet.center) - position;
            push += planet.strength * toward / toward.length().powi(3);
        }
        push
    }

    fn drag(&self, position: DVec3, velocity: DVec3) -> DVec3 {
        let (spec, air) = (self.spec, velocity - vector(self.spec.wind));
        let density = match spec.air_scale_height {
            0.0 => 1.0,
            height => (position.dot(vector(spec.gravity).normalize()) / height).exp(),
        };
        let quadratic = match spec.quadratic_drag {
            0.0 => 0.0,
            drag => drag * curve_factor(spec, air.length()) * air.length(),
        };
        -air * ((spec.linear_drag() + quadratic) * density)
    }

    fn lies_still(&self) -> bool {
        self.spec.friction > 0.0 && self.velocity == DVec3::ZERO
    }

    fn flown(self, until: f64, steps_a_second: f64) -> Self {
        let steps =
            if steps_a_second > 0.0 { ((until - self.time) * steps_a_second).ceil() as u32 + 50 } else { 1 };
        let h = (until - self.time) / f64::from(steps);
        (0..steps).fold(self, |projectile, _| projectile.stepped(h))
    }

    /// The turn that a missile would make in `h` if it could, by what it sees now, as an axis times an angle.
    fn wanted_turn(&self, h: f64) -> DVec3 {
        let (gain, quarry) = (self.spec.homing.unwrap().navigation_gain, self.quarry.unwrap());
        let (heading, sight) = (self.velocity.normalize_or(self.barrel), quarry(self.time) - self.position);
        if gain == 0.0 {
            return heading.cross(sight).normalize_or_zero()
                * heading.cross(sight).length().atan2(heading.dot(sight));
        }
        // A tick sees the target's velocity of the moment, and a small step its mean.
        let span = if self.spec.stepping.is_some() { 1e-5 } else { h / 2.0 };
        let (before, after) = ((self.time - span).max(0.0), self.time + span);
        let drift = (quarry(after) - quarry(before)) / (after - before) - self.velocity;
        (sight.cross(drift) / sight.length_squared() * (gain * h)).reject_from(heading)
    }

    fn turned(self, turn: DVec3) -> Self {
        Self { velocity: DQuat::from_scaled_axis(turn) * self.velocity, ..self }
    }

    /// A step in which the thrust does not end, nor a missile's delay. A missile turns in the middle of it, by
    /// as much as is right to the second order.
    pub fn stepped(self, h: f64) -> Self {
        if self.spec.homing.is_some() && self.velocity == DVec3::ZERO && self.spec.gravity.is_some() {
            let (push, time) = (self.push(self.position, DVec3::ZERO, 0.0), 1e-3);
            let lifted = Self {
                time,
                position: self.position + push * (time * time / 2.0),
                velocity: push * time,
                ..self
            };
            return (0..20).fold(lifted, |missile, _| missile.stepped((h - time) / 20.0));
        }
        let Some(homing) = self.spec.homing.filter(|homing| self.time + h / 2.0 >= homing.delay) else {
            return self.coasted(h);
        };
        let (middle, most) = (self.coasted(h / 2.0), homing.turn_rate.to_radians() * h);
        let first = middle.wanted_turn(h).clamp_length_max(most);
        if homing.navigation_gain == 0.0 {
            let on_course = first + middle.turned(first).coasted(h / 2.0).wanted_turn(h);
            if on_course.length() <= most {
                return middle.turned(on_course).coasted(h / 2.0);
            }
        }
        let second = middle.turned(first / 2.0).wanted_turn(h);
        let turn = if homing.navigation_gain == 0.0 {
            second.normalize_or_zero() * most
        } else {
            second.clamp_length_max(most)
        };
        middle.turned(turn).coasted(h / 2.0)
    }

    /// One step of classic Runge-Kutta, or many short ones where it reaches its cap or comes to rest.
    fn coasted(self, h: f64) -> Self {
        let (spec, speed) = (self.spec, self.velocity.length());
        let is_held = spec.max_speed > 0.0 && speed >= spec.max_speed * (1.0 - 1e-9);
        if self.lies_still() || (spec.friction * h > speed && h < 1e-4) {
            return Self { time: self.time + h, velocity: DVec3::ZERO, ..self };
        }
        let acceleration = |position: DVec3, velocity: DVec3| {
            let mut sum = self.push(position, velocity, self.time + h / 2.0) + self.drag(position, velocity);
            if spec.friction > 0.0 {
                sum -= velocity.normalize_or_zero() * spec.friction;
            }
            if is_held && sum.dot(velocity) > 0.0 { sum.reject_from(velocity) } else { sum }
        };
        let (p, v) = (self.position, self.velocity);
        let k1 = acceleration(p, v);
        let reaches_cap = spec.max_speed > 0.0 && !is_held && (v + k1 * h).length() > spec.max_speed;
        if (reaches_cap && h > 1e-6) || (spec.friction > 0.0 && 2.0 * k1.length() * h > speed && h >= 1e-4) {
            return self.coasted(h / 2.0).coasted(h / 2.0);
        }
        let k2 = acceleration(p + v * (h / 2.0), v + k1 * (h / 2.0));
        let k3 = acceleration(p + (v + k1 * (h / 2.0)) * (h / 2.0), v + k2 * (h / 2.0));
        let k4 = acceleration(p + (v + k2 * (h / 2.0)) * h, v + k3 * h);
        Self {
            time: self.time + h,
            position: p + (v + (k1 + k2 + k3) * (h / 6.0)) * h,
            velocity: self.capped(v + (k1 + 2.0 * k2 + 2.0 * k3 + k4) * (h / 6.0)),
            ..self
        }
    }

    pub fn ticked(mut self, stepping: &Stepping) -> Self {
        let (spec, engine, tick) = (self.spec, stepping.engine(), stepping.tick);
        let next_time = ((self.time / tick).round() + 1.0) * tick;
        if self.lies_still() {
            return Self { time: next_time, ..self };
        }
        // G is gravity, M a move, D is `1 - c h` and R is `1 / (1 + c h)`; V is a step of Verlet's. In a
        // hand-written loop, g is gravity and d is the whole drag, each worked out as the loop comes to it.
        let (recipe, default_substeps) = match engine {
            PhysicsEngine::Physx | PhysicsEngine::Jolt => ("GDM", 1),
            PhysicsEngine::Godot | PhysicsEngine::GodotJolt => ("DGM", 1),
            PhysicsEngine::Rapier => ("GM", 4),
            PhysicsEngine::Box2dV2 => ("GRM", 1),
            PhysicsEngine::Box2dV3 => ("RGM", 4),
            PhysicsEngine::Avian => ("RGM", 6),
            PhysicsEngine::Unreal => ("V", 1),
            _ => (["gdM", "dgM", "gMd", "dMg", "Mgd", "Mdg"][stepping.order as usize - 1], 1),
        };
        let substeps = if stepping.substeps == 0 { default_substeps } else { stepping.substeps };
        let (h, burning, damping) = (tick / f64::from(substeps), self.time + 1e-9 * tick, spec.linear_drag());
        let stops = engine != PhysicsEngine::Custom && spec.friction * tick >= self.velocity.length();
        let force = self.push(self.position, self.velocity, burning)
            + (self.drag(self.position, self.velocity) + self.velocity * damping)
            - (self.velocity / tick).clamp_length_max(spec.friction);
        let mut may_turn = spec.homing.is_some_and(|homing| burning >= homing.delay);
        for operation in (0..substeps).flat_map(|_| recipe.chars()) {
            if "MV".contains(operation) && std::mem::take(&mut may_turn) {
                self = self.turned(
                    self.wanted_turn(tick)
                        .clamp_length_max(spec.homing.unwrap().turn_rate.to_radians() * tick),
                );
            }
            let before = self.velocity;
            match operation {
                'G' => self.velocity += force * h,
                'g' => self.velocity += self.push(self.position, before, burning) * h,
                'D' => self.velocity *= 1.0 - damping * h,
                'd' => {
                    self.velocity += self.drag(self.position, before) * h;
                    self.velocity -= self.velocity.clamp_length_max(spec.friction * h);
                }
                'R' => self.velocity /= 1.0 + damping * h,
                'V' => {
                    self.velocity = self.capped(before + force * h);
                    self.position += (before + self.velocity) * (h / 2.0);
                }
                _ => {
                    self.velocity = self.capped(before);
                    self.position += self.velocity * h;
                }
            }
        }
        if engine == PhysicsEngine::Rapier {
            self.velocity /= 1.0 + damping * tick;
        }
        Self {
            time: next_time,
            velocity: if stops && spec.friction > 0.0 { DVec3::ZERO } else { self.velocity },
            ..self
        }
    }
}
