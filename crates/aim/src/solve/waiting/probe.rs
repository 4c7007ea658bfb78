//! What one launch time offers a shooter that may wait.

use crate::budget::{IterationBudget, SearchStop};
use crate::context::{Aim, LaunchFrame, SolveContext};
use crate::fly::{Ray, separation};
use crate::judge::{Centre, Damage, Verdict};
use crate::problem::{ArcChoice, Hitbox};
use crate::propose::{Query, SearchEnd, launch};
use crate::roots::minimise;
use crate::scene::Convex;
use crate::solution::Outcome;
use crate::solve::decision::Decision;
use crate::solve::{given, speed};

/// Seconds between the searches over speeds, bounces or a missile's launches, which take hundreds of iterations.
const FULL_SEARCH_INTERVAL: f64 = 0.25;
/// Each of those takes at most one part in this many of the iterations that are left.
const RATIONS: u32 = 10;
/// Once half of the iterations are gone, each kind of search is spaced to take this fraction of the third
/// quarter. The last is for timing a hit, or saying why there is none.
const SHARE: f64 = 0.4;
/// Well inside a blast is within this fraction of its radius, and well inside a hitbox this deep, in half widths.
const INNER_BLAST: f64 = 0.25;
const INNER_HITBOX: f64 = 0.5;
/// A miss that only guides the wait is needed to this fraction of itself.
const MISS_PRECISION: f64 = 0.02;

#[derive(Clone, Copy)]
pub struct Probe {
    pub time: f64,
    /// Of the nearest shot that the mount could fire, if nothing were in the way.
    pub miss: f64,
    pub flight_time: f64,
    pub hits: bool,
    /// Whether it tried every kind of shot that could hit.
    pub is_thorough: bool,
    /// The time at which a search over more than direct shots is due, however wide this one's miss.
    pub next_search: f64,
    /// The shortest stride that leaves iterations for the rest of the wait.
    pub least_stride: f64,
}

/// A hit, with how far it is from being well inside.
type Hit = Option<(f64, Decision)>;

pub struct Prober<'a> {
    context: SolveContext<'a>,
    budget: &'a IterationBudget<'a>,
    goal: Option<Damage<'a>>,
    /// The time of the last search over more than direct shots, if there are more.
    last_full_search: Option<f64>,
    /// Seconds from that to the next.
    interval: f64,
    /// Of the iterations that there were at first.
    half: u32,
    was_in_reach: bool,
    /// The earliest launch so far that would hit, but for one of the rules.
    pub ruled_out: Option<Verdict>,
}

impl<'a> Prober<'a> {
    pub fn new(context: SolveContext<'a>, budget: &'a IterationBudget<'a>) -> Self {
        let (problem, projectile) = (context.problem, &context.problem.projectile);
        let has_more = problem.given.is_none() && (projectile.is_indirect() || projectile.least_power < 1.0);
        let goal = problem.counts_damage().then(|| Damage::of(context));
        Self {
            context,
            budget,
            goal,
            last_full_search: has_more.then_some(problem.shooter.delay),
            interval: FULL_SEARCH_INTERVAL,
            half: budget.left() / 2,
            was_in_reach: false,
            ruled_out: None,
        }
    }

    fn blast_radius(&self) -> f64 {
        self.context.problem.projectile.splash.map_or(0.0, |splash| splash.radius)
    }

    /// A shot that passes the centre by more than this does not hit.
    pub fn hits_within(&self) -> f64 {
        let slack =
            self.context.problem.given.as_ref().map_or(0.0, |_| self.context.problem.limits.tolerance);
        self.context.contact_distance + self.blast_radius() + slack
    }

    /// Likewise for a hit that is good enough to fire.
    pub fn good_within(&self) -> f64 {
        match &self.goal {
            _ if self.context.problem.given.is_some() => self.hits_within(),
            None => 0.0,
            Some(goal) => {
                self.context.contact_distance.max(goal.body.bound) + INNER_BLAST * self.blast_radius()
            }
        }
    }

    /// How far a hit is from the centre, or from well inside a hitbox or a blast. Not above zero if it is there.
    pub fn depth_shortfall(&self, hit: &Verdict) -> f64 {
        let problem = self.context.problem;
        let goal = match &self.goal {
            _ if problem.projectile.homing.is_some() || problem.given.is_some() => return 0.0,
            None => return hit.miss_distance - problem.limits.tolerance,
            Some(goal) => goal,
        };
        let ray = Ray::new(self.context, hit.aim);
        let end = ray.frame.relative(&ray.curve, 1.0);
        let end = if ray.aim.flight_time > 0.0 { end } else { end.reject_from_normalized(hit.aim.direction) };
        if goal.blast.is_some() {
            let nearest = goal.body.nearest(end, hit.aim.impact_time()).0;
            return nearest - goal.body.reach - INNER_BLAST * self.blast_radius();
        }
        let end = problem.target.unturned(end, hit.aim.impact_time());
        let through = ray.arrival_on_body() * (2.0 * goal.body.bound);
        let depth_shortfall = |Hitbox { solid, .. }: &Hitbox| {
            minimise([-1.0, 1.0], 17, |far| solid.nearest(end + through * far).distance).1 - goal.body.radius
                + INNER_HITBOX * (solid.least_half_width() + problem.projectile.radius)
        };
        self.context.work.charge(20 * goal.body.hitboxes.len() as u64);
        goal.body
            .hitboxes
            .iter()
            .filter(|hitbox| hitbox.value > 0.0)
            .map(depth_shortfall)
            .fold(f64::MAX, f64::min)
    }

    /// Whether a shot is ruled out only because the barrel has not got there yet.
    pub fn is_only_late(&self, verdict: &Verdict) -> bool {
        verdict.outcome == Outcome::OutOfTraverse
            && self.context.problem.shooter.can_point(verdict.aim.launch_time, verdict.aim.direction)
    }

    fn note(&mut self, verdict: &Verdict) {
        let is_first =
            self.ruled_out.as_ref().is_none_or(|first| verdict.aim.launch_time < first.aim.launch_time);
        if is_first && verdict.is_ruled_out() && !self.is_only_late(verdict) {
            self.ruled_out = Some(verdict.clone());
        }
    }

    /// As [`Probe::miss`], with nothing judged.
    pub fn miss_at(&mut self, time: f64) -> f64 {
        let context = SolveContext { held_until: Some(time), ..self.context };
        self.nearest_shot(context).map_or(f64::INFINITY, |(_, miss)| miss)
    }

    fn graded(&mut self, decision: Decision) -> Hit {
        self.note(&decision.verdict);
        decision.hits().then(|| (self.depth_shortfall(&decision.verdict), decision))
    }

    /// Unless it must be `thorough`, it searches over more than direct shots only now and then.
    pub fn probe(&mut self, time: f64, thorough: bool) -> Result<(Probe, Hit), SearchStop> {
        let (problem, context) =
            (self.context.problem, SolveContext { held_until: Some(time), ..self.context });
        let is_full_search_due = self.last_full_search.is_some_and(|last| {
            thorough
                || time < last
                || time >= last + self.interval
                || time >= problem.shooter.delay + problem.shooter.max_wait
        });
        let (mut probe, mut hit) = (
            Probe {
                time,
                miss: 0.0,
                flight_time: 0.0,
                hits: false,
                is_thorough: true,
                next_search: f64::INFINITY,
                least_stride: 0.0,
            },
            None,
        );
        let before = self.budget.left();
        if let Some(given) = &problem.given {
            let (aim, miss) = self.nearest_shot(context)?;
            probe = Probe { miss, flight_time: aim.flight_time, ..probe };
            hit = (miss <= self.hits_within())
                .then(|| self.graded(given::decide(context, given, self.budget)))
                .flatten();
        } else if problem.projectile.homing.is_none() {
            (probe, hit) = self.probe_directly(context, probe)?;
        }
        probe.least_stride = self.affordable_spacing(time, before);
        // With less speed it reaches no farther, so only a shot that is steered can be nearer than this one.
        let could_hit = self.was_in_reach
            || problem.projectile.can_deflect()
            || (problem.projectile.fuse.is_finite() && probe.miss <= self.hits_within());
        if is_full_search_due && could_hit && hit.as_ref().is_none_or(|hit| hit.0 > 0.0) {
            self.last_full_search = Some(time);
            let before = self.budget.left();
            hit = self.graded(full_search(context, self.budget, RATIONS)).or(hit);
            self.interval = FULL_SEARCH_INTERVAL.max(self.affordable_spacing(time, before));
        }
        if let Some(last) = self.last_full_search.filter(|_| could_hit) {
            probe.next_search = last + self.interval;
        }
        if self.budget.is_spent() && hit.is_none() || context.work.check().is_err() {
            return Err(SearchStop::Exhausted);
        }
        context.work.charge(8);
        let is_thorough = is_full_search_due || !could_hit || self.last_full_search.is_none();
        Ok((Probe { hits: hit.is_some(), is_thorough, ..probe }, hit))
    }

    /// The seconds to leave between searches like one at `time`, which began with so many iterations left.
    fn affordable_spacing(&self, time: f64, before: u32) -> f64 {
        let (shooter, left) = (&self.context.problem.shooter, self.budget.left());
        let searches = SHARE * f64::from(left.saturating_sub(self.half / 2)) / f64::from(before - left);
        if left > self.half { 0.0 } else { (shooter.delay + shooter.max_wait - time) / searches.max(1.0) }
    }

    fn probe_directly(
        &mut self,
        context: SolveContext<'a>,
        probe: Probe,
    ) -> Result<(Probe, Hit), SearchStop> {
        // Behind cover it is likely to be in reach still, which the decision then shows by itself.
        let mut decision = self.was_in_reach.then(|| Decision::direct(context, self.budget));
        decision.iter().for_each(|decision| self.note(&decision.verdict));
        let is_stopped = |decision: &Decision| {
            matches!(decision.verdict.outcome, Outcome::Blocked(_) | Outcome::TooClose | Outcome::Unsafe(_))
        };
        if decision.as_ref().is_some_and(|decision| {
            is_stopped(decision) && decision.verdict.miss_distance <= context.problem.limits.tolerance
        }) {
            return Ok((probe, None));
        }
        let (aim, miss) = self.nearest_shot(context)?;
        if miss > 0.0 && self.was_in_reach && decision.is_none() && self.ruled_out.is_none() {
            // It has come into reach, where the mount may not be able to point.
            self.note(&Decision::direct(context, self.budget).verdict);
        }
        if miss == 0.0 {
            decision.get_or_insert_with(|| Decision::direct(context, self.budget));
        } else {
            let is_allowed = || launch::allows(&context.first_launch(), &aim, aim.flight_time);
            decision = (miss <= self.hits_within() && is_allowed()).then(|| {
                let verdict = match &self.goal {
                    Some(goal) => Verdict::judge(context, goal, aim),
                    None => Verdict::judge(context, &Centre, aim),
                };
                Decision::only(verdict)
            });
        }
        Ok((
            Probe { miss, flight_time: aim.flight_time, ..probe },
            decision.and_then(|decision| self.graded(decision)),
        ))
    }

    /// Of those that the mount can fire, on the arcs that are wanted, and its miss. That is zero if it is dead on.
    fn nearest_shot(&mut self, context: SolveContext<'a>) -> Result<(Aim, f64), SearchStop> {
        let (problem, shooter, frame) = (context.problem, &context.problem.shooter, &context.first_launch());
        if let Some(given) = &problem.given {
            self.budget.spend()?;
            return Ok(nearest_pass(frame, given::aim(context, given), problem.longest_flight()));
        }
        let is_fixed = shooter.turret.as_ref().is_some_and(|turret| turret.is_fixed())
            && self.last_full_search.is_none();
        // It has one shot, so that is flown, and nothing is searched for.
        if let Some(speed) =
            frame.given_speed().filter(|_| is_fixed && problem.arc == ArcChoice::EarliestClear)
        {
            self.budget.spend()?;
            let direction = shooter.toward(frame.launch_time, shooter.resting_direction(frame.launch_time));
            return Ok(nearest_pass(frame, frame.aim(0.0, direction, speed), problem.longest_flight()));
        }
        let query = Query {
            max_time: problem.longest_flight(),
            miss_precision: Some(MISS_PRECISION),
            ..Query::whole(frame)
        };
        let mut aims = Vec::new();
        let report = launch::find(frame, query, self.budget, &mut |aim| {
            aims.push(aim);
            let is_enough = match problem.arc {
                ArcChoice::EarliestClear => shooter.can_fire(aim.launch_time, aim.direction),
                arc => arc == ArcChoice::Low,
            };
            if is_enough { Err(SearchStop::Satisfied) } else { Ok(()) }
        });
        if report.ending == SearchEnd::Stopped(SearchStop::Exhausted) {
            return Err(SearchStop::Exhausted);
        }
        self.was_in_reach = !aims.is_empty();
        let skipped = if problem.arc == ArcChoice::High { aims.len().saturating_sub(1) } else { 0 };
        let fired = |aim: Aim, shortfall: f64| {
            let direction = shooter.toward(aim.launch_time, aim.direction);
            if direction == aim.direction {
                return (aim, shortfall);
            }
            nearest_pass(frame, Aim { direction, ..aim }, problem.longest_flight().min(2.0 * aim.flight_time))
        };
        let nearest =
            aims[skipped..].iter().map(|&aim| fired(aim, 0.0)).min_by(|one, other| one.1.total_cmp(&other.1));
        Ok(nearest.unwrap_or_else(|| fired(report.attempt, report.shortfall)))
    }
}

/// Over speeds, bounces and a missile's launches. A fan can take any amount, so it gets one of so many `parts` of what is left.
pub fn full_search<'a>(context: SolveContext<'a>, budget: &'a IterationBudget<'a>, parts: u32) -> Decision {
    budget.rationed(if context.problem.projectile.can_deflect() { parts } else { 1 }, |budget| {
        speed::decide(context, budget)
    })
}

/// The shot, timed at its nearest to the target up to `until`, and its miss, which is above zero.
fn nearest_pass(frame: &LaunchFrame<'_>, aim: Aim, until: f64) -> (Aim, f64) {
    let curve = frame.curve_beyond(&aim, until, 0.0);
    let (fraction, miss) = separation::closest_approach(frame, &curve, 1.0);
    (Aim { flight_time: fraction * curve.duration(), ..aim }, miss.max(f64::MIN_POSITIVE))
}
