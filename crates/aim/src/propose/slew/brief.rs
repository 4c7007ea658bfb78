//! Finds the chances that are too brief for a walk over launch times to see.
//!
//! Where a shot appears or vanishes, its aim swings without bound as a function of the launch time. As a function
//! of the aim, the time at which the barrel gets there and the miss are both smooth. So the probes around which
//! the walk is least sure are corrected in their direction instead.

use glam::DVec3;

use super::probe::{Found, Pointing, Probe};
use crate::budget::IterationBudget;
use crate::context::{Aim, SolveContext};
use crate::fly::separation::nearest_time;
use crate::problem::Launch;
use crate::propose::corrector::minimise_miss;
use crate::propose::fan::{fired_like, launches};
use crate::propose::launch;

/// A correction is polished to this fraction of the tolerance, and is a shot within the second.
const PRECISION: f64 = 0.02;
const ACCEPTED: f64 = 0.5;
/// Seconds that a trial is flown past twice the seed's flight, since it may leave sooner.
const LONGER: f64 = 0.25;
/// Seconds. A near miss that could close in this time may be a shot that comes and goes at once.
const BRIEF: f64 = 0.1;
/// The other directions from which such a shot is looked for.
const RESTARTS: usize = 8;

/// A shot, or a near miss, from which to correct.
pub struct Seed {
    pub aim: Aim,
    /// About how many seconds it is from being a shot that the barrel is ready for.
    pub distance: f64,
    /// Whether shots come or go near this time, so that their aim may be anything.
    pub is_fleeting: bool,
}

impl Seed {
    pub fn of_shot(pointing: Pointing) -> Self {
        Self { aim: pointing.aim, distance: pointing.lag().abs(), is_fleeting: true }
    }
}

fn seed(probe: &Probe) -> Option<Seed> {
    match probe.found {
        Found::Shot(pointing) => Some(Seed::of_shot(pointing)),
        Found::NearMiss { attempt, shortfall, closing_speed, lag } => Some(Seed {
            aim: attempt,
            distance: shortfall / closing_speed + lag.abs() / 4.0,
            is_fleeting: shortfall < BRIEF * closing_speed,
        }),
        Found::Nothing => None,
    }
}

/// Among one branch's probes, in order of time: the shots at an edge, and whatever comes nearer than its neighbours.
pub fn seeds(probes: &[Probe]) -> impl Iterator<Item = Seed> {
    let is_doubtful = |index: usize| {
        let (probe, beside) =
            (&probes[index], [index.wrapping_sub(1), index + 1].map(|index| probes.get(index)));
        match probe.found {
            Found::Shot(shot) => {
                let is_past_edge = |other: &Probe| {
                    other.pointing().is_none_or(|other| {
                        if other.aim.launch_time < probe.launch_time {
                            other.jumps_to(&shot)
                        } else {
                            shot.jumps_to(&other)
                        }
                    })
                };
                beside.into_iter().flatten().any(is_past_edge)
                    || (shot.lag() > 0.0
                        && beside
                            .into_iter()
                            .all(|other| other.is_some_and(|other| other.lag() > shot.lag())))
            }
            Found::NearMiss { shortfall, .. } => beside.into_iter().flatten().all(
                |other| !matches!(other.found, Found::NearMiss { shortfall: other, .. } if other < shortfall),
            ),
            Found::Nothing => false,
        }
    };
    (0..probes.len()).filter(move |&index| is_doubtful(index)).filter_map(|index| seed(&probes[index]))
}

/// The same seed, pointing other ways.
pub fn restarts(context: SolveContext<'_>, seed: &Seed) -> impl Iterator<Item = Aim> {
    let directions = launches(context).take(if seed.is_fleeting { RESTARTS } else { 0 });
    directions.filter_map(|launch| Some(Aim { direction: launch.try_normalize()?, ..seed.aim }))
}

/// The shot near `seed` that leaves just as the barrel gets there, if there is one.
pub fn corrected(context: SolveContext<'_>, seed: &Aim, budget: &IterationBudget<'_>) -> Option<Aim> {
    let (problem, limits) = (context.problem, context.problem.limits);
    let stretches = match problem.projectile.launch {
        Launch::Speed(_) | Launch::Hitscan => false,
        Launch::FlightTime(_) | Launch::ApexHeight(_) | Launch::Elevation(_) => true,
        // No one flight shows that it is the slowest.
        Launch::MinSpeed => return None,
    };
    let mut impact = seed.impact_time();
    let longest = (2.0 * seed.flight_time + LONGER).min(limits.max_time);
    let mut fly = |launch: DVec3| {
        budget.spend().ok()?;
        let aim = Aim { is_deflected: false, ..fired_like(context, launch)? };
        let (frame, guess) = (context.launching_at(aim.launch_time), (impact - aim.launch_time).max(0.0));
        let curve = frame.curve(&aim, longest);
        let apart = |time: f64| curve.at(time) - frame.target_at(time);
        let flight_time = match problem.projectile.launch {
            Launch::FlightTime(time) => time,
            Launch::Hitscan => 0.0,
            _ => nearest_time(apart, guess, longest),
        };
        impact = aim.launch_time + flight_time;
        Some((Aim { flight_time, ..aim }, apart(flight_time)))
    };
    let start =
        problem.shooter.toward(seed.launch_time, seed.direction) * if stretches { seed.speed } else { 1.0 };
    let (launch, _) =
        minimise_miss(start, stretches, PRECISION * limits.tolerance, |launch| Some(fly(launch)?.1))?;
    let (aim, miss) = fly(launch)?;
    let is_allowed = || launch::allows(&context.launching_at(aim.launch_time), &aim, aim.flight_time);
    (miss.length() <= ACCEPTED * limits.tolerance && is_allowed()).then_some(aim)
}
