//! A forecast of weighted Gaussian paths, from a model or from what has been learnt in play.

mod targeting;
mod walls;

use glam::{DMat3, DVec3, Vec3A};

use super::approach::Approach;
use super::body::Body;
use super::forecaster::{Forecaster, Guess};
use super::path::{self, Path};
use super::scenarios::{self, Scenarios};
use crate::budget::WorkBudget;
use crate::chance::{log_odds, logistic};
use crate::learning::Scale;
use crate::model::component::{Component, KNOTS, LEGS, leg_at};
use crate::model::{LevelFrame, Model, Prediction, level_axes};
use crate::problem::Problem;
use crate::track::Trail;
use targeting::{Gaussian, Gun};

/// Units of work in weighing its components against a shot.
const WEIGHING_WORK: u64 = 500;
/// A component that a wall stops before the shot arrives keeps this fraction of its weight. That
/// matters only when the others are stopped too.
const STOPPED: f32 = 0.1;
/// Only this many of the best starts are taken to their peaks. A later one seldom overtakes them.
const CLIMBED: usize = 3;
/// Seconds. The networks lean most on this much of the past, so a shorter history leaves them unsure.
const SHORT: f64 = 0.3;
/// Seconds of unseen movement, from a short or a sparse history, that double each sigma.
const DOUBLES_SIGMA: f64 = 0.6;

pub struct Mixture<'a> {
    /// The components' unit of length, in the game's units.
    unit: f64,
    /// As [`Model::calibration`].
    calibration: [f64; 2],
    components: Vec<Component>,
    /// The time at which a wall stops each component.
    stops: Vec<f64>,
    body: &'a Body<'a>,
    /// Whether the components replay players who were at this place. Confining those by the level's walls
    /// loses hits.
    pub knows_the_level: bool,
    from_game: DMat3,
    to_game: DMat3,
    problem: &'a Problem<'a>,
    work: &'a WorkBudget<'a>,
}

impl<'a> Mixture<'a> {
    pub fn of_model(
        (model, prediction): (&Model, Prediction),
        trail: Trail<'_>,
        body: &'a Body<'a>,
        problem: &'a Problem<'a>,
        work: &'a WorkBudget<'a>,
    ) -> Self {
        let Prediction { local_frame, mut components, .. } = prediction;
        // A short or sparse history looks to the networks like steady running, so their sigmas are widened.
        let last_few = &trail.times[trail.times.len().saturating_sub(4)..];
        let spacing = (trail.now() - last_few[0]) / (last_few.len() - 1) as f64;
        let unseen = (spacing - 1.5 * model.frame.spacing).max(0.0) + (SHORT - trail.duration()).max(0.0);
        components
            .iter_mut()
            .flat_map(|component| &mut component.sigma)
            .for_each(|sigma| *sigma *= (1.0 + unseen / DOUBLES_SIGMA) as f32);

        let LevelFrame { speed, spread, .. } = model.frame;
        Self {
            calibration: model.calibration,
            knows_the_level: model.neighbour_index.is_some(),
            ..Self::new(components, local_frame.from_game, (speed, spread), body, problem, work)
        }
    }

    /// The components are in the scale's level axes and unit.
    pub fn learnt(
        components: Vec<Component>,
        scale: &Scale,
        body: &'a Body<'a>,
        problem: &'a Problem<'a>,
        work: &'a WorkBudget<'a>,
    ) -> Self {
        let (up, unit) = (scale.up, f64::from(scale.speed));
        Self::new(components, level_axes(up) / unit, (unit, scale.activity.as_dvec3()), body, problem, work)
    }

    /// `spread` is zero along any of the game's axes that its players never move along.
    fn new(
        components: Vec<Component>,
        from_game: DMat3,
        (unit, spread): (f64, DVec3),
        body: &'a Body<'a>,
        problem: &'a Problem<'a>,
        work: &'a WorkBudget<'a>,
    ) -> Self {
        // In a 2D game, a guess stays in the plane.
        let to_game =
            DMat3::from_diagonal(spread.map(|spread| f64::from(spread > 0.0))) * from_game.inverse();
        let stops = vec![f64::INFINITY; components.len()];
        let mixture = Self {
            body,
            knows_the_level: false,
            unit,
            calibration: [0.0, 1.0],
            stops,
            components,
            from_game,
            to_game,
            problem,
            work,
        };
        mixture.obeyed()
    }

    /// With each component a path that the body can take, and as sure as a fall is.
    fn obeyed(mut self) -> Self {
        /// A fall keeps this fraction of a component's spread, for what may knock it off course.
        const LEFT: f32 = 0.25;
        let narrowing = KNOTS.map(|time| {
            let in_air = self.body.time_in_air(time.into()) as f32 / time * (1.0 - LEFT);
            let level = 1.0 - in_air * (1.0 - self.body.control() as f32);
            Vec3A::new(level, level, 1.0 - in_air)
        });
        for index in (0..self.components.len()).filter(|_| self.body.corrects_replays()) {
            let mut points = self.in_game(&self.components[index].points);
            self.body.obey(&mut points, true);
            self.components[index].points = points.map(|(_, point)| self.in_local_frame(point));
            self.components[index]
                .sigma
                .iter_mut()
                .zip(narrowing)
                .for_each(|(sigma, narrowing)| *sigma *= narrowing);
        }
        self
    }

    fn in_game(&self, points: &[Vec3A; LEGS]) -> [(f64, DVec3); LEGS] {
        std::array::from_fn(|knot| (KNOTS[knot].into(), self.to_game * points[knot].as_dvec3()))
    }

    fn in_local_frame(&self, vector: DVec3) -> Vec3A {
        (self.from_game * vector).as_vec3a()
    }

    fn blend(&self, weights: impl Iterator<Item = (usize, f32)>) -> Component {
        let mut blend =
            Component { weight: f32::MIN_POSITIVE, points: [Vec3A::ZERO; LEGS], sigma: [Vec3A::ZERO; LEGS] };
        for (index, weight) in weights {
            blend.weight += weight;
            blend
                .points
                .iter_mut()
                .zip(&self.components[index].points)
                .for_each(|(sum, point)| *sum += *point * weight);
        }
        Component { points: blend.points.map(|sum| sum / blend.weight), ..blend }
    }

    /// Its points, and one more as far ahead as any shot could land.
    fn extended(&self, component: &Component) -> Vec<(f64, DVec3)> {
        let end = path::last_impact(self.problem).max(f64::from(KNOTS[LEGS - 1]) + 1.0);
        let mut points = self.in_game(&component.points).to_vec();
        points.push((end, self.to_game * component.at(LEGS - 1, end as f32).as_dvec3()));
        points
    }

    fn weight(&self, index: usize, approach: &Approach) -> f32 {
        self.components[index].weight * if self.stops[index] < approach.time { STOPPED } else { 1.0 }
    }

    fn path(&self, component: &Component) -> Path {
        let mut points = self.extended(component);
        if let Some(confines) = &self.body.confines {
            if self.body.corrects_replays() {
                self.body.confine(confines, &mut points, true, 0.0);
            } else {
                confines.confine(&mut points);
            }
        }
        Path::through(points)
    }

    fn mean(&self) -> Component {
        self.blend(self.components.iter().map(|component| component.weight).enumerate())
    }

    /// The mean path. It ignores walls, as it serves only to tell about when a shot arrives.
    pub fn rough_path(&self) -> Path {
        Path::through(self.extended(&self.mean()))
    }

    fn weigh(&self, approach: &Approach) -> (Gun, Vec<Gaussian>, Vec3A) {
        self.work.charge(WEIGHING_WORK);
        let (problem, unit) = (self.problem, self.unit);
        let gun = Gun {
            origin: self.in_local_frame(approach.origin),
            slowness: (approach.slowness * unit) as f32,
            launch_time: approach.launch_time as f32,
            last_impact: (approach.launch_time + problem.projectile.lifetime.min(problem.limits.max_time))
                as f32,
            radii: (problem.forecast_radius() / unit) as f32,
        };
        let direction = self.in_local_frame(approach.direction * unit);
        let weight = |index: usize| self.weight(index, approach);
        let total: f32 = (0..self.components.len()).map(weight).sum();
        let gaussian = |index| gun.gaussian(index, &self.components[index], weight(index) / total, direction);
        let gaussians = (0..self.components.len()).filter_map(gaussian).collect();
        (gun, gaussians, direction)
    }
}

impl Forecaster for Mixture<'_> {
    fn guesses(&self, approach: &Approach, most: usize) -> Vec<Guess> {
        let (gun, gaussians, _) = self.weigh(approach);
        // A guess is the mean of the components that a direction hits, bent so that the shot hits it dead
        // centre.
        let guess = |(direction, chance): (Vec3A, f32)| {
            let mut blend = self.blend(
                gaussians.iter().map(|gaussian| (gaussian.component, gaussian.chance(direction) / chance)),
            );
            for _ in 0..2 {
                let Some((leg, time)) = gun.meeting(&blend).filter(|&(_, time)| time > 0.0) else { break };
                let (point, passing) =
                    (blend.at(leg, time) - gun.origin, direction - blend.velocity(leg) * gun.slowness);
                let miss = (direction * point.length() - point).reject_from(passing);
                blend.points.iter_mut().zip(KNOTS).for_each(|(point, knot)| *point += miss * (knot / time));
            }
            Guess::new(self.path(&blend), chance.into())
        };
        let guesses: Vec<_> = targeting::peaks(&gaussians, CLIMBED, most.max(CLIMBED))
            .into_iter()
            .take(most)
            .map(guess)
            .collect();
        if guesses.is_empty() { vec![Guess::new(self.path(&self.mean()), 0.0)] } else { guesses }
    }

    fn chance(&self, _: &Guess, approach: &Approach) -> f64 {
        let (_, gaussians, direction) = self.weigh(approach);
        self.calibrated(targeting::chance(&gaussians, direction).min(1.0).into(), approach)
    }

    fn scenarios(&self, _: &Guess, approach: &Approach) -> Scenarios {
        let leg = leg_at(approach.time);
        let weights: Vec<_> =
            (0..self.components.len()).map(|index| f64::from(self.weight(index, approach))).collect();
        let mut scenarios = Scenarios::default();
        let mut last = None;
        for (index, deviate) in scenarios::stratified(&weights) {
            let component = &self.components[index];
            if last.replace(index) != Some(index) {
                scenarios.paths.push(Path::through(self.extended(component)));
            }
            // The target's present position is known, so the spread grows from zero, as in `targeting`.
            let time = approach.time as f32;
            let spread = self.to_game
                * (component.deviation(leg, time) * (time / KNOTS[0]).min(1.0) * deviate.as_vec3a())
                    .as_dvec3();
            scenarios.add(1.0, spread / approach.time);
        }
        scenarios
    }

    fn calibrated(&self, fraction: f64, _: &Approach) -> f64 {
        let [offset, slope] = self.calibration;
        logistic(offset + slope * log_odds(fraction))
    }
}
