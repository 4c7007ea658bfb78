//! Chooses a speed within a range.
//!
//! The shots at all speeds make one family: down the low arcs to the least speed that reaches, and up
//! the lobs again. It is sampled evenly, and then between neighbours that fail for different reasons,
//! which is where a gap such as that between a wall and a roof lies.

use std::cell::Cell;
use std::collections::VecDeque;

use glam::DVec3;

use super::decision::Decision;
use super::{given, indirect};
use crate::budget::{IterationBudget, SearchStop};
use crate::context::{Aim, SolveContext};
use crate::judge::{Centre, Damage, Verdict};
use crate::problem::ArcChoice;
use crate::propose::{Branch, on_branch, on_branch_near};
use crate::roots::bisect;
use crate::solution::Outcome;

/// Even steps along each half of the family, and all the shots that may be tried.
const STEPS: u32 = 16;
const MAX_SHOTS: u32 = 160;
/// Of a half of the family. A narrower gap leaves no room to spare, except at a stop that holds the barrel still.
const NARROWEST: f64 = 2e-4;
/// Halvings in finding the least speed that reaches, and each edge of a gap.
const BISECTIONS: u32 = 8;
/// How far up the range the whole search is run again, for shots that are not aimed at the centre.
const RETRIES: [f64; 4] = [0.7, 0.45, 0.25, 0.0];

/// Its parameter runs from -1 at the fastest low arc, through 0 at the least speed, to 1 at the highest lob.
struct Family<'a> {
    context: SolveContext<'a>,
    budget: &'a IterationBudget<'a>,
    least_power: f64,
    /// That of the last member that had a shot.
    launch_time: Cell<f64>,
}

#[derive(Clone)]
struct Member {
    parameter: f64,
    verdict: Option<Verdict>,
}

/// With no waiting.
pub fn decide<'a>(context: SolveContext<'a>, budget: &'a IterationBudget<'a>) -> Decision {
    if let Some(given) = &context.problem.given {
        return given::decide(context, given, budget);
    }
    let (problem, projectile) = (context.problem, &context.problem.projectile);
    // A fan can take any amount, and the other speeds need theirs.
    let is_rationed = projectile.is_indirect() && projectile.least_power < 1.0;
    let at = |power: f64| {
        budget.rationed(if is_rationed { 2 } else { 1 }, |budget| {
            indirect::decide(SolveContext { power, ..context }, budget)
        })
    };
    let mut fastest = at(context.power);
    if fastest.hits() || projectile.least_power == 1.0 {
        return fastest;
    }
    // No direct shot gets there sooner than the fastest. A slower lob does come down sooner.
    let falls_short = match fastest.verdict.outcome {
        Outcome::Unreachable => true,
        Outcome::Expired => problem.arc != ArcChoice::High,
        _ => false,
    };
    if projectile.homing.is_none()
        && !falls_short
        && let Ok(Some(verdict)) = Family::new(context, &fastest.verdict.aim, budget).middle_of_a_gap()
    {
        // Only the whole search knows the other arcs, and the most damage.
        let whole = (problem.include_alternatives || problem.counts_damage())
            .then(|| at(context.firing_as(&verdict.aim).power));
        return whole.filter(Decision::hits).unwrap_or(Decision {
            verdict,
            alternatives: Vec::new(),
            ..fastest
        });
    }
    let powers = RETRIES.map(|part| projectile.least_power + (1.0 - projectile.least_power) * part);
    let retried = powers
        .into_iter()
        .filter(|&power| power > 0.0 && (projectile.is_indirect() || problem.counts_damage()));
    retried
        .take_while(|_| if is_rationed { !budget.is_spent() } else { !budget.has_run_long() })
        .map(at)
        .find(Decision::hits)
        .unwrap_or_else(|| {
            let stands = is_rationed || (falls_short && budget.is_ample());
            if budget.is_spent() && !stands {
                fastest.verdict.outcome = Outcome::IterationLimit;
            }
            fastest
        })
}

impl Member {
    fn hits(&self) -> bool {
        self.verdict.as_ref().is_some_and(Verdict::hits)
    }
}

impl<'a> Family<'a> {
    fn new(context: SolveContext<'a>, fastest: &Aim, budget: &'a IterationBudget<'a>) -> Self {
        // A turret would search all its launch times for each speed that falls short.
        let held_until = Some(fastest.launch_time);
        let reaches = |power| {
            let proposal = on_branch(SolveContext { power, held_until, ..context }, Branch::Nth(0), budget);
            proposal.is_ok_and(|proposal| proposal.shot().is_some())
        };
        let least_power = match context.problem.projectile.least_power {
            least if least > 0.0 && reaches(least) => least,
            least => bisect([1.0, least], 2 * BISECTIONS, reaches)[0],
        };
        Self { context, budget, least_power, launch_time: Cell::new(fastest.launch_time) }
    }

    fn member(&self, parameter: f64) -> Result<Member, SearchStop> {
        // By the square, as the two arcs part with the root of the speed to spare.
        let power = (self.least_power + (1.0 - self.least_power) * parameter * parameter).min(1.0);
        let (problem, context) = (self.context.problem, SolveContext { power, ..self.context });
        let branch = match parameter <= 0.0 && problem.arc != ArcChoice::High {
            true => Branch::Nth(0),
            false if problem.projectile.gravity == DVec3::ZERO => Branch::Nth(1),
            false => Branch::Lob,
        };
        let judge = |aim| match problem.counts_damage() {
            true => Verdict::judge(context, &Damage::of(context), aim),
            false => Verdict::judge(context, &Centre, aim),
        };
        let verdict =
            on_branch_near(context, branch, self.launch_time.get(), self.budget)?.shot().map(|aim| {
                self.launch_time.set(aim.launch_time);
                // A barrel that is held at one angle hits at one speed, which is never met exactly.
                let held = Aim { direction: problem.shooter.restrain(aim.launch_time, aim.direction), ..aim };
                let miss = (held.direction != aim.direction)
                    .then(|| context.launching_at(aim.launch_time).miss_distance(&held));
                judge(if miss.is_some_and(|miss| miss <= problem.limits.tolerance / 2.0) {
                    held
                } else {
                    aim
                })
            });
        Ok(Member { parameter, verdict })
    }

    /// Whether a shot between two that fail might not.
    fn may_hide_a_gap(&self, one: &Member, other: &Member) -> bool {
        let is_wide = other.parameter - one.parameter > NARROWEST;
        let (Some(first), Some(second)) = (&one.verdict, &other.verdict) else {
            return is_wide && one.verdict.is_some() != other.verdict.is_some();
        };
        let beyond =
            |aim: &Aim| aim.direction - self.context.problem.shooter.restrain(aim.launch_time, aim.direction);
        let normal = |verdict: &Verdict| Some(verdict.contacts().last()?.normal);
        match first.outcome {
            _ if first.outcome != second.outcome => is_wide,
            Outcome::OutOfTraverse => beyond(&first.aim).dot(beyond(&second.aim)) < 0.0,
            _ => {
                is_wide
                    && normal(first)
                        .zip(normal(second))
                        .is_some_and(|(first, second)| first.dot(second) < 0.9)
            }
        }
    }

    fn middle_of_a_gap(&self) -> Result<Option<Verdict>, SearchStop> {
        let arc = self.context.problem.arc;
        let first = if arc == ArcChoice::High { 0 } else { -(STEPS as i32) };
        let last = if arc == ArcChoice::Low { 0 } else { STEPS as i32 };
        let ends = [first, last].map(|step| f64::from(step) / f64::from(STEPS));
        let (mut stretches, mut before) = (VecDeque::new(), None::<Member>);
        for step in first..=last {
            let member = self.member(f64::from(step) / f64::from(STEPS))?;
            if member.hits() {
                return self.centred(member, [before.map_or(ends[0], |before| before.parameter), ends[1]]);
            }
            stretches.extend(before.replace(member.clone()).map(|before| [before, member]));
        }
        for _ in (0..MAX_SHOTS).take_while(|_| !self.budget.has_run_long()) {
            stretches.retain(|[one, other]| self.may_hide_a_gap(one, other));
            let Some([one, other]) = stretches.pop_front() else { break };
            let member = self.member(one.parameter.midpoint(other.parameter))?;
            if member.hits() {
                return self.centred(member, [one.parameter, other.parameter]);
            }
            stretches.extend([[one, member.clone()], [member, other]]);
        }
        Ok(None)
    }

    /// The shot in the middle of the gap that `hit` is in, which ends within `bounds`.
    fn centred(&self, hit: Member, bounds: [f64; 2]) -> Result<Option<Verdict>, SearchStop> {
        let hitting = |parameter| self.member(parameter).ok().filter(Member::hits);
        let edge = |outside| bisect([hit.parameter, outside], BISECTIONS, |at| hitting(at).is_some())[0];
        let [low, high] = bounds.map(edge);
        Ok(hitting(low.midpoint(high)).unwrap_or(hit).verdict)
    }
}
