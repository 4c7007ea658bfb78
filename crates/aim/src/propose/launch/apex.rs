//! A shot that first peaks at a given height, and hits after that.
//!
//! A peak is measured by its climb: the vertical speed that would reach it in a vacuum. The gap is how much more
//! climb the shot for a flight time has than is wanted, times that time, which in a vacuum is the target's
//! height above the projectile.

use glam::DVec3;

use super::free_speed::{FreeSpeed, Pointing, any_way};
use super::shot_search::{ShotGap, ShotSearch};
use super::timed;
use crate::budget::{IterationBudget, SearchStop};
use crate::context::{Aim, LaunchFrame};
use crate::flight::{Flight, Law};
use crate::numbers::MAX_MAGNITUDE;
use crate::propose::query::{OnShot, Query, Report, SearchEnd};
use crate::roots::{Bracket, Gap, Sample, minimise};

/// A flight's height is looked at this many times, to find the stretch that holds its first peak.
const LOOKS: u32 = 12;
/// Drag can bring a peak this many times sooner than in a vacuum.
const SOONEST: f64 = 16.0;

#[derive(Clone, Copy)]
pub struct Apex<'a> {
    frame: &'a LaunchFrame<'a>,
    up: DVec3,
    gravity: f64,
    /// The one that is wanted.
    climb: f64,
}

/// What a shot has done by some time.
struct Rise {
    climb: f64,
    /// Of its first peak, if that is behind it.
    time: Option<f64>,
}

impl<'a> Apex<'a> {
    pub fn new(frame: &'a LaunchFrame<'a>, height: f64) -> Self {
        let projectile = &frame.problem.projectile;
        let gravity = projectile.gravity.length();
        Self { frame, up: projectile.up(), gravity, climb: (2.0 * gravity * height).sqrt() }
    }

    /// Of the peak, in a vacuum.
    pub fn time(&self) -> f64 {
        self.climb / self.gravity
    }

    /// Whether only gravity acts. The climb is then the vertical speed at launch.
    fn is_vacuum(&self) -> bool {
        let projectile = &self.frame.problem.projectile;
        matches!(&projectile.flight, Flight::Linear(flight) if matches!(flight.law, Law::Vacuum)
            && flight.thrust.acceleration == 0.0 && flight.gravity == projectile.gravity)
    }

    fn rise(&self, aim: &Aim, until: f64) -> Rise {
        if self.is_vacuum() {
            let climb = self.frame.launch_velocity(aim).dot(self.up);
            return Rise { climb, time: Some(climb.max(0.0) / self.gravity).filter(|&time| time <= until) };
        }
        let (frame, aim) = (self.frame, Aim { is_deflected: false, ..*aim });
        let curve = frame.sketch(&aim, until, frame.problem.limits.tolerance);
        frame.work.charge(u64::from(LOOKS) + 24);
        let start = curve.at(0.0);
        let (time, height) = (
            |look: u32| until * f64::from(look) / f64::from(LOOKS),
            |time: f64| (curve.at(time) - start).dot(self.up),
        );
        let heights: Vec<_> = (0..=LOOKS).map(|look| height(time(look))).collect();
        let climbs = |time: f64| curve.velocity(time).dot(self.up);
        let rises_to =
            |look: usize| if look == 0 { climbs(0.0) > 0.0 } else { heights[look] > heights[look - 1] };
        let falls_after = |look: usize| {
            heights.get(look + 1).map_or_else(|| climbs(until) <= 0.0, |&next| next <= heights[look])
        };
        match (0..=LOOKS).find(|&look| rises_to(look as usize) && falls_after(look as usize)) {
            Some(look) => {
                let (time, depth) =
                    minimise([time(look.max(1) - 1), time(look + 1).min(until)], 22, |time| -height(time));
                Rise { climb: (-2.0 * self.gravity * depth).max(0.0).sqrt(), time: Some(time) }
            }
            // It never rises, so it peaks as it leaves.
            None if climbs(until) <= 0.0 => Rise { climb: climbs(0.0).min(0.0), time: Some(0.0) },
            None => {
                let squared = 2.0 * self.gravity * heights[LOOKS as usize] + climbs(until).powi(2);
                Rise { climb: squared.abs().sqrt().copysign(squared), time: None }
            }
        }
    }

    /// Whether a shot has peaked at the height, within the tolerance, by `time`.
    pub fn is_met(&self, aim: &Aim, time: f64) -> bool {
        let rise = self.rise(aim, time);
        let off = (rise.climb * rise.climb.abs() - self.climb * self.climb) / (2.0 * self.gravity);
        rise.time.is_some() && off.abs() <= self.frame.problem.limits.tolerance
    }

    /// The shot with this level part of its launch velocity, and the vertical part that a vacuum needs.
    fn launched(&self, time: f64, level: DVec3) -> Aim {
        let muzzle_velocity = level + self.up * self.climb - self.frame.muzzle(0.0).inherited;
        self.frame.aim(time, muzzle_velocity, muzzle_velocity.length())
    }

    /// The muzzle velocity that has the level part of this one, and peaks at the height.
    pub fn lifted(&self, velocity: DVec3) -> Option<DVec3> {
        let with = |vertical: f64| velocity.reject_from_normalized(self.up) + self.up * vertical;
        let first = self.climb - self.frame.muzzle(0.0).inherited.dot(self.up);
        let until = (3.0 * self.time()).max(0.1);
        let excess = |vertical: f64| {
            (
                vertical,
                self.rise(&self.frame.aim(0.0, with(vertical), with(vertical).length()), until).climb
                    - self.climb,
            )
        };
        let (mut last, mut bracket) = (excess(first), None::<Bracket>);
        for tries in (0..24).take_while(|_| self.frame.work.check().is_ok()) {
            if last.1.abs() <= 1e-8 * (self.climb + self.gravity) {
                return Some(with(last.0));
            }
            // Ever longer steps, until the excess changes its sign.
            let next = excess(
                bracket.as_ref().map_or(Some(last.0 - last.1 * 1.5_f64.powi(tries + 1)), Bracket::guess)?,
            );
            match &mut bracket {
                Some(bracket) => bracket.record(next.0, next.1),
                None if next.1 * last.1 < 0.0 => {
                    bracket = Some(if last.0 < next.0 {
                        Bracket::new(last, next)
                    } else {
                        Bracket::new(next, last)
                    });
                }
                None => {}
            }
            last = Some(next).filter(|next| next.0.abs() <= MAX_MAGNITUDE)?;
        }
        None
    }
}

struct ApexGap<'a, P> {
    apex: Apex<'a>,
    shots: FreeSpeed<'a, P>,
    /// Whether the gap is a formula: in a vacuum, from the pivot.
    is_plain: bool,
}

impl<P> ApexGap<'_, P> {
    /// By that formula.
    fn over_target(&self, time: f64) -> Option<Aim> {
        let distance = self.apex.frame.target_at(time).reject_from_normalized(self.apex.up);
        let level = if distance == DVec3::ZERO { distance } else { distance / time };
        (level.length() <= MAX_MAGNITUDE).then(|| self.apex.launched(time, level))
    }
}

impl<P: Fn(DVec3) -> Pointing> Gap for ApexGap<'_, P> {
    fn sample(&self, time: f64, budget: &IterationBudget<'_>) -> Result<Sample, SearchStop> {
        let Apex { frame, up, gravity, climb } = self.apex;
        let (gap, is_vague) = if self.is_plain {
            budget.spend()?;
            (frame.target_at(time).dot(up) - (climb - gravity * time / 2.0) * time, false)
        } else {
            let timed = self.shots.arriving_at(time, budget)?;
            ((self.apex.rise(&timed.aim, time).climb - climb) * time, timed.is_vague)
        };
        Ok(Sample { is_vague, ..Sample::new(time, DVec3::ZERO, -gap) })
    }

    fn sag(&self, from: &Sample, to: &Sample) -> f64 {
        self.shots.sag(from.time, to.time)
    }

    fn polish(&self) -> f64 {
        self.shots.polish()
    }
}

impl<P: Fn(DVec3) -> Pointing> ShotGap for ApexGap<'_, P> {
    fn aim(&self, sample: &Sample) -> Option<Aim> {
        if self.is_plain {
            return self.over_target(sample.time);
        }
        let (timed, tolerance) = (self.shots.recall(sample.time)?, self.apex.frame.problem.limits.tolerance);
        if timed::shortfall(self.apex.frame, &timed) > tolerance / 2.0 {
            return None;
        } else if self.apex.is_met(&timed.aim, sample.time) {
            return Some(timed.aim);
        }
        // The shot that does peak there, and misses by about the gap.
        let velocity = self.apex.lifted(timed.aim.direction * timed.aim.speed)?;
        let aim = self.apex.frame.aim(sample.time, velocity, velocity.length());
        (sample.miss() > tolerance && self.apex.is_met(&aim, sample.time)).then_some(aim)
    }

    fn last_resort(&self) -> Aim {
        let time = (2.0 * self.apex.time()).min(self.apex.frame.problem.limits.max_time);
        let aim = self.over_target(time).unwrap_or_else(|| self.apex.launched(0.0, DVec3::ZERO));
        let lifted = (!self.is_plain).then(|| self.apex.lifted(aim.direction * aim.speed)).flatten();
        lifted.map_or(aim, |velocity| self.apex.frame.aim(aim.flight_time, velocity, velocity.length()))
    }
}

pub fn find(
    frame: &LaunchFrame<'_>,
    height: f64,
    query: Query,
    budget: &IterationBudget<'_>,
    on_shot: OnShot<'_>,
) -> Report {
    let (apex, shooter) = (Apex::new(frame, height), &frame.problem.shooter);
    let is_plain = apex.is_vacuum() && shooter.barrel_length + shooter.muzzle_offset() == 0.0;
    let gap = ApexGap { apex, shots: any_way(frame), is_plain };
    let hurry = (frame.problem.projectile.flight.pull_at(frame.pivot()) / apex.gravity).sqrt().max(1.0);
    let earliest = if is_plain { apex.time() } else { (apex.time() / (SOONEST * hurry)).max(1e-3) };
    if earliest > query.max_time {
        return Report {
            ending: SearchEnd::OutOfReach,
            attempt: gap.last_resort(),
            shortfall: f64::INFINITY,
        };
    }
    ShotSearch { frame, gap: &gap, times: earliest..=query.max_time, query }.iterate(
        apex.time(),
        budget,
        on_shot,
    )
}
