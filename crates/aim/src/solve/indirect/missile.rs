//! Chooses which way to launch a missile that homes.
//!
//! A few shots that lead the target usually do. If none arrives about as soon as anything could, a fan is flown,
//! and its best shots are improved: first toward hitting, and then toward hitting sooner.

use std::f64::consts::TAU;

use glam::DVec3;

use super::rebounds::has_doubtful_bounce;
use crate::budget::{IterationBudget, SearchStop};
use crate::context::{Aim, SolveContext};
use crate::flight::{Curve, Start};
use crate::fly::{Trajectory, separation};
use crate::judge::{Damage, Goal, Score, Verdict};
use crate::propose::{fired_like, launches};
use crate::roots::{bisect, compass_search};
use crate::solution::Outcome;
use crate::solve::decision::Decision;

/// The tolerance of a trial, in half widths of the thinnest part of the body. Its true error is far smaller.
const ROUGH: f64 = 1.0;
/// In leads of a straight shot. A pursuer turns away from its lead, and so gains by starting with more.
const LEADS: [f64; 4] = [1.0, 0.0, 2.0, 3.5];
/// A shot that takes no more than this many times as long as a straight one could is soon enough.
const SOON_ENOUGH: f64 = 1.07;
/// Shots in each round of the fan.
const ROUNDS: [usize; 2] = [40, 160];
/// The ranks of the shots that are judged. The best are much alike, so if a few of those fail, most will.
const JUDGED: [usize; 16] = [0, 1, 2, 3, 4, 6, 8, 11, 15, 20, 27, 36, 48, 64, 85, 113];
/// In each round, this many hits are improved, and as many misses.
const IMPROVED: usize = 3;
/// The parts of a body that a miss is measured from.
const PARTS: usize = 4;
/// Radians. The finest are only for a miss.
const STEPS: [f64; 6] = [0.3, 0.12, 0.05, 0.02, 0.008, 0.003];
/// A hit is given up for another only if that is sooner by this fraction, since it is also likely to be narrower.
const WORTH_A_MOVE: f64 = 0.005;
/// A graze counts as this fraction later than it is, since a game's own steering may turn it into a miss.
const GRAZING: f64 = 0.04;

#[derive(Clone, Copy)]
struct Trial {
    direction: DVec3,
    /// Timed at its touch, or else at its nearest.
    aim: Aim,
    /// Zero if nothing rules it out. Otherwise, how near it comes before it is stopped.
    miss: f64,
    /// Whether it would come to the body if nothing were in the way.
    arrives: bool,
    /// Whether it goes well into the body.
    is_deep: bool,
    /// Whether something stops it.
    is_stopped: bool,
}

impl Trial {
    fn rank(&self) -> (f64, f64) {
        (self.miss, self.aim.impact_time() + if self.is_deep { 0.0 } else { GRAZING * self.aim.flight_time })
    }
}

struct Search<'a> {
    context: SolveContext<'a>,
    goal: Damage<'a>,
    budget: &'a IterationBudget<'a>,
    roughness: f64,
    /// No trial is flown for longer.
    horizon: f64,
    /// Those that are yet to be judged.
    trials: Vec<Trial>,
    nearest: Option<Trial>,
    /// The soonest trial that would arrive, and is ruled out.
    stopped: Option<Trial>,
    hit: Option<Verdict>,
}

pub fn decide<'a>(context: SolveContext<'a>, budget: &'a IterationBudget<'a>) -> Decision {
    let (goal, problem) = (Damage::of(context), context.problem);
    let thinnest =
        goal.body.hitboxes.iter().map(|hitbox| hitbox.solid.least_half_width()).fold(f64::MAX, f64::min);
    let roughness = (ROUGH * (thinnest + goal.body.reach)).max(problem.limits.tolerance);
    let attempt = |roughness: f64, budget: &IterationBudget<'_>| {
        let (goal, horizon, trials) = (Damage::of(context), problem.longest_flight(), Vec::new());
        let mut search = Search {
            context,
            goal,
            budget,
            roughness,
            horizon,
            trials,
            nearest: None,
            stopped: None,
            hit: None,
        };
        let searched = search.run();
        // Out of iterations, what has been tried may still hit.
        search.judge_best();
        let is_known = searched.is_ok() || (budget.is_ample() && search.nearest.is_some());
        let seemed_to_hit = search.nearest.is_some_and(|nearest| nearest.miss == 0.0);
        (search.hit.take().unwrap_or_else(|| search.failure(is_known)), seemed_to_hit)
    };
    let (verdict, seemed_to_hit) = budget.rationed(2, |budget| attempt(roughness, budget));
    // Rough flights hit where true ones do not, as they can where a missile only grazes the body.
    let finer = (seemed_to_hit && !verdict.hits())
        .then(|| budget.rationed(2, |budget| attempt(problem.limits.tolerance, budget).0));
    Decision::only(
        finer
            .filter(|finer| finer.outcome != Outcome::IterationLimit || !budget.is_ample())
            .unwrap_or(verdict),
    )
}

/// About the soonest that any flight could touch the target: straight, and with all of the shooter's speed.
fn soonest_conceivable(context: SolveContext<'_>) -> Option<f64> {
    let (frame, longest) = (context.first_launch(), context.problem.longest_flight());
    let start = frame.start(frame.given_speed()?, frame.target_at(0.0).normalize_or(DVec3::X));
    let mut muzzle = start.muzzle;
    (muzzle.inherited, muzzle.speed) = (DVec3::ZERO, muzzle.speed + muzzle.inherited.length());
    let flight = &context.problem.projectile.flight;
    let horizons = std::iter::successors(Some(longest.min(2.0)), |&last| {
        (last < longest).then(|| longest.min(4.0 * last))
    });
    horizons.into_iter().find_map(|until| {
        let curve = flight.fly(Start { muzzle, ..start }, None, until, frame.contact_distance, frame.work);
        let reaches =
            |time: f64| curve.at(time).length() + frame.contact_distance >= frame.target_at(time).length();
        let first = (1..=16).map(|look| until * f64::from(look) / 16.0).find(|&time| reaches(time))?;
        Some(bisect([first, first - until / 16.0], 12, reaches)[0])
    })
}

impl Search<'_> {
    fn run(&mut self) -> Result<(), SearchStop> {
        let (context, frame) = (self.context, self.context.first_launch());
        let soonest = soonest_conceivable(context);
        let (direct, time) = (frame.target_at(0.0).normalize_or(DVec3::X), soonest.unwrap_or(0.0));
        let lead = (frame.target_at(time) - frame.muzzle(0.0).inherited * time).normalize_or(direct) - direct;
        let soon_enough = frame.launch_time + SOON_ENOUGH * time;
        let is_done =
            |search: &Self| search.hit.as_ref().is_some_and(|hit| hit.aim.impact_time() <= soon_enough);
        // Most that miss would circle for as long as they last. Only the last round follows them that far.
        let homing = context.problem.projectile.homing.as_deref().expect("it homes");
        let (longest, lap) = (self.horizon, TAU / homing.turn_rate);
        self.horizon = longest.min(soonest.map_or(longest, |time| 3.0 * time + homing.delay + 1.5 * lap));
        for leads in LEADS.into_iter().take(if lead == DVec3::ZERO { 1 } else { LEADS.len() }) {
            let trial = self.try_out((direct + lead * leads).normalize_or(direct))?;
            if trial.miss == 0.0 && trial.rank().1 <= soon_enough {
                self.judge_best();
            }
            if is_done(self) {
                return Ok(());
            }
        }
        let mut directions = launches(context);
        for shots in ROUNDS {
            for direction in directions.by_ref().take(shots) {
                self.try_out(direction)?;
            }
            // A gun that is fixed has nothing to improve.
            let is_fixed = context.problem.shooter.turret.as_ref().is_some_and(|turret| turret.is_fixed());
            for trial in self.starts().into_iter().filter(|_| !is_fixed) {
                self.improve(trial);
            }
            self.judge_best();
            if self.hit.is_some() {
                break;
            }
            self.horizon = longest;
        }
        if self.budget.is_spent() { Err(SearchStop::Exhausted) } else { Ok(()) }
    }

    fn sort(&mut self) {
        self.trials.sort_by(|one, other| {
            one.miss.total_cmp(&other.miss).then(one.rank().1.total_cmp(&other.rank().1))
        });
    }

    /// The best trials that differ, and as many that miss, since a near miss may be a far sooner way.
    fn starts(&mut self) -> Vec<Trial> {
        self.sort();
        let mut starts = Vec::<Trial>::new();
        for &trial in &self.trials {
            let kin = starts.iter().filter(|start| (start.miss == 0.0) == (trial.miss == 0.0));
            if kin.clone().count() < IMPROVED
                && kin.into_iter().all(|start| start.aim.direction.dot(trial.aim.direction) < 0.99)
            {
                starts.push(trial);
            }
        }
        starts
    }

    fn try_out(&mut self, direction: DVec3) -> Result<Trial, SearchStop> {
        self.budget.spend()?;
        let aim = fired_like(self.context, direction).expect("any direction is a launch of a given speed");
        let frame = self.context.launching_at(aim.launch_time);
        // Where one has been stopped on its way, most are, and what they would do after that is of no interest.
        let mut until = self
            .stopped
            .map_or(self.horizon, |stopped| self.horizon.min(1.5 * stopped.aim.flight_time + 0.1));
        let (Trajectory { curve, contact }, touch, known) = loop {
            let curve = frame.sketch(&aim, until, self.roughness);
            let known = (curve.known_until() / curve.duration()).min(1.0);
            let touch = self.goal.first_touch(&frame, &curve).filter(|touch| touch.0 <= known);
            let flown = Trajectory::along(&frame, &aim, curve, touch.map_or(known, |touch| touch.0));
            if flown.contact.is_some() || touch.is_some() || known < 1.0 || until >= self.horizon {
                break (flown, touch, known);
            }
            until = self.horizon.min(4.0 * until);
        };
        let is_deep = known == 1.0 && curve.moves_until() < curve.duration();
        let hits = touch.filter(|&(fraction, hitbox)| {
            let is_too_close = frame.is_too_close(curve.along(fraction), fraction * curve.duration());
            contact.is_none() && self.goal.body.hitboxes[hitbox].value > 0.0 && !is_too_close
        });
        let (fraction, miss) = hits.map_or_else(
            || {
                let end =
                    contact.map(|contact| contact.fraction.unwrap_or(0.0)).or(touch.map(|touch| touch.0));
                let (fraction, miss) = self.nearest_part(&aim, &curve, end.unwrap_or(known));
                (touch.map_or(fraction, |touch| touch.0), miss.max(f64::MIN_POSITIVE))
            },
            |(fraction, _)| (fraction, 0.0),
        );
        let aim = Aim { flight_time: fraction * curve.duration(), ..aim };
        let direction =
            self.context.problem.shooter.restrain(self.context.first_launch().launch_time, direction);
        let trial =
            Trial { direction, aim, miss, arrives: touch.is_some(), is_deep, is_stopped: contact.is_some() };
        if hits.is_some() {
            // A little longer, since this one may not pass the judge.
            self.horizon =
                self.horizon.min(1.25 * (aim.impact_time() - self.context.first_launch().launch_time) + 1e-3);
        } else if trial.arrives && self.stopped.is_none_or(|stopped| trial.rank().1 < stopped.rank().1) {
            self.stopped = Some(trial);
        }
        if self.nearest.is_none_or(|nearest| trial.rank() < nearest.rank()) {
            self.nearest = Some(trial);
        }
        self.trials.push(trial);
        Ok(trial)
    }

    /// As [`separation::closest_approach`], to the middle of the nearest part that is worth hitting. A missile steers
    /// for the centre, but that may be hollow.
    fn nearest_part(&self, aim: &Aim, curve: &Curve<'_>, end: f64) -> (f64, f64) {
        let parts = self.goal.body.hitboxes.iter().filter(|hitbox| hitbox.value > 0.0).take(PARTS);
        let middles = parts.map(|hitbox| hitbox.solid.middle());
        let nearest = |middle: DVec3| {
            let frame = self.context.offset_by(middle).launching_at(aim.launch_time);
            separation::closest_approach(&frame, curve, end)
        };
        middles
            .map(nearest)
            .min_by(|one, other| one.1.total_cmp(&other.1))
            .unwrap_or_else(|| nearest(DVec3::ZERO))
    }

    fn improve(&mut self, mut best: Trial) {
        let problem = self.context.problem;
        for (index, step) in STEPS.into_iter().enumerate() {
            let has_hit = self.nearest.is_some_and(|nearest| nearest.miss == 0.0);
            // With a hit in hand, a miss is worth only the long steps. So is one that would slide along a wall.
            if (has_hit || best.is_stopped) && index >= if best.miss == 0.0 { 4 } else { 2 } {
                break;
            }
            compass_search(
                &mut best,
                [step],
                |best| problem.sideways(best.direction),
                |best, shift| {
                    let next = self.try_out((best.direction + shift).normalize()).ok()?;
                    let gain = if best.miss == 0.0 { WORTH_A_MOVE * best.aim.flight_time } else { 0.0 };
                    ((next.miss, next.rank().1 + gain) < best.rank()).then_some(next)
                },
            );
        }
    }

    /// The judge's verdict on a trial, if it arrives.
    fn judge(&self, aim: Aim) -> Option<Verdict> {
        let frame = self.context.launching_at(aim.launch_time);
        let score = self.goal.score(&frame, Aim { flight_time: 1.05 * aim.flight_time, ..aim });
        let damage = score.damage.filter(|_| frame.problem.counts_damage());
        score.arrives.then(|| Verdict::of(&frame, &Score { damage, ..score }))
    }

    /// Has the trials judged, best first, until one hits.
    fn judge_best(&mut self) {
        self.sort();
        // A rough flight can pass a little wide of what the true one touches.
        let near =
            2.0 * self.goal.body.bound + self.goal.blast.as_ref().map_or(0.0, |blast| blast.splash.radius);
        let latest = self.hit.as_ref().map_or(f64::INFINITY, |hit| hit.aim.impact_time());
        let worth_it =
            self.trials.iter().filter(|trial| trial.miss <= near && trial.aim.impact_time() < latest);
        let hits = |verdict: &Verdict| {
            verdict.hits()
                && !has_doubtful_bounce(&self.context.launching_at(verdict.aim.launch_time), &verdict.aim)
        };
        let found = worth_it
            .enumerate()
            .filter(|trial| JUDGED.contains(&trial.0))
            .take_while(|trial| trial.0 < 2 || !self.budget.is_spent())
            .find_map(|(_, trial)| self.judge(trial.aim).filter(hits));
        if found.is_none() {
            // Those that seemed to hit do not, and so set no limit on the time.
            self.trials.retain(|trial| trial.miss > 0.0);
            self.horizon = self.context.problem.longest_flight().min(1.25 * latest).min(2.0 * self.horizon);
        }
        self.hit = found.or(self.hit.take());
    }

    /// Why nothing hits.
    fn failure(&self, is_known: bool) -> Verdict {
        let (context, mut likeliest) = (self.context, self.stopped.into_iter().chain(self.nearest));
        let ruled_out = likeliest.find_map(|trial| self.judge(trial.aim).filter(Verdict::is_ruled_out));
        ruled_out.filter(|_| is_known).unwrap_or_else(|| {
            let direct = || fired_like(context, context.first_launch().target_at(0.0).normalize_or(DVec3::X));
            let aim =
                self.nearest.map(|nearest| nearest.aim).or_else(direct).expect("any direction is a launch");
            Verdict::attempt(
                context,
                aim,
                if is_known { Outcome::Unreachable } else { Outcome::IterationLimit },
            )
        })
    }
}
