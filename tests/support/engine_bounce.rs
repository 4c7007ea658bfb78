//! The ticks in which Rapier, Jolt or Godot bounces a ball off a plane, as measured in those engines.

use glam::DVec3;

use super::projectile::Projectile;
use super::proto::{PhysicsEngine, ProjectileSpec, Stepping};

pub fn has_rule(spec: &ProjectileSpec) -> bool {
    let engines = [PhysicsEngine::Rapier, PhysicsEngine::Jolt, PhysicsEngine::Godot];
    spec.stepping.is_some_and(|stepping| engines.contains(&stepping.engine()))
}

/// From the start of the tick in which its centre comes to `touch`, until it is clear. `None` if it stays.
pub fn ticks(
    mut ball: Projectile<'_>,
    touch: DVec3,
    normal: DVec3,
    radius: f64,
) -> Option<Vec<Projectile<'_>>> {
    let (spec, stepping, bounce) = (ball.spec, ball.spec.stepping.unwrap(), ball.spec.bounce.unwrap());
    let (engine, slide) = (stepping.engine(), bounce.slide.unwrap_or(1.0));
    let parts = if engine == PhysicsEngine::Jolt { stepping.substeps.max(1) } else { 1 };
    let h = stepping.tick / f64::from(parts);
    let step = if parts > 1 { Stepping { tick: h, substeps: 1, ..stepping } } else { stepping };
    let (gap, mut ticks, mut has_bounced) = (|point: DVec3| (point - touch).dot(normal), Vec::new(), false);
    for done in 1..=24 {
        let mut next = ball.ticked(&step);
        let (s0, s1) = (gap(ball.position), gap(next.position));
        let (v0, v1, way) =
            (ball.velocity.dot(normal), next.velocity.dot(normal), next.position - ball.position);
        let e = if engine == PhysicsEngine::Jolt && v1 > -1.0 { 0.0 } else { bounce.restitution };
        let cut = |depth: f64| ball.position + way * ((s0 + depth) / (s0 - s1));
        let slid = |end_gap: f64| ball.position + way.reject_from(normal) * slide + normal * (end_gap - s0);
        let jolt_depth = (radius / 4.0).min(0.02);
        let mut outward = None;
        match engine {
            PhysicsEngine::Rapier if s0 <= 0.02 && s1 < 0.0 && v0 < 0.0 => {
                (next.position, outward) =
                    (slid(0.75 * s0.min(0.0)), Some(-e * v0 / (1.0 + spec.linear_drag() * h)));
            }
            PhysicsEngine::Rapier if s0 > 0.02 && s1 < -0.005 && way.length() > radius / 2.0 => {
                next.position = cut(0.005)
            }
            PhysicsEngine::Jolt if s0 < 0.02 && s1 < 0.0 && v1 < 0.0 => {
                let speed =
                    -e * (v1 - ball.push(ball.position, ball.velocity, ball.time).dot(normal).min(0.0) * h);
                (next.position, outward) = (slid(s0 + speed * h), Some(speed));
            }
            PhysicsEngine::Jolt
                if s0 >= 0.02 && !stepping.discrete && s1 < -jolt_depth && way.length() > 0.75 * radius =>
            {
                (next.position, outward) = (cut(jolt_depth), Some(-e * v1));
            }
            PhysicsEngine::Godot if s0 < 0.0 && v1 < -e * v0 => {
                (next.position, outward) = (slid(s0 - e * v0 * h), Some(-e * v0))
            }
            _ => {}
        }
        if let Some(outward) = outward {
            (!std::mem::replace(&mut has_bounced, true)).then_some(())?;
            next.velocity = next.velocity.reject_from(normal) * slide + normal * outward;
        }
        for _ in 0..if engine == PhysicsEngine::Jolt && s0 < 0.02 { 2 } else { 0 } {
            next.position += normal * (0.2 * (-gap(next.position) - 0.02).clamp(0.0, 0.2));
        }
        if engine == PhysicsEngine::Godot {
            next.position += normal * (0.8 * (-s0 - 0.01).max(0.0));
        }
        ball = next;
        if done % parts == 0 {
            ticks.push(ball);
            if has_bounced && gap(ball.position) > 0.0 {
                return Some(ticks);
            }
        }
    }
    None
}
