//! Solves a turret's turning together with the intercept.
//!
//! Every launch time has its own shots, and each needs its own turn. For the first shot of each
//! launch time, then the second, and so on, this finds the earliest launch time that is no sooner
//! than the turn ends. A target can sweep past the barrel and be on it only briefly, so launch
//! times are bracketed much as flight times are, but with an estimated sag.

mod bracketing;
mod brief;
mod catch_up;
mod probe;
mod shortcut;

use std::ops::RangeInclusive;

use super::arcs::{Branch, Proposer, Receiver};
use super::launch;
use super::launch_times::{Around, Timeline, first_ready};
use super::query::{Query, Report, SearchEnd};
use crate::budget::{IterationBudget, SearchStop};
use crate::context::{Aim, SolveContext};
use crate::flight::Flight;
use crate::mount::Turret;
use crate::problem::{Launch, Projectile};
use crate::roots::Bracket;
use crate::strategy::Strategy;
use bracketing::{LaunchWindow, TIME_PRECISION};
use brief::Seed;
use probe::{Found, Pointing, Probe};

pub use catch_up::CatchUp;
pub use shortcut::shortcut;

/// How near a shot comes only guides the search, so it is needed to this fraction of itself.
pub const SHORTFALL_PRECISION: f64 = 0.2;
/// While there is no shot, the wait is probed in at least this many strides.
const FEWEST_STRIDES: f64 = 8.0;
/// Degrees that a hull may turn in one stride, so that the swing of an aim is not mistaken by a whole turn.
const WIDEST_SWING: f64 = 45.0;
/// One for the chosen shot, and one for each alternative.
const MAX_BRANCHES: usize = 9;
/// One iteration in this many is kept for the chances that the walk passes over.
const RESERVED: u32 = 5;
/// The seeds that are corrected, and those of them that are also tried from other directions.
const MAX_SEEDS: usize = 64;
const RESTARTED: usize = 4;

pub struct Slew<'a> {
    window: LaunchWindow<'a>,
    budget: &'a IterationBudget<'a>,
    /// The widest miss that counts as a shot.
    graze: f64,
    /// The longest flight that counts.
    max_time: f64,
    branch: Branch,
    /// Impacts from this time on do not matter.
    deadline: f64,
    /// The spans of launch time in which the branch was seen to have a shot.
    sightings: Vec<RangeInclusive<f64>>,
    /// The middles of those of the branch before.
    leads: Vec<f64>,
    /// The report whose attempt came nearest, the earliest among equals.
    nearest: Option<Report>,
    /// The present branch's.
    probes: Vec<Probe>,
    seeds: Vec<Seed>,
    /// The iterations that the walk leaves for correcting those.
    reserve: u32,
    /// Whether a probe has run out of iterations. A hit then stands, but nothing shows that there is none.
    is_cut_short: bool,
}

impl<'a> Slew<'a> {
    pub fn new(context: SolveContext<'a>, turret: &'a Turret, budget: &'a IterationBudget<'a>) -> Self {
        let (delay, limits) = (context.problem.shooter.delay, context.problem.limits);
        Self {
            window: LaunchWindow {
                context,
                turret,
                horizon: (turret.longest_turn() + TIME_PRECISION).clamp(delay, delay + limits.max_time),
                affordable_stride: 0.0,
            },
            budget,
            graze: limits.tolerance / 2.0,
            max_time: limits.max_time,
            branch: Branch::Lob,
            deadline: f64::INFINITY,
            sightings: Vec::new(),
            leads: Vec::new(),
            nearest: None,
            probes: Vec::new(),
            seeds: Vec::new(),
            reserve: budget.left() / RESERVED,
            is_cut_short: false,
        }
    }
}

impl Proposer for Slew<'_> {
    fn exact(&mut self, receiver: &mut dyn Receiver) -> Result<bool, SearchStop> {
        let mut earliest = None;
        let walked = self.follow_branches(receiver, &mut earliest);
        let has_brief = !receiver.wants_lob() && self.offer_brief_chances(receiver, earliest);
        walked.map(|found| found || has_brief)
    }

    fn within(&mut self, miss: f64, max_time: f64, receiver: &mut dyn Receiver) -> Result<bool, SearchStop> {
        (self.graze, self.max_time) = (miss, max_time);
        self.follow_branches(receiver, &mut None)
    }

    fn nearest(&self) -> Report {
        self.nearest.expect("the first probe always reports")
    }
}

impl Timeline for Slew<'_> {
    type Probe = Probe;

    fn time_of(probe: &Probe) -> f64 {
        probe.launch_time
    }

    fn is_ready(probe: &Probe) -> bool {
        probe.ready().is_some()
    }

    fn probe(&mut self, time: f64, among: Option<Around<'_, Probe>>) -> Result<Probe, SearchStop> {
        let at_edge = among.is_some_and(|Around { here, next, .. }| {
            here.pointing().or(next.pointing()).is_some()
                && next.launch_time - here.launch_time < 4.0 * self.window.finest_stride()
        });
        if self.nearest.is_some() && self.budget.left() < self.reserve {
            self.is_cut_short = true;
            return Err(SearchStop::Exhausted);
        }
        let (before, probe) = (self.budget.left(), self.look(time, at_edge)?);
        let (left, rest) = (self.budget.left(), self.window.horizon.min(self.deadline) - time);
        // Until a third of the iterations are gone, it strides as finely as the target calls for.
        if 3 * left < 2 * RESERVED * self.reserve {
            let probes = f64::from(left.saturating_sub(self.reserve)) / 2.0 / f64::from(before - left);
            self.window.affordable_stride =
                self.window.affordable_stride.midpoint(rest.max(0.0) / probes.max(1.0));
        }
        self.probes.push(probe);
        Ok(probe)
    }

    fn next_time(&self, latest: &Probe) -> Option<f64> {
        let (shooter, time) = (&self.window.context.problem.shooter, latest.launch_time);
        let end = Some(self.window.horizon.min(self.deadline)).filter(|&end| time < end)?;
        let longest_stride = (self.window.horizon - shooter.delay) / FEWEST_STRIDES;
        let catch_up = |pointing: Pointing| (1.25 * pointing.lag()).max(longest_stride / 4.0);
        let stride =
            latest.pointing().map_or(longest_stride, catch_up).min(WIDEST_SWING / shooter.hull_rate());
        let lead = self.leads.iter().copied().find(|&lead| lead > time).unwrap_or(end);
        Some((time + stride).max(time.next_up()).min(lead).min(end))
    }

    fn split_time(&self, among: &Around<'_, Probe>) -> Option<f64> {
        let nearest = self.nearest.map_or(0.0, |nearest| nearest.shortfall - self.graze);
        self.window.split_time(nearest, among.here, among.next)
    }

    fn pass(&mut self, here: Option<&Probe>, next: &Probe) {
        self.note_sighting(here, next);
    }
}

impl Slew<'_> {
    /// Offers each branch's shot to the receiver, and says whether there was any. It leaves the one that
    /// lands first in `earliest`.
    fn follow_branches(
        &mut self,
        receiver: &mut dyn Receiver,
        earliest: &mut Option<Aim>,
    ) -> Result<bool, SearchStop> {
        let mut lob = None;
        if receiver.wants_lob() {
            lob = self.follow(Branch::Lob, f64::INFINITY)?;
            lob.inspect(|&aim| receiver.offer_lob(aim));
        }
        let has_one_shot = matches!(
            self.window.context.problem.projectile.launch,
            Launch::MinSpeed | Launch::FlightTime(_) | Launch::Hitscan
        );
        for nth in 0..if has_one_shot { 1 } else { MAX_BRANCHES } {
            if receiver.deadline() <= self.window.context.problem.shooter.delay && self.nearest.is_some() {
                break;
            }
            if let Some(aim) = self.follow(Branch::Nth(nth), receiver.deadline())? {
                *earliest = earliest.filter(|first| first.impact_time() <= aim.impact_time()).or(Some(aim));
                receiver.offer(lob.filter(|lob| nearly_same(lob, &aim)).unwrap_or(aim));
            }
            if self.sightings.is_empty() {
                break;
            }
        }
        if self.is_cut_short { Err(SearchStop::Exhausted) } else { Ok(earliest.is_some() || lob.is_some()) }
    }

    /// Offers those that both leave and land before the `earliest` shot, and says whether there were any.
    fn offer_brief_chances(&mut self, receiver: &mut dyn Receiver, mut earliest: Option<Aim>) -> bool {
        let (context, mut found) = (self.window.context, false);
        self.seeds.retain(|seed| earliest.is_none_or(|first| seed.aim.launch_time <= first.launch_time));
        self.seeds.sort_by(|one, other| one.distance.total_cmp(&other.distance));
        let restarts = self.seeds.iter().take(RESTARTED).flat_map(|seed| brief::restarts(context, seed));
        for seed in self.seeds.iter().take(MAX_SEEDS).map(|seed| seed.aim).chain(restarts) {
            let comes_first = |aim: &Aim| {
                aim.launch_time <= self.window.horizon
                    && earliest.is_none_or(|first| {
                        aim.launch_time < first.launch_time
                            && aim.impact_time() < first.impact_time()
                            && !nearly_same(aim, &first)
                    })
            };
            let is_wanted = receiver.deadline() > seed.launch_time
                && earliest.is_none_or(|first| seed.launch_time <= first.launch_time);
            if let Some(aim) =
                is_wanted.then(|| brief::corrected(context, &seed, self.budget)).flatten().filter(comes_first)
            {
                receiver.offer(aim);
                (earliest, found) = (Some(aim), true);
            }
        }
        found
    }

    /// The branch's earliest shot for which the barrel arrives in time.
    fn follow(&mut self, branch: Branch, deadline: f64) -> Result<Option<Aim>, SearchStop> {
        (self.branch, self.deadline) = (branch, deadline);
        // A branch exists only where the one before does, and that may be too briefly for a stride.
        self.leads = self.sightings.drain(..).map(|span| span.start().midpoint(*span.end())).collect();
        let found = first_ready(self, self.window.context.problem.shooter.delay);
        self.probes.sort_by(|one, other| one.launch_time.total_cmp(&other.launch_time));
        self.seeds.extend(brief::seeds(&std::mem::take(&mut self.probes)));
        Ok(found?.and_then(|(before, probe)| {
            match (before.and_then(|before| before.pointing()), probe.ready()?) {
                (Some(late), ready) => Some(self.refine(late, ready)),
                (None, ready) => {
                    self.note_sighting(before.as_ref(), &probe);
                    Some(ready.aim)
                }
            }
        }))
    }

    fn note_sighting(&mut self, before: Option<&Probe>, probe: &Probe) {
        if let Some(pointing) = probe.pointing() {
            let continued = self.sightings.pop_if(|_| {
                before.and_then(Probe::pointing).is_some_and(|before| !before.jumps_to(&pointing))
            });
            self.sightings
                .push(continued.map_or(probe.launch_time, |span| *span.start())..=probe.launch_time);
        }
    }

    /// A probe may take one part in this many of the iterations that are left.
    ///
    /// To show by flown shots that a launch time has none can take thousands, mostly for long flights. Those are tried
    /// last, so a probe that is cut short seldom overlooks a shot. The slowest shot may be at any flight time.
    fn parts_for_a_probe(&self) -> u32 {
        const PARTS: u32 = 6;
        let Projectile { flight, launch, .. } = &self.window.context.problem.projectile;
        let is_dear = matches!(flight, Flight::Simulated(_)) && !matches!(launch, Launch::MinSpeed);
        if is_dear && self.budget.is_ample() { PARTS } else { 1 }
    }

    /// Beside a known shot, only whether there is one here matters, and not how near one comes.
    fn look(&mut self, launch_time: f64, beside_shot: bool) -> Result<Probe, SearchStop> {
        let problem = self.window.context.problem;
        let frame = self.window.context.launching_at(launch_time);
        let grazing = self.graze > problem.limits.tolerance;
        let measured = matches!(self.branch, Branch::Nth(0) | Branch::Lob) && (grazing || !beside_shot);
        let query = Query {
            strategy: match (frame.strategy(), self.branch) {
                // Most later branches do not exist, which these take many iterations to find out.
                (Strategy::ForwardIntegration | Strategy::StepHalving, Branch::Nth(1..)) => {
                    Strategy::Bracketing
                }
                (strategy, _) => strategy,
            },
            // Twice what could matter, so that a branch is seen before it becomes the best.
            max_time: self.max_time.min(2.0 * (self.deadline - problem.shooter.delay)),
            graze: self.graze,
            exact_below: self.graze,
            miss_precision: measured.then_some(SHORTFALL_PRECISION),
        };
        let (mut count, mut last) = (0, None);
        let parts = self.parts_for_a_probe();
        let report = self.budget.with_part(parts, |budget| {
            launch::find(&frame, query, budget, &mut |aim| {
                (count, last) = (count + 1, Some(aim));
                if self.branch == Branch::Nth(count - 1) { Err(SearchStop::Satisfied) } else { Ok(()) }
            })
        });
        if self.nearest.is_none_or(|nearest| report.shortfall + problem.limits.tolerance < nearest.shortfall)
        {
            self.nearest = Some(report);
        }
        if matches!(report.ending, SearchEnd::Stopped(SearchStop::Exhausted)) {
            self.is_cut_short = true;
            if parts == 1 || self.budget.is_spent() {
                return Err(SearchStop::Exhausted);
            }
        }

        let found = match (report.ending, self.branch, last) {
            (SearchEnd::Stopped(SearchStop::Satisfied), _, Some(aim))
            | (SearchEnd::OutOfReach, Branch::Lob, Some(aim)) => {
                let turret = problem.shooter.turret_at(launch_time).expect("it has one");
                let angles = turret.angles_of(aim.direction);
                Found::Shot(Pointing { aim, angles, turning_times: turret.turning_times(angles) })
            }
            (_, _, None) if measured => {
                const MOMENT: f64 = 1e-3;
                let time = report.attempt.flight_time;
                let velocity = (frame.target_at(time + MOMENT) - frame.target_at(time)) / MOMENT;
                let closing_speed = velocity.distance(problem.shooter.velocity_at(launch_time));
                let lag = problem.shooter.lag(launch_time, report.attempt.direction);
                Found::NearMiss {
                    attempt: report.attempt,
                    shortfall: report.shortfall - self.graze,
                    closing_speed,
                    lag,
                }
            }
            _ => Found::Nothing,
        };
        Ok(Probe { launch_time, found })
    }

    /// Closes in on the moment at which the barrel arrives, staying on the side where it has.
    fn refine(&mut self, mut late: Pointing, mut ready: Pointing) -> Aim {
        let point = |pointing: &Pointing| (pointing.aim.launch_time, pointing.lag() + TIME_PRECISION / 2.0);
        let mut bracket = Bracket::new(point(&late), point(&ready));
        while ready.lag() < -TIME_PRECISION && bracket.width() > TIME_PRECISION {
            let Some(time) = bracket.guess() else { break };
            // Out of iterations, a launch that is a little late is still a hit.
            let Ok(probe) = self.look(time, true) else { break };
            bracket.record(time, probe.pointing().as_ref().map_or(1.0, |pointing| point(pointing).1));
            ready = probe.ready().unwrap_or(ready);
            late = probe.pointing().filter(|pointing| pointing.lag() > 0.0).unwrap_or(late);
        }
        if ready.lag() < -10.0 * TIME_PRECISION {
            // The barrel was there before, so one shot has given way to another that is much like it.
            self.seeds.extend([late, ready].map(Seed::of_shot));
        }
        ready.aim
    }
}

/// Whether two branches led to one shot.
fn nearly_same(one: &Aim, other: &Aim) -> bool {
    (one.impact_time() - other.impact_time()).abs() < 1e-3 && one.direction.distance(other.direction) < 1e-3
}
