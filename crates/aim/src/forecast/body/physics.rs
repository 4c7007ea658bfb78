//! A target's body at one moment: whether it is falling, and what that makes of a path.

use std::cell::Cell;

use glam::DVec3;

use super::confines::Confines;
use super::jumps::Jumps;
use super::{ledges, regularity};
use crate::budget::WorkBudget;
use crate::forecast::guess::Point;
use crate::history::History;
use crate::motion::{Polyline, line_through};
use crate::numbers::MAX_MAGNITUDE;
use crate::problem::Problem;
use crate::track::Trail;

/// Seconds for which a true velocity tells more than the samples do.
const MOMENTUM: f64 = 0.5;
/// A player slides along any wall that it does not meet nearly square on.
const GLANCING: f64 = 0.95;
/// Looking through this many samples for jumps is one unit of work.
const SAMPLES_A_UNIT: usize = 2;

pub struct Body<'a> {
    pub up: DVec3,
    /// From 0 for a player to 1 for a machine.
    pub regularity: f64,
    pub(super) history: &'a History,
    pub(super) problem: &'a Problem<'a>,
    pub(super) work: &'a WorkBudget<'a>,
    /// Worked out when a path first comes to one.
    stops_at_ledges: Cell<Option<bool>>,
    /// `None` with no surroundings.
    pub(super) confines: Option<Confines<'a>>,
    jumps: Option<Jumps>,
    /// `None` on the ground.
    fall: Option<Fall>,
    /// What the true velocity adds to that of the last two samples.
    surplus: DVec3,
    /// Seconds for which that lasts.
    momentum: f64,
    /// Whether the game gave its velocity or its walker.
    is_told: bool,
    /// As [`crate::motion::Walker::plane_normal`].
    plane_normal: DVec3,
}

/// The rest of the present spell in the air, if the target does not steer.
struct Fall {
    velocity: DVec3,
    path: Polyline,
    /// Infinite if nothing is known to be below.
    lands_at: f64,
}

/// A spell in the air from some past moment, up to its landing or some earlier time.
#[derive(Clone, Copy)]
pub struct PastFall {
    pub time: f64,
    /// Where the target would have been by then, had it not steered.
    displacement: DVec3,
}

impl<'a> Body<'a> {
    pub fn new(history: &'a History, problem: &'a Problem<'a>, work: &'a WorkBudget<'a>) -> Self {
        let (trail, up) = (history.trail(), history.up);
        work.charge((trail.times.len() / SAMPLES_A_UNIT) as u64);
        let regularity = regularity::regularity(history.raw_trail(), up);
        // A machine turns right at the wall, so a replay of one that overshoots a little must not be stopped.
        let glancing = if regularity == 1.0 { f64::INFINITY } else { GLANCING };
        let (confines, jumps) = (Confines::new(history, glancing, problem, work), Jumps::of(history));
        let last_step = trail.since(trail.times[trail.times.len().saturating_sub(2)]);
        let sampled = last_step.velocity(0.0, last_step.duration());
        let fall = jumps.as_ref().and_then(|jumps| {
            let fitted = jumps.at(0.0).filter(|_| history.noise() > 0.0).map(|jump| jump.level.velocity);
            let level = history.velocity.or(fitted).unwrap_or(sampled).reject_from_normalized(up);
            Fall::new(level + up * jumps.climb?, jumps, up, confines.as_ref())
        });
        let surplus = history.velocity.map_or(DVec3::ZERO, |velocity| velocity - sampled);
        // A change in its climb is a jump or a landing, and does not last.
        let surplus = if jumps.is_some() { surplus.reject_from_normalized(up) } else { surplus };
        let plane_normal = history.walker.map_or(DVec3::ZERO, |walker| walker.plane_normal);
        let is_told = history.velocity.is_some() || history.walker.is_some();
        // With one sample, the velocity is all there is to go by.
        let momentum = if trail.times.len() > 1 { MOMENTUM } else { f64::INFINITY };
        Self {
            up,
            regularity,
            history,
            problem,
            work,
            stops_at_ledges: Cell::new(None),
            confines,
            jumps,
            fall,
            surplus,
            momentum,
            is_told,
            plane_normal,
        }
    }

    /// How much of the time up to `time` it will be in the air for.
    pub fn time_in_air(&self, time: f64) -> f64 {
        self.fall.as_ref().map_or(0.0, |fall| fall.lands_at.min(time))
    }

    /// How far it goes where it likes in the air, from 0 for not at all to 1.
    pub fn control(&self) -> f64 {
        self.jumps.as_ref().map_or(1.0, |jumps| jumps.control)
    }

    /// Whether its height at `time` is known from more than the latest samples: it is on the ground by then, or has
    /// jumped before.
    pub fn knows_height(&self, time: f64) -> bool {
        let is_given = self.history.walker.is_some_and(|walker| walker.gravity > 0.0);
        self.jumps
            .as_ref()
            .is_some_and(|jumps| is_given || jumps.past.len() > usize::from(self.time_in_air(time) == time))
    }

    pub fn is_in_air(&self) -> bool {
        self.fall.is_some()
    }

    /// The part of a vector that is for a source to foretell: its level part, for a target that gravity holds.
    pub fn intended(&self, vector: DVec3) -> DVec3 {
        if self.jumps.is_some() { vector.reject_from_normalized(self.up) } else { vector }
    }

    /// Whether it knows anything that a replay of real players does not. A fall that is worked out from the samples
    /// alone is a worse guess than theirs, since they land where the ground is.
    pub(super) fn corrects_replays(&self) -> bool {
        (self.fall.is_some() && self.follows_the_ground()) || self.is_told
    }

    /// Turns an intended path into one that the body can take, walls apart. A source that `knows_jumps` may lift
    /// the target off the ground.
    pub(super) fn obey(&self, points: &mut [Point], knows_jumps: bool, adds_surplus: bool) {
        let surplus = if adds_surplus { self.surplus } else { DVec3::ZERO };
        let (mut last, mut at_landing, mut lowest) = ((0.0, DVec3::ZERO), None, 0.0_f64);
        for (time, point) in points {
            let intent = *point + surplus * (*time / (1.0 + *time / self.momentum));
            *point = match &self.fall {
                None if knows_jumps || !self.follows_the_ground() => intent,
                None => self.intended(intent),
                Some(Fall { velocity, path, lands_at }) => {
                    let in_air = time.min(*lands_at);
                    let steered = if in_air < *time {
                        *at_landing.get_or_insert_with(|| line_through(last, (*time, intent))(in_air))
                    } else {
                        intent
                    };
                    // A source may land later than the body does, so only what it rises again counts.
                    let rise = (intent - steered).dot(self.up);
                    lowest = lowest.min(rise);
                    let hop = if knows_jumps { rise - lowest } else { 0.0 };
                    path.at(in_air) + self.steering(*velocity * in_air, steered, intent) + self.up * hop
                }
            };
            *point -= self.plane_normal * point.dot(self.plane_normal);
            last = (*time, intent);
        }
    }

    /// What a target adds to a fall that would take it to `unsteered`, if it means to land at `steered` and go on
    /// to `intent`.
    fn steering(&self, unsteered: DVec3, steered: DVec3, intent: DVec3) -> DVec3 {
        ((steered - unsteered) * self.control() + intent - steered).reject_from_normalized(self.up)
    }

    fn follows_the_ground(&self) -> bool {
        self.jumps.is_some() && self.confines.as_ref().is_some_and(Confines::has_ground)
    }

    /// Keeps an obeyed path out of walls and on the ground, up to `until`. Returns when a wall stops it, which is
    /// infinite if none does.
    pub(super) fn confine(
        &self,
        confines: &Confines<'_>,
        points: &mut [Point],
        knows_jumps: bool,
        until: f64,
    ) -> f64 {
        let stopped_at = confines.confine(points, until);
        if let Some(Fall { path, lands_at, .. }) = self.fall.as_ref().filter(|_| stopped_at.is_finite()) {
            // A wall does not hold it up.
            for (time, point) in
                points.iter_mut().filter(|point| point.0 > stopped_at && stopped_at < *lands_at)
            {
                *point +=
                    (path.at(time.min(*lands_at)) - path.at(stopped_at)).project_onto_normalized(self.up);
            }
        }
        if let Some(jumps) = self.jumps.as_ref().filter(|_| !knows_jumps && self.follows_the_ground()) {
            let landed = points.partition_point(|point| point.0 <= self.time_in_air(f64::INFINITY));
            confines.settle(&mut points[landed..], jumps.gravity, until, || self.stops_at_ledges(confines));
        }
        stopped_at
    }

    fn stops_at_ledges(&self, confines: &Confines<'_>) -> bool {
        let habit = || ledges::stops_at_ledges(self.history.trail(), confines, self.up);
        let stops = self.stops_at_ledges.get().unwrap_or_else(habit);
        // Stopped work sees no ledge, and a cheaper forecast may follow it.
        self.stops_at_ledges.set(self.work.check().ok().map(|()| stops));
        stops
    }

    /// If the target was in the air at the past time `then`: the rest of that spell, up to `horizon` later.
    pub fn past_fall(&self, trail: Trail<'_>, then: f64, horizon: f64) -> Option<PastFall> {
        let jump = self.jumps.as_ref()?.at(then)?;
        let time = (jump.times.end() - then).min(horizon);
        let rise = (trail.at(then + time) - trail.at(then)).project_onto_normalized(self.up);
        Some(PastFall { time, displacement: jump.level.velocity_at(then) * time + rise })
    }

    /// As [`Self::obey`], for one point of a path from a past moment. `moved` is where the target really went.
    pub fn obeyed_in_the_past(
        &self,
        fall: Option<PastFall>,
        intent: impl Fn(f64) -> DVec3,
        (time, moved): Point,
        knows_jumps: bool,
    ) -> DVec3 {
        let end = intent(time);
        let Some(PastFall { time: in_air, displacement }) = fall else {
            if knows_jumps || !self.follows_the_ground() {
                return end;
            }
            // It would have followed the ground, unless it jumped.
            let has_jumped = || self.jumps.as_ref().is_some_and(|jumps| !jumps.past.is_empty());
            return self.intended(end)
                + if has_jumped() { DVec3::ZERO } else { moved - self.intended(moved) };
        };
        let steered = if in_air < time { intent(in_air) } else { end };
        let hop = if knows_jumps { (end - steered).dot(self.up).max(0.0) } else { 0.0 };
        displacement + self.steering(displacement, steered, end) + self.up * hop
    }
}

impl Fall {
    /// `None` for absurd samples.
    fn new(velocity: DVec3, jumps: &Jumps, up: DVec3, confines: Option<&Confines<'_>>) -> Option<Self> {
        /// Seconds. The first steps are this long, and the later ones this fraction of the time so far.
        const STEP: f64 = 0.04;
        const LONGEST: f64 = 300.0;
        let (gravity, climb) = (-up * jumps.gravity, velocity.dot(up));
        (velocity.length() + jumps.gravity < MAX_MAGNITUDE).then_some(())?;
        // With no ground in the scene, it is where the samples show it.
        let ground = jumps.ground.filter(|_| !confines.is_some_and(Confines::has_ground));
        let landing = |ground: f64| {
            (climb + (climb * climb - 2.0 * jumps.gravity * ground).max(0.0).sqrt()) / jumps.gravity
        };
        let mut lands_at = ground.map_or(f64::INFINITY, landing).max(0.0);
        let (mut path, mut present) = (Polyline::starting_at(DVec3::ZERO), velocity);
        while path.end_time() < lands_at.min(LONGEST) {
            let (time, from) = (path.end_time(), path.end_position());
            let step = (STEP * time.max(1.0)).min(lands_at - time).max(1e-9);
            let mut shift = (present + gravity * (step / 2.0)) * step;
            present += gravity * step;
            if let Some(landed) = confines.and_then(|confines| confines.fly(from, &mut shift, &mut present)) {
                lands_at = time + step * landed;
            }
            path.push((time + step).min(lands_at), from + shift);
        }
        Some(Self { velocity, path, lands_at })
    }
}
