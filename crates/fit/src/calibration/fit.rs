//! Fits one rule's constants to the flights, along with each flight's direction.
//!
//! Positions alone do not show the update rule: under linear drag, each rule flies like a smooth shot
//! with another launch velocity. What shows it is that every flight has the same muzzle speed.

use glam::DVec3;
use leadshot_aim::WorkBudget;

use super::candidate::{
    AIR_SCALE_HEIGHT, CONSTANTS, Candidate, Constants, FRICTION, GRAVITY, LINEAR_DRAG, PLANET_CENTRE,
    PLANET_STRENGTH, QUADRATIC_DRAG, SPEED, SPIN,
};
use super::flights::{Log, LoggedFlight};
use super::least_squares::{Problem, Unknown};
use super::rules::Rule;

/// How far a 32-bit engine's flight strays from its own rule: a root mean square, as a fraction of the
/// largest coordinate. Box2D 3 comes to this in 4 seconds. Drift builds up smoothly, so samples do not
/// average it away.
const DRIFT: f64 = 5e-6;
/// The drift is taken to be at most this many times the better fit's miss, so that a 64-bit log has none.
const DRIFT_IN_MISSES: f64 = 3.0;
/// Misses under this fraction of the largest coordinate are the fit's own rounding.
const NEGLIGIBLE: f64 = 1e-9;

/// Where a fit starts from, and what it may change.
#[derive(Clone)]
pub struct Guess {
    pub candidate: Candidate,
    /// The constants to fit.
    pub free: Vec<usize>,
    /// Each flight's launch velocity.
    pub launches: Vec<DVec3>,
    /// False lets each flight have a speed of its own.
    pub one_speed: bool,
}

#[derive(Clone)]
pub struct Fit {
    pub guess: Guess,
    mean_square: f64,
    pub worst: Miss,
}

#[derive(Clone, Copy)]
pub struct Miss {
    pub distance: f64,
    /// A place in [`Log::flights`], and seconds from that launch.
    pub flight: usize,
    pub time: f64,
}

impl Guess {
    /// Straight lines along the start of each flight, with gravity to be found.
    pub fn straight(log: &Log) -> Self {
        let launch = |flight: &LoggedFlight| {
            flight.velocities().find(|velocity| *velocity != DVec3::ZERO).unwrap_or_default()
        };
        Self {
            candidate: Candidate { rule: Rule::SMOOTH, constants: [0.0; CONSTANTS] },
            free: GRAVITY.to_vec(),
            launches: log.flights.iter().map(launch).collect(),
            one_speed: false,
        }
    }

    /// The same, under `rule`, with every flight at `known_speed` or at one speed that is to be found.
    pub fn at_one_speed(&self, rule: Rule, known_speed: Option<f64>) -> Self {
        let mean = self.speeds().sum::<f64>() / self.launches.len() as f64;
        let mut guess = Self { one_speed: true, ..self.clone() };
        guess.candidate.rule = rule;
        guess.candidate.constants[SPEED] = known_speed.unwrap_or(mean);
        guess.free.extend(known_speed.is_none().then_some(SPEED));
        guess
    }

    pub fn speeds(&self) -> impl Iterator<Item = f64> {
        self.launches.iter().map(|launch| launch.length())
    }

    /// `None` if it cannot be flown.
    pub fn fit(&self, log: &Log, work: &WorkBudget<'_>) -> Option<Fit> {
        let problem = Problem {
            unknowns: unknowns(log),
            blocks: (0..log.flights.len())
                .map(|flight| self.free.iter().copied().chain(launch_places(flight)).collect())
                .collect(),
            residuals: |flight, values: &[f64]| self.with_values(values).residuals(log, flight, work),
        };
        let mut start = self.candidate.constants.to_vec();
        for launch in &self.launches {
            start.extend((*launch * self.speed_of(*launch) / launch.length()).to_array());
        }
        self.with_values(&problem.minimise(start)).measure(log, work)
    }

    /// How well it does as it stands.
    pub fn measure(self, log: &Log, work: &WorkBudget<'_>) -> Option<Fit> {
        let (mut squares, mut worst) = (0.0, Miss { distance: 0.0, flight: 0, time: 0.0 });
        for (flight, logged) in log.flights.iter().enumerate() {
            for (error, &time) in self.errors(log, flight, work)?.iter().zip(&logged.times) {
                squares += error.length_squared();
                if error.length() > worst.distance {
                    worst = Miss { distance: error.length(), flight, time };
                }
            }
        }
        squares.is_finite().then(|| Fit { guess: self, mean_square: squares / log.samples() as f64, worst })
    }

    fn with_values(&self, values: &[f64]) -> Self {
        let (constants, launches) = values.split_first_chunk().expect("the constants come first");
        Self {
            candidate: Candidate { constants: *constants, ..self.candidate },
            free: self.free.clone(),
            launches: launches.as_chunks().0.iter().copied().map(DVec3::from).collect(),
            one_speed: self.one_speed,
        }
    }

    fn speed_of(&self, launch: DVec3) -> f64 {
        if self.one_speed { self.candidate.constants[SPEED] } else { launch.length() }
    }

    /// How far one of the flights has gone at each of `times`.
    pub fn fly(&self, log: &Log, flight: usize, times: &[f64], work: &WorkBudget<'_>) -> Option<Vec<DVec3>> {
        let (logged, launch, mut candidate) = (&log.flights[flight], self.launches[flight], self.candidate);
        candidate.constants[SPEED] = self.speed_of(launch);
        candidate.fly(logged.start - launch * logged.times[0], launch, times, work)
    }

    /// Whether it fits every constant that `other` does.
    pub fn includes(&self, other: &Self) -> bool {
        other.free.iter().all(|constant| self.free.contains(constant))
    }

    /// The launch position was rounded like any other sample, so it is fitted too: the mean error is removed.
    fn errors(&self, log: &Log, flight: usize, work: &WorkBudget<'_>) -> Option<Vec<DVec3>> {
        let logged = &log.flights[flight];
        let mut errors = self.fly(log, flight, &logged.times, work)?;
        errors.iter_mut().zip(&logged.positions).for_each(|(flown, logged)| *flown -= *logged);
        let mean = errors.iter().sum::<DVec3>() / errors.len() as f64;
        errors.iter_mut().for_each(|error| *error -= mean);
        Some(errors)
    }

    fn residuals(&self, log: &Log, flight: usize, work: &WorkBudget<'_>) -> Option<Vec<f64>> {
        // At one speed only a launch's direction counts. This last residual keeps its length from wandering.
        let launch = self.launches[flight];
        let gauge = (launch.length() - self.speed_of(launch)) * log.flights[flight].duration();
        Some(self.errors(log, flight, work)?.iter().flat_map(DVec3::to_array).chain([gauge]).collect())
    }
}

impl Fit {
    pub fn best<'a>(fits: impl IntoIterator<Item = &'a Self>) -> Option<&'a Self> {
        fits.into_iter().min_by(|one, other| one.mean_square.total_cmp(&other.mean_square))
    }

    /// Whether noise and drift could be all that makes `other` better: a likelihood-ratio test, whose
    /// threshold is `chi_square`.
    pub fn is_as_good_as(&self, other: &Self, chi_square: f64, log: &Log) -> bool {
        let noise = other.mean_square * chi_square / (2 * log.samples()) as f64;
        let drift = (DRIFT * log.magnitude).min(DRIFT_IN_MISSES * other.mean_square.sqrt());
        self.mean_square - other.mean_square <= noise + drift.max(NEGLIGIBLE * log.magnitude).powi(2)
    }
}

fn launch_places(flight: usize) -> [usize; 3] {
    [0, 1, 2].map(|axis| CONSTANTS + 3 * flight + axis)
}

fn unknowns(log: &Log) -> Vec<Unknown> {
    let (reach, duration) = (log.reach(), log.duration());
    let speed = reach / duration;
    let mut scales: Constants = [speed; CONSTANTS];
    let mut set = |places: &[usize], scale: f64| places.iter().for_each(|&place| scales[place] = scale);
    set(&GRAVITY, speed / duration);
    set(&[FRICTION], speed / duration);
    set(&[LINEAR_DRAG, SPIN[0], SPIN[1]], duration.recip());
    set(&[QUADRATIC_DRAG], reach.recip());
    set(&[AIR_SCALE_HEIGHT], 10.0 * reach);
    set(&PLANET_CENTRE, reach);
    set(&[PLANET_STRENGTH], speed * speed * reach);
    let signed = [&GRAVITY[..], &SPIN, &PLANET_CENTRE, &[PLANET_STRENGTH]].concat();
    let constants = (0..CONSTANTS).map(|place| Unknown {
        scale: scales[place],
        minimum: if signed.contains(&place) { f64::NEG_INFINITY } else { 0.0 },
    });
    let launch = Unknown { scale: speed, minimum: f64::NEG_INFINITY };
    constants.chain(std::iter::repeat_n(launch, 3 * log.flights.len())).collect()
}
