//! For a target that is being learnt: virtual guns take aim, and the one with the best record shoots.

use super::approach::Approach;
use super::body::Body;
use super::ensemble::Ensemble;
use super::forecaster::{Forecaster, Guess};
use super::mixture::Mixture;
use super::scenarios::Scenarios;
use super::trust;
use super::tuning::Tuning;
use crate::budget::WorkBudget;
use crate::history::History;
use crate::learning::{
    LearnerSnapshot, Pass, Record, View, VirtualGun, VirtualShot, random_component, replay,
};
use crate::problem::Problem;

/// A gun's forecast, with the chances that its record gives it.
pub struct Leader<'a> {
    gun: VirtualGun,
    forecaster: Box<dyn Forecaster + 'a>,
    record: &'a Record,
}

/// Returns the best gun and, if a contest is due, each competitor's virtual shot. `expected` is about how a
/// shot comes in.
pub fn compete<'a>(
    problem: &'a Problem<'a>,
    (history, snapshot): (&'a History, &'a LearnerSnapshot),
    body: &'a Body<'a>,
    tuning: &'a Tuning,
    expected: &Approach,
    work: &'a WorkBudget<'a>,
) -> (Leader<'a>, Vec<VirtualShot>) {
    let (trail, learner) = (history.raw_trail(), &*snapshot.learner);
    let present = snapshot.present(trail, problem.surroundings, work);
    let is_available = |gun: &VirtualGun| match gun {
        VirtualGun::Simple => true,
        VirtualGun::Model => history.model.is_some(),
        VirtualGun::Neighbours(view) => learner.scale().is_some() && view.applies(&present),
        VirtualGun::Random => learner.scale().is_some(),
    };
    let simple = || Box::new(Ensemble::new(history, body, tuning, problem, work));
    let forecaster = |gun| -> Option<Box<dyn Forecaster + 'a>> {
        let components = match gun {
            VirtualGun::Simple => return Some(simple()),
            VirtualGun::Model => {
                let prediction = trust::prediction(history, problem, work)?;
                return Some(Box::new(
                    Mixture::of_model(prediction, trail, body, problem, work).confined(expected.time),
                ));
            }
            VirtualGun::Neighbours(view) => {
                replay(learner, view, &present, learner.scale()?, expected.time, work)
            }
            VirtualGun::Random => vec![random_component(learner.scale()?, expected.direction, snapshot.seed)],
        };
        let scale = learner.scale().filter(|_| !components.is_empty())?;
        let mut mixture = Mixture::learnt(components, scale, body, problem, work);
        mixture.knows_the_level = gun == VirtualGun::Neighbours(View::Place);
        Some(Box::new(mixture.confined(expected.time)))
    };

    let (mut shots, mut leader) = (Vec::new(), None);
    let line_up = learner.record.line_up(VirtualGun::all().filter(is_available), snapshot.digest);
    for (gun, forecaster) in line_up.into_iter().filter_map(|gun| Some((gun, forecaster(gun)?))) {
        if !snapshot.is_contest_due {
            leader = Some((gun, forecaster));
            break;
        }
        let guess = forecaster.guesses(expected, 1).pop().expect("there is always a guess");
        let approach = expected.meeting(&guess.path);
        let Approach { time, point, direction, slowness, .. } = approach;
        let pass =
            Pass { time: snapshot.now + time, point: problem.target.position + point, direction, slowness };
        shots.push(VirtualShot { gun, pass, claim: forecaster.chance(&guess, &approach) });
        leader.get_or_insert((gun, forecaster));
    }
    let (gun, forecaster) = leader.unwrap_or_else(|| (VirtualGun::Simple, simple()));
    (Leader { gun, forecaster, record: &learner.record }, shots)
}

impl Forecaster for Leader<'_> {
    fn guesses(&self, approach: &Approach, most: usize) -> Vec<Guess> {
        self.forecaster.guesses(approach, most)
    }

    fn chance(&self, guess: &Guess, approach: &Approach) -> f64 {
        self.record.chance(self.gun, self.forecaster.chance(guess, approach))
    }

    fn scenarios(&self, guess: &Guess, approach: &Approach) -> Scenarios {
        self.forecaster.scenarios(guess, approach)
    }

    fn calibrated(&self, fraction: f64, approach: &Approach) -> f64 {
        self.record.chance(self.gun, self.forecaster.calibrated(fraction, approach))
    }
}
