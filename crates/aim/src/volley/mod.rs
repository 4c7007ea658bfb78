//! Many shots of one weapon, from shooters at rest, at targets that keep their velocities.
//!
//! The kernels are loops without branches, which compile to whatever vector instructions the processor
//! turns out to have. A lane is `found` only if its root is the one wanted, and its shot lands well within
//! the tolerance. Misses, grazes, near-double roots and bad numbers all fail those tests, and are solved alone.
//! Multiplications and additions are never fused, so every processor gives the same bits.

mod drag;
mod lanes;
mod vacuum;

use glam::DVec3;

use super::budget::{Interrupted, WorkBudget};
use super::flight::{Flight, Law};
use super::intercept::intercept;
use super::motion::Accelerating;
use super::problem::{ArcChoice, Launch, MotionKind, Problem};
use super::solution::Outcome;
use super::strategy::Strategy;
use lanes::KernelSettings;

pub use lanes::{Hits, LANES, Shots};

pub struct Weapon {
    /// What the shots have in common. Its positions and its target's motion are not read.
    problem: Problem<'static>,
    /// `None` if no kernel covers it.
    settings: Option<KernelSettings>,
}

impl Weapon {
    pub fn new(problem: Problem<'static>) -> Self {
        let Problem { projectile, limits, .. } = &problem;
        let is_plain = projectile.flight.thrust().acceleration == 0.0
            && projectile.least_power == 1.0
            && !projectile.is_indirect();
        let settings = match projectile.launch {
            Launch::Speed(speed) if is_plain => Some(KernelSettings {
                muzzle: problem.shooter.muzzle(0.0, speed, 0.0),
                gravity: projectile.flight.gravity(),
                lob: problem.arc == ArcChoice::High,
                delay: problem.shooter.delay,
                max_time: limits.max_time.min(projectile.lifetime),
                tolerance: limits.tolerance,
                contact_distance: problem.contact_distance(),
            }),
            _ => None,
        };
        Self { problem, settings }
    }

    /// The flight and the strategy of the shots that reach no cap.
    fn uncapped(&self) -> (&Flight, Strategy) {
        let below = self.problem.cap.as_ref().and_then(|cap| cap.below.as_ref());
        below.map_or((&self.problem.projectile.flight, self.problem.strategy), |below| (&below.0, below.1))
    }

    pub fn strategy(&self) -> Strategy {
        self.uncapped().1
    }

    /// Solves the plain hits, and returns the units of work that took. The lanes that are not `found` are left to
    /// [`Self::solve_alone`].
    pub fn solve_together(&self, shots: &Shots, hits: &mut Hits) -> u64 {
        let work = self.run_kernel(shots, hits);
        if let Some(cap) = &self.problem.cap {
            for (lane, found) in hits.found.iter_mut().enumerate() {
                let speed = hits.launch_velocities.get(lane).length();
                *found &= self.uncapped().0.speed_bound(speed, hits.flight_times[lane]) <= cap.speed;
            }
        }
        work
    }

    fn run_kernel(&self, shots: &Shots, hits: &mut Hits) -> u64 {
        match (&self.settings, self.uncapped().0) {
            (Some(settings), Flight::Linear(flight)) if matches!(flight.law, Law::Vacuum) => {
                vacuum::solve(settings, shots, hits);
                LANES as u64 / 2
            }
            (Some(settings), Flight::Linear(flight)) => drag::solve_linear(settings, flight, shots, hits),
            (Some(settings), Flight::Quadratic(flight)) => {
                drag::solve_quadratic(settings, flight, shots, hits)
            }
            _ => {
                hits.found.fill(false);
                1
            }
        }
    }

    /// `None` if the shot passes its engine's default cap.
    pub fn solve_alone(
        &self,
        shots: &Shots,
        lane: usize,
        hits: &mut Hits,
        work: &WorkBudget<'_>,
    ) -> Result<Option<Outcome>, Interrupted> {
        let (mut problem, velocity) = (self.problem.clone(), shots.velocities.get(lane));
        problem.shooter.position = shots.shooters.get(lane);
        problem.target.position = shots.targets.get(lane);
        problem.target.motion =
            MotionKind::Accelerating(Accelerating { velocity, acceleration: DVec3::ZERO });
        let solution = intercept(&problem, work)?;
        hits.launch_velocities.set(lane, solution.shot.launch_velocity);
        hits.flight_times[lane] = solution.shot.flight_time;
        Ok(solution.overspeed.is_none().then_some(solution.outcome))
    }
}
