//! What every source has to go by.

use crate::budget::WorkBudget;
use crate::forecast::body::Body;
use crate::forecast::guess::Guess;
use crate::forecast::tuning::Tuning;
use crate::history::History;
use crate::problem::Problem;

pub struct Known<'a> {
    pub history: &'a History,
    pub body: Body<'a>,
    pub tuning: &'a Tuning,
    pub problem: &'a Problem<'a>,
    pub work: &'a WorkBudget<'a>,
}

impl<'a> Known<'a> {
    pub fn new(
        history: &'a History,
        tuning: &'a Tuning,
        problem: &'a Problem<'a>,
        work: &'a WorkBudget<'a>,
    ) -> Self {
        Self { history, body: Body::new(history, problem, work), tuning, problem, work }
    }

    /// Puts guesses in the plane of a 2D game.
    pub fn projected(&self, mut guesses: Vec<Guess>) -> Vec<Guess> {
        self.problem
            .plane
            .as_deref()
            .inspect(|plane| guesses.iter_mut().for_each(|guess| guess.project(**plane)));
        guesses
    }
}
