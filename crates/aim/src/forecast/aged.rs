//! A forecast as a shot needs it: on the shot's clock, and in its plane.

use super::approach::Approach;
use super::forecaster::{Forecaster, Guess};
use super::scenarios::Scenarios;
use crate::plane::Plane;

/// The forecaster counts time from the newest sample, which is `age` before the shot's time zero.
pub struct Aged<'a> {
    pub forecaster: &'a dyn Forecaster,
    pub age: f64,
    pub plane: Option<&'a Plane>,
}

/// The guess on the forecaster's own clock.
fn original(guess: &Guess) -> Guess {
    Guess { path: guess.path.clone().aged(0.0), ..*guess }
}

impl Forecaster for Aged<'_> {
    fn guesses(&self, approach: &Approach, most: usize) -> Vec<Guess> {
        let guesses = self.forecaster.guesses(&approach.later(self.age), most).into_iter();
        guesses
            .map(|guess| Guess { path: guess.path.aged(self.age).projected(self.plane), ..guess })
            .collect()
    }

    fn chance(&self, guess: &Guess, approach: &Approach) -> f64 {
        self.forecaster.chance(&original(guess), &approach.later(self.age))
    }

    fn scenarios(&self, guess: &Guess, approach: &Approach) -> Scenarios {
        let mut scenarios = self.forecaster.scenarios(&original(guess), &approach.later(self.age));
        scenarios.paths =
            scenarios.paths.into_iter().map(|path| path.aged(self.age).projected(self.plane)).collect();
        self.plane.inspect(|plane| scenarios.project_drifts(**plane));
        scenarios
    }

    fn calibrated(&self, fraction: f64, approach: &Approach) -> f64 {
        self.forecaster.calibrated(fraction, &approach.later(self.age))
    }
}
