//! The shot that arrives at a given time, for every launch that leaves the speed free.
//!
//! A launch is then one constraint beside "it hits": on the time, the elevation, the peak or the speed. Where
//! the reach is exactly a sphere the speed is a formula. Elsewhere it is corrected together with the direction.

use std::cell::RefCell;

use glam::DVec3;

use super::trial_shots::INTEGRATED_POLISH;
use crate::budget::{IterationBudget, SearchStop};
use crate::context::{Aim, LaunchFrame};
use crate::flight::{Flight, Reach};
use crate::numbers::MAX_MAGNITUDE;
use crate::problem::Launch;
use crate::propose::corrector::Corrector;
use crate::roots::POLISH;

/// One iteration pays for the usual trials. Each after those is another, so that iterations still bound the work.
const USUAL_TRIALS: u32 = 8;
const MAX_TRIALS: u32 = 24;
/// No speed is tried that is this many times what the shot would need with no quadratic drag.
const FASTEST: f64 = 1e3;

/// Which way a barrel points at an offset from the centre of its reach.
pub struct Pointing {
    pub direction: DVec3,
    /// How far along the barrel's line the shot is to be.
    pub along: f64,
}

#[derive(Clone, Copy)]
pub struct Timed {
    pub aim: Aim,
    /// From the centre of its reach to the target.
    pub offset: DVec3,
    /// Of its reach, and about how much each unit of speed adds to that.
    pub radius: f64,
    pub carry: f64,
    /// How far it is from where it was pointed, as when no speed gets it there.
    pub shortfall: f64,
    /// As [`crate::roots::Sample::is_vague`].
    pub is_vague: bool,
}

pub struct FreeSpeed<'a, P> {
    pub frame: &'a LaunchFrame<'a>,
    point: P,
    /// The shots that were found by trials. Each is the first trial for the times near it.
    known: RefCell<Vec<Timed>>,
}

/// For a barrel that may point any way.
pub fn any_way<'a>(frame: &'a LaunchFrame<'a>) -> FreeSpeed<'a, impl Fn(DVec3) -> Pointing> {
    FreeSpeed::new(frame, |offset| {
        let muzzle = frame.muzzle(0.0);
        let along = muzzle.radius_after(muzzle.gap_to(offset.length()));
        Pointing { direction: frame.aim_through(0.0, offset, 0.0).direction, along }
    })
}

impl<'a, P: Fn(DVec3) -> Pointing> FreeSpeed<'a, P> {
    pub fn new(frame: &'a LaunchFrame<'a>, point: P) -> Self {
        Self { frame, point, known: RefCell::default() }
    }

    /// The shot that comes nearest to the target at exactly `time`.
    pub fn arriving_at(&self, time: f64, budget: &IterationBudget<'_>) -> Result<Timed, SearchStop> {
        budget.spend()?;
        if let Some(timed) = self.recall(time) {
            return Ok(timed);
        }
        let timed = self.by_trials(time, budget).ok_or(SearchStop::Exhausted)?;
        self.known.borrow_mut().push(timed);
        Ok(timed)
    }

    /// Likewise, if that takes no more trials.
    pub fn recall(&self, time: f64) -> Option<Timed> {
        match &self.frame.problem.projectile.flight {
            Flight::Linear(flight) => Some(self.on_sphere(
                time,
                flight.reach(&self.frame.muzzle(0.0), time),
                flight.law.weights(time).velocity,
            )),
            _ if time == 0.0 => Some(self.roughly(time)),
            _ => {
                self.frame.work.charge(self.known.borrow().len() as u64 / 32);
                self.known.borrow().iter().rev().find(|timed| timed.aim.flight_time == time).copied()
            }
        }
    }

    /// `dropped` is the reach with no muzzle speed, and each unit of speed adds `carry` to its radius.
    fn on_sphere(&self, time: f64, dropped: Reach, carry: f64) -> Timed {
        let offset = self.frame.target_at(time) - dropped.centre;
        let Pointing { direction, along } = (self.point)(offset);
        let gap = along - dropped.radius;
        let speed = if gap > 0.0 { (gap / carry).min(MAX_MAGNITUDE) } else { 0.0 };
        let (aim, radius) = (self.frame.aim(time, direction, speed), dropped.radius + speed * carry);
        Timed { aim, offset, radius, carry, shortfall: (gap - speed * carry).abs(), is_vague: false }
    }

    /// As if there were only gravity.
    pub fn roughly(&self, time: f64) -> Timed {
        let (muzzle, gravity) = (self.frame.muzzle(0.0), self.frame.problem.projectile.flight.gravity());
        let centre = (muzzle.inherited + gravity * (time / 2.0)) * time;
        self.on_sphere(time, Reach { centre, radius: muzzle.radius_after(0.0) }, time)
    }

    /// The sag, between two times, of the target against the reach of shots of this speed. Where the reach is not
    /// quite a sphere, it is an estimate with a margin.
    pub fn sag_at(&self, speed: f64, from: f64, to: f64) -> f64 {
        let (frame, flight) = (self.frame, &self.frame.problem.projectile.flight);
        let own = match flight {
            Flight::Linear(flight) => flight.sag(&frame.muzzle(speed), from, to),
            // A shot that is far too fast, or falls short, says little of those that hit.
            _ => {
                let rough = self.roughly(to).aim;
                2.0 * flight.sag(&frame.start(speed.min(2.0 * rough.speed), rough.direction), from, to)
            }
        };
        frame.target_sag(from, to) + own
    }

    /// Likewise against the centres of the shots for those times.
    pub fn sag(&self, from: f64, to: f64) -> f64 {
        let is_sphere = matches!(self.frame.problem.projectile.flight, Flight::Linear(_));
        self.sag_at(
            if is_sphere { 0.0 } else { self.recall(to).map_or(0.0, |timed| timed.aim.speed) },
            from,
            to,
        )
    }

    /// As [`crate::roots::Gap::polish`].
    pub fn polish(&self) -> f64 {
        if let Flight::Linear(_) = self.frame.problem.projectile.flight {
            POLISH
        } else {
            2.0 * INTEGRATED_POLISH
        }
    }

    /// Whether a shot gets to where it was pointed.
    pub fn arrives(&self, timed: &Timed) -> bool {
        timed.shortfall <= self.frame.problem.limits.tolerance / 2.0
    }

    /// The shot of a time near this one, changed as it would be with only gravity.
    fn first_trial(&self, time: f64) -> Aim {
        let (rough, known) = (self.roughly(time).aim, self.known.borrow());
        let apart = |timed: &&Timed| (timed.aim.flight_time / time).ln().abs();
        let near = known
            .iter()
            .filter(|timed| self.arrives(timed))
            .min_by(|one, other| apart(one).total_cmp(&apart(other)));
        let Some(near) = near.filter(|near| apart(near) < 0.5) else { return rough };
        let then = self.roughly(near.aim.flight_time).aim;
        let speed = if then.speed > 0.0 { near.aim.speed * rough.speed / then.speed } else { near.aim.speed };
        self.frame.aim(time, near.aim.direction + rough.direction - then.direction, speed)
    }

    /// `None` if the flight is too stiff to fly at any speed, or the iterations run out.
    fn by_trials(&self, time: f64, budget: &IterationBudget<'_>) -> Option<Timed> {
        let (frame, first) = (self.frame, self.first_trial(time));
        let (flight, tolerance) = (&frame.problem.projectile.flight, frame.problem.limits.tolerance);
        let (barrel, thrust) = (frame.muzzle(0.0).radius_after(0.0), flight.thrust());
        let usual =
            (frame.target_at(time).length() + flight.travel(frame.muzzle(0.0), time) + tolerance) / time;
        // The distance flown goes about with the speed plus this much, even as the speed nears zero.
        let (slowest, burn) = (usual / FASTEST, thrust.burn_time.min(time));
        let base = slowest + thrust.acceleration * burn * (1.0 - burn / time / 2.0);
        let mut fastest = (usual * FASTEST).min(MAX_MAGNITUDE);
        // Past a cap, more speed only outweighs what is inherited. A barrel that may point any way has no use for that.
        let is_tilted = matches!(frame.problem.projectile.launch, Launch::Elevation(_));
        let past_cap = if is_tilted { 2.0 * frame.muzzle(0.0).inherited.length() } else { 0.0 };
        let mut corrector = Corrector::new(first.direction);
        corrector.stretch = (first.speed + base).ln();
        let mut best: Option<Timed> = None;
        for trials in 0..MAX_TRIALS {
            if corrector.has_stalled() {
                break;
            }
            (frame.work.charge(8)
                && budget.work_left() > 0
                && (trials < USUAL_TRIALS || budget.spend().is_ok()))
            .then_some(())?;
            let tried = corrector.direction;
            let top = fastest.min(flight.top_speed(&frame.start(0.0, tried)) + past_cap);
            let bounds = [base.ln(), (top + base).ln()];
            corrector.stretch = corrector.stretch.min(bounds[1]);
            let speed = (corrector.stretch.exp() - base).min(top).max(0.0);
            let Some(reach) = flight.reach(frame.start(speed, tried), time, tolerance, frame.work) else {
                fastest = speed / 4.0;
                continue;
            };
            let offset = frame.target_at(time) - reach.centre;
            let Pointing { direction, along } = (self.point)(offset);
            let (short, aside) = (along - reach.radius, reach.radius * direction.distance(tried));
            let flown = |radius: f64| (radius - barrel).max(0.0) + slowest * time;
            let (aim, carry) = (frame.aim(time, direction, speed), flown(reach.radius) / (speed + base));
            let timed = Timed {
                aim,
                offset,
                radius: reach.radius,
                carry,
                shortfall: short.hypot(aside),
                is_vague: false,
            };
            let is_held =
                if short > 0.0 { corrector.stretch >= bounds[1] } else { corrector.stretch <= bounds[0] };
            if timed.shortfall <= tolerance * INTEGRATED_POLISH || (is_held && aside <= short.abs() / 100.0) {
                return Some(timed);
            }
            best = best.filter(|best| best.shortfall <= timed.shortfall).or(Some(timed));
            let stretch = if is_held { 0.0 } else { (flown(along) / flown(reach.radius)).ln() };
            let stretch = if along < barrel && !is_held { stretch - 1.0 } else { stretch };
            corrector.correct((direction - tried).extend(stretch), bounds);
        }
        best.map(|best| Timed { is_vague: !self.arrives(&best), ..best })
    }
}
