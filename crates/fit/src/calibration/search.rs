//! Tries every rule with ever more forces, and chooses the simplest spec that fits.

use leadshot_aim::WorkBudget;
use leadshot_engine::proto::ProjectileSpec;
use rayon::prelude::*;

use super::candidate::{MAX_SPEED, SPEED};
use super::clock::Clock;
use super::fit::{Fit, Guess, Miss};
use super::flights::Log;
use super::forces::smooth_fits;
use super::noise::noise;
use super::rivals::Rivals;
use super::rounding::rounded;
use super::rules::Rule;

/// The worst of a few thousand samples is within this many times the noise.
const TOLERANCE_IN_NOISE: f64 = 4.0;
/// What a 32-bit engine's rounding builds up to in a long flight, as a fraction of the largest coordinate.
const TOLERANCE_FOR_DRIFT: f64 = 3e-5;
/// A miss of more than this fraction of the reach is no fit, however noisy the log.
const MAX_TOLERANCE: f64 = 0.01;
/// For the test between two rules. Chance exceeds it one time in a thousand, with 4 degrees of freedom.
const CHI_SQUARE: f64 = 18.5;
/// A speed cap can hide the muzzle speed, so a second fit starts from this multiple of the cap.
const OVER_THE_CAP: f64 = 1.25;
/// Launches under this fraction of the known muzzle speed suggest a cap, as one tick's drag does not slow
/// them so much.
const CUT: f64 = 0.99;
/// Units of work for one rule with one set of forces, and for the smooth fits together.
const RULE_WORK: u64 = 10_000_000;
const SMOOTH_WORK: u64 = 10 * RULE_WORK;

/// What the user says, which is then not fitted.
#[derive(Clone, Copy)]
pub struct Known {
    pub speed: Option<f64>,
    pub tick: Option<f64>,
    pub tolerance: Option<f64>,
}

pub struct Calibration {
    /// The samples that were fitted.
    pub log: Log,
    /// The worst miss that counts as a fit.
    pub tolerance: f64,
    /// The chosen spec's worst miss or, if none fits, the closest one's.
    pub miss: Miss,
    pub rule: Rule,
    /// The worst miss of the best parabola.
    pub parabola: f64,
    pub verdict: Verdict,
}

pub enum Verdict {
    Fits(Box<ProjectileSpec>, Rivals),
    /// They would fit if each had its own muzzle speed, from the first of these to the second.
    UnequalSpeeds(f64, f64),
    NoFit,
}

/// `None` if not even a parabola can be flown, as its speed would be beyond any request's.
pub fn calibrate(log: &Log, known: Known) -> Option<Calibration> {
    let (clock, log) = Clock::of(log, known.tick);
    let usual = TOLERANCE_IN_NOISE * noise(&log) + TOLERANCE_FOR_DRIFT * log.magnitude;
    let tolerance = known.tolerance.unwrap_or(usual.min(MAX_TOLERANCE * log.reach()));
    let search = Search { log: log.thinned(), rules: Rule::all(&clock, known.tick), known, tolerance };

    let smooth = with_work(SMOOTH_WORK, |work| smooth_fits(&search.log, work));
    let (parabola, best_smooth) = (smooth.first()?, Fit::best(&smooth)?);
    let parabola = search.fit(parabola, Rule::SMOOTH)?;
    let mut fits = search.fits(&smooth, best_smooth);
    let closest = Fit::best(fits.iter().chain([&parabola]))?.clone();
    fits.retain(|fit| search.is_close(fit) && fit.is_as_good_as(&closest, CHI_SQUARE, &search.log));

    let (fit, verdict) = search.simplest(fits).unwrap_or_else(|| {
        let speeds = || best_smooth.guess.speeds();
        let unequal = Verdict::UnequalSpeeds(speeds().fold(f64::MAX, f64::min), speeds().fold(0.0, f64::max));
        (closest, if search.is_close(best_smooth) { unequal } else { Verdict::NoFit })
    });
    let (miss, rule) = (fit.worst, fit.guess.candidate.rule);
    Some(Calibration { log: search.log, tolerance, miss, rule, parabola: parabola.worst.distance, verdict })
}

struct Search {
    log: Log,
    rules: Vec<Rule>,
    known: Known,
    tolerance: f64,
}

impl Search {
    fn is_close(&self, fit: &Fit) -> bool {
        fit.worst.distance <= self.tolerance
    }

    /// Every rule's fit with each set of forces in turn, until more forces have nothing left to explain.
    fn fits(&self, smooth: &[Fit], best_smooth: &Fit) -> Vec<Fit> {
        // A rule changes a flight only a little, so it cannot mend forces that are far off.
        let hopeless = self.tolerance.max(MAX_TOLERANCE * self.log.reach());
        let hopeful = |fit: &&Fit| fit.worst.distance <= hopeless || std::ptr::eq(*fit, best_smooth);
        // The smooth fits have one more degree of freedom for each flight.
        let chi_square = CHI_SQUARE + self.log.flights.len() as f64;
        let mut fits = Vec::new();
        for forces in smooth.iter().filter(hopeful) {
            fits.par_extend(self.rules.par_iter().filter_map(|&rule| self.fit(forces, rule)));
            if Fit::best(&fits).is_some_and(|fit| {
                self.is_close(fit) && fit.is_as_good_as(best_smooth, chi_square, &self.log)
            }) {
                break;
            }
        }
        fits
    }

    fn fit(&self, smooth: &Fit, rule: Rule) -> Option<Fit> {
        let mut starts = vec![smooth.guess.at_one_speed(rule, self.known.speed)];
        let has_cap = smooth.guess.free.contains(&MAX_SPEED);
        // A cap that only cuts the launch leaves no mark on the flights, but they are slower than the known speed.
        if has_cap
            || self.known.speed.is_some_and(|speed| smooth.guess.speeds().all(|seen| seen < CUT * speed))
        {
            let mut capped_at_once: Guess = starts[0].clone();
            capped_at_once.free.extend((!has_cap).then_some(MAX_SPEED));
            let constants = &mut capped_at_once.candidate.constants;
            constants[MAX_SPEED] = self.log.top_speed();
            constants[SPEED] = self.known.speed.unwrap_or(OVER_THE_CAP * constants[MAX_SPEED]);
            starts.push(capped_at_once);
        }
        let fit = |start: &Guess| with_work(RULE_WORK, |work| start.fit(&self.log, work));
        Fit::best(&starts.iter().filter_map(fit).collect::<Vec<_>>()).cloned()
    }

    /// The one with the fewest digits, or the first of those.
    fn simplest(&self, fits: Vec<Fit>) -> Option<(Fit, Verdict)> {
        let round = |fit| with_work(RULE_WORK, |work| rounded(fit, &self.log, self.tolerance, work));
        let mut all: Vec<_> = fits.into_par_iter().map(round).collect();
        all.sort_by_key(|rounded| rounded.digits);
        let (chosen, others) = all.split_first()?;
        let others: Vec<_> = others.iter().map(|other| other.fit.guess.candidate).collect();
        let candidate = chosen.fit.guess.candidate;
        let mut rivals =
            with_work(SMOOTH_WORK, |work| Rivals::of(&candidate, &others, &self.log, self.tolerance, work));
        rivals.capped_launch = self.known.speed.is_none() && candidate.rule.moves_first();
        Some((chosen.fit.clone(), Verdict::Fits(Box::new(candidate.spec()), rivals)))
    }
}

fn with_work<T>(units: u64, job: impl FnOnce(&WorkBudget<'_>) -> T) -> T {
    job(&WorkBudget::new(units, &|| None))
}
