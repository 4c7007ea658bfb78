//! What a target's samples show of its jumps and falls.

use std::ops::RangeInclusive;

use glam::DVec3;

use crate::history::History;
use crate::track::Trail;
use crate::track::noise::noise;
use crate::track::stretches::{Stretch, stretches};

/// The accelerations that are taken for one gravity, as multiples of it.
const SAME_GRAVITY: RangeInclusive<f64> = 0.75..=1.3;
/// The same for one that is measured from only two or three samples.
const ROUGHLY_GRAVITY: RangeInclusive<f64> = 0.5..=1.6;
/// A target flies, or walks over hills, unless one gravity explains this fraction of the curves in its height.
const MOSTLY: f64 = 0.5;
/// Seconds. A climb is a jump if it began this lately, and gravity would take this long to stop it.
const JUST_BEGUN: f64 = 0.25;
const LEAST_RISE: f64 = 0.12;
/// Seconds of gravity. A steady climb or descent that is faster than this is not on level ground.
const STEADY_CLIMB: f64 = 0.03;
/// A level acceleration of this many gravities in the air is taken for full control.
const FULL_CONTROL: f64 = 0.5;

/// One spell in the air.
pub struct Jump {
    /// From its second sample, at which it could first be known, to its last.
    pub times: RangeInclusive<f64>,
    /// Of its level movement.
    pub level: Stretch<DVec3>,
}

pub struct Jumps {
    /// Its strength.
    pub gravity: f64,
    /// The newest first.
    pub past: Vec<Jump>,
    /// How far it goes where it likes in the air, from 0 for not at all to 1.
    pub control: f64,
    /// If it is in the air now, its upward speed.
    pub climb: Option<f64>,
    /// The height of the ground, above the newest sample's, if the samples show any below.
    pub ground: Option<f64>,
}

impl Jumps {
    /// `None` if no gravity was given and the samples show none.
    pub fn of(history: &History) -> Option<Self> {
        let (raw, up) = (history.raw_trail(), history.up);
        let given = history.walker.map(|walker| walker.gravity).filter(|&gravity| gravity > 0.0);
        let height_of = |position: DVec3| (position - history.trail().here()).dot(up);
        if given.is_none() && raw.positions.iter().all(|&other| height_of(other) == height_of(raw.here())) {
            return None;
        }
        let (times, positions) = thinned(raw);
        let trail = Trail { times: &times, positions: &positions };
        let height = |index: usize| height_of(positions[index]);
        let vertical = |vector: DVec3| vector.dot(up);
        let stretches =
            stretches(trail, vertical, noise(trail, vertical).variance.max(history.noise().powi(2) / 3.0));
        let gravity = given.or_else(|| gravity_of(&stretches))?;
        let is_jump = |stretch: &&Stretch<f64>| {
            is_telling(stretch) && SAME_GRAVITY.contains(&(pull(stretch) / gravity))
        };
        let level = |vector: DVec3| vector.reject_from_normalized(up);
        let jump = |stretch: &Stretch<f64>| Jump {
            times: trail.times[stretch.samples.start + 1]..=stretch.time,
            level: Stretch::through(trail, stretch.samples.clone(), level, history.noise().powi(2)),
        };
        let past: Vec<_> = stretches.iter().filter(is_jump).map(jump).collect();
        let steering =
            past.iter().map(|jump| jump.level.acceleration.length() * jump.level.samples.len() as f64);
        let samples: usize = past.iter().map(|jump| jump.level.samples.len()).sum();
        let control = steering.sum::<f64>() / (FULL_CONTROL * gravity * samples.max(1) as f64);

        let latest = &stretches[0];
        let fitted = is_jump(&latest).then_some(latest.velocity);
        let climb = present_climb(history, gravity, fitted, trail.now() - trail.times[latest.samples.start]);
        // It lands where it took off, unless it is lower than that already.
        let first = latest.samples.start;
        let took_off = first.checked_sub(1).map(|before| height(before).min(height(first)));
        let lowest = (0..first).map(height).reduce(f64::min);
        let ground = took_off.into_iter().chain(lowest).find(|&ground| ground <= 2.0 * history.noise());
        Some(Self { gravity, past, control: control.min(1.0), climb, ground })
    }

    pub fn at(&self, time: f64) -> Option<&Jump> {
        self.past.iter().find(|jump| jump.times.contains(&time))
    }
}

/// Without the older samples that are closer together than a jump needs.
fn thinned(trail: Trail<'_>) -> (Vec<f64>, Vec<DVec3>) {
    /// Seconds: how long every sample is kept, and the least spacing after that.
    const LATELY: f64 = 0.5;
    const SPACING: f64 = 0.025;
    let (mut times, mut positions) =
        (Vec::with_capacity(trail.times.len()), Vec::with_capacity(trail.times.len()));
    for (&time, &position) in trail.times.iter().zip(trail.positions) {
        if trail.now() - time <= LATELY || times.last().is_none_or(|last| time - last >= SPACING) {
            times.push(time);
            positions.push(position);
        }
    }
    (times, positions)
}

fn pull(stretch: &Stretch<f64>) -> f64 {
    -stretch.acceleration
}

/// Any three samples lie on a parabola, so those count only while they are the newest and still rise.
fn is_telling(stretch: &Stretch<f64>) -> bool {
    stretch.samples.len() > 3 || (stretch.samples.len() == 3 && stretch.time == 0.0 && stretch.velocity > 0.0)
}

/// The weighted median of the downward pulls, if it explains most of the curves.
fn gravity_of(stretches: &[Stretch<f64>]) -> Option<f64> {
    let curves = stretches.iter().filter(|stretch| is_telling(stretch) && stretch.acceleration != 0.0);
    // A longer one tells far more.
    let mut pulls: Vec<_> =
        curves.map(|stretch| (pull(stretch), (stretch.samples.len() - 2).pow(2) as f64)).collect();
    pulls.sort_by(|one, other| one.0.total_cmp(&other.0));
    let weight = |counts: &dyn Fn(f64) -> bool| {
        pulls.iter().filter(|pull| counts(pull.0)).map(|pull| pull.1).sum::<f64>()
    };
    let mut left = weight(&|pull| pull > 0.0) / 2.0;
    let &(gravity, _) = pulls.iter().filter(|pull| pull.0 > 0.0).find(|pull| {
        left -= pull.1;
        left <= 0.0
    })?;
    // The top of a steady climb and descent can pass for a short jump.
    let samples = |counts: &dyn Fn(&&Stretch<f64>) -> bool| {
        stretches.iter().filter(counts).map(|stretch| stretch.samples.len()).sum::<usize>()
    };
    let falling = samples(&|stretch| SAME_GRAVITY.contains(&(pull(stretch) / gravity)));
    let climbing =
        samples(&|stretch| stretch.acceleration == 0.0 && stretch.velocity.abs() > STEADY_CLIMB * gravity);
    (weight(&|pull| SAME_GRAVITY.contains(&(pull / gravity))) > MOSTLY * weight(&|_| true)
        && falling > climbing)
        .then_some(gravity)
}

/// `fitted` is the upward speed if the latest stretch, which has lasted for `age`, is a jump.
fn present_climb(history: &History, gravity: f64, fitted: Option<f64>, age: f64) -> Option<f64> {
    let (trail, up): (Trail<'_>, _) = (history.trail(), history.up);
    // Each step's mean upward speed, and the time at which it had that, the newest first.
    let steps = trail.times.array_windows().zip(trail.positions.array_windows()).rev();
    let steps =
        steps.map(|([start, end], [from, to])| ((*to - *from).dot(up) / (end - start), start.midpoint(*end)));
    let mut climbs = history.velocity.map(|velocity| (velocity.dot(up), 0.0)).into_iter().chain(steps);
    let (latest, time) = climbs.next()?;
    let before = climbs.next();
    let falls = before.is_some_and(|(before, then)| {
        ROUGHLY_GRAVITY.contains(&((before - latest) / (time - then) / gravity))
    });
    let climb = latest + gravity * time;
    let has_jumped = climb > LEAST_RISE * gravity
        && (age < JUST_BEGUN || before.is_none_or(|before| before.0 < latest / 2.0));
    match history.velocity {
        // The game's word is newer than any fit: it may have landed since the sample before.
        Some(_) => {
            (falls || has_jumped || climb.abs() > LEAST_RISE * gravity && fitted.is_some()).then_some(climb)
        }
        None => fitted.or((falls && latest != 0.0 || has_jumped).then_some(climb)),
    }
}
