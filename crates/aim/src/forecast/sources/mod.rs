//! The sources, which guess what a target means to do. Each returns guesses that its body has been held to.

mod errors;
mod known;
mod period;
mod predictors;
mod replays;

use super::approach::Approach;
use super::arbiter::Shares;
use super::guess::Guess;
use crate::learning::{Moment, View, VirtualGun, random_component, replay};
use crate::model::Prediction;

pub use known::Known;
pub use predictors::steady;

/// Those that one request has.
pub struct Sources<'a> {
    pub known: &'a Known<'a>,
    pub shares: Shares,
    /// The model's.
    prediction: Option<Prediction>,
    /// For a track that is being learnt.
    present: Option<Moment>,
}

impl<'a> Sources<'a> {
    pub fn new(known: &'a Known<'a>) -> Self {
        let Known { history, body, problem, work, .. } = known;
        let (trail, learnt) = (history.raw_trail(), history.learnt.as_deref());
        let has_past = trail.times.len() > 1;
        let prediction = history.model.as_ref().filter(|_| has_past).map(|model| model.predict(trail, work));
        let present = learnt
            .filter(|learnt| has_past && learnt.learner.scale().is_some())
            .map(|learnt| learnt.present(trail, history.velocity, problem.surroundings, work));
        let is_available = |gun: &VirtualGun| match gun {
            VirtualGun::Simple => true,
            VirtualGun::Model => prediction.is_some(),
            VirtualGun::Neighbours(view) => present.is_some_and(|present| view.applies(&present)),
            VirtualGun::Random => present.is_some(),
        };
        let available = VirtualGun::all().filter(is_available);
        let shares = Shares::new(
            available,
            history,
            prediction.as_ref(),
            (problem.forecast_radius(), body.regularity),
            work,
        );
        Self { known, shares, prediction, present }
    }

    /// For shots that come in about as `approach` does. Empty if the source has nothing to go by yet.
    pub fn guesses(&self, gun: VirtualGun, approach: &Approach) -> Vec<Guess> {
        let known = self.known;
        let learnt = known.history.learnt.as_deref();
        let remembered = |components: &dyn Fn(_, _, _) -> Vec<_>| {
            let (learnt, present) = learnt.zip(self.present.as_ref())?;
            let scale = learnt.learner.scale()?;
            let knows_the_level = gun == VirtualGun::Neighbours(View::Place);
            Some(replays::of_memory(
                known,
                &components(learnt, present, scale),
                scale,
                knows_the_level,
                approach.time,
            ))
        };
        let guesses = match gun {
            VirtualGun::Simple => Some(predictors::guesses(known, approach)),
            VirtualGun::Model => (known.history.model.as_deref().zip(self.prediction.as_ref()))
                .map(|(model, prediction)| replays::of_model(known, model, prediction, approach.time)),
            VirtualGun::Neighbours(view) => remembered(&|learnt, present, scale| {
                replay(
                    &learnt.learner,
                    view,
                    present,
                    scale,
                    known.body.regularity > 0.5,
                    approach.time,
                    known.work,
                )
            }),
            VirtualGun::Random => {
                remembered(&|learnt, _, scale| vec![random_component(scale, approach.direction, learnt.seed)])
            }
        };
        known.projected(guesses.unwrap_or_default())
    }
}
