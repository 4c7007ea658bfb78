//! The rules that a shot must keep, whatever its goal, in the order in which the contract checks them.

use super::goal::{Goal, Score};
use crate::context::{Aim, LaunchFrame, SolveContext};
use crate::problem::{Problem, Splash};
use crate::scene::Contact;
use crate::solution::{Effect, NamedContact, Outcome};

/// Seconds.
const PAST_A_STOP: f64 = 0.01;

#[derive(Clone)]
pub struct Verdict {
    pub aim: Aim,
    pub miss_distance: f64,
    pub outcome: Outcome,
    pub effect: Option<Box<Effect>>,
}

impl Verdict {
    /// For a shot that does nothing, and whose outcome is not in question.
    pub fn attempt(context: SolveContext<'_>, aim: Aim, outcome: Outcome) -> Self {
        let effect = context
            .problem
            .counts_damage()
            .then(|| Box::new(Effect { damage: Some(0.0), ..Effect::default() }));
        Self {
            aim,
            miss_distance: context.launching_at(aim.launch_time).miss_distance(&aim),
            outcome,
            effect,
        }
    }

    #[inline(always)]
    pub fn judge<'a>(context: SolveContext<'a>, goal: &impl Goal<'a>, aim: Aim) -> Self {
        let frame = context.launching_at(aim.launch_time);
        Self::of(&frame, &goal.score(&frame, aim))
    }

    #[inline(always)]
    pub fn of(frame: &LaunchFrame<'_>, score: &Score<'_>) -> Self {
        let aim = score.aim;
        let effect = (score.contact.is_some() || score.damage.is_some() || aim.is_deflected)
            .then(|| effect(frame, score));
        let blocker = || Some(effect.as_ref()?.contacts.last()?.obstacle.clone());
        let outcome = outcome(frame, score, || blocker().unwrap_or_default());
        Self { aim, miss_distance: score.miss_distance, outcome, effect }
    }

    /// Whether [`Self::of`] would be a hit.
    pub fn would_hit(frame: &LaunchFrame<'_>, score: &Score<'_>) -> bool {
        outcome(frame, score, String::new) == Outcome::Hit
    }

    pub fn hits(&self) -> bool {
        self.outcome == Outcome::Hit
    }

    /// Whether it would hit, but for one of the rules.
    pub fn is_ruled_out(&self) -> bool {
        !matches!(self.outcome, Outcome::Hit | Outcome::Unreachable | Outcome::IterationLimit | Outcome::Miss)
    }

    /// Whether it is the burst on a surface that `prefer_surface` asks for.
    pub fn is_preferred_burst(&self, problem: &Problem<'_>) -> bool {
        problem.projectile.splash.is_some_and(|splash| splash.prefer_surface)
            && self.damage() >= Splash::WORTH_PREFERRING
            && !self.contacts().is_empty()
    }

    pub fn contacts(&self) -> &[NamedContact] {
        self.effect.as_ref().map_or(&[], |effect| &effect.contacts)
    }

    pub fn damage(&self) -> f64 {
        self.effect.as_ref().and_then(|effect| effect.damage).unwrap_or(0.0)
    }
}

#[inline(always)]
fn outcome(frame: &LaunchFrame<'_>, score: &Score<'_>, blocker: impl FnOnce() -> String) -> Outcome {
    let (problem, aim) = (frame.problem, score.aim);
    if !score.arrives {
        short_of_the_goal(frame, &aim)
    } else if aim.flight_time > problem.projectile.lifetime {
        Outcome::Expired
    } else if !problem.can_fire(aim.launch_time, aim.direction) {
        Outcome::OutOfTraverse
    } else if score.blocked {
        Outcome::Blocked(blocker())
    } else if problem.max_range.is_finite() && score.end.length() > problem.max_range {
        Outcome::Blocked(String::new())
    } else if frame.is_too_close(score.end, aim.flight_time) {
        Outcome::TooClose
    } else if let Some(friend) = score.friend {
        Outcome::Unsafe(friend.name().to_owned())
    } else {
        Outcome::Hit
    }
}

/// For a shot that was proposed, and does not arrive.
#[cold]
fn short_of_the_goal(frame: &LaunchFrame<'_>, aim: &Aim) -> Outcome {
    let off_plane =
        frame.problem.plane.as_ref().map(|plane| frame.target_at(aim.flight_time).dot(plane.normal));
    if off_plane.is_some_and(|off| off.abs() > frame.problem.limits.tolerance) {
        Outcome::Unreachable
    } else {
        // The search ended at the resolution of an f64, short of the tolerance.
        Outcome::IterationLimit
    }
}

/// What happens after a projectile's lifetime does not happen.
#[inline(never)]
fn effect(frame: &LaunchFrame<'_>, score: &Score<'_>) -> Box<Effect> {
    let lifetime = frame.problem.projectile.lifetime;
    let lasts = score.aim.flight_time <= lifetime;
    let hitbox = score
        .hitbox
        .filter(|_| lasts)
        .and_then(|(index, normal)| Some((frame.problem.target.hitboxes.get(index)?, normal)));
    let named = |&Contact { time, position, normal, piece, .. }: &Contact<'_>| NamedContact {
        time,
        position,
        normal,
        obstacle: piece.name().to_owned(),
    };
    let surface = score.contact.as_ref().filter(|contact| contact.time <= lifetime).map(named);
    // A sweep sees a surface only once it is a skin deep, so in a corner it must go past the stop to find the bounce.
    let past = |contact: Contact<'_>| contact.fraction.map_or(0.0, |_| contact.time + PAST_A_STOP);
    let end = score.contact.map_or(score.aim.flight_time, past).min(lifetime);
    let bounced = (score.aim.is_deflected && frame.problem.projectile.bounce.is_some())
        .then(|| frame.curve(&score.aim, end));
    let bounces = bounced.iter().flat_map(|curve| curve.bounces()).map(named);
    let shield = hitbox.filter(|(hitbox, _)| hitbox.value == 0.0).map(|(shield, normal)| NamedContact {
        time: score.aim.flight_time,
        position: frame.pivot() + score.end,
        normal,
        obstacle: shield.id.clone(),
    });
    Box::new(Effect {
        hitbox: hitbox.map(|(hitbox, _)| hitbox.id.clone()).unwrap_or_default(),
        burst_point: score.burst_point.filter(|_| lasts || surface.is_some()),
        contacts: bounces.chain(surface.or(shield)).collect(),
        damage: score.damage.map(|damage| if lasts { damage } else { 0.0 }),
    })
}
