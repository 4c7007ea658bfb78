//! How physics engines bounce a ball. They let it sink in, and turn it in a step that starts in or near contact.
//!
//! The rules and their lengths, which are metres, were measured in the engines: see `checks/engines`.

use glam::DVec3;

use super::curve::Curve;
use super::dynamics::Dynamics;
use super::guidance::Guidance;
use super::runge_kutta::State;
use super::simulated::Simulated;
use super::start::Start;
use super::ticks::{ContactRule, Ticks};

/// Rapier and Jolt make a contact of a gap up to this wide, and Jolt lets a ball stay this far in.
const MARGIN: f64 = 0.02;
/// A ball that is not clear after this many steps is rolling, which is not followed.
const MAX_STEPS: u32 = 24;

/// A surface, taken as a plane, and the ball that meets it.
#[derive(Clone, Copy)]
pub struct Impact {
    /// The ball's centre as it touches, from the start of its leg.
    pub position: DVec3,
    pub normal: DVec3,
    pub radius: f64,
    pub restitution: f64,
    pub slide: f64,
}

/// The ticks of a bounce.
pub struct Rebound {
    /// Where the ball is at the end of each. At the last it is clear again.
    pub path: Vec<DVec3>,
    pub velocity: DVec3,
    /// How far it sinks in.
    pub depth: f64,
}

/// A ball's position and velocity.
type Ball = State<DVec3>;

/// One step toward or in a surface.
struct Step<'a> {
    impact: &'a Impact,
    from: Ball,
    /// Where it would end with nothing in the way.
    free: Ball,
    length: f64,
}

impl Step<'_> {
    fn gap(&self, position: DVec3) -> f64 {
        (position - self.impact.position).dot(self.impact.normal)
    }

    /// The gaps at its two ends, and then the speeds out of the surface.
    fn normal_parts(&self) -> [f64; 4] {
        let (from, free, normal) = (self.from, self.free, self.impact.normal);
        [
            self.gap(from.position),
            self.gap(free.position),
            from.velocity.dot(normal),
            free.velocity.dot(normal),
        ]
    }

    fn is_longer_than(&self, radii: f64) -> bool {
        self.from.position.distance(self.free.position) > radii * self.impact.radius
    }

    /// It stops on its way, this deep in the surface.
    fn cut(&self, depth: f64) -> Ball {
        let [before, after, ..] = self.normal_parts();
        Ball {
            position: self.from.position.lerp(self.free.position, (before + depth) / (before - after)),
            ..self.free
        }
    }

    fn turned(&self, outward: f64) -> DVec3 {
        let normal = self.impact.normal;
        self.free.velocity.reject_from_normalized(normal) * self.impact.slide + normal * outward
    }

    /// It slides for the whole step, and ends with this gap and this speed out of the surface.
    fn bounced(&self, gap: f64, outward: f64) -> Ball {
        let normal = self.impact.normal;
        let slid =
            (self.free.position - self.from.position).reject_from_normalized(normal) * self.impact.slide;
        let position = self.from.position + slid + normal * (gap - self.gap(self.from.position));
        Ball { position, velocity: self.turned(outward) }
    }

    fn lifted(&self, ball: Ball, height: f64) -> Ball {
        Ball { position: ball.position + self.impact.normal * height, ..ball }
    }

    /// Each of these three gives the ball after the step, and whether it bounced in it.
    fn in_rapier(&self, damping: f64) -> (Ball, bool) {
        const SINKS: f64 = 0.005;
        let [before, after, arriving, _] = self.normal_parts();
        if before <= MARGIN && after < 0.0 && arriving < 0.0 {
            let outward = -self.impact.restitution * arriving / (1.0 + damping * self.length);
            (self.bounced((0.75 * before).min(0.0), outward), true)
        } else if before > MARGIN && after < -SINKS && self.is_longer_than(0.5) {
            (self.cut(SINKS), false)
        } else {
            (self.free, false)
        }
    }

    /// `push` is the acceleration out of the surface.
    fn in_jolt(&self, is_swept: bool, push: f64) -> (Ball, bool) {
        /// A slower ball does not rebound.
        const SLOWEST: f64 = 1.0;
        let ([before, after, _, arriving], sinks) =
            (self.normal_parts(), MARGIN.min(self.impact.radius / 4.0));
        let restitution = if -arriving > SLOWEST { self.impact.restitution } else { 0.0 };
        if before >= MARGIN {
            let is_caught = is_swept && after < -sinks && self.is_longer_than(0.75);
            let caught = || Ball { velocity: self.turned(-restitution * arriving), ..self.cut(sinks) };
            return (if is_caught { caught() } else { self.free }, is_caught);
        }
        let (bounces, outward) =
            (after < 0.0 && arriving < 0.0, -restitution * (arriving - push.min(0.0) * self.length));
        let ball = if bounces { self.bounced(before + outward * self.length, outward) } else { self.free };
        let recover =
            |ball: Ball| self.lifted(ball, 0.2 * (-self.gap(ball.position) - MARGIN).clamp(0.0, 0.2));
        (recover(recover(ball)), bounces)
    }

    fn in_godot(&self) -> (Ball, bool) {
        const SINKS: f64 = 0.01;
        let [before, _, arriving, free] = self.normal_parts();
        if before >= 0.0 {
            return (self.free, false);
        }
        let (bounces, outward) =
            (free < -self.impact.restitution * arriving, -self.impact.restitution * arriving);
        let ball = if bounces { self.bounced(before + outward * self.length, outward) } else { self.free };
        (self.lifted(ball, 0.8 * (-before - SINKS).max(0.0)), bounces)
    }
}

impl Simulated {
    /// A bounce by its engine's own rule, for a leg that touches a surface at `time`. Also gives the time of the
    /// tick at which that takes over.
    pub fn rebound(
        &self,
        start: Start,
        guidance: Option<Guidance<'_>>,
        (curve, time): (&Curve<'_>, f64),
        impact: &Impact,
    ) -> Option<(f64, Rebound)> {
        let ticks = self.ticks?;
        let from = ((time / ticks.tick).ceil() - 1.0).max(0.0) * ticks.tick;
        let velocity = if from > 0.0 {
            curve.interrupt(from - ticks.tick / 2.0).0
        } else {
            start.state().velocity.truncate()
        };
        let (dynamics, ball) = (
            Dynamics { forces: &self.forces, start, guidance },
            State { position: curve.at(from), velocity },
        );
        Some((from, ticks.rebound(&dynamics, from, ball, impact)?))
    }
}

impl Ticks {
    /// Bounces a ball from the start of the tick in which it touches, at `time`. `None` if the engine has no rule
    /// of its own, or the ball does not come away cleanly.
    fn rebound(
        &self,
        dynamics: &Dynamics<'_>,
        time: f64,
        mut ball: Ball,
        impact: &Impact,
    ) -> Option<Rebound> {
        // Only Jolt looks for contacts in each substep.
        let (steps, stepper) = match self.contact {
            ContactRule::AtTheTouch => return None,
            ContactRule::Jolt { .. } => {
                (self.substeps, Self { tick: self.tick / f64::from(self.substeps), substeps: 1, ..*self })
            }
            ContactRule::Rapier | ContactRule::Godot => (1, *self),
        };
        let (mut path, mut depth, mut bounces) = (Vec::new(), 0.0_f64, 0);
        for done in 0..MAX_STEPS {
            let now = time + f64::from(done) * stepper.tick;
            let mut state =
                State { position: ball.position.extend(0.0), velocity: ball.velocity.extend(0.0) };
            let push = dynamics.push(now, &state, dynamics.thrust(now)).truncate().dot(impact.normal);
            stepper.run(dynamics, now, &mut state).then_some(())?;
            let free = Ball { position: state.position.truncate(), velocity: state.velocity.truncate() };
            let (step, has_bounced) = (Step { impact, from: ball, free, length: stepper.tick }, bounces > 0);
            let (next, bounced) = match self.contact {
                ContactRule::Jolt { is_swept } => step.in_jolt(is_swept, push),
                ContactRule::Godot => step.in_godot(),
                _ => step.in_rapier(dynamics.forces.basic.linear),
            };
            let gap = step.gap(next.position);
            (ball, depth, bounces) = (next, depth.max(-gap), bounces + u32::from(bounced));
            if bounced && has_bounced {
                break;
            } else if (done + 1) % steps == 0 {
                path.push(ball.position);
                if bounces == 1 && gap > 0.0 {
                    return Some(Rebound { path, velocity: ball.velocity, depth });
                }
            }
        }
        None
    }
}
