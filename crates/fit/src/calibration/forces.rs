//! Which forces act, found from smooth flights with a speed each, before any update rule is tried.

use leadshot_aim::WorkBudget;

use super::candidate::{GRAVITY, LINEAR_DRAG, MAX_SPEED, QUADRATIC_DRAG};
use super::fit::{Fit, Guess};
use super::flights::Log;

/// What acts beside gravity, simplest first.
const FORCES: [&[usize]; 8] = [
    &[],
    &[LINEAR_DRAG],
    &[QUADRATIC_DRAG],
    &[MAX_SPEED],
    &[LINEAR_DRAG, MAX_SPEED],
    &[LINEAR_DRAG, QUADRATIC_DRAG],
    &[QUADRATIC_DRAG, MAX_SPEED],
    &[LINEAR_DRAG, QUADRATIC_DRAG, MAX_SPEED],
];
/// A speed cap's first guess, as a fraction of the top speed. It is under 1, as a cap that is never reached
/// has no gradient.
const FIRST_CAP: f64 = 0.98;

/// The best fit for each set of forces that can be flown, the parabola first.
pub fn smooth_fits(log: &Log, work: &WorkBudget<'_>) -> Vec<Fit> {
    let mut fits: Vec<Fit> = Vec::new();
    for forces in FORCES {
        let free = [&GRAVITY, forces].concat();
        // Each fit with one force fewer is a start, so that adding a force never makes a fit worse.
        let simpler = fits.iter().map(|fit| &fit.guess).filter(|guess| {
            guess.free.len() + 1 == free.len() && guess.free.iter().all(|constant| free.contains(constant))
        });
        let starts = simpler.cloned().chain(forces.is_empty().then(|| Guess::straight(log)));
        let tried: Vec<_> = starts
            .filter_map(|mut guess| {
                if forces.contains(&MAX_SPEED) && !guess.free.contains(&MAX_SPEED) {
                    guess.candidate.constants[MAX_SPEED] = FIRST_CAP * log.top_speed();
                }
                Guess { free: free.clone(), ..guess }.fit(log, work)
            })
            .collect();
        fits.extend(Fit::best(&tried).cloned());
    }
    fits
}
