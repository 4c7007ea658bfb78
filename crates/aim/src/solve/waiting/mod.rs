//! Chooses when to fire.
//!
//! Launch times are tried in order. Where the nearest shot that could be fired misses, the wait moves on
//! as far as that miss could not close in. Where it is least, it is minimised, since that instant is the
//! only chance of a bomb or a fixed gun. A shot that is blocked says nothing of when it will not be.

mod probe;

use super::decision::Decision;
use super::speed;
use crate::budget::{IterationBudget, SearchStop};
use crate::context::SolveContext;
use crate::propose::launch_times::{Around, Timeline, first_ready};
use crate::roots::minimise;
use crate::solution::Outcome;
use probe::{Probe, Prober, full_search};

/// Seconds: a little under the 0.02 that the contract allows.
const STEP: f64 = 0.019;
/// Seconds. A miss foretells no more than this, or else a quarter of the time waited so far.
const LONGEST_STRIDE: f64 = 1.0;
/// How fast a miss can close is an estimate, so a stride uses this fraction of it.
const CAUTION: f64 = 0.7;
/// A miss is nearly a parabola when squared, so two or three steps are usual.
const MAX_REFINEMENTS: u32 = 24;
/// Golden sections that time the closest miss: to a millisecond, after the longest stride.
const MISS_REFINEMENTS: u32 = 16;
/// Seconds. A probe this far inside each end of the wait shows a least miss that is close to that end.
const EDGE: f64 = STEP / 20.0;

struct Wait<'a> {
    context: SolveContext<'a>,
    prober: Prober<'a>,
    end: f64,
    /// The latest time at which a probe has begun.
    latest: f64,
    /// The latest time that was searched in full, and has no good shot.
    failed: f64,
    /// The deepest of the first run of hits that are not deep enough, with its shortfall.
    graze: Option<(f64, Decision)>,
    is_graze_over: bool,
    /// Each launch time that was tried, and its miss.
    misses: Vec<(f64, f64)>,
}

struct Moment {
    probe: Probe,
    /// The decision, if its shot is good enough to fire.
    good: Option<Decision>,
    /// How many more times a least miss beside it may be refined.
    refinements: u32,
}

pub fn decide<'a>(context: SolveContext<'a>, budget: &'a IterationBudget<'a>) -> Decision {
    /// A missile's fan is flown again and again, and would take all that there is. Once the whole fan has failed at the
    /// first moment, a few shots at each later one find most.
    const FOR_A_MISSILE: u32 = 10;
    let (problem, at_once) = (context.problem, full_search(context, budget, 2));
    let is_rationed = problem.projectile.homing.is_some() && problem.given.is_none();
    budget.rationed(if is_rationed { FOR_A_MISSILE } else { 1 }, |budget| search(context, at_once, budget))
}

fn search<'a>(context: SolveContext<'a>, mut at_once: Decision, budget: &'a IterationBudget<'a>) -> Decision {
    let shooter = &context.problem.shooter;
    let prober = Prober::new(context, budget);
    let is_good = at_once.hits() && prober.depth_shortfall(&at_once.verdict) <= 0.0;
    // Another arc may be ready sooner than the one that lands first.
    let latest = if is_good { at_once.verdict.aim.launch_time - STEP } else { f64::INFINITY };
    let end = latest.min(shooter.delay + shooter.max_wait);
    let mut wait = Wait {
        context,
        prober,
        end,
        latest: shooter.delay,
        failed: shooter.delay,
        graze: None,
        is_graze_over: false,
        misses: Vec::new(),
    };
    let may_wait = end > shooter.delay && context.problem.has_target();
    let searched = if may_wait { first_ready(&mut wait, shooter.delay) } else { Ok(None) };
    match (searched.map(|found| found?.1.good), wait.graze.take()) {
        (Ok(Some(decision)), _) => decision,
        (_, Some((_, graze))) if !is_good => graze,
        _ if at_once.hits() => at_once,
        // A long search that runs out in its last stride has only passed over that stride. A missile's has a ration.
        (Err(_), _)
            if !(budget.is_ample()
                && (wait.latest >= end - EDGE || context.problem.projectile.homing.is_some())) =>
        {
            at_once.verdict.outcome = Outcome::IterationLimit;
            at_once
        }
        _ if at_once.verdict.is_ruled_out() => at_once,
        _ => wait.failure(at_once, budget),
    }
}

impl Timeline for Wait<'_> {
    type Probe = Moment;

    fn time_of(moment: &Moment) -> f64 {
        moment.probe.time
    }

    fn is_ready(moment: &Moment) -> bool {
        moment.good.is_some()
    }

    fn probe(&mut self, time: f64, among: Option<Around<'_, Moment>>) -> Result<Moment, SearchStop> {
        self.latest = self.latest.max(time);
        let (probe, hit) =
            self.prober.probe(time, among.as_ref().is_some_and(|among| among.next.good.is_some()))?;
        self.misses.push((time, probe.miss));
        let mut good = None;
        match hit {
            Some((depth_shortfall, decision)) if depth_shortfall <= 0.0 => good = Some(decision),
            Some(graze) if !self.is_graze_over && self.graze.as_ref().is_none_or(|best| graze.0 < best.0) => {
                self.graze = Some(graze);
            }
            _ => {}
        }
        let refinements = among.map_or(MAX_REFINEMENTS, |among| {
            let (least, tolerance) = (among.here.probe, self.context.problem.limits.tolerance);
            // Two probes can miss alike from either side of a hit, so a graze is refined to the end.
            let has_settled = !probe.hits
                && (probe.miss - least.miss).abs() < 0.01 * (least.miss - tolerance)
                && (time - least.time).abs() < STEP / 4.0;
            if has_settled { 0 } else { refinements_left(&among).saturating_sub(1) }
        });
        Ok(Moment { probe, good, refinements })
    }

    fn next_time(&self, Moment { probe, .. }: &Moment) -> Option<f64> {
        let (time, end) = (probe.time, self.end);
        let stride = if time > self.context.problem.shooter.delay {
            self.stride(probe).min((probe.next_search - time).max(STEP)).max(probe.least_stride)
        } else {
            EDGE
        };
        let stop = if time < end - EDGE { end - EDGE } else { end };
        (time < end).then(|| (time + stride).max(time.next_up()).min(stop))
    }

    fn split_time(&self, among: &Around<'_, Moment>) -> Option<f64> {
        let [here, next] = [among.here.probe, among.next.probe];
        if among.next.good.is_some() {
            // Back toward a time that had no good shot.
            let failed = self.failed.min(here.time);
            return (next.time - failed > 1.01 * STEP)
                .then(|| failed.midpoint(next.time))
                .filter(|&time| failed < time && time < next.time);
        }
        self.least_miss([among.before?.probe, here, next]).filter(|_| refinements_left(among) > 0)
    }

    fn pass(&mut self, here: Option<&Moment>, Moment { probe, .. }: &Moment) {
        if probe.is_thorough {
            self.failed = probe.time;
        }
        self.is_graze_over |=
            self.graze.as_ref().is_some_and(|graze| graze.1.verdict.aim.launch_time < probe.time)
                && !probe.hits
                && here.is_some_and(|here| here.probe.miss <= probe.miss);
    }
}

fn refinements_left(among: &Around<'_, Moment>) -> u32 {
    [among.here, among.next]
        .into_iter()
        .chain(among.before)
        .map(|moment| moment.refinements)
        .fold(u32::MAX, u32::min)
}

impl Wait<'_> {
    /// With no hit: the first launch that was ruled out, or else the closest miss.
    fn failure(mut self, at_once: Decision, budget: &IterationBudget<'_>) -> Decision {
        if let Some(verdict) = self.prober.ruled_out.take() {
            return Decision::only(verdict);
        }
        self.misses.sort_by(|one, other| one.0.total_cmp(&other.0));
        let least = self.misses.iter().enumerate().min_by(|one, other| one.1.1.total_cmp(&other.1.1));
        let Some((index, &least)) = least.filter(|least| least.1.1 > 0.0) else { return at_once };
        let around =
            [index.max(1) - 1, (index + 1).min(self.misses.len() - 1)].map(|index| self.misses[index].0);
        let refined = minimise(around, MISS_REFINEMENTS, |time| self.prober.miss_at(time));
        let held_until = Some(if refined.1 < least.1 { refined.0 } else { least.0 });
        let closest = speed::decide(SolveContext { held_until, ..self.context }, budget);
        let is_closer = closest.verdict.outcome != Outcome::IterationLimit
            && closest.verdict.miss_distance + self.context.problem.limits.tolerance
                < at_once.verdict.miss_distance;
        // A turret that has yet to turn is not out of traverse.
        if is_closer && !self.prober.is_only_late(&closest.verdict) { closest } else { at_once }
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

    /// A step of successive parabolic interpolation, if the middle probe is a least miss that could hide a hit.
    fn least_miss(&self, [before, least, after]: [Probe; 3]) -> Option<f64> {
        let (tolerance, rise) =
            (self.context.problem.limits.tolerance, before.miss.max(after.miss) - least.miss);
        let wanted = if self.is_graze_over { self.prober.good_within() } else { self.prober.hits_within() };
        let is_least = least.miss < before.miss && least.miss <= after.miss && least.miss > 0.0;
        if !is_least || least.miss - 2.0 * rise > wanted.max(tolerance) || rise < tolerance / 10.0 {
            return None;
        }
        let [early, late] =
            [before, after].map(|probe| (probe.time - least.time, probe.miss.powi(2) - least.miss.powi(2)));
        let step = (early.0 * early.0 * late.1 - late.0 * late.0 * early.1)
            / (early.0 * late.1 - late.0 * early.1)
            / 2.0;
        Some(least.time + step).filter(|&time| step.abs() >= 1e-9 && before.time < time && time < after.time)
    }
}
