//! A projectile's free flight, in small steps or tick by tick, straight from the contract's words.

use glam::DVec3;

use super::proto::{PhysicsEngine, ProjectileSpec, Stepping};
use super::vector;

#[derive(Clone, Copy)]
pub struct Projectile<'a> {
    pub spec: &'a ProjectileSpec,
    pub barrel: DVec3,
    pub time: f64,
    pub position: DVec3,
    pub velocity: DVec3,
}

/// Where a projectile is `time` after it leaves `position` with `velocity`.
pub fn fly(spec: &ProjectileSpec, position: DVec3, velocity: DVec3, barrel: DVec3, time: f64) -> DVec3 {
    let start = Projectile { spec, barrel, time: 0.0, position: DVec3::ZERO, velocity };
    if let Some(stepping) = &spec.stepping {
        let mut before = start;
        loop {
            let after = before.ticked(stepping);
            if after.time >= time {
                return position + before.position.lerp(after.position, (time - before.time) / stepping.tick);
            }
            before = after;
        }
    }
    let burn = if spec.burn_time > 0.0 { spec.burn_time.min(time) } else { time };
    let in_steps = |a_second: f64, times: u32| {
        let start = Projectile { velocity: start.capped(velocity), ..start };
        start.flown(burn, a_second, times).flown(time, a_second, times).position
    };
    if spec.max_speed > 0.0 {
        // Capping after each step is right to the first order, which Richardson's extrapolation removes.
        // It does not remove the error of the step that reaches the cap, which is up to an eighth of `push h²`.
        let push = vector(spec.gravity).length() + spec.thrust;
        let a_second = (2e3 * push / spec.max_speed).max(1e3).max(50.0 * push.sqrt());
        return position + 2.0 * in_steps(a_second, 2) - in_steps(a_second, 1);
    }
    let is_plain = spec.linear_drag() + spec.quadratic_drag == 0.0 && spec.spin.is_none();
    position
        + in_steps(
            if is_plain {
                0.0
            } else if spec.drag_curve.is_empty() {
                200.0
            } else {
                // A curve's corners cost it its order, and the more so the smaller the unit.
                4000.0_f64.max(velocity.length() / 2.0)
            },
            1,
        )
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
    let (start, h) = (
        Projectile { spec: &spec, barrel, time: 0.0, position: DVec3::ZERO, velocity },
        duration / steps as f64,
    );
    let flown = std::iter::successors(Some(start), |last| Some(last.stepped(h)));
    let nodes: Vec<_> = flown.take(steps).map(|node| (node.time, node.position, node.velocity)).collect();
    move |until| match nodes.get((until / h) as usize) {
        Some(&(time, offset, velocity)) => {
            position
                + Projectile { spec: &spec, barrel, time, position: offset, velocity }
                    .stepped(until - time)
                    .position
        }
        None => fly(&spec, position, velocity, barrel, until),
    }
}

pub fn drag(spec: &ProjectileSpec, airspeed: f64) -> f64 {
    let curve = &spec.drag_curve;
    let factor = match curve.iter().position(|point| point.speed > airspeed) {
        None => curve.last().map_or(1.0, |last| last.factor),
        Some(0) => curve[0].factor,
        Some(next) => {
            let (low, high) = (curve[next - 1], curve[next]);
            low.factor + (high.factor - low.factor) * (airspeed - low.speed) / (high.speed - low.speed)
        }
    };
    spec.linear_drag() + spec.quadratic_drag * factor * airspeed
}

pub fn thrust(spec: &ProjectileSpec, time: f64) -> f64 {
    if spec.burn_time == 0.0 || time < spec.burn_time { spec.thrust } else { 0.0 }
}

impl Projectile<'_> {
    fn capped(&self, velocity: DVec3) -> DVec3 {
        if self.spec.max_speed > 0.0 { velocity.clamp_length_max(self.spec.max_speed) } else { velocity }
    }

    fn flown(self, until: f64, steps_a_second: f64, times: u32) -> Self {
        let steps = times
            * if steps_a_second > 0.0 {
                ((until - self.time) * steps_a_second).ceil() as u32 + 50
            } else {
                1
            };
        let h = (until - self.time) / f64::from(steps);
        (0..steps).fold(self, |projectile, _| projectile.stepped(h))
    }

    /// One step of classic Runge-Kutta.
    pub fn stepped(self, h: f64) -> Self {
        let (spec, velocity) = (self.spec, self.velocity);
        let push = vector(spec.gravity) + self.barrel * thrust(spec, self.time + h / 2.0);
        let spin = spec.spin.map_or(DVec3::ZERO, |spin| {
            let up = -vector(spec.gravity).normalize();
            self.barrel.cross(up).normalize_or_zero() * spin.lift + up * spin.curve
        });
        let acceleration = |velocity: DVec3| {
            let air = velocity - vector(spec.wind);
            push + spin.cross(air) - air * drag(spec, air.length())
        };
        let k1 = acceleration(velocity);
        let k2 = acceleration(velocity + k1 * (h / 2.0));
        let k3 = acceleration(velocity + k2 * (h / 2.0));
        let k4 = acceleration(velocity + k3 * h);
        Self {
            time: self.time + h,
            position: self.position + self.capped(velocity + (k1 + k2 + k3) * (h / 6.0)) * h,
            velocity: self.capped(velocity + (k1 + 2.0 * k2 + 2.0 * k3 + k4) * (h / 6.0)),
            ..self
        }
    }

    pub fn ticked(mut self, stepping: &Stepping) -> Self {
        let (spec, engine) = (self.spec, stepping.engine());
        // G is gravity, M a move, D is `1 - c h` and R is `1 / (1 + c h)`; V is a step of Verlet's.
        let (recipe, default_substeps) = match engine {
            PhysicsEngine::Physx | PhysicsEngine::Jolt => ("GDM", 1),
            PhysicsEngine::Godot => ("DGM", 1),
            PhysicsEngine::Rapier => ("GM", 4),
            PhysicsEngine::Box2dV2 => ("GRM", 1),
            PhysicsEngine::Box2dV3 => ("RGM", 4),
            PhysicsEngine::Avian => ("RGM", 6),
            PhysicsEngine::Unreal => ("V", 1),
            _ => (["GDM", "DGM", "GMD", "DMG", "MGD", "MDG"][stepping.order as usize - 1], 1),
        };
        let substeps = if stepping.substeps == 0 { default_substeps } else { stepping.substeps };
        let (h, push) = (
            stepping.tick / f64::from(substeps),
            vector(spec.gravity) + self.barrel * thrust(spec, self.time),
        );
        for operation in (0..substeps).flat_map(|_| recipe.chars()) {
            let (before, air) = (self.velocity, self.velocity - vector(spec.wind));
            match operation {
                'G' => self.velocity += push * h,
                'D' => self.velocity -= air * (drag(spec, air.length()) * h),
                'R' => self.velocity /= 1.0 + spec.linear_drag() * h,
                'V' => {
                    self.velocity = self.capped(before + push * h);
                    self.position += (before + self.velocity) * (h / 2.0);
                }
                _ => {
                    self.velocity = self.capped(before);
                    self.position += self.velocity * h;
                }
            }
        }
        if engine == PhysicsEngine::Rapier {
            self.velocity /= 1.0 + spec.linear_drag() * stepping.tick;
        }
        Self { time: ((self.time / stepping.tick).round() + 1.0) * stepping.tick, ..self }
    }
}
