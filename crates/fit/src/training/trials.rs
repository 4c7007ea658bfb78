//! The hit-rate method: seeded shots at recorded players, flown against what they really did next.

use std::f64::consts::TAU;
use std::ops::Range;
use std::sync::Arc;

use glam::DVec3;
use leadshot_aim::flight::Flight;
use leadshot_aim::model::{Model, east_of};
use leadshot_aim::motion::Accelerating;
use leadshot_aim::mount::Shooter;
use leadshot_aim::{
    History, Limits, MotionKind, Problem, Rng, Shot, Solution, Target, WorkBudget, intercept,
};

use crate::tracks::Track;

/// Seconds between shots. Closer ones would be much the same shot.
const INTERVAL: f64 = 0.5;
/// Seconds for which a shot flies. This much is left out at each end of a track.
const MARGIN: f64 = 2.0;
/// The shooter is as far away as the shot flies in this many seconds.
pub const DISTANCES: Range<f64> = 0.3..1.0;
/// Shooters stand level with a player or a little above, as they mostly do in games.
const HIGHEST_SHOOTER: f64 = 15_f64.to_radians();

#[derive(Clone, Copy)]
pub struct Weapon {
    pub speed: f64,
    pub radius: f64,
    /// A unit vector.
    pub up: DVec3,
}

#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub track: &'a Track,
    /// The sample that is now.
    pub index: usize,
    shooter: DVec3,
    /// In seconds of flight.
    pub distance: f64,
}

#[derive(Clone)]
pub enum Aimer {
    NoLead,
    Linear {
        window: f64,
        level: bool,
    },
    Predictor(Option<Arc<Model>>),
    /// Learns in play. Scored on one trial alone, it has learnt nothing and acts as the untrained predictor.
    Learner,
}

#[derive(Clone, Copy)]
pub struct TrialResult {
    pub hit: bool,
    pub chance: Option<f64>,
}

pub fn classic_aims() -> impl Iterator<Item = Aimer> {
    let linear = [0.05, 0.1, 0.2].map(|window| [false, true].map(|level| Aimer::Linear { window, level }));
    [Aimer::NoLead].into_iter().chain(linear.into_iter().flatten())
}

pub fn shot_times(track: &Track) -> impl Iterator<Item = f64> + Clone {
    let times = (0..).map(|count| track.times[0] + MARGIN + INTERVAL * f64::from(count));
    times.take_while(|&time| time <= track.trail().now() - MARGIN)
}

pub fn trials<'a>(tracks: &'a [Track], weapon: Weapon, seed: u64) -> Vec<Trial<'a>> {
    let (mut rng, mut trials) = (Rng::new(seed), Vec::new());
    // In a game that is seen from the side, shooters keep to its plane.
    let side_on = weapon.up.z == 0.0
        && tracks.iter().flat_map(|track| &track.positions).all(|position| position.z == 0.0);
    let open = DVec3::ONE.with_z(f64::from(!side_on));
    let east = east_of(weapon.up);
    for track in tracks {
        for time in shot_times(track) {
            let index = track.times.partition_point(|&sampled| sampled < time);
            let (bearing, height) =
                ((TAU * rng.uniform()).sin_cos(), (HIGHEST_SHOOTER * rng.uniform()).sin_cos());
            let direction =
                (east * bearing.1 + weapon.up.cross(east) * bearing.0) * height.1 + weapon.up * height.0;
            let direction = (direction * open).normalize_or(weapon.up);
            let distance = DISTANCES.start + (DISTANCES.end - DISTANCES.start) * rng.uniform();
            trials.push(Trial {
                track,
                index,
                shooter: track.positions[index] + direction * distance * weapon.speed,
                distance,
            });
        }
    }
    trials
}

fn solved(problem: &Problem<'_>) -> Solution {
    intercept(problem, &WorkBudget::new(u64::MAX, &|| None)).expect("the budget has no end")
}

impl Trial<'_> {
    pub fn score(&self, aimer: &Aimer, weapon: Weapon) -> TrialResult {
        self.judge(&solved(&self.problem(self.motion(aimer, weapon), weapon)).shot, weapon)
    }

    pub fn solve(&self, history: History, weapon: Weapon) -> Solution {
        solved(&self.problem(MotionKind::History(Arc::new(history)), weapon))
    }

    pub fn judge(&self, shot: &Shot, weapon: Weapon) -> TrialResult {
        TrialResult {
            hit: self.closest_approach(shot.launch_velocity) <= weapon.radius,
            chance: shot.hit_probability,
        }
    }

    fn motion(&self, aimer: &Aimer, weapon: Weapon) -> MotionKind {
        let past = self.track.trail().until(self.index);
        let steady =
            |velocity| MotionKind::Accelerating(Accelerating { velocity, acceleration: DVec3::ZERO });
        match aimer {
            Aimer::NoLead => steady(DVec3::ZERO),
            &Aimer::Linear { window, level } => {
                let velocity = past.velocity(past.now(), window);
                steady(if level { velocity.reject_from_normalized(weapon.up) } else { velocity })
            }
            Aimer::Predictor(model) => {
                MotionKind::History(Arc::new(History::new(past, weapon.up, model.clone(), None)))
            }
            Aimer::Learner => MotionKind::History(Arc::new(History::new(past, weapon.up, None, None))),
        }
    }

    pub(super) fn problem(&self, motion: MotionKind, weapon: Weapon) -> Problem<'static> {
        let position = match &motion {
            MotionKind::History(history) => history.trail().here(),
            _ => self.track.positions[self.index],
        };
        let target = Target::ball(position, weapon.radius, motion);
        Problem {
            shooter: Shooter { position: self.shooter, ..Shooter::default() },
            limits: Limits { tolerance: weapon.radius / 1000.0, ..Limits::DEFAULT },
            ..Problem::plain(target, weapon.speed, Flight::vacuum(DVec3::ZERO))
        }
    }

    fn closest_approach(&self, velocity: DVec3) -> f64 {
        let (trail, now) = (self.track.trail(), self.track.times[self.index]);
        let times = trail.times[self.index..].iter().copied().take_while(|&time| time < now + MARGIN);
        let apart: Vec<_> = times
            .chain([now + MARGIN])
            .map(|time| self.shooter + velocity * (time - now) - trail.at(time))
            .collect();
        let nearest = |&[from, to]: &[DVec3; 2]| {
            let fraction = -from.dot(to - from) / from.distance_squared(to).max(f64::MIN_POSITIVE);
            from.lerp(to, fraction.clamp(0.0, 1.0)).length()
        };
        apart.array_windows().map(nearest).fold(f64::INFINITY, f64::min)
    }
}
