//! Tries every rule with ever more forces, and chooses the simplest spec that fits.

use leadshot_aim::WorkBudget;
use leadshot_engine::proto::ProjectileSpec;
use rayon::prelude::*;

use super::candidate::{Candidate, MAX_SPEED, SPEED};
use super::clock::Clock;
use super::fit::{Fit, Guess, Miss};
use super::flights::Log;
use super::forces::{parabola, rarer_fits, usual_fits};
use super::late_start::lateness;
use super::noise::noise;
use super::planet::with_largest_radius;
use super::rivals::{Comparison, Doubt, Rivals};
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
/// Among the rarer forces, rules are tried only with those whose smooth miss is within this many times the best.
const NEARLY_THE_BEST: f64 = 4.0;
/// Units of work for one rule with one set of forces, and for comparing the specs that fit.
const RULE_WORK: u64 = 10_000_000;
const COMPARISON_WORK: u64 = 10 * RULE_WORK;

/// What the user says, which is then not fitted.
#[derive(Clone, Copy)]
pub struct Known {
    pub speed: Option<f64>,
    pub tick: Option<f64>,
    pub tolerance: Option<f64>,
    /// Seconds from each launch to the first sample.
    pub start: Option<f64>,
    /// One of [`Rule::names`].
    pub rule: Option<&'static str>,
}

pub struct Calibration {
    /// The samples that were fitted.
    pub log: Log,
    /// The worst miss that counts as a fit.
    pub tolerance: f64,
    /// The chosen spec's worst miss or, if none fits, the closest one's.
    pub miss: Miss,
    pub rule: Rule,
    /// Seconds from each launch to the first sample.
    pub start: f64,
    candidate: Candidate,
    /// The worst miss of the best parabola.
    pub parabola: f64,
    pub verdict: Verdict,
}

pub enum Verdict {
    Fits(Box<ProjectileSpec>, Rivals),
    /// Several specs fit, and would aim differently.
    Undecided(Doubt),
    /// They would fit if each had its own muzzle speed, from the first of these to the second.
    UnequalSpeeds(f64, f64),
    NoFit,
}

/// `None` if not even a parabola can be flown, as its speed would be beyond any request's.
pub fn calibrate(log: &Log, known: Known) -> Option<Calibration> {
    let (clock, log) = Clock::of(log, known.tick);
    let usual = TOLERANCE_IN_NOISE * noise(&log) + TOLERANCE_FOR_DRIFT * log.magnitude;
    let tolerance = known.tolerance.unwrap_or(usual.min(MAX_TOLERANCE * log.reach()));
    let mut rules = Rule::all(&clock, known.tick);
    rules.retain(|rule| known.rule.is_none_or(|name| rule.name() == name));
    let search = |start: f64| {
        let log = log.clone().thinned().delayed(start);
        Search { log, rules: rules.clone(), known, tolerance }.run(start)
    };
    let (as_logged, smooth) = search(known.start.unwrap_or(0.0))?;
    let ticks: Vec<_> = known.tick.or(clock.period).into_iter().chain(clock.other_ticks()).collect();
    let work = WorkBudget::new(COMPARISON_WORK, &|| None);
    let start = known.start.is_none().then(|| lateness(&as_logged.log, &smooth, &ticks, tolerance, &work));
    let Some((late, _)) = start.flatten().and_then(search).filter(|late| late.0.fits()) else {
        return Some(as_logged);
    };
    if !as_logged.fits() {
        return Some(late);
    }
    // A barrel as long as a tick's flight also starts each flight that far from a common point.
    let (comparison, specs) =
        (Comparison { log: &late.log, tolerance, work: &work }, [as_logged.candidate, late.candidate]);
    Some(match comparison.distance(&specs[0], &specs[1]) {
        Some(distance) if comparison.is_too_far(distance) => {
            let doubt = Doubt::Start(specs.map(|spec| spec.description()), late.start);
            Calibration { verdict: Verdict::Undecided(doubt), ..as_logged }
        }
        _ => as_logged,
    })
}

impl Calibration {
    fn fits(&self) -> bool {
        matches!(self.verdict, Verdict::Fits(..) | Verdict::Undecided(_))
    }
}

struct Search {
    log: Log,
    rules: Vec<Rule>,
    known: Known,
    tolerance: f64,
}

impl Search {
    /// Also gives the best smooth fit.
    fn run(self, start: f64) -> Option<(Calibration, Fit)> {
        let any_parabola = parabola(&self.log)?;
        let parabola = self.fit(&any_parabola, Rule::SMOOTH)?;
        let mut smooth = usual_fits(&self.log, &any_parabola);
        // A rule changes a flight only a little, so it cannot mend forces that are far off.
        let mut fits = self.fits(&smooth, self.tolerance.max(MAX_TOLERANCE * self.log.reach()));
        if !fits.iter().chain(&smooth).any(|fit| self.is_close(fit)) {
            let rarer = rarer_fits(&self.log, &any_parabola);
            let least = Fit::best(&rarer).map_or(0.0, |best| best.worst.distance);
            fits.extend(self.fits(
                &rarer,
                self.tolerance.max((NEARLY_THE_BEST * least).min(MAX_TOLERANCE * self.log.reach())),
            ));
            smooth.extend(rarer);
        }
        let best_smooth = Fit::best(smooth.iter().chain([&any_parabola]))?.clone();
        let closest = Fit::best(fits.iter().chain([&parabola]))?.clone();
        fits.retain(|fit| self.is_close(fit) && fit.is_as_good_as(&closest, CHI_SQUARE, &self.log));

        let (fit, verdict) = self.simplest(fits).unwrap_or_else(|| {
            let speeds = || best_smooth.guess.speeds();
            let unequal =
                Verdict::UnequalSpeeds(speeds().fold(f64::MAX, f64::min), speeds().fold(0.0, f64::max));
            (closest, if self.is_close(&best_smooth) { unequal } else { Verdict::NoFit })
        });
        let (miss, candidate, parabola) = (fit.worst, fit.guess.candidate, parabola.worst.distance);
        let Self { log, tolerance, .. } = self;
        Some((
            Calibration { log, tolerance, miss, rule: candidate.rule, start, candidate, parabola, verdict },
            best_smooth,
        ))
    }

    fn is_close(&self, fit: &Fit) -> bool {
        fit.worst.distance <= self.tolerance
    }

    /// Every rule's fit with each set of forces that misses by no more than `hopeless`, until more forces have
    /// nothing left to explain. Then with any other forces that explain the flights as well.
    fn fits(&self, smooth: &[Fit], hopeless: f64) -> Vec<Fit> {
        let Some(best_smooth) = Fit::best(smooth) else { return Vec::new() };
        // The smooth fits have one more degree of freedom for each flight.
        let chi_square = CHI_SQUARE + self.log.flights.len() as f64;
        let explains =
            |fit: &Fit| self.is_close(fit) && fit.is_as_good_as(best_smooth, chi_square, &self.log);
        let (mut fits, mut enough) = (Vec::new(), Vec::<&Guess>::new());
        for forces in smooth {
            let is_worth_trying = match enough[..] {
                [] => forces.worst.distance <= hopeless,
                _ => explains(forces) && !enough.iter().any(|simpler| forces.guess.includes(simpler)),
            };
            if is_worth_trying {
                let found: Vec<_> =
                    self.rules.par_iter().filter_map(|&rule| self.fit(forces, rule)).collect();
                enough.extend(Fit::best(&found).is_some_and(explains).then_some(&forces.guess));
                fits.extend(found);
            }
        }
        if fits.is_empty() { self.fit(best_smooth, Rule::SMOOTH).into_iter().collect() } else { fits }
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
        let rivals = with_work(COMPARISON_WORK, |work| {
            Comparison { log: &self.log, tolerance: self.tolerance, work }.rivals(
                chosen,
                others,
                self.known.speed.is_some(),
            )
        });
        let spec = with_largest_radius(chosen.fit.guess.candidate, &self.log).spec();
        Some((
            chosen.fit.clone(),
            rivals.map_or_else(Verdict::Undecided, |rivals| Verdict::Fits(Box::new(spec), rivals)),
        ))
    }
}

fn with_work<T>(units: u64, job: impl FnOnce(&WorkBudget<'_>) -> T) -> T {
    job(&WorkBudget::new(units, &|| None))
}
