//! Rounds a fit's constants as far as the flights allow.
//!
//! People type round numbers into games. So rounding removes noise, and of several rules that fit, the
//! one with the fewest digits is the likeliest: the minimum description length.

use leadshot_aim::WorkBudget;

use super::fit::{Fit, Guess};
use super::flights::Log;

/// Significant digits. A longer number that fits most often does so by chance, and is worse than the best fit.
const ROUND_DIGITS: usize = 3;
/// A constant that is not round keeps this many, as a 32-bit number does.
const FULL_DIGITS: usize = 7;
/// Three standard deviations, for one constant.
const CHI_SQUARE: f64 = 9.0;

pub struct Rounded {
    pub fit: Fit,
    /// The fewest digits that state all the constants, plus the rule's own complexity.
    pub digits: usize,
}

/// Holds each constant at its roundest value that fits as well, zero first, and fits the rest again.
pub fn rounded(mut fit: Fit, log: &Log, tolerance: f64, work: &WorkBudget<'_>) -> Rounded {
    let shortened = |fit: &Fit, constant, digits| {
        let trial = held(fit.guess.clone(), constant, digits).fit(log, work)?;
        (trial.worst.distance <= tolerance && trial.is_as_good_as(fit, CHI_SQUARE, log)).then_some(trial)
    };
    let mut total = fit.guess.candidate.rule.complexity;
    for digits in 0..=ROUND_DIGITS {
        for constant in fit.guess.free.clone() {
            if let Some(trial) = shortened(&fit, constant, digits) {
                (fit, total) = (trial, total + digits);
            }
        }
    }
    let rest = &fit.guess.free;
    let needed = |&constant: &usize| {
        let enough = |&digits: &usize| shortened(&fit, constant, digits).is_some();
        (ROUND_DIGITS + 1..FULL_DIGITS).find(enough).unwrap_or(FULL_DIGITS)
    };
    let digits = total + rest.iter().map(needed).sum::<usize>();
    let guess = rest.iter().fold(fit.guess.clone(), |guess, &constant| held(guess, constant, FULL_DIGITS));
    Rounded { fit: guess.measure(log, work).unwrap_or(fit), digits }
}

fn held(mut guess: Guess, constant: usize, digits: usize) -> Guess {
    let value = &mut guess.candidate.constants[constant];
    *value = significant(*value, digits);
    guess.free.retain(|&free| free != constant);
    guess
}

/// `value` to this many significant digits, as the double that prints shortest. With none it is zero.
pub fn significant(value: f64, digits: usize) -> f64 {
    digits
        .checked_sub(1)
        .map_or(0.0, |decimals| format!("{value:.decimals$e}").parse().expect("it is a number"))
}
