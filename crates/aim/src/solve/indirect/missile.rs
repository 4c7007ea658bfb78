//! Chooses which way to launch a missile that homes.

use glam::DVec3;

use crate::budget::{IterationBudget, SearchStop};
use crate::context::{Aim, SolveContext};
use crate::fly::guidance::trace;
use crate::judge::{Damage, Goal, Score, Verdict};
use crate::problem::Homing;
use crate::propose::{Branch, fan, fired_along, on_branch};
use crate::solution::Outcome;
use crate::solve::decision::Decision;

/// Radians that a step of a trial shot may turn by.
const ROUGH: f64 = 0.15;
/// In leads of an unguided shot. A pursuer turns away from its lead, and so gains by starting with more.
const LEADS: [f64; 4] = [1.0, 0.0, 2.0, 3.5];
/// Shots in each round of the fan, which is flown only if none of those hits.
const ROUNDS: [usize; 2] = [32, 160];
/// A trial has arrived within this fraction of touching. One that only grazes is judged after those that have.
const ARRIVED: f64 = 0.5;
/// In each round: the shots that are judged, and the misses that are improved by a compass search.
const JUDGED: usize = 24;
const CLIMBED: usize = 3;
/// Radians.
const CLIMBING_STEPS: [f64; 6] = [0.3, 0.12, 0.05, 0.02, 0.008, 0.003];

#[derive(Clone, Copy)]
struct Trial {
    direction: DVec3,
    /// Timed at its nearest.
    aim: Aim,
    /// How far it is from having arrived in its lifetime.
    miss: f64,
}

impl Trial {
    fn rank(&self) -> (f64, f64) {
        (self.miss, self.aim.impact_time())
    }
}

struct Search<'a> {
    context: SolveContext<'a>,
    homing: &'a Homing,
    goal: Damage<'a>,
    budget: &'a IterationBudget<'a>,
    nearest: Option<Trial>,
    /// The first shot that arrives and is ruled out.
    failure: Option<Verdict>,
}

pub fn decide<'a>(
    context: SolveContext<'a>,
    homing: &'a Homing,
    budget: &'a IterationBudget<'a>,
) -> Decision {
    let mut search =
        Search { context, homing, goal: Damage::of(context), budget, nearest: None, failure: None };
    let direct = context.first_launch().target_at(0.0).normalize_or(DVec3::X);
    let verdict = match search.run(direct) {
        Ok(Some(hit)) => hit,
        Ok(None) if search.failure.is_some() => search.failure.expect("it has just been seen"),
        searched => {
            let attempt = search.nearest.map_or_else(|| fired_along(context, direct), |nearest| nearest.aim);
            Verdict::attempt(
                context,
                attempt,
                if searched.is_ok() { Outcome::Unreachable } else { Outcome::IterationLimit },
            )
        }
    };
    Decision { verdict, alternatives: Vec::new(), branch: Branch::Nth(0) }
}

impl Search<'_> {
    fn run(&mut self, direct: DVec3) -> Result<Option<Verdict>, SearchStop> {
        let (context, longest) = (self.context, self.context.problem.longest_flight());
        let unguided = SolveContext { held_until: Some(context.first_launch().launch_time), ..context };
        let led = self.budget.with_half(|budget| on_branch(unguided, Branch::Nth(0), budget));
        let lead = led.map_or(DVec3::ZERO, |proposal| proposal.aim().direction - direct);
        let (mut trials, mut soonest) = (Vec::new(), longest);
        for leads in LEADS.into_iter().take(if lead == DVec3::ZERO { 1 } else { LEADS.len() }) {
            let trial =
                self.try_out((direct + lead * leads).normalize_or(direct), longest.min(1.5 * soonest))?;
            soonest = if trial.miss == 0.0 { soonest.min(trial.aim.flight_time) } else { soonest };
            trials.push(trial);
        }
        let mut directions = fan(context);
        for shots in ROUNDS.map(Some).into_iter().chain([None]) {
            trials.sort_by(|one, other| one.rank().partial_cmp(&other.rank()).expect("a trace is finite"));
            if let Some(hit) = trials.iter().take(JUDGED).find_map(|trial| self.judge(trial)) {
                return Ok(Some(hit));
            }
            let Some(shots) = shots else { break };
            trials = directions
                .by_ref()
                .take(shots)
                .map(|direction| self.try_out(direction, longest))
                .collect::<Result<_, _>>()?;
            trials.extend(self.nearest.filter(|nearest| nearest.miss > 0.0));
            trials.sort_by(|one, other| one.miss.total_cmp(&other.miss));
            for trial in trials.iter_mut().take(CLIMBED) {
                self.climb(trial)?;
            }
        }
        // It may yet arrive, too late.
        let max_time = context.problem.limits.max_time;
        if let Some(nearest) = self.nearest.filter(|_| self.failure.is_none() && longest < max_time) {
            let late = self.try_out(nearest.direction, max_time)?;
            self.nearest = Some(nearest);
            return Ok(self.judge(&late));
        }
        Ok(None)
    }

    fn try_out(&mut self, direction: DVec3, until: f64) -> Result<Trial, SearchStop> {
        self.budget.spend()?;
        let aim = fired_along(self.context, direction);
        let (frame, arrived) =
            (self.context.launching_at(aim.launch_time), ARRIVED * self.context.contact_distance);
        let mut trial = Trial { direction, aim, miss: f64::MAX };
        trace(&frame, self.homing, &aim, (until, ROUGH), |missile| {
            let miss = (missile.sight.length() - arrived).max(0.0);
            if miss < trial.miss {
                (trial.miss, trial.aim.flight_time) = (miss, missile.time);
            }
            miss > 0.0
        });
        if self.nearest.is_none_or(|nearest| trial.rank() < nearest.rank()) {
            self.nearest = Some(trial);
        }
        Ok(trial)
    }

    fn climb(&mut self, best: &mut Trial) -> Result<(), SearchStop> {
        for step in CLIMBING_STEPS {
            let (across, along) = best.direction.any_orthonormal_pair();
            for way in [across, -across, along, -along] {
                if best.miss == 0.0 {
                    return Ok(());
                }
                let next = self.try_out(
                    (best.direction + way * step).normalize(),
                    self.context.problem.longest_flight(),
                )?;
                *best = if next.miss < best.miss { next } else { *best };
            }
        }
        Ok(())
    }

    /// Its verdict, if it hits.
    fn judge(&mut self, trial: &Trial) -> Option<Verdict> {
        let blast = self.goal.blast.as_ref().map_or(0.0, |blast| blast.splash.radius);
        // A rough trace can pass a little wide of what the true one touches.
        if trial.miss > 2.0 * self.context.contact_distance + blast {
            return None;
        }
        let frame = self.context.launching_at(trial.aim.launch_time);
        let score = self.goal.score(&frame, Aim { flight_time: 1.05 * trial.aim.flight_time, ..trial.aim });
        let damage = score.damage.filter(|_| frame.problem.counts_damage());
        let verdict = score.arrives.then(|| Verdict::of(&frame, &Score { damage, ..score }))?;
        if verdict.hits() {
            return Some(verdict);
        }
        self.failure.get_or_insert(verdict);
        None
    }
}
