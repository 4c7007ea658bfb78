//! Which forces act, found from smooth flights with a speed each, before any update rule is tried.

use leadshot_aim::WorkBudget;
use rayon::prelude::*;

use super::candidate::{AIR_SCALE_HEIGHT, FRICTION, GRAVITY, LINEAR_DRAG, MAX_SPEED, QUADRATIC_DRAG, SPIN};
use super::fit::{Fit, Guess};
use super::flights::Log;
use super::planet;

/// What can slow a projectile, simplest first.
const DRAGS: [&[usize]; 8] = [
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
/// Units of work for one force with every kind of drag.
const FAMILY_WORK: u64 = 30_000_000;

/// The best parabola, with its gravity in any direction.
pub fn parabola(log: &Log) -> Option<Fit> {
    Guess::straight(log).fit(log, &WorkBudget::new(FAMILY_WORK, &|| None))
}

/// The parabola with only these constants to fit, and its gravity along no other axis.
fn with_only(parabola: &Fit, free: &[usize]) -> Guess {
    let mut guess = Guess { free: free.to_vec(), ..parabola.guess.clone() };
    GRAVITY
        .iter()
        .filter(|axis| !free.contains(axis))
        .for_each(|&axis| guess.candidate.constants[axis] = 0.0);
    guess
}

fn up_axis(parabola: &Fit) -> usize {
    GRAVITY[parabola.guess.candidate.gravity().abs().max_position()]
}

/// The fits with gravity along an axis, or with friction.
pub fn usual_fits(log: &Log, parabola: &Fit) -> Vec<Fit> {
    let rolling = Guess { free: vec![FRICTION], ..Guess::straight(log) };
    with_each_drag(log, vec![with_only(parabola, &[up_axis(parabola)]), rolling])
}

/// The fits with a steady push, spin, air that thins or a planet.
pub fn rarer_fits(log: &Log, parabola: &Fit) -> Vec<Fit> {
    let (up, air) = ([up_axis(parabola)], [AIR_SCALE_HEIGHT]);
    let forces: [&[&[usize]]; 5] =
        [&[&GRAVITY], &[&up, &SPIN], &[&up, &air], &[&GRAVITY, &SPIN], &[&up, &SPIN, &air]];
    let starts = forces.into_iter().map(|parts| {
        let mut guess = with_only(parabola, &parts.concat());
        if guess.free.contains(&AIR_SCALE_HEIGHT) {
            guess.candidate.constants[AIR_SCALE_HEIGHT] = log.magnitude.max(log.reach());
        }
        guess
    });
    with_each_drag(log, starts.chain(planet::first_guess(log)).collect())
}

/// The best fit for each start with each drag that can be flown, those with the fewest constants first.
fn with_each_drag(log: &Log, starts: Vec<Guess>) -> Vec<Fit> {
    let family = |start: Guess| {
        let (mut fits, work) = (Vec::<Fit>::new(), WorkBudget::new(FAMILY_WORK, &|| None));
        for drag in DRAGS {
            let free = [&start.free, drag].concat();
            // Each fit with one force fewer is a start, so that adding a force never makes a fit worse.
            let simpler = fits.iter().map(|fit| &fit.guess).filter(|guess| {
                guess.free.len() + 1 == free.len()
                    && guess.free.iter().all(|constant| free.contains(constant))
            });
            let tried: Vec<_> = simpler
                .chain(drag.is_empty().then_some(&start))
                .filter_map(|simpler| {
                    let mut guess = Guess { free: free.clone(), ..simpler.clone() };
                    if drag.contains(&MAX_SPEED) && !simpler.free.contains(&MAX_SPEED) {
                        guess.candidate.constants[MAX_SPEED] = FIRST_CAP * log.top_speed();
                    }
                    guess.fit(log, &work)
                })
                .collect();
            fits.extend(Fit::best(&tried).cloned());
        }
        fits
    };
    let mut fits: Vec<_> = starts.into_par_iter().flat_map_iter(family).collect();
    fits.sort_by_key(|fit| fit.guess.free.len());
    fits
}
