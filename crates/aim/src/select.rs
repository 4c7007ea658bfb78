//! Chooses whom to shoot.

use super::budget::{Interrupted, WorkBudget};
use super::intercept::intercept;
use super::problem::Problem;
use super::sight::Sight;
use super::solution::{Outcome, Solution};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Preference {
    Nearest,
    SoonestHit,
    LikeliestHit,
}

/// The index of the preferred candidate among those that are seen and can be hit, and its solution.
pub fn select(
    candidates: &[Problem<'_>],
    sight: &Sight,
    preference: Preference,
    work: &WorkBudget<'_>,
) -> Result<Option<(usize, Solution)>, Interrupted> {
    let offset = |index: usize| candidates[index].target.position - candidates[index].shooter.position;
    let mut order: Vec<_> = (0..candidates.len())
        .filter(|&index| sight.may_cover(candidates[index].shooter.position, &candidates[index].target))
        .collect();
    if preference == Preference::Nearest {
        // Stable, so that ties go to the lowest index.
        order.sort_by(|&one, &other| offset(one).length().total_cmp(&offset(other).length()));
    }

    // Lower is better. The nearest come first, so they need no more ranking.
    let rank = |solution: &Solution| {
        let shot = solution.ideal_shot.as_deref().unwrap_or(&solution.shot);
        match preference {
            Preference::Nearest => 0.0,
            Preference::SoonestHit => shot.launch_time + shot.flight_time,
            Preference::LikeliestHit => 1.0 - shot.hit_probability.unwrap_or(1.0),
        }
    };
    let mut best: Option<(usize, Solution)> = None;
    for index in order.into_iter().filter(|&index| sight.sees(&candidates[index], false, work)) {
        let solution = intercept(&candidates[index], work)?;
        if solution.outcome == Outcome::Hit
            && best.as_ref().is_none_or(|(_, best)| rank(&solution) < rank(best))
        {
            let unbeatable = rank(&solution) == 0.0;
            best = Some((index, solution));
            if unbeatable {
                break;
            }
        }
    }
    work.check().map(|()| best)
}
