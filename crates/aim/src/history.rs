//! A target's recent samples, and what else there is to forecast them with.

use std::sync::Arc;

use glam::{DVec2, DVec3};

use super::learning::LearnerSnapshot;
use super::model::Model;
use super::motion::Walker;
use super::track::smoother::{Smoothed, smoothed};
use super::track::stretches::Stretch;
use super::track::{Trail, teleports};

#[derive(Clone)]
pub struct History {
    /// Increasing, and ending at zero.
    times: Vec<f64>,
    positions: Vec<DVec3>,
    smoothed: Option<Smoothed>,
    /// At the newest sample, if the game gave it.
    pub velocity: Option<DVec3>,
    /// Its body, if the game gave it. It has no velocity.
    pub walker: Option<Walker>,
    /// A unit vector.
    pub up: DVec3,
    pub model: Option<Arc<Model>>,
    pub learnt: Option<Box<LearnerSnapshot>>,
    /// For a world's track, the time of the newest sample on the track's clock.
    pub clock: Option<f64>,
    /// How long before time zero that sample was taken.
    pub age: f64,
}

impl History {
    pub fn new(
        trail: Trail<'_>,
        up: DVec3,
        model: Option<Arc<Model>>,
        learnt: Option<LearnerSnapshot>,
    ) -> Self {
        let recent = teleports::since_last(trail.recent());
        let times: Vec<_> = recent.times.iter().map(|time| time - recent.now()).collect();
        Self {
            smoothed: smoothed(Trail { times: &times, ..recent }, up),
            times,
            positions: recent.positions.to_vec(),
            velocity: None,
            walker: None,
            up,
            model,
            learnt: learnt.map(Box::new),
            clock: None,
            age: 0.0,
        }
    }

    pub fn move_samples(&mut self, moved: impl Fn(DVec3) -> DVec3) {
        let smoothed = self.smoothed.iter_mut().flat_map(|smoothed| &mut smoothed.positions);
        self.positions.iter_mut().chain(smoothed).for_each(|position| *position = moved(*position));
    }

    /// The root mean square error of a sample, or zero if they are clean.
    pub fn noise(&self) -> f64 {
        self.smoothed.as_ref().map_or(0.0, |smoothed| smoothed.noise)
    }

    /// How far noise alone may put a forecast out by `time`, as variances: of its level movement, and of its height.
    pub fn uncertainty(&self, time: f64) -> [f64; 2] {
        let variance =
            |(stretch, variance): &(Stretch<DVec3>, f64)| variance * stretch.leverage(self.raw_trail(), time);
        let latest = self.smoothed.as_ref().and_then(|smoothed| smoothed.latest.as_ref());
        latest.map_or([0.0; 2], |latest| latest.each_ref().map(variance))
    }

    /// How far jitter alone may put a forecast ahead or behind by `time`, as a variance.
    pub fn pace_variance(&self, time: f64) -> f64 {
        let ahead = DVec2::new(1.0, time);
        self.smoothed.as_ref().map_or(0.0, |smoothed| ahead.dot(smoothed.pace * ahead).max(0.0))
    }

    /// With the noise taken out. Its newest sample is the target's position.
    pub fn trail(&self) -> Trail<'_> {
        Trail {
            times: &self.times,
            positions: self.smoothed.as_ref().map_or(&self.positions, |smoothed| &smoothed.positions),
        }
    }

    /// As it was given, which is how models and memories know it.
    pub fn raw_trail(&self) -> Trail<'_> {
        Trail { times: &self.times, positions: &self.positions }
    }
}
