//! A forecast: every source's guesses, pooled by their shares.

use glam::{DVec2, DVec3, Vec3A};

use super::approach::Approach;
use super::guess::{Guess, Point, share_out};
use super::path::Path;
use super::scenarios::{self, Scenarios};
use super::sources::{self, Known, Sources};
use super::targeting::{self, Gaussian, Gun};
use crate::chance::{log_odds, logistic};
use crate::learning::{Contest, Pass, VirtualGun, VirtualShot};

/// Units of work in weighing one guess against a shot.
const WEIGHING_WORK: u64 = 10;
/// A guess with less of the weight than this is not worth its time.
const NEGLIGIBLE: f64 = 0.002;

/// Its methods take approaches, and give paths, on the shot's clock. Its guesses count from the newest sample.
pub struct Mixture<'a> {
    pub known: &'a Known<'a>,
    /// Never empty. Their weights add up to one.
    guesses: Vec<Guess>,
    pub model_weight: f64,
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
    /// For shots that come in about as `approach` does.
    pub fn new(sources: &Sources<'a>, approach: &Approach) -> Self {
        let Sources { known: Known { history, .. }, shares, .. } = sources;
        let approach = &approach.later(history.age);
        let is_contest_due = history.learnt.as_ref().is_some_and(|learnt| learnt.is_contest_due);
        let mut mixture =
            Self { known: sources.known, guesses: Vec::new(), model_weight: 0.0, virtual_shots: Vec::new() };
        let (mut total, mut of_model) = (f64::MIN_POSITIVE, 0.0);
        for &(gun, share) in &shares.0 {
            let mut guesses = sources.guesses(gun, approach);
            let shot = is_contest_due.then(|| mixture.virtual_shot(&guesses, approach)).flatten();
            mixture.virtual_shots.extend(shot.map(|(pass, _)| VirtualShot { gun, pass }));
            share_out(&mut guesses, share);
            guesses.retain(|guess| guess.weight > NEGLIGIBLE);
            total += if guesses.is_empty() { 0.0 } else { share };
            of_model += if guesses.is_empty() || gun != VirtualGun::Model { 0.0 } else { share };
            mixture.guesses.append(&mut guesses);
        }
        if mixture.guesses.is_empty() {
            // No other source has anything to go by yet.
            mixture.guesses = sources.guesses(VirtualGun::Simple, approach);
        }
        if mixture.guesses.is_empty() {
            mixture.guesses = sources::steady(sources.known, approach.time);
        }
        mixture.model_weight = of_model / total;
        share_out(&mut mixture.guesses, 1.0);
        mixture
    }

    /// One that costs next to nothing.
    pub fn steady(known: &'a Known<'a>, approach: &Approach) -> Self {
        let guesses = sources::steady(known, approach.time + known.history.age);
        Self { known, guesses, model_weight: 0.0, virtual_shots: Vec::new() }
    }

    fn weigh<'b>(&self, guesses: &[Guess], approach: &'b Approach) -> (Gun<'b>, Vec<Gaussian>) {
        let Known { body, problem, work, .. } = self.known;
        work.charge(WEIGHING_WORK * guesses.len() as u64);
        let gun = Gun::new(approach, body.up, problem.longest_flight(), problem.forecast_radius());
        let gaussians = gun.gaussians(guesses);
        (gun, gaussians)
    }

    /// The best straight shot at these guesses, and the weight that it hits.
    fn virtual_shot(&self, guesses: &[Guess], approach: &Approach) -> Option<(Pass, f64)> {
        let (gun, gaussians) = self.weigh(guesses, approach);
        let (direction, _) = targeting::peaks(&gaussians, None, 1).pop()?;
        let (_, (time, point)) = meeting(&gun, &gaussians, direction);
        let pass = Pass {
            time: self.known.history.learnt.as_ref()?.now + time,
            point: self.known.problem.target.position + point,
            direction: gun.in_game(direction),
            slowness: approach.slowness,
        };
        Some((pass, targeting::true_chance(&gaussians, direction)))
    }

    /// For the world to score, if a contest is due.
    pub fn into_contest(self, approach: &Approach) -> Option<Contest> {
        (!self.virtual_shots.is_empty()).then_some(())?;
        let (pooled, fraction) = self.virtual_shot(&self.guesses, &approach.later(self.known.history.age))?;
        Some(Contest { pooled, claim: self.claim(fraction), shots: self.virtual_shots })
    }

    fn path(&self, points: impl IntoIterator<Item = Point>) -> Path {
        Path::through(points).aged(self.known.history.age)
    }

    pub fn likeliest(&self, approach: &Approach, previous: Option<DVec3>) -> Candidate {
        self.candidates(approach, previous, 1, f64::NEG_INFINITY).next().expect("there is always a candidate")
    }

    /// The best, and up to `most` in all whose merit is above `least`. `previous` is the direction in which the last
    /// answer would come in.
    pub fn candidates(
        &self,
        approach: &Approach,
        previous: Option<DVec3>,
        most: usize,
        least: f64,
    ) -> impl Iterator<Item = Candidate> {
        let approach = approach.later(self.known.history.age);
        let (gun, gaussians) = self.weigh(&self.guesses, &approach);
        let peaks = targeting::peaks(&gaussians, previous.map(|previous| gun.own(previous)), most);
        // Where no straight shot meets the likeliest guesses, the real one still may. If it cannot, that is the answer.
        let is_met = |index: &usize| gaussians.binary_search_by_key(index, |gaussian| gaussian.guess).is_ok();
        let unmet =
            || (0..self.guesses.len()).filter(|index| !is_met(index)).map(|index| &self.guesses[index]);
        let weight: f64 = unmet().map(|guess| guess.weight).sum();
        let heaviest = unmet().max_by(|one, other| one.weight.total_cmp(&other.weight));
        let first = heaviest.filter(|_| weight > 0.5 || peaks.is_empty());
        // It is as hard to hit, for its weight, as those that are met.
        let merit = peaks.first().map_or(0.0, |peak| f64::from(peak.1) * weight / (1.0 - weight));
        let first = first.map(|guess| Candidate { path: self.path(guess.points.clone()), merit });
        let is_first = usize::from(first.is_none());
        let worthy = peaks
            .into_iter()
            .enumerate()
            .filter(|(place, peak)| *place < is_first || f64::from(peak.1) > least);
        let meetings: Vec<_> = worthy.map(|(_, peak)| (meeting(&gun, &gaussians, peak.0), peak.1)).collect();
        // Each path is swept through the level, so only when it is asked for.
        let candidate = move |((guess, met), merit): ((usize, Point), f32)| Candidate {
            path: self.clear_path(bent(&self.guesses[guess], met, approach.origin), met.0),
            merit: merit.into(),
        };
        first.into_iter().chain(meetings.into_iter().map(candidate)).take(most)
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
        let (gun, gaussians) = self.weigh(&self.guesses, &approach);
        self.calibrated(targeting::true_chance(&gaussians, gun.own(approach.direction)))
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

/// The index of the guess that a direction is likeliest to hit, and where the shot is as it passes the guesses.
fn meeting(gun: &Gun<'_>, gaussians: &[Gaussian], direction: Vec3A) -> (usize, Point) {
    let (mut likeliest, mut total, mut ranges) = ((0, 0.0), f64::MIN_POSITIVE, 0.0);
    for gaussian in gaussians {
        let chance = f64::from(gaussian.chance(direction));
        likeliest = if chance > likeliest.1 { (gaussian.guess, chance) } else { likeliest };
        (total, ranges) = (total + chance, ranges + chance * gaussian.range);
    }
    let (Approach { origin, slowness, launch_time, .. }, range) = (gun.approach, ranges / total);
    (likeliest.0, (launch_time + slowness * range, origin + gun.in_game(direction) * range))
}

/// The guess, bent so that the shot from `origin` that passes through this point hits it dead centre.
fn bent(guess: &Guess, (time, point): Point, origin: DVec3) -> Vec<Point> {
    // A smaller shift is the rounding of the direction, and would only spoil an exact guess.
    let shift = Some(point - guess.at(time)).filter(|shift| shift.length() > 1e-6 * point.distance(origin));
    let drift = shift.map(|shift| shift / time).filter(|drift| drift.is_finite());
    guess.points.iter().map(|&(time, point)| (time, point + drift.unwrap_or_default() * time)).collect()
}
