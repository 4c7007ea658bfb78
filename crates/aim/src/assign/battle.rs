//! The gunners and the candidates of one call, and the shot of any one at any other.

use std::sync::Arc;

use crate::budget::{Interrupted, WorkBudget};
use crate::intercept::{intercept, intercept_along};
use crate::motion::Walk;
use crate::problem::{Limits, MotionKind, Problem, Target};
use crate::scene::{Scene, SceneView};
use crate::sight::Sight;
use crate::solution::{Outcome, Solution};
use crate::symmetry::plane_of_2d_game;

/// Units of work in setting up one pair's problem, apart from its lists.
const PAIR_WORK: u64 = 8;

pub struct Battle {
    pub gunners: Vec<Gunner>,
    pub candidates: Vec<Candidate>,
}

pub struct Gunner {
    /// One problem for each kind of candidate, since the strategy depends on the kind. Their targets are
    /// placeholders.
    pub problems: Vec<Problem<'static>>,
    pub scene: Option<Arc<Scene>>,
    /// Sorted.
    pub ignored: Vec<String>,
    pub damage: f64,
    pub sight: Sight,
    pub is_spotted: bool,
}

pub struct Candidate {
    pub target: Target,
    /// An index into [`Gunner::problems`].
    pub kind: usize,
    pub health: f64,
    pub priority: f64,
}

impl Gunner {
    /// Whether a walker takes the same path for both.
    fn shares_surroundings(&self, other: &Self) -> bool {
        self.scene.as_ref().map(Arc::as_ptr) == other.scene.as_ref().map(Arc::as_ptr)
            && self.ignored == other.ignored
    }
}

impl Battle {
    /// Gives `found` each of the `gunners` in turn, with its shot at `candidate` if it sees it and can hit it.
    pub fn solve(
        &self,
        candidate: usize,
        gunners: &[usize],
        work: &WorkBudget<'_>,
        mut found: impl FnMut(usize, Option<Solution>),
    ) -> Result<(), Interrupted> {
        let Candidate { target, kind, .. } = &self.candidates[candidate];
        for alike in
            gunners.chunk_by(|&one, &other| self.gunners[one].shares_surroundings(&self.gunners[other]))
        {
            let Gunner { scene, ignored, .. } = &self.gunners[alike[0]];
            work.pay(alike.len() as u64 * (PAIR_WORK + (ignored.len() + target.hitboxes.len()) as u64))?;
            let ignored: Vec<_> = ignored.iter().map(String::as_str).collect();
            let surroundings = scene.as_deref().map(|scene| SceneView::new(scene, &ignored));
            let new_walk = || match &target.motion {
                MotionKind::Walker(walker) => {
                    Some(Walk::new(walker, target.position, target.radius, surroundings, work))
                }
                _ => None,
            };
            let mut walk = new_walk();
            for &index in alike {
                let gunner = &self.gunners[index];
                let problem =
                    Problem { target: target.clone(), surroundings, ..gunner.problems[*kind].clone() };
                let solve = || match &walk {
                    // In a 2D game it takes another path. A low limit must not count on what others have paid for.
                    Some(walk)
                        if plane_of_2d_game(&problem).is_none()
                            && problem.limits.max_iterations >= Limits::DEFAULT.max_iterations =>
                    {
                        intercept_along(&problem, walk, work)
                    }
                    _ => intercept(&problem, work),
                };
                let solution =
                    gunner.sight.sees(&problem, gunner.is_spotted, work).then(solve).transpose()?;
                work.check()?;
                // A walk is worked out as it is needed, so a shot whose work was stopped has spoilt it.
                if solution.as_ref().is_some_and(|solution| solution.outcome == Outcome::IterationLimit) {
                    walk = new_walk();
                }
                found(index, solution.filter(|solution| solution.outcome == Outcome::Hit));
            }
        }
        Ok(())
    }
}
