//! Which pairs there are, which are chosen so far, and which are to be solved next.

use glam::DVec3;

use super::allocation::{Pair, allocate, share_of};
use super::battle::{Battle, Candidate, Gunner};
use crate::budget::{Interrupted, WorkBudget};
use crate::problem::{Launch, Problem};
use crate::solution::Solution;

/// Up to this many pairs are all solved at once, so that the choice knows every time of impact.
const FEW_PAIRS: usize = 128;
/// Once this many of a gunner's pairs have proved to be misses, the rest are solved together.
const PATIENCE: usize = 4;
/// In this round every pair that is left is solved.
const LAST_ROUND: u32 = 12;
/// The most gunners in one task, so that a crowd round one candidate is shared among the workers.
const LARGEST_TASK: usize = 32;
/// Measuring the distances of this many pairs is one unit of work.
const RANGES_A_UNIT: usize = 16;

/// Gunners whose shots at one candidate are wanted.
pub struct Task {
    pub candidate: usize,
    pub gunners: Vec<usize>,
}

#[derive(Clone)]
pub struct Plan {
    /// In order of gunner, and then of candidate.
    pairs: Vec<Pair>,
    /// For each gunner, the index of its pair.
    chosen: Vec<Option<usize>>,
    round: u32,
}

/// Whether a hit's damage can be told only by solving it.
fn is_uncertain(problem: &Problem<'_>) -> bool {
    problem.counts_damage() || problem.is_forecast()
}

/// Good enough to rank pairs that have not been solved.
fn rough_time(problem: &Problem<'_>, distance: f64) -> f64 {
    problem.shooter.delay
        + match problem.projectile.launch {
            Launch::Speed(speed) if speed > 0.0 => distance / speed,
            _ => distance / 1e9,
        }
}

impl Plan {
    /// A plan over the pairs that are within range and cone. `None` if there are more than `most`.
    pub fn new(battle: &Battle, most: usize, work: &WorkBudget<'_>) -> Result<Option<Self>, Interrupted> {
        let living = battle.candidates.iter().enumerate().filter(|(_, candidate)| candidate.health > 0.0);
        let mut balls: Vec<_> = living
            .map(|(index, Candidate { target, .. })| (target.position, target.bounding_radius(), index))
            .collect();
        // Sweep and prune, along the axis over which the candidates are most spread.
        let spread = balls.iter().map(|ball| (ball.0 - balls[0].0).abs()).sum::<DVec3>();
        let (axis, largest) = (spread.max_position(), balls.iter().map(|ball| ball.1).fold(0.0, f64::max));
        balls.sort_unstable_by(|one, other| one.0[axis].total_cmp(&other.0[axis]));
        let mut pairs = Vec::<Pair>::new();
        for (gunner, Gunner { problems, sight, damage, .. }) in battle.gunners.iter().enumerate() {
            let (eye, first) = (problems[0].shooter.position, pairs.len());
            // The slack leaves a target at the very edge of range to `may_cover`.
            let reach = 1.001 * (sight.range + largest);
            let balls = &balls[balls.partition_point(|ball| ball.0[axis] - eye[axis] < -reach)..];
            let balls = &balls[..balls.partition_point(|ball| ball.0[axis] - eye[axis] <= reach)];
            work.pay(2 + (balls.len() / RANGES_A_UNIT) as u64)?;
            let near = balls.iter().filter(|(centre, radius, _)| {
                centre.distance_squared(eye) <= 1.001 * (sight.range + radius).powi(2)
            });
            for &(centre, _, candidate) in near {
                let Candidate { target, kind, health, .. } = &battle.candidates[candidate];
                work.pay(1 + target.hitboxes.len() as u64)?;
                if *damage > 0.0 && sight.may_cover(eye, target) {
                    let time = rough_time(&problems[*kind], centre.distance(eye));
                    pairs.push(Pair {
                        gunner,
                        candidate,
                        share: share_of(*damage, *health),
                        time,
                        is_solved: false,
                    });
                }
            }
            pairs[first..].sort_unstable_by_key(|pair| pair.candidate);
            if pairs.len() > most {
                return Ok(None);
            }
        }
        Ok(Some(Self { pairs, chosen: vec![None; battle.gunners.len()], round: 0 }))
    }

    /// Chooses again, and returns what must be solved before the next round. With nothing, the choice is final.
    pub fn next_round(&mut self, battle: &Battle, work: &WorkBudget<'_>) -> Result<Vec<Task>, Interrupted> {
        work.pay(self.pairs.len() as u64)?;
        let takes_all = self.pairs.len() <= FEW_PAIRS || self.round == LAST_ROUND;
        let cannot_wait = |pair: &&Pair| {
            let problem = &battle.gunners[pair.gunner].problems[battle.candidates[pair.candidate].kind];
            !pair.is_solved && (takes_all || is_uncertain(problem))
        };
        let mut wanted: Vec<_> = self.pairs.iter().filter(cannot_wait).collect();
        if wanted.is_empty() {
            let priorities: Vec<_> = battle.candidates.iter().map(|candidate| candidate.priority).collect();
            self.chosen = allocate(&self.pairs, &priorities, &self.chosen, work)?;
            for own in self.pairs.chunk_by(|one, other| one.gunner == other.gunner) {
                let Some(chosen) =
                    self.chosen[own[0].gunner].map(|pair| &self.pairs[pair]).filter(|pair| !pair.is_solved)
                else {
                    continue;
                };
                if own.iter().filter(|pair| pair.share == 0).count() < PATIENCE {
                    wanted.push(chosen);
                } else {
                    wanted.extend(own.iter().filter(|pair| !pair.is_solved));
                }
            }
        }
        wanted.sort_by_key(|pair| pair.candidate);
        let groups = wanted
            .chunk_by(|one, other| one.candidate == other.candidate)
            .flat_map(|group| group.chunks(LARGEST_TASK));
        let tasks = groups
            .map(|group| Task {
                candidate: group[0].candidate,
                gunners: group.iter().map(|pair| pair.gunner).collect(),
            })
            .collect();
        self.round += 1;
        Ok(tasks)
    }

    /// Takes in what a task found for one pair.
    pub fn record(&mut self, battle: &Battle, gunner: usize, candidate: usize, hit: Option<&Solution>) {
        let index = self.pairs.partition_point(|pair| (pair.gunner, pair.candidate) < (gunner, candidate));
        let pair = &mut self.pairs[index];
        (pair.is_solved, pair.share) = (true, 0);
        if let Some(Solution { shot, .. }) = hit {
            let scale =
                shot.effect.as_ref().and_then(|effect| effect.damage).or(shot.hit_probability).unwrap_or(1.0);
            pair.share = share_of(battle.gunners[gunner].damage * scale, battle.candidates[candidate].health);
            pair.time = shot.launch_time + shot.flight_time;
        }
    }

    pub fn candidate_of(&self, gunner: usize) -> Option<usize> {
        self.chosen[gunner].map(|pair| self.pairs[pair].candidate)
    }
}
