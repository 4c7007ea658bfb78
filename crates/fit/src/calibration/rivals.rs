//! What the flights could not tell apart from the chosen spec, and whether that matters.

use std::collections::HashSet;

use glam::DVec3;
use leadshot_aim::{WorkBudget, direction_of};

use super::candidate::{Candidate, LINEAR_DRAG, MAX_SPEED, QUADRATIC_DRAG, SPEED};
use super::flights::Log;
use super::rounding::Rounded;

/// Degrees, for the shots by which two specs are compared.
const ELEVATIONS: [f64; 3] = [0.0, 30.0, 60.0];
/// In tolerances. Flights at elevations far apart leave two rules at most about half this far apart.
const TOO_FAR_APART: f64 = 10.0;
/// A muzzle speed is taken for the game's only if any other needs this many more digits.
const ROUNDER: usize = 2;
/// A speed is told from another if it is this many times as high.
const FASTER: f64 = 1.005;

/// Other rules that fit as well, and would aim about the same.
#[derive(Default)]
pub struct Rivals {
    pub names: Vec<&'static str>,
    /// The farthest that any is from the chosen spec, at twice the log's duration.
    pub distance: f64,
}

/// Why the flights do not decide on a spec.
pub enum Doubt {
    /// The two that are described are this far apart on a flight twice as long.
    Rule([String; 2], f64),
    /// The two that are described fly the same, from these muzzle speeds.
    Speed([String; 2], [f64; 2]),
    /// A faster launch that a cap cuts at once to this speed would leave the same flights.
    Cap(f64),
    /// They fit the first that is described as they stand, and the second if they start so many seconds late.
    Start([String; 2], f64),
}

pub struct Comparison<'a> {
    pub log: &'a Log,
    pub tolerance: f64,
    pub work: &'a WorkBudget<'a>,
}

impl Comparison<'_> {
    pub fn rivals(&self, chosen: &Rounded, others: &[Rounded], knows_speed: bool) -> Result<Rivals, Doubt> {
        let own = chosen.fit.guess.candidate;
        let described = |other: &Candidate| [own.description(), other.description()];
        let distances: Vec<_> = others
            .iter()
            .filter_map(|other| Some((other, self.distance(&own, &other.fit.guess.candidate)?)))
            .collect();
        if let Some((other, distance)) = distances.iter().find(|other| self.is_too_far(other.1)) {
            return Err(Doubt::Rule(described(&other.fit.guess.candidate), *distance));
        }
        let [speed, cap] = [SPEED, MAX_SPEED].map(|place| own.constants[place]);
        let has_drag = [LINEAR_DRAG, QUADRATIC_DRAG].iter().any(|&place| own.constants[place] > 0.0);
        let is_outrun = self.log.top_speed().max(cap) > FASTER * speed;
        if !knows_speed && (cap > 0.0 && speed > FASTER * cap || own.rule.moves_first(has_drag) && !is_outrun)
        {
            return Err(Doubt::Cap(if cap > 0.0 { cap } else { speed }));
        }
        let as_round = others.iter().filter(|other| other.digits < chosen.digits + ROUNDER);
        let differs = |other: &Candidate| {
            self.is_too_far((other.constants[SPEED] - speed).abs() * 2.0 * self.log.duration())
        };
        if let Some(other) = as_round.map(|other| other.fit.guess.candidate).find(differs) {
            return Err(Doubt::Speed(described(&other), [speed, other.constants[SPEED]]));
        }
        let mut named = HashSet::from([own.rule.name()]);
        let names = distances.iter().map(|other| other.0.fit.guess.candidate.rule.name());
        Ok(Rivals {
            names: names.filter(|name| named.insert(name)).collect(),
            distance: distances.iter().map(|other| other.1).fold(0.0, f64::max),
        })
    }

    pub fn is_too_far(&self, distance: f64) -> bool {
        distance > TOO_FAR_APART * self.tolerance
    }

    /// The farthest apart that the two are after twice the log's duration, fired the same way.
    pub fn distance(&self, one: &Candidate, other: &Candidate) -> Option<f64> {
        let (up, muzzle) = (direction_of(-one.gravity()).unwrap_or(DVec3::Y), self.log.flights[0].start);
        let (ahead, aside) = up.any_orthonormal_pair();
        let aims = ELEVATIONS.map(f64::to_radians).into_iter().zip([ahead, aside, -ahead]);
        let end =
            |spec: &Candidate, aim| Some(spec.fly(muzzle, aim, &[2.0 * self.log.duration()], self.work)?[0]);
        aims.map(|(elevation, bearing)| bearing * elevation.cos() + up * elevation.sin())
            .try_fold(0.0, |farthest: f64, aim| Some(farthest.max(end(one, aim)?.distance(end(other, aim)?))))
    }
}
