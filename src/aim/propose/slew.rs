//! Solves a turret's turning together with the intercept.
//!
//! Every launch time has its own shots, and each needs its own turn. For the first shot of each
//! launch time, then the second, and so on, this finds the earliest launch time that is no sooner
//! than the turn ends. A target can sweep past the barrel and be on it only briefly, so launch
//! times are bracketed much as flight times are, but with an estimated sag.

use std::ops::RangeInclusive;

use glam::DVec2;

use super::arcs::{Proposer, Receiver};
use super::launch;
use super::query::{Query, Report, SearchEnd};
use crate::aim::budget::{IterationBudget, SearchStop};
use crate::aim::context::{Aim, SolveContext};
use crate::aim::mount::{Angles, Turret, shortest};
use crate::aim::roots::{Bracket, midpoint};
use crate::aim::strategy::Strategy;

/// Seconds. The launch is at most about this much later than it could be.
const TIME_PRECISION: f64 = 1e-6;
/// Seconds. The moment at which a shot appears or vanishes is found to this.
const EDGE_PRECISION: f64 = 2e-5;
/// How near a shot comes only guides the search, so it is needed to this fraction of itself.
pub const SHORTFALL_PRECISION: f64 = 0.2;
/// Degrees. An aim that strays from its chord by less is as good as straight.
const STRAIGHT: f64 = 0.02;
/// While there is no shot, the wait is probed in at least this many strides.
const FEWEST_STRIDES: f64 = 8.0;
/// It is split no finer than this, except around the nearest miss, which bounds the cost of a "no".
const MOST_STRIDES: f64 = 256.0;
/// One for the chosen shot, and one for each alternative.
const MAX_BRANCHES: usize = 9;

/// Which of a launch time's shots is followed.
#[derive(Clone, Copy, PartialEq)]
enum Branch {
    Nth(usize),
    Lob,
}

#[derive(Clone, Copy)]
struct Probe {
    launch_time: f64,
    found: Found,
}

#[derive(Clone, Copy)]
enum Found {
    Shot(Pointing),
    /// There are other shots, or nobody looked for how near one comes.
    Nothing,
    /// No shot at all: how near one comes, and how fast that can change.
    NearMiss {
        shortfall: f64,
        closing_speed: f64,
    },
}

#[derive(Clone, Copy)]
struct Pointing {
    aim: Aim,
    angles: Angles,
    turning_times: DVec2,
}

impl Pointing {
    /// How long after the launch the barrel would arrive.
    fn lag(&self) -> f64 {
        self.turning_times.abs().max_element() - self.aim.launch_time
    }
}

impl Probe {
    fn pointing(&self) -> Option<Pointing> {
        if let Found::Shot(pointing) = self.found { Some(pointing) } else { None }
    }

    fn ready(&self) -> Option<Pointing> {
        self.pointing().filter(|pointing| pointing.lag() <= 0.0)
    }
}

pub struct Slew<'a> {
    context: SolveContext<'a>,
    turret: &'a Turret,
    budget: &'a IterationBudget<'a>,
    /// The latest launch time worth trying.
    horizon: f64,
    /// The widest miss that counts as a shot.
    graze: f64,
    /// The longest flight that counts.
    max_time: f64,
    branch: Branch,
    /// Impacts from this time on do not matter.
    deadline: f64,
    /// The spans of launch time in which the branch was seen to have a shot.
    sightings: Vec<RangeInclusive<f64>>,
    /// The report whose attempt came nearest, the earliest among equals.
    nearest: Option<Report>,
}

impl<'a> Slew<'a> {
    pub fn new(context: SolveContext<'a>, turret: &'a Turret, budget: &'a IterationBudget<'a>) -> Self {
        let (delay, limits) = (context.problem.shooter.delay, context.problem.limits);
        Self {
            context,
            turret,
            budget,
            horizon: (turret.longest_turn() + TIME_PRECISION).clamp(delay, delay + limits.max_time),
            graze: limits.tolerance / 2.0,
            max_time: limits.max_time,
            branch: Branch::Lob,
            deadline: f64::INFINITY,
            sightings: Vec::new(),
            nearest: None,
        }
    }
}

impl Proposer for Slew<'_> {
    fn dead_on(&mut self, receiver: &mut dyn Receiver) -> Result<bool, SearchStop> {
        self.follow_branches(receiver)
    }

    fn within(&mut self, miss: f64, max_time: f64, receiver: &mut dyn Receiver) -> Result<bool, SearchStop> {
        (self.graze, self.max_time) = (miss, max_time);
        self.follow_branches(receiver)
    }

    fn nearest(&self) -> Report {
        self.nearest.expect("the first probe always reports")
    }
}

impl Slew<'_> {
    /// Offers each branch's shot to the receiver, and says whether there was any.
    fn follow_branches(&mut self, receiver: &mut dyn Receiver) -> Result<bool, SearchStop> {
        let mut found = false;
        let mut lob = None;
        if receiver.wants_lob() {
            lob = self.follow(Branch::Lob, f64::INFINITY)?;
            lob.inspect(|&aim| receiver.offer_lob(aim));
        }
        for nth in 0..MAX_BRANCHES {
            if receiver.deadline() <= self.context.problem.shooter.delay && self.nearest.is_some() {
                break;
            }
            if let Some(aim) = self.follow(Branch::Nth(nth), receiver.deadline())? {
                found = true;
                receiver.offer(lob.filter(|lob| nearly_same(lob, &aim)).unwrap_or(aim));
            }
            if self.sightings.is_empty() {
                break;
            }
        }
        Ok(found || lob.is_some())
    }

    /// The branch's earliest shot for which the barrel arrives in time.
    fn follow(&mut self, branch: Branch, deadline: f64) -> Result<Option<Aim>, SearchStop> {
        (self.branch, self.deadline) = (branch, deadline);
        // A branch exists only where the one before does, and that may be too briefly for a stride.
        let leads: Vec<_> = self.sightings.drain(..).map(|span| span.start().midpoint(*span.end())).collect();
        let delay = self.context.problem.shooter.delay;
        let end = self.horizon.min(deadline);
        let longest_stride = (self.horizon - delay) / FEWEST_STRIDES;
        let mut here = self.probe(delay, false)?;
        // Probes yet to be visited, the nearest last.
        let mut ahead: Vec<Probe> = Vec::new();
        self.note_sighting(None, &here);
        loop {
            if let Some(ready) = here.ready() {
                return Ok(Some(ready.aim));
            }
            let Some(&next) = ahead.last() else {
                if here.launch_time >= end {
                    return Ok(None);
                }
                let catch_up = |pointing: Pointing| (1.25 * pointing.lag()).max(longest_stride / 4.0);
                let stride = here.pointing().map_or(longest_stride, catch_up);
                let lead = leads.iter().copied().find(|&lead| lead > here.launch_time).unwrap_or(end);
                let time = (here.launch_time + stride).max(here.launch_time.next_up()).min(lead).min(end);
                ahead.push(self.probe(time, false)?);
                continue;
            };
            if let Some(time) = self.time_in_doubt(&here, &next) {
                match self.probe(time, here.pointing().or(next.pointing()).is_some()) {
                    Ok(probe) => ahead.push(probe),
                    Err(stop) => {
                        return ahead
                            .iter()
                            .rev()
                            .find_map(Probe::ready)
                            .map(|ready| Some(ready.aim))
                            .ok_or(stop);
                    }
                }
            } else if let (Some(late), Some(ready)) = (here.pointing(), next.ready()) {
                return Ok(Some(self.refine(late, ready)));
            } else {
                self.note_sighting(Some(&here), &next);
                here = next;
                ahead.pop();
            }
        }
    }

    fn note_sighting(&mut self, before: Option<&Probe>, probe: &Probe) {
        if probe.pointing().is_some() {
            let continued = self.sightings.pop_if(|_| before.and_then(Probe::pointing).is_some());
            self.sightings
                .push(continued.map_or(probe.launch_time, |span| *span.start())..=probe.launch_time);
        }
    }

    /// Beside a known shot, only whether there is one here matters, and not how near one comes.
    fn probe(&mut self, launch_time: f64, beside_shot: bool) -> Result<Probe, SearchStop> {
        let problem = self.context.problem;
        let frame = self.context.launching_at(launch_time);
        let grazing = self.graze > problem.limits.tolerance;
        let measured = matches!(self.branch, Branch::Nth(0) | Branch::Lob) && (grazing || !beside_shot);
        let query = Query {
            // Most later branches do not exist, which only bracketing finds out in a few iterations.
            strategy: if matches!(self.branch, Branch::Nth(1..)) {
                Strategy::Bracketing
            } else {
                problem.strategy
            },
            // Twice what could matter, so that a branch is seen before it becomes the best.
            max_time: self.max_time.min(2.0 * (self.deadline - problem.shooter.delay)),
            graze: self.graze,
            exact_below: self.graze,
            miss_precision: measured.then_some(SHORTFALL_PRECISION),
        };
        let (mut count, mut last) = (0, None);
        let report = launch::find(&frame, query, self.budget, &mut |aim| {
            (count, last) = (count + 1, Some(aim));
            if self.branch == Branch::Nth(count - 1) { Err(SearchStop::Satisfied) } else { Ok(()) }
        });
        if self.nearest.is_none_or(|nearest| report.shortfall + problem.limits.tolerance < nearest.shortfall)
        {
            self.nearest = Some(report);
        }

        let found = match (report.ending, self.branch, last) {
            (SearchEnd::Stopped(SearchStop::Exhausted), ..) => return Err(SearchStop::Exhausted),
            (SearchEnd::Stopped(SearchStop::Satisfied), _, Some(aim))
            | (SearchEnd::OutOfReach, Branch::Lob, Some(aim)) => {
                let angles = self.turret.angles_of(aim.direction);
                Found::Shot(Pointing { aim, angles, turning_times: self.turret.turning_times(angles) })
            }
            (_, _, None) if measured => {
                const MOMENT: f64 = 1e-3;
                let time = report.attempt.flight_time;
                let velocity = (frame.target_at(time + MOMENT) - frame.target_at(time)) / MOMENT;
                let closing_speed = velocity.distance(problem.shooter.velocity);
                Found::NearMiss { shortfall: report.shortfall - self.graze, closing_speed }
            }
            _ => Found::Nothing,
        };
        Ok(Probe { launch_time, found })
    }

    /// A launch time between two probes that must be tried before moving from one to the other.
    fn time_in_doubt(&self, from: &Probe, to: &Probe) -> Option<f64> {
        let length = to.launch_time - from.launch_time;
        let middle = midpoint(from.launch_time, to.launch_time);
        let middle = middle.filter(|_| length > TIME_PRECISION)?;
        match (from.found, to.found) {
            (Found::Shot(from), Found::Shot(to)) => self.time_in_doubt_between_shots(&from, &to),
            // The shot appears or vanishes in between, and near there its aim swings fastest.
            (Found::Shot(_), _) | (_, Found::Shot(_)) => Some(middle).filter(|_| length > EDGE_PRECISION),
            (
                Found::NearMiss { shortfall: before, closing_speed: one },
                Found::NearMiss { shortfall: after, closing_speed: other },
            ) => {
                let finest = (self.horizon - self.context.problem.shooter.delay) / MOST_STRIDES;
                let nearest = self.nearest.map_or(0.0, |nearest| nearest.shortfall - self.graze);
                let finest = if before.min(after) <= nearest { EDGE_PRECISION } else { finest };
                (length > finest && before + after < 2.0 * one.max(other) * length).then_some(middle)
            }
            _ => None,
        }
    }

    fn time_in_doubt_between_shots(&self, from: &Pointing, to: &Pointing) -> Option<f64> {
        let (start, length) = (from.aim.launch_time, to.aim.launch_time - from.aim.launch_time);
        let stray = self.stray(from, to);
        // Where the yaw passes the far side, the turn changes direction, and is no straight line.
        let yaw_turned = (to.turning_times.x - from.turning_times.x) * self.turret.yaw_rate;
        let flipped = yaw_turned.abs() > shortest(to.angles.yaw - from.angles.yaw).abs() + 1e-6;
        let ends = [from.turning_times, to.turning_times]
            .map(|times| if flipped { times.with_x(times.x.abs()) } else { times });
        let slack = DVec2::splat(if stray <= STRAIGHT { 0.0 } else { stray }) / self.turret.rates();

        // The barrel can be ready only where four straight lines are all below zero.
        let (mut opens, mut closes) = (0.0_f64, 1.0_f64);
        for (axis, sign) in [(0, 1.0), (0, -1.0), (1, 1.0), (1, -1.0)] {
            let before = sign * ends[0][axis] - slack[axis] - start;
            let after = sign * ends[1][axis] - slack[axis] - (start + length);
            match (before > 0.0, after > 0.0) {
                (true, true) => return None,
                (true, false) => opens = opens.max(before / (before - after)),
                (false, true) => closes = closes.min(before / (before - after)),
                (false, false) => {}
            }
        }
        if opens > closes || (stray <= STRAIGHT && to.lag() <= 0.0) {
            return None;
        }
        let fraction = if stray <= STRAIGHT {
            opens.midpoint(closes)
        } else if opens >= 1.0 - closes {
            opens - 0.01
        } else {
            closes + 0.01
        };
        Some(
            start
                + length
                    * if (0.05..=0.95).contains(&fraction) && closes - opens < 0.7 { fraction } else { 0.5 },
        )
    }

    /// An estimate, in degrees, of how far the aim strays from its chord between two shots.
    fn stray(&self, from: &Pointing, to: &Pointing) -> f64 {
        let swing = shortest(to.angles.yaw - from.angles.yaw).hypot(to.angles.pitch - from.angles.pitch);
        let impacts = [from.aim.impact_time(), to.aim.impact_time()];
        let sag = self.context.motion.sag(impacts[0].min(impacts[1]), impacts[0].max(impacts[1]));
        let lever = |shot: &Pointing| {
            let distance =
                self.context.launching_at(shot.aim.launch_time).target_at(shot.aim.flight_time).length();
            distance * shot.angles.pitch.to_radians().cos().max(0.05)
        };
        let swerve = if sag > 0.0 { (2.0 * sag / lever(from).min(lever(to))).to_degrees() } else { 0.0 };
        swing * (0.1 + 2.0 * swing.to_radians()).min(0.5) + swerve.min(360.0)
    }

    /// Closes in on the moment at which the barrel arrives, staying on the side where it has.
    fn refine(&mut self, late: Pointing, mut ready: Pointing) -> Aim {
        let point = |pointing: &Pointing| (pointing.aim.launch_time, pointing.lag() + TIME_PRECISION / 2.0);
        let mut bracket = Bracket::new(point(&late), point(&ready));
        while ready.lag() < -TIME_PRECISION && bracket.width() > TIME_PRECISION {
            let Some(time) = bracket.guess() else { break };
            // Out of iterations, a launch that is a little late is still a hit.
            let Ok(probe) = self.probe(time, true) else { break };
            bracket.record(time, probe.pointing().as_ref().map_or(1.0, |pointing| point(pointing).1));
            ready = probe.ready().unwrap_or(ready);
        }
        ready.aim
    }
}

/// Whether two branches led to one shot.
fn nearly_same(one: &Aim, other: &Aim) -> bool {
    (one.impact_time() - other.impact_time()).abs() < 1e-3 && one.direction.distance(other.direction) < 1e-3
}
