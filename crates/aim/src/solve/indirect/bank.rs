//! Looks for bank shots and timed bursts.
//!
//! Each rough shot of a fan shows a sequence of surfaces. Those that came nearest are corrected off
//! their planes, and checked against the scene. The fan grows until it has found a steady hit.

use std::collections::HashMap;

use glam::DVec3;

use super::rebounds::{Course, has_doubtful_bounce, scout};
use crate::budget::{IterationBudget, SearchStop};
use crate::context::{Aim, SolveContext};
use crate::flight::{ContactRule, Flight, Legs};
use crate::fly::Contacts;
use crate::judge::{Centre, Damage, Verdict};
use crate::problem::{Bounce, Launch, Problem};
use crate::propose::{fired_like, launch, launches, minimise_miss};
use crate::roots::{POLISH, bisect};
use crate::solve::damage::AS_GOOD_AS_A_BLAST;

/// Shots in each round of the fan. With a hit in hand, however unsteady, the last is not worth flying.
const ROUNDS: [usize; 4] = [16, 32, 64, 128];
/// A round corrects one course for so many shots: for up to one bounce, and for each count above that.
const SHOTS_A_CORRECTION: [usize; 2] = [3, 8];
/// A course is started again from a shot with this fraction of the miss, which may lead to another root.
const NEARER: f64 = 0.4;
/// In ranges: the sag of the fan's chords, and of those that check a corrected shot.
const ROUGH: f64 = 0.02;
const FINE: f64 = 0.002;
/// Radians. A steady shot works when its aim is this far off, about a quarter of a degree, each of four ways.
const AIM_ERROR: f64 = 0.004;
const STEADY: usize = 4;
/// Halvings in finding the lowest speed at which a course hits.
const SLOWINGS: u32 = 8;

struct Start<'a> {
    /// One of the [`launches`].
    launch: DVec3,
    course: Course<'a>,
    miss: f64,
}

struct Found {
    verdict: Verdict,
    /// Of the four ways.
    steadiness: usize,
    /// Whether it still does damage if a physics engine's bounces are as far off as they can be.
    survives: bool,
}

struct Search<'a> {
    context: SolveContext<'a>,
    /// At the middle of the most valuable hitbox.
    aim_point: SolveContext<'a>,
    goal: Option<Damage<'a>>,
    budget: &'a IterationBudget<'a>,
    /// The fewest bounces after which a shot may pass through the target.
    fewest: usize,
    /// From the pivot to the target, or else the size of the target.
    range: f64,
    /// For each course, the miss of the last start that was kept.
    seen: HashMap<(u64, i32, u32), f64>,
    /// By the count of bounces.
    starts: [Vec<Start<'a>>; Bounce::MOST + 1],
    found: [Option<Found>; Bounce::MOST + 1],
}

/// The best hit for each count of bounces that was looked for, fewest first. `direct` is the direct shot.
pub fn search<'a>(
    context: SolveContext<'a>,
    direct: &Aim,
    fewest: usize,
    budget: &'a IterationBudget<'a>,
) -> Vec<(usize, Verdict)> {
    let problem = context.problem;
    let hitbox = problem.target.hitboxes.iter().rev().max_by(|one, other| one.value.total_cmp(&other.value));
    let mut search = Search {
        context,
        aim_point: context.offset_by(hitbox.map_or(DVec3::ZERO, |hitbox| hitbox.solid.middle())),
        goal: problem.counts_damage().then(|| Damage::of(context)),
        budget,
        fewest,
        range: context
            .first_launch()
            .target_at(0.0)
            .length()
            .max(problem.forecast_radius())
            .max(context.contact_distance),
        seen: HashMap::new(),
        starts: Default::default(),
        found: Default::default(),
    };
    // Out of iterations, what has been found still stands.
    let first = direct.direction * if search.stretches() { direct.speed } else { 1.0 };
    let _ = search.run([first].into_iter().chain(launches(context)));
    search
        .found
        .into_iter()
        .enumerate()
        .filter_map(|(bounces, found)| Some((bounces, found?.verdict)))
        .collect()
}

impl Found {
    /// Higher is better. A blast counts by tenths, since the contract allows one.
    fn rank(&self, problem: &Problem<'_>) -> (bool, f64, bool, usize, i64, f64) {
        let is_dead_on = self.verdict.miss_distance <= problem.limits.tolerance;
        let worth = (self.verdict.damage() * 10.0).round() as i64 * (1 + self.steadiness as i64);
        (
            is_dead_on && self.verdict.damage() == 0.0,
            if let Launch::MinSpeed = problem.projectile.launch { -self.verdict.aim.speed } else { 0.0 },
            self.survives,
            if worth > 0 { 0 } else { self.steadiness },
            worth,
            -self.verdict.aim.impact_time(),
        )
    }
}

impl<'a> Search<'a> {
    /// Whether the launch leaves the speed free.
    fn stretches(&self) -> bool {
        self.context.first_launch().given_speed().is_none()
    }

    fn run(&mut self, mut launches: impl Iterator<Item = DVec3>) -> Result<(), SearchStop> {
        let problem = self.context.problem;
        let has_planets =
            matches!(&problem.projectile.flight, Flight::Simulated(flight) if flight.forces.are_sensitive());
        // A forecast is too unsure for the narrow ways that only the later rounds find.
        let is_thorough = (problem.projectile.is_indirect() && !problem.is_forecast()) || has_planets;
        let rounds = if is_thorough { ROUNDS.len() } else { 2 };
        for (round, shots) in ROUNDS.into_iter().enumerate().take(rounds) {
            // With a speed to choose as well, there is more to cover.
            let shots = if self.stretches() { 2 * shots } else { shots };
            for launch in launches.by_ref().take(shots) {
                if let Some(aim) = fired_like(self.context, launch) {
                    self.note(launch, &aim, &self.scout(&aim, problem.longest_flight(), ROUGH)?);
                }
            }
            for bounces in 0..=Bounce::MOST {
                for _ in 0..shots / SHOTS_A_CORRECTION[usize::from(bounces > 1)] {
                    let starts = &mut self.starts[bounces];
                    let nearest = (0..starts.len())
                        .min_by(|&one, &other| starts[one].miss.total_cmp(&starts[other].miss));
                    let Some(start) = nearest.map(|index| starts.swap_remove(index)) else { break };
                    if self.could_improve(bounces, &start.course) {
                        self.correct(bounces, start)?;
                    }
                }
            }
            let best = self.found.iter().flatten().next();
            let last = if best.is_some_and(|best| self.is_satisfying(best)) && !problem.include_alternatives {
                0
            } else {
                ROUNDS.len() - 2
            };
            if best.is_some() && round >= last {
                break;
            }
        }
        Ok(())
    }

    fn is_satisfying(&self, found: &Found) -> bool {
        let is_full = match &self.goal {
            None => found.verdict.miss_distance <= self.context.problem.limits.tolerance,
            Some(goal) => {
                goal.blast.is_none() || found.verdict.damage() >= AS_GOOD_AS_A_BLAST * goal.of_nearest_blast()
            }
        };
        is_full && found.steadiness == STEADY
    }

    fn could_improve(&self, bounces: usize, course: &Course<'_>) -> bool {
        let has_fewer =
            self.found[..bounces].iter().any(Option::is_some) && !self.context.problem.include_alternatives;
        let is_beaten =
            |found: &Found| self.is_satisfying(found) && found.verdict.aim.flight_time < 1.2 * course.time;
        !has_fewer && !self.found[bounces].as_ref().is_some_and(is_beaten)
    }

    fn scout(&self, aim: &Aim, until: f64, roughness: f64) -> Result<Legs<'a>, SearchStop> {
        self.budget.spend()?;
        Ok(scout(&self.context.launching_at(aim.launch_time), aim, until, roughness * self.range))
    }

    /// Keeps the courses of a flight that are new, or much nearer than before.
    fn note(&mut self, launch: DVec3, aim: &Aim, flown: &Legs<'a>) {
        let frame = self.aim_point.launching_at(aim.launch_time);
        let passing =
            (self.fewest..=flown.bounces.len()).filter_map(|bounces| Course::passing(&frame, flown, bounces));
        let bursting = frame.problem.projectile.splash.and_then(|_| Course::bursting(&frame, flown));
        for (course, miss) in passing.chain(bursting) {
            // The same surfaces can be met on a low arc and on a high one, which differ in time.
            let octant = if course.bounces(&frame) == 0 { launch.is_negative_bitmask() } else { 0 };
            let key = (
                course.fingerprint(self.range, frame.problem.shooter.position),
                (1.5 * course.time.log2()).floor() as i32,
                octant,
            );
            let kept = self.seen.entry(key).or_insert(f64::INFINITY);
            if miss < NEARER * *kept {
                *kept = miss;
                self.starts[course.bounces(&frame)].push(Start { launch, course, miss });
            }
        }
    }

    fn miss(&self, course: &mut Course<'a>, launch: DVec3) -> Option<DVec3> {
        let aim = fired_like(self.context, launch)?;
        course.miss(&self.aim_point.launching_at(aim.launch_time), &aim)
    }

    /// The launch near this one that comes nearest on a course, and its miss, if that could be a hit.
    fn corrected(&self, course: &mut Course<'a>, launch: DVec3, stretches: bool) -> Option<(DVec3, f64)> {
        let (problem, precision) =
            (self.context.problem, self.context.problem.limits.tolerance * POLISH.sqrt());
        let has_own_rule = matches!(&problem.projectile.flight, Flight::Simulated(flight)
            if flight.ticks.is_some_and(|ticks| ticks.contact != ContactRule::AtTheTouch));
        let launch =
            match has_own_rule && problem.projectile.radius > 0.0 && problem.projectile.bounce.is_some() {
                true => self.on_the_trend(course, launch, stretches)?,
                false => launch,
            };
        let (launch, miss) = minimise_miss(launch, stretches, precision, |launch| self.miss(course, launch))?;
        // The course is left as the last trial had it, which may have been another.
        (miss <= self.context.contact_distance + self.blast(course)).then(|| self.miss(course, launch))?;
        Some((launch, miss))
    }

    /// An engine's bounce jumps from one tick to the next, so its miss is a sawtooth, whose slope can lead away from
    /// the target. This corrects the smooth trend instead, moved each time by how far the engine was from it.
    fn on_the_trend(&self, course: &mut Course<'a>, mut launch: DVec3, stretches: bool) -> Option<DVec3> {
        const ROUNDS: u32 = 4;
        let trend = |course: &mut Course<'a>, launch: DVec3| {
            let aim = fired_like(self.context, launch)?;
            course.miss_with(&self.aim_point.launching_at(aim.launch_time), &aim, Contacts::AtTheTouch)
        };
        let (mut shift, mut best, precision) =
            (DVec3::ZERO, None::<(DVec3, f64)>, self.context.contact_distance / 20.0);
        for _ in 0..ROUNDS {
            let left;
            (launch, left) =
                minimise_miss(launch, stretches, precision, |launch| Some(trend(course, launch)? + shift))?;
            let Some((smooth, miss)) = trend(course, launch).zip(self.miss(course, launch)) else { break };
            best = best.filter(|best| best.1 <= miss.length()).or(Some((launch, miss.length())));
            if miss.length() <= left + precision
                || left > 2.0 * (self.context.contact_distance + self.blast(course))
            {
                break;
            }
            shift = miss - smooth;
        }
        best.map(|best| best.0)
    }

    fn blast(&self, course: &Course<'_>) -> f64 {
        self.context.problem.projectile.splash.filter(|_| course.bursts()).map_or(0.0, |splash| splash.radius)
    }

    fn correct(
        &mut self,
        bounces: usize,
        Start { launch, mut course, .. }: Start<'a>,
    ) -> Result<(), SearchStop> {
        self.budget.spend()?;
        let Some((launch, miss)) = self.corrected(&mut course, launch, self.stretches()) else {
            return Ok(());
        };
        if self.try_out(bounces, launch, &course, miss)?
            && let Launch::MinSpeed = self.context.problem.projectile.launch
        {
            // The same course, at ever lower speeds.
            let mut slowest = (launch, course);
            bisect([launch.length(), launch.length() / 4.0], SLOWINGS, |speed| {
                let (launch, mut course) = (slowest.0.normalize() * speed, slowest.1.clone());
                let Some((launch, miss)) = self.corrected(&mut course, launch, false) else { return false };
                let hits = self.try_out(bounces, launch, &course, miss) == Ok(true);
                if hits {
                    slowest = (launch, course);
                }
                hits
            });
        }
        Ok(())
    }

    /// Checks a corrected shot against the scene, and has it judged. Says whether it is the best of its kind so far.
    fn try_out(
        &mut self,
        bounces: usize,
        launch: DVec3,
        course: &Course<'a>,
        miss: f64,
    ) -> Result<bool, SearchStop> {
        let (problem, Some(aim)) = (self.context.problem, fired_like(self.context, launch)) else {
            return Ok(false);
        };
        let flown =
            self.scout(&aim, if course.bursts() { problem.longest_flight() } else { course.time }, FINE)?;
        if !course.is_followed_by(&flown, FINE * self.range) {
            self.note(launch, &aim, &flown);
            return Ok(false);
        }
        let (aim, frame) =
            (Aim { flight_time: course.time, ..aim }, self.context.launching_at(aim.launch_time));
        if !launch::allows(&frame, &aim, course.free_time()) {
            return Ok(false);
        }
        let verdict = match &self.goal {
            Some(goal) => Verdict::judge(self.context, goal, aim),
            None => Verdict::judge(self.context, &Centre, aim),
        };
        if !verdict.hits() {
            return Ok(false);
        }
        let leeway = self.context.contact_distance + self.blast(course) - miss;
        let survives = course.slip(&frame, &flown) <= leeway;
        let found = Found { steadiness: self.steadiness(&aim, course, miss)?, survives, verdict };
        let is_best =
            self.found[bounces].as_ref().is_none_or(|best| found.rank(problem) > best.rank(problem))
                && !has_doubtful_bounce(&frame, &found.verdict.aim);
        if is_best {
            self.found[bounces] = Some(found);
        }
        Ok(is_best)
    }

    /// In how many of four ways a shot can be a little off, and still keep its course and come near. In a plane
    /// there are two, which count double.
    fn steadiness(&self, aim: &Aim, course: &Course<'a>, miss: f64) -> Result<usize, SearchStop> {
        let allowed = miss
            + self.context.contact_distance
            + self.blast(course) / 2.0
            + 4.0 * AIM_ERROR * self.range.max(aim.speed * course.time);
        let (axes, frame) =
            (self.context.problem.sideways(aim.direction), self.aim_point.launching_at(aim.launch_time));
        let mut steadiness = 0;
        for way in axes.iter().flat_map(|&axis| [axis, -axis]) {
            let (mut course, aim) =
                (course.clone(), Aim { direction: (aim.direction + way * AIM_ERROR).normalize(), ..*aim });
            let is_near = course.miss(&frame, &aim).is_some_and(|miss| miss.length() <= allowed);
            // Aimed a little low, it meets the floor that the target stands on a little early.
            course.time *= 0.95;
            steadiness += usize::from(
                is_near
                    && course
                        .is_followed_by(&self.scout(&aim, aim.flight_time * 1.1, FINE)?, FINE * self.range),
            );
        }
        Ok(steadiness * 2 / axes.len())
    }
}
