//! Chooses when to fire.
//!
//! Launch times are tried in order. Where the nearest shot that could be fired misses, the wait moves on
//! as far as that miss could not close in. Where it is least, it is minimised, since that instant is the
//! only chance of a bomb or a fixed gun. A shot that is blocked says nothing of when it will not be.

mod probe;

use std::ops::ControlFlow::{self, Break, Continue};

use super::decision::Decision;
use super::speed;
use crate::budget::{IterationBudget, SearchStop};
use crate::context::SolveContext;
use crate::roots::bisect;
use crate::solution::Outcome;
use probe::{Probe, Prober};

/// Seconds: a little under the 0.02 that the contract allows.
const STEP: f64 = 0.019;
/// Seconds. A miss foretells no more than this, or else a quarter of the time waited so far.
const LONGEST_STRIDE: f64 = 1.0;
/// How fast a miss can close is an estimate, so a stride uses this fraction of it.
const CAUTION: f64 = 0.7;
/// A miss is nearly a parabola when squared, so two or three steps are usual.
const MAX_REFINEMENTS: u32 = 24;
/// Seconds. A probe this far inside each end of the wait shows a least miss that is close to that end.
const EDGE: f64 = STEP / 20.0;

struct Wait<'a> {
    context: SolveContext<'a>,
    prober: Prober<'a>,
    /// The deepest of the first run of hits that are not deep enough, with its shortfall.
    graze: Option<(f64, Decision)>,
    is_graze_over: bool,
}

pub fn decide<'a>(context: SolveContext<'a>, budget: &'a IterationBudget<'a>) -> Decision {
    let (shooter, mut at_once) = (&context.problem.shooter, speed::decide(context, budget));
    let mut wait = Wait { context, prober: Prober::new(context, budget), graze: None, is_graze_over: false };
    let is_good = at_once.hits() && wait.prober.depth_shortfall(&at_once.verdict) <= 0.0;
    // Another arc may be ready sooner than the one that lands first.
    let latest = if is_good { at_once.verdict.aim.launch_time - STEP } else { f64::INFINITY };
    let end = latest.min(shooter.delay + shooter.max_wait);
    let searched =
        if end > shooter.delay && context.problem.has_target() { wait.first_chance(end) } else { Ok(None) };
    match (searched, wait.graze) {
        (Ok(Some(decision)), _) => decision,
        (_, Some((_, graze))) if !is_good => graze,
        (searched, _) => {
            if searched.is_err() && !at_once.hits() {
                at_once.verdict.outcome = Outcome::IterationLimit;
            }
            at_once
        }
    }
}

impl Wait<'_> {
    /// Breaks off with the decision, if the shot at `time` is good enough.
    fn probe(&mut self, time: f64) -> Result<ControlFlow<Decision, Probe>, SearchStop> {
        let (probe, hit) = self.prober.probe(time)?;
        match hit {
            Some((depth_shortfall, decision)) if depth_shortfall <= 0.0 => return Ok(Break(decision)),
            Some(graze) if !self.is_graze_over && self.graze.as_ref().is_none_or(|best| graze.0 < best.0) => {
                self.graze = Some(graze);
            }
            _ => {}
        }
        Ok(Continue(probe))
    }

    fn first_chance(&mut self, end: f64) -> Result<Option<Decision>, SearchStop> {
        let (mut time, mut last) = (self.context.problem.shooter.delay, [None::<Probe>; 2]);
        loop {
            let sure_until = self.prober.last_full_search().or(last[1].map(|last| last.time));
            let probe = match self.probe(time)? {
                Continue(probe) => probe,
                Break(decision) => {
                    return Ok(Some(self.earliest(sure_until.unwrap_or(time), time, decision)));
                }
            };
            if let [Some(before), Some(least)] = last
                && let Some(decision) = self.refine([before, least, probe])?
            {
                return Ok(Some(decision));
            } else if time >= end {
                return Ok(None);
            }
            self.is_graze_over |=
                self.graze.is_some() && !probe.hits && last[1].is_some_and(|last| last.miss <= probe.miss);
            let (stride, stop) = (
                if last[1].is_some() { self.stride(&probe) } else { EDGE },
                if time < end - EDGE { end - EDGE } else { end },
            );
            (time, last) = ((time + stride).max(time.next_up()).min(stop), [last[1], Some(probe)]);
        }
    }

    /// Bisects back toward a time that had no good shot.
    fn earliest(&mut self, failed: f64, time: f64, mut decision: Decision) -> Decision {
        let halvings = ((time - failed) / (1.01 * STEP)).log2().ceil() as u32;
        bisect([time, failed], halvings, |time| match self.probe(time) {
            Ok(Break(earlier)) => {
                decision = earlier;
                true
            }
            _ => false,
        });
        decision
    }

    fn stride(&self, probe: &Probe) -> f64 {
        let (shooter, allowed) =
            (&self.context.problem.shooter, CAUTION * (probe.miss - self.prober.good_within()));
        let turning = shooter.slewing_turret().filter(|turret| probe.time < turret.longest_turn());
        let rates =
            turning.into_iter().flat_map(|turret| turret.rates().to_array()).filter(|rate| rate.is_finite());
        let (frame, flight) = (self.context.launching_at(probe.time), probe.flight_time);
        let swing = (shooter.hull_rate() + rates.sum::<f64>()).to_radians()
            * (frame.target_at(flight).length() + probe.miss);
        let closes = |stride: f64| {
            let later = self.context.launching_at(probe.time + stride);
            let inherited = later.muzzle(0.0).inherited - frame.muzzle(0.0).inherited;
            (later.target_at(flight) - frame.target_at(flight) - inherited * flight).length()
                + 2.0 * frame.target_sag(flight, flight + stride)
                + swing * stride
        };
        let longest = LONGEST_STRIDE.max((probe.time - shooter.delay) / 4.0);
        let strides = std::iter::successors(Some(longest), |stride| Some(stride * 0.7));
        strides.take_while(|&stride| stride > STEP).find(|&stride| closes(stride) <= allowed).unwrap_or(STEP)
    }

    /// Successive parabolic interpolation, if the middle probe is a least miss that could hide a hit.
    fn refine(
        &mut self,
        [mut before, mut least, mut after]: [Probe; 3],
    ) -> Result<Option<Decision>, SearchStop> {
        let tolerance = self.context.problem.limits.tolerance;
        for _ in 0..MAX_REFINEMENTS {
            let rise = before.miss.max(after.miss) - least.miss;
            let wanted =
                if self.is_graze_over { self.prober.good_within() } else { self.prober.hits_within() };
            let is_least = least.miss < before.miss && least.miss <= after.miss && least.miss > 0.0;
            if !is_least || least.miss - 2.0 * rise > wanted.max(tolerance) || rise < tolerance / 10.0 {
                break;
            }
            let [early, late] = [before, after]
                .map(|probe| (probe.time - least.time, probe.miss.powi(2) - least.miss.powi(2)));
            let step = (early.0 * early.0 * late.1 - late.0 * late.0 * early.1)
                / (early.0 * late.1 - late.0 * early.1)
                / 2.0;
            if !step.is_finite() || step.abs() < 1e-9 {
                break;
            }
            let probe = match self.probe(least.time + step)? {
                Continue(probe) => probe,
                Break(decision) => return Ok(Some(self.earliest(before.time, least.time + step, decision))),
            };
            // Two probes can miss alike from either side of a hit, so a graze is refined to the end.
            let has_settled = !probe.hits
                && (probe.miss - least.miss).abs() < 0.01 * (least.miss - tolerance)
                && step.abs() < STEP / 4.0;
            match (probe.miss < least.miss, step < 0.0) {
                _ if has_settled => break,
                (true, true) => (least, after) = (probe, least),
                (true, false) => (before, least) = (least, probe),
                (false, true) => before = probe,
                (false, false) => after = probe,
            }
        }
        Ok(None)
    }
}
