//! A forecast: every source's guesses, pooled by their shares.

use glam::{DVec2, DVec3, Vec3A};

use super::approach::Approach;
use super::arbiter::Pool;
use super::guess::{Guess, Point, normalise};
use super::path::Path;
use super::scenarios::{self, Scenarios};
use super::sources::{self, Known, Sources};
use super::targeting::{self, Gaussian, Gun};
use crate::chance::{log_odds, logistic};
use crate::learning::{Contest, Pass, VirtualGun, VirtualShot};

/// Units of work in weighing one guess against a shot.
const WEIGHING_WORK: u64 = 10;
/// A guess with less than this fraction of the best source's weight is not worth its time.
const NEGLIGIBLE: f64 = 0.005;
/// The most paths that are offered for one shot. Each costs a solve.
const MAX_CANDIDATES: usize = 8;

/// Its methods take approaches, and give paths, on the shot's clock. Its guesses count from the newest sample.
pub struct Mixture<'a> {
    pub known: &'a Known<'a>,
    /// Never empty. Their weights add up to one.
    guesses: Vec<Guess>,
    /// The shooter that it was made for, the guesses as that sees them, and its best directions with their merits.
    gun: Gun,
    gaussians: Vec<Gaussian>,
    peaks: Vec<(Vec3A, f32)>,
    pub model_weight: f64,
    /// Whether a source that has a share was left out.
    pub is_trimmed: bool,
    /// What each source would have fired, if a contest is due.
    virtual_shots: Vec<VirtualShot>,
}

/// A path to shoot at.
#[derive(Clone)]
pub struct Candidate {
    pub path: Path,
    /// About its chance.
    pub merit: f64,
}

impl<'a> Mixture<'a> {
    /// For shots that come in about as the `given` one does.
    pub fn new(sources: &Sources<'a>, pool: Pool, given: &Approach) -> Self {
        let mut mixture = Self::empty(sources.known, given);
        let approach = mixture.gun.approach;
        let is_contest_due =
            sources.known.history.learnt.as_ref().is_some_and(|learnt| learnt.is_contest_due);
        let (mut total, mut of_model) = (f64::MIN_POSITIVE, 0.0);
        for &(gun, whole) in &sources.shares.0 {
            let share = pool.share(whole);
            mixture.is_trimmed |= share < whole;
            if share == 0.0 && !is_contest_due {
                continue;
            }
            let mut guesses = sources.guesses(gun, &approach);
            normalise(&mut guesses);
            let is_slight = |guess: &mut Guess| guess.weight.is_nan() || guess.weight * share <= NEGLIGIBLE;
            let slight: Vec<_> = guesses.extract_if(.., is_slight).collect();
            let gaussians = mixture.weigh(&mixture.gun, &guesses);
            if is_contest_due {
                let all = [gaussians.as_slice(), &mixture.weigh(&mixture.gun, &slight)].concat();
                let pass =
                    targeting::peaks(&all, None, 1).first().and_then(|peak| mixture.pass(&all, peak.0));
                mixture.virtual_shots.extend(pass.map(|pass| VirtualShot { gun, pass }));
            }
            total += if guesses.is_empty() { 0.0 } else { share };
            of_model += if guesses.is_empty() || gun != VirtualGun::Model { 0.0 } else { share };
            mixture.add(guesses, gaussians, share);
        }
        mixture.model_weight = of_model / total;
        if mixture.guesses.is_empty() && mixture.is_trimmed {
            return Self::new(sources, Pool::All, given);
        } else if mixture.guesses.is_empty() {
            // No other source has anything to go by yet.
            let guesses = sources.guesses(VirtualGun::Simple, &approach);
            let gaussians = mixture.weigh(&mixture.gun, &guesses);
            mixture.add(guesses, gaussians, 1.0);
        }
        mixture.finished()
    }

    /// One that costs next to nothing.
    pub fn steady(known: &'a Known<'a>, approach: &Approach) -> Self {
        Self::empty(known, approach).finished()
    }

    fn empty(known: &'a Known<'a>, approach: &Approach) -> Self {
        let Known { history, body, problem, .. } = known;
        let gun = Gun::new(
            approach.later(history.age),
            body.up,
            problem.longest_flight(),
            problem.forecast_radius(),
        );
        let (guesses, gaussians, peaks, virtual_shots) = Default::default();
        Self { known, guesses, gun, gaussians, peaks, model_weight: 0.0, is_trimmed: false, virtual_shots }
    }

    /// The `gaussians` are those of the `guesses`.
    fn add(&mut self, mut guesses: Vec<Guess>, mut gaussians: Vec<Gaussian>, share: f64) {
        gaussians.iter_mut().for_each(|gaussian| gaussian.guess += self.guesses.len());
        scale(&mut guesses, &mut gaussians, share);
        self.guesses.append(&mut guesses);
        self.gaussians.append(&mut gaussians);
    }

    fn finished(mut self) -> Self {
        if self.guesses.is_empty() {
            self.guesses = sources::steady(self.known, self.gun.approach.time);
            self.gaussians = self.weigh(&self.gun, &self.guesses);
        }
        let total: f64 = self.guesses.iter().map(|guess| guess.weight).sum();
        scale(&mut self.guesses, &mut self.gaussians, total.recip());
        let previous = self.gun.approach.previous.map(|previous| self.gun.own(previous));
        self.peaks = targeting::peaks(&self.gaussians, previous, MAX_CANDIDATES);
        self
    }

    fn weigh(&self, gun: &Gun, guesses: &[Guess]) -> Vec<Gaussian> {
        self.known.work.charge(WEIGHING_WORK * guesses.len() as u64);
        gun.gaussians(guesses)
    }

    /// The straight shot along `direction`, as it passes these guesses.
    fn pass(&self, gaussians: &[Gaussian], direction: Vec3A) -> Option<Pass> {
        let (_, (time, point)) = self.gun.meeting_along(gaussians, direction);
        Some(Pass {
            time: self.known.history.learnt.as_ref()?.now + time,
            point: self.known.problem.target.position + point,
            direction: self.gun.in_game(direction),
            slowness: self.gun.approach.slowness,
        })
    }

    /// For the world to score, if a contest is due.
    pub fn into_contest(self) -> Option<Contest> {
        let &(direction, _) = self.peaks.first().filter(|_| !self.virtual_shots.is_empty())?;
        Some(Contest {
            pooled: self.pass(&self.gaussians, direction)?,
            claim: self.claim(targeting::true_chance(&self.gaussians, direction)),
            shots: self.virtual_shots,
        })
    }

    fn path(&self, points: impl IntoIterator<Item = Point>) -> Path {
        Path::through(points).aged(self.known.history.age)
    }

    pub fn likeliest(&self) -> Candidate {
        self.unmet().unwrap_or_else(|| self.at_peak(self.peaks[0]))
    }

    /// Those after the likeliest whose merit is above `least`. Each is swept through the level only when it is asked for.
    pub fn others(&self, least: f64) -> impl Iterator<Item = Candidate> {
        let peaks = self.peaks.iter().skip(usize::from(self.unmet().is_none())).take(MAX_CANDIDATES - 1);
        peaks.filter(move |peak| f64::from(peak.1) > least).map(|&peak| self.at_peak(peak))
    }

    /// Where no straight shot meets the likeliest guesses, the real one still may. If it cannot, that is the answer.
    fn unmet(&self) -> Option<Candidate> {
        let is_met = |index: &usize| self.gaussians.binary_search_by_key(index, |met| met.guess).is_ok();
        let unmet: Vec<_> = (0..self.guesses.len())
            .filter(|index| !is_met(index))
            .map(|index| &self.guesses[index])
            .collect();
        let weight: f64 = unmet.iter().map(|guess| guess.weight).sum();
        (weight > 0.5 || self.peaks.is_empty()).then_some(())?;
        let heaviest = unmet.into_iter().max_by(|one, other| one.weight.total_cmp(&other.weight))?;
        // It is as hard to hit, for its weight, as those that are met.
        let merit = self.peaks.first().map_or(0.0, |peak| f64::from(peak.1) * weight / (1.0 - weight));
        Some(Candidate { path: self.path(heaviest.points.iter().copied()), merit })
    }

    fn at_peak(&self, (direction, merit): (Vec3A, f32)) -> Candidate {
        let (guess, met) = self.gun.meeting_along(&self.gaussians, direction);
        let points = bent(&self.guesses[guess], met, self.gun.approach.origin);
        Candidate { path: self.clear_path(points, met.0), merit: merit.into() }
    }

    /// The path through points that have been moved off a guess, and so may be in a wall, for a shot that lands about
    /// `time` after the newest sample.
    pub fn clear_path(&self, mut points: Vec<Point>, time: f64) -> Path {
        self.known.body.keep_clear(&mut points, time);
        self.path(points).projected(self.known.problem.plane.as_deref())
    }

    /// The chance that the shot which comes in along `approach` hits.
    pub fn chance(&self, approach: &Approach) -> f64 {
        let approach = approach.later(self.known.history.age);
        let along =
            |gun: &Gun, gaussians: &[_]| targeting::true_chance(gaussians, gun.own(approach.direction));
        self.calibrated(match self.gun.moved_to(approach) {
            Some(gun) => along(&gun, &self.weigh(&gun, &self.guesses)),
            None => along(&self.gun, &self.gaussians),
        })
    }

    pub fn scenarios(&self) -> Scenarios {
        let spreads = self.guesses.iter().enumerate();
        let spreads: Vec<_> = spreads
            .flat_map(|(index, guess)| guess.spreads.iter().map(move |spread| (index, spread)))
            .collect();
        let weights: Vec<_> =
            spreads.iter().map(|(index, spread)| self.guesses[*index].weight * spread.share).collect();
        let (mut scenarios, mut last) = (Scenarios::default(), None);
        for (drawn, deviate) in scenarios::stratified(&weights) {
            let (index, spread) = spreads[drawn];
            if last.replace(index) != Some(index) {
                scenarios.paths.push(self.path(self.guesses[index].points.iter().copied()));
            }
            scenarios.add(1.0, spread.axes * deviate);
        }
        scenarios
    }

    /// The true chance of what happens to this fraction of the weight.
    pub fn calibrated(&self, fraction: f64) -> f64 {
        let claim = self.claim(fraction);
        self.known
            .history
            .learnt
            .as_ref()
            .map_or(claim, |learnt| learnt.learner.record.calibration.apply(claim))
    }

    /// The same, before the correction that a world has learnt. A model brings one of its own.
    fn claim(&self, fraction: f64) -> f64 {
        let line = self.known.history.model.as_ref().map_or(DVec2::Y, |model| model.calibration.into());
        let [offset, slope] = DVec2::Y.lerp(line, self.model_weight).to_array();
        if fraction > 0.0 { logistic(offset + slope * log_odds(fraction.min(1.0))) } else { 0.0 }
    }
}

fn scale(guesses: &mut [Guess], gaussians: &mut [Gaussian], factor: f64) {
    guesses.iter_mut().for_each(|guess| guess.weight *= factor);
    gaussians.iter_mut().for_each(|gaussian| gaussian.height *= factor as f32);
}

/// The guess, bent so that the shot from `origin` that passes through this point hits it dead centre.
fn bent(guess: &Guess, (time, point): Point, origin: DVec3) -> Vec<Point> {
    // A smaller shift is the rounding of the direction, and would only spoil an exact guess.
    let shift = Some(point - guess.at(time)).filter(|shift| shift.length() > 1e-6 * point.distance(origin));
    let drift = shift.map(|shift| shift / time).filter(|drift| drift.is_finite());
    guess.points.iter().map(|&(time, point)| (time, point + drift.unwrap_or_default() * time)).collect()
}
