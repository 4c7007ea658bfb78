//! Guesses from what players have done: as a model tells it, or as a world remembers it.

use glam::{DMat3, DVec3};

use super::known::Known;
use crate::forecast::body::Replays;
use crate::forecast::guess::{Guess, Spread};
use crate::forecast::path;
use crate::learning::Scale;
use crate::model::component::{Component, KNOTS, LEGS, leg_at};
use crate::model::{Model, Prediction, level_axes};

/// Seconds. The networks lean most on this much of the past, so a shorter history leaves them unsure.
const SHORT: f64 = 0.3;
/// Seconds of unseen movement, from a short or a sparse history, that double each sigma.
const DOUBLES_SIGMA: f64 = 0.6;

pub fn of_model(known: &Known<'_>, model: &Model, prediction: &Prediction, time: f64) -> Vec<Guess> {
    // A short or sparse history looks to the networks like steady running, so their sigmas are widened.
    let trail = known.history.raw_trail();
    let last_few = &trail.times[trail.times.len().saturating_sub(4)..];
    let spacing = (trail.now() - last_few[0]) / (last_few.len() - 1) as f64;
    let unseen = (spacing - 1.5 * model.frame.spacing).max(0.0) + (SHORT - trail.duration()).max(0.0);
    let to_game = to_game(prediction.local_frame.from_game, model.frame.spread);
    let mut guesses = in_game(known, &prediction.components, to_game, 1.0 + unseen / DOUBLES_SIGMA, time);
    known.body.hold_replays(
        &mut guesses,
        Replays { know_the_level: model.neighbour_index.is_some(), know_its_velocity: false },
        time,
    );
    guesses
}

/// The components are in the scale's level axes and unit.
pub fn of_memory(
    known: &Known<'_>,
    components: &[Component],
    scale: &Scale,
    know_the_level: bool,
    time: f64,
) -> Vec<Guess> {
    let to_game = to_game(level_axes(scale.up) / f64::from(scale.speed), scale.activity.as_dvec3());
    let mut guesses = in_game(known, components, to_game, 1.0, time);
    known.body.hold_replays(&mut guesses, Replays { know_the_level, know_its_velocity: true }, time);
    guesses
}

/// `activity` is zero along any axis that the game's players never move along, so a 2D guess stays in its plane.
fn to_game(from_game: DMat3, activity: DVec3) -> DMat3 {
    DMat3::from_diagonal(activity.map(|activity| f64::from(activity > 0.0))) * from_game.inverse()
}

fn in_game(
    known: &Known<'_>,
    components: &[Component],
    to_game: DMat3,
    widening: f64,
    time: f64,
) -> Vec<Guess> {
    let end = path::last_impact(known.problem).max(f64::from(KNOTS[LEGS - 1]) + 1.0);
    // They were learnt from raw samples, noise and all, and so start from the raw one.
    let start = known.history.raw_trail().here() - known.history.trail().here();
    let guess = |component: &Component| {
        let knots = KNOTS.map(f64::from).into_iter().zip(component.points);
        let points = knots.chain([(end, component.at(LEGS - 1, end as f32))]);
        // Where the target is now is known, whatever the sigma.
        let deviation = component.deviation(leg_at(time), time as f32).as_dvec3() / time.max(KNOTS[0].into());
        let axes = to_game * DMat3::from_diagonal(deviation * widening);
        Guess {
            weight: component.weight.into(),
            points: points.map(|(time, point)| (time, start + to_game * point.as_dvec3())).collect(),
            knows_jumps: true,
            spreads: [Spread { share: 1.0, axes }].into_iter().collect(),
        }
    };
    components.iter().map(guess).collect()
}
