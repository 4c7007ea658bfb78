//! A forecast's scenarios about one time of impact, and what a shot does to them.
//!
//! Near the target a shot and a scenario are both taken as straight, so each pair costs one sweep.

use glam::DVec3;

use crate::context::{Aim, SolveContext};
use crate::fly::{Occluders, Ray, Trajectory};
use crate::forecast::scenarios::{Scenario, Scenarios};
use crate::judge::Damage;
use crate::motion::Motion;
use crate::scene::{Contact, Move};

/// Seconds either side of the impact, over which a scenario's velocity is measured.
const MOMENT: f64 = 0.05;
/// A shot may burst unsafely on the target in this fraction of the scenarios, which is their noise.
const RISK: f64 = 0.02;

pub struct Member<'a> {
    pub scenario: Scenario<'a>,
    /// In the world, at the cloud's time.
    pub position: DVec3,
    velocity: DVec3,
}

pub struct Cloud<'a> {
    context: SolveContext<'a>,
    pub goal: Damage<'a>,
    pub time: f64,
    pub members: Vec<Member<'a>>,
}

/// What one shot does over all the scenarios.
#[derive(Clone)]
pub struct Expectation<'a> {
    pub aim: Aim,
    pub damage: f64,
    /// The fraction of the scenarios in which it does any.
    pub fraction: f64,
    /// For each member: the damage, and whether that is by a touch.
    pub each: Vec<(f64, bool)>,
    /// A bit for each member that something shields from its blast.
    pub shielded: u128,
    /// Where it ends if it touches nobody.
    pub contact: Option<Contact<'a>>,
    /// Whether the turret can fire it, and it is safe wherever it ends.
    pub allowed: bool,
}

impl<'a> Cloud<'a> {
    pub fn new(context: SolveContext<'a>, scenarios: &'a Scenarios, time: f64) -> Self {
        let member = |scenario: Scenario<'a>| {
            let (before, after) = ((time - MOMENT).max(0.0), time + MOMENT);
            let velocity = (scenario.displacement(after) - scenario.displacement(before)) / (after - before);
            Member { scenario, position: context.origin + scenario.displacement(time), velocity }
        };
        let members: Vec<_> = scenarios.iter().map(member).collect();
        context.work.charge(3 * members.len() as u64);
        Self { context, goal: Damage::of(context), time, members }
    }

    pub fn mean(&self) -> DVec3 {
        self.members
            .iter()
            .map(|member| (member.position - self.context.origin) * member.scenario.weight)
            .sum::<DVec3>()
            + self.context.origin
    }

    /// `point` is where `aim` is aimed, in the world. Looking for cover is most of the cost, so the members that are
    /// `shielded` from a shot much like it may be given.
    pub fn expect(&self, aim: Aim, point: DVec3, shielded: Option<u128>) -> Expectation<'a> {
        let (problem, body, blast) = (self.context.problem, &self.goal.body, self.goal.blast.as_ref());
        let frame = self.context.fixed_at(point).launching_at(aim.launch_time);
        // Only a blast matters once the shot is well past everyone.
        let curve = if blast.is_some() {
            frame.whole_curve(&aim)
        } else {
            frame.curve_beyond(
                &aim,
                (2.0 * aim.flight_time).min(problem.projectile.lifetime),
                frame.target_at(0.0).length(),
            )
        };
        let Trajectory { curve, contact } = Trajectory::along(&frame, &aim, curve, 1.0);
        let ray = Ray::new(self.context.fixed_at(point), aim);
        let (end, rate) = ray.tangent();
        // How far along its tangent the shot gets before the contact, as a multiple of the way to the aim
        // point.
        let last = match contact.map_or(Some(1.0), |contact| contact.fraction) {
            Some(fraction) if aim.flight_time > 0.0 => fraction * curve.duration() / aim.flight_time,
            Some(fraction) => {
                curve.along(fraction).distance(curve.along(0.0))
                    / rate.truncate().length().max(f64::MIN_POSITIVE)
            }
            None => {
                return Expectation {
                    aim,
                    damage: 0.0,
                    fraction: 0.0,
                    each: Vec::new(),
                    shielded: 0,
                    contact,
                    allowed: false,
                };
            }
        };
        let [from, to] = [0.0, last.min(2.0)].map(|multiple| end + rate * (multiple - 1.0));
        let [of_target, of_friends] = [(); 2].map(|()| Occluders::default());
        let is_unsafe = |burst: DVec3, normal: DVec3, time: f64| {
            frame.is_too_close(burst - frame.pivot(), time - aim.launch_time)
                || blast.is_some_and(|blast| blast.endangered(burst, normal, time, &of_friends).is_some())
        };

        self.context.work.charge(self.members.len() as u64);
        let (mut risk, known, mut shielded) = (0.0, shielded, shielded.unwrap_or(0));
        let of_member = |(index, member): (usize, &Member<'_>)| {
            let centre = |time: f64| member.position + member.velocity * (time - self.time);
            let path = Move::between(from.truncate() - centre(from.w), to.truncate() - centre(to.w));
            let passes_near = path.from.cross(path.shift).length_squared()
                <= body.bound * body.bound * path.shift.length_squared();
            // A body that turns is taken as it is when the shot is at its aim point.
            let unturned = |vector| problem.target.unturned(vector, end.w);
            let touch = passes_near
                .then(|| body.sweep(Move { from: unturned(path.from), shift: unturned(path.shift) }, 0.0))
                .flatten()
                .map(|(along, hitbox)| (from.lerp(to, along), hitbox));
            let burst = match touch {
                Some((at, hitbox)) => {
                    risk += member.scenario.weight * f64::from(is_unsafe(at.truncate(), DVec3::ZERO, at.w));
                    if body.hitboxes[hitbox].value > 0.0 {
                        return (self.goal.of_reaching(hitbox), true);
                    }
                    Some((at.truncate(), at.w))
                }
                None => contact.map(|contact| (contact.outside(), aim.launch_time + contact.time)),
            };
            let Some((blast, (point, time))) = blast.zip(burst) else { return (0.0, false) };
            let is_shielded = |nearest| {
                shielded |=
                    u128::from(known.is_none() && !blast.reaches(point, nearest, time, &of_target)) << index;
                shielded >> index & 1 == 1
            };
            (blast.damage_unless(body, centre(time), point, time, is_shielded), false)
        };
        let each: Vec<_> = self.members.iter().enumerate().map(of_member).collect();
        let mean = |value: fn(f64) -> f64| {
            each.iter().zip(&self.members).map(|(each, member)| value(each.0) * member.scenario.weight).sum()
        };
        let ends_unsafely = contact.filter(|_| blast.is_some()).is_some_and(|contact| {
            is_unsafe(contact.outside(), contact.normal, aim.launch_time + contact.time)
        });
        let allowed =
            risk <= RISK && !ends_unsafely && problem.shooter.can_fire(aim.launch_time, aim.direction);
        Expectation {
            aim,
            damage: mean(|damage| damage),
            fraction: mean(|damage| f64::from(damage > 0.0)),
            each,
            shielded,
            contact,
            allowed,
        }
    }
}
