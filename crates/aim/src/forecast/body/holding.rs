//! Holds a source's guesses to the body's physics, and weighs them by what the walls do to them.

use glam::{DMat3, DVec3};

use super::confines::Confines;
use super::physics::Body;
use super::walls;
use crate::forecast::guess::{Guess, Point};
use crate::motion::{Motion, Walk, Walker};
use crate::numbers::MAX_MAGNITUDE;

/// A path is held to the scene for this many times as long as the shot is expected to take.
const MARGIN: f64 = 1.45;

/// What guesses that replay real players allow for already.
#[derive(Clone, Copy)]
pub struct Replays {
    /// Those players were at this place, so they know its walls better than a sweep does.
    pub know_the_level: bool,
    /// They were chosen by the target's true velocity.
    pub know_its_velocity: bool,
}

impl Body<'_> {
    /// How far ahead a path must be right, for a shot that is expected to land at `time`.
    pub fn horizon(&self, time: f64) -> f64 {
        MARGIN * time + self.problem.shooter.max_wait
    }

    /// Holds guesses to its physics, for shots that land by about `time`.
    pub fn hold(&self, guesses: &mut [Guess], time: f64) {
        // A machine that keeps its course runs into walls, and stops there.
        let mut confines = self.confines.clone();
        confines.iter_mut().filter(|_| self.regularity == 1.0).for_each(|confines| confines.glancing = 0.0);
        for guess in guesses {
            self.obey(&mut guess.points, guess.knows_jumps, true);
            if let Some(confines) = &confines {
                let stopped_at =
                    self.confine(confines, &mut guess.points, guess.knows_jumps, self.horizon(time));
                let is_stopped =
                    stopped_at < time && !self.walks_on(&mut guess.points, stopped_at, self.horizon(time));
                guess.weight *=
                    if is_stopped { self.kept(stopped_at, time).max(self.regularity) } else { 1.0 };
            }
        }
    }

    /// If the game's walker would sidestep or jump what stops a path, takes its way up to `until`, and returns true.
    fn walks_on(&self, points: &mut [Point], stopped_at: f64, until: f64) -> bool {
        let Some(walker) = self.history.walker.filter(|_| !self.is_in_air()) else { return false };
        // A player picks its own way round, and a walk costs ten times as much as a sweep.
        if self.regularity == 0.0 && walker.jump_speed == 0.0 {
            return false;
        }
        let rest = points[points.len() - 1].1.reject_from_normalized(self.up);
        let (walker, target) = (Walker { velocity: rest / stopped_at, ..walker }, &self.problem.target);
        if !(walker.velocity.length() < MAX_MAGNITUDE && walker.max_sidestep + walker.jump_speed > 0.0) {
            return false;
        }
        let walk = Walk::new(&walker, target.position, target.radius, self.problem.surroundings, self.work);
        let gets_past = walk.displacement(until).dot(rest) > rest.length() * (rest.length() + target.radius);
        if gets_past {
            points.iter_mut().for_each(|point| point.1 = walk.displacement(point.0.min(until)));
        }
        gets_past
    }

    /// As [`Self::hold`], for many guesses that replay real players.
    pub fn hold_replays(&self, guesses: &mut [Guess], replays: Replays, time: f64) {
        /// A fall keeps this fraction of a spread, for what may knock it off course.
        const LEFT: f64 = 0.25;
        let in_air = if self.corrects_replays() { self.time_in_air(time) / time.max(1e-9) } else { 0.0 };
        let level = 1.0 - in_air * (1.0 - LEFT) * (1.0 - self.control());
        let narrowing = DMat3::from_diagonal(DVec3::new(level, level, 1.0 - in_air * (1.0 - LEFT)));
        for guess in guesses.iter_mut().filter(|_| self.corrects_replays()) {
            self.obey(&mut guess.points, guess.knows_jumps, !replays.know_its_velocity);
            guess.spreads.iter_mut().for_each(|spread| spread.axes *= narrowing);
        }
        // A fall has met its walls already.
        let confines = self.confines.as_ref().filter(|_| in_air < 1.0);
        let confines = if replays.know_the_level {
            confines.and_then(Confines::without_level)
        } else {
            confines.cloned()
        };
        let stops =
            confines.map(|confines| walls::confine(guesses, &confines, time, self.problem.forecast_radius()));
        for (guess, stopped_at) in guesses.iter_mut().zip(stops.unwrap_or_default()) {
            guess.weight *= self.kept(stopped_at, time);
        }
    }

    /// The fraction of a guess's weight that a wall leaves it. Players do run into walls, but more often turn first.
    fn kept(&self, stopped_at: f64, time: f64) -> f64 {
        const STOPPED: f64 = 0.15;
        let is_chosen = stopped_at < time && self.time_in_air(stopped_at) < stopped_at;
        if is_chosen { STOPPED } else { 1.0 }
    }

    /// Keeps a guess that has been moved a little out of walls, for a shot that lands at about `time`.
    pub fn keep_clear(&self, points: &mut [Point], time: f64) {
        match &self.confines {
            Some(confines) if self.corrects_replays() => {
                self.confine(confines, points, true, self.horizon(time))
            }
            Some(confines) => confines.confine(points, self.horizon(time)),
            None => f64::INFINITY,
        };
    }
}
