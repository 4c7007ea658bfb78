//! Aims at the floor or the wall whose blast does most damage.
//!
//! A surface's nearest point to the body bounds what a burst on it can do. So surfaces are taken best
//! first, and where that point is hidden, unsafe or shielded, the nearest one that is not is looked for.

use std::f64::consts::{PI, TAU};

use glam::DVec3;

use super::obstructions::Obstructions;
use super::surfaces::{Surface, near};
use super::trials::Trials;
use crate::budget::SearchStop;
use crate::context::SolveContext;
use crate::fly::{Occluders, Ray};
use crate::judge::{Blast, Body, Score};
use crate::roots::bisect;
use crate::scene::Contact;

/// How hard the search looks.
#[derive(Clone, Copy)]
struct Effort {
    /// The nearest this many are considered.
    surfaces: usize,
    /// Shots flown at them. Each that fails finds a new obstruction, and one or two are usual.
    flights: u32,
    /// A hidden point is searched around along this many, and then between the best two.
    bearings: u32,
    /// Under an ample limit, hidden points are searched around for one of so many parts of the iterations that are left.
    parts: u32,
}

const THOROUGH: Effort = Effort { surfaces: 48, flights: 12, bearings: 24, parts: 2 };
/// A forecast is too unsure for a narrow way to a far surface to be worth finding.
const FOR_A_FORECAST: Effort = Effort { surfaces: 24, flights: 6, bearings: 8, parts: 2 };
/// So it is for one of the many launch times of a wait.
const FOR_A_WAIT: Effort = Effort { surfaces: 16, flights: 4, bearings: 6, parts: 64 };
/// A surface must promise this much more than the shot in hand. The contract allows a tenth.
const WORTH_A_SHOT: f64 = 1.04;
/// In blast radii: how far out each bearing is tried, nearest first.
const RINGS: [f64; 7] = [0.08, 0.18, 0.3, 0.45, 0.62, 0.82, 1.05];
/// Halvings in finding a shadow's edge, and the best bearing along it.
const BISECTIONS: u32 = 3;
/// In blast radii. A burst is kept this far off a shadow's edge, so that it does not clip what casts it.
const MARGIN: f64 = 0.005;

struct BlastSearch<'s, 'g, 'a> {
    context: SolveContext<'a>,
    body: &'g Body<'a>,
    blast: &'g Blast<'a>,
    obstructions: &'s mut Obstructions<'g, 'a>,
    /// Where the body is about when the shot arrives, and when that is. Aim points are offsets from there.
    centre: DVec3,
    time: f64,
    bearings: u32,
    /// The work after which only a surface's nearest point is tried.
    last_work: u64,
    shields: Occluders<'a>,
}

/// A surface, the damage that is expected of its best point, and how much was known when that was found.
type Promise<'a> = (Surface<'a>, f64, Option<usize>);

pub fn search<'g, 'a>(trials: &mut Trials<'g, 'a>, blast: &'g Blast<'a>) -> Result<(), SearchStop> {
    let (context, body) = (trials.context, &trials.goal.body);
    let proposal = trials.propose(context.offset_by(DVec3::ZERO))?;
    if !context.problem.has_scene() || (proposal.shot().is_none() && trials.is_later_arc()) {
        return Ok(());
    }
    let (aim, reach) = (proposal.aim(), blast.splash.radius + body.bound);
    let (time, centre) = (aim.impact_time(), context.target_at(aim.impact_time()));
    let effort = match context.held_until {
        Some(_) => FOR_A_WAIT,
        None if context.problem.is_forecast() => FOR_A_FORECAST,
        None => THOROUGH,
    };
    let anchor = context.fixed_at(centre);
    let arrival = Ray::new(anchor, aim).arrival();
    let mut obstructions = Obstructions::new(trials, anchor, reach);
    let search = BlastSearch {
        context,
        body,
        blast,
        obstructions: &mut obstructions,
        centre,
        time,
        bearings: effort.bearings,
        last_work: context.work.used().saturating_add(trials.budget.ration(effort.parts)),
        shields: Occluders::default(),
    };
    let bound = |surface: Surface<'a>| (surface, search.unshielded(&surface), None);
    let mut promises: Vec<Promise<'a>> =
        near(context, centre, reach, time, arrival, effort.surfaces).into_iter().map(bound).collect();

    for flights in 0..effort.flights {
        if flights > 0 && trials.is_hopeless() {
            break;
        }
        let Some(best) = search.most_promising(&mut promises, trials)? else { break };
        let (surface, promised, _) = promises[best];
        let offset = surface.point - centre;
        let proposal = trials.propose(anchor.offset_by(offset))?;
        let (score, known) = (trials.fly(proposal.aim()), search.obstructions.count());
        if trials.damage() * WORTH_A_SHOT < promised {
            // A shot that burst where it was meant to met no obstruction.
            let astray = |contact: &Contact<'_>| {
                contact.position.distance(surface.point) > MARGIN * blast.splash.radius
            };
            search.obstructions.learn(
                trials,
                offset,
                proposal,
                &Score { contact: score.contact.filter(astray), ..score },
                None,
            )?;
        }
        if search.obstructions.count() == known || (known > 0 && search.expected(&surface) >= promised) {
            promises.swap_remove(best);
        }
    }
    Ok(())
}

impl<'a> BlastSearch<'_, '_, 'a> {
    /// The index of the surface that promises most, if that is worth a shot. A promise is worked out
    /// again only when it comes to the top, since learning more seldom raises one.
    fn most_promising(
        &self,
        promises: &mut [Promise<'a>],
        trials: &Trials<'_, '_>,
    ) -> Result<Option<usize>, SearchStop> {
        let (known, least) = (Some(self.obstructions.count()), trials.damage() * WORTH_A_SHOT);
        loop {
            let top = promises.iter_mut().enumerate().max_by(|one, other| one.1.1.total_cmp(&other.1.1));
            let Some((index, top)) = top.filter(|(_, top)| top.1 > least) else { return Ok(None) };
            if top.2 == known {
                return Ok(Some(index));
            }
            let (surface, damage) = self.best_point(&top.0, least, trials)?;
            *top = (surface, damage, known);
        }
    }

    fn time_at(&self, point: DVec3) -> f64 {
        self.obstructions.impact_time(point - self.centre).unwrap_or(self.time)
    }

    fn touching(&self, surface: &Surface<'a>, point: DVec3) -> Surface<'a> {
        self.context.work.charge(4);
        surface.nearest_to(point, self.time_at(point), self.context.problem.projectile.radius)
    }

    fn unshielded(&self, surface: &Surface<'_>) -> f64 {
        let time = self.time_at(surface.point);
        self.blast.splash.falloff(self.body.nearest(surface.point - self.context.target_at(time), time).0)
    }

    fn expected(&self, surface: &Surface<'_>) -> f64 {
        // Just off the surface, so that it does not hide or shield its own point.
        let (point, time) = (
            surface.point + surface.normal * self.context.problem.limits.tolerance,
            self.time_at(surface.point),
        );
        // The cheapest tests first.
        let is_shielded = |nearest| {
            self.obstructions.hide(point - self.centre, None)
                || !self.blast.reaches(point, nearest, time, &self.shields)
        };
        let damage =
            self.blast.damage_unless(self.body, self.context.target_at(time), point, time, is_shielded);
        let is_open = damage > 0.0
            && self.obstructions.allow(point - self.centre, None)
            && self
                .blast
                .endangered(point, surface.normal, time, &self.obstructions.shields_of_friends)
                .is_none();
        if is_open { damage } else { 0.0 }
    }

    /// The point of a surface that is expected to do most damage. One that does no more than `least` may be passed over.
    fn best_point(
        &self,
        surface: &Surface<'a>,
        least: f64,
        trials: &Trials<'_, '_>,
    ) -> Result<(Surface<'a>, f64), SearchStop> {
        trials.has_iterations()?;
        // Alternating projections between the surface and the body, which moves while the shot flies.
        let mut nearest = self.touching(surface, self.centre);
        for _ in 0..3 {
            let time = self.time_at(nearest.point);
            let centre = self.context.target_at(time);
            nearest = self.touching(surface, centre + self.body.nearest(nearest.point - centre, time).1);
        }
        let mut best = (nearest, self.expected(&nearest));
        if best.1 > 0.0 || self.context.work.used() > self.last_work {
            return Ok(best);
        }
        let (step, mut bearing) = (TAU / f64::from(self.bearings), 0.0);
        let mut try_bearing = |angle: f64, bearing: &mut f64| {
            if let Some(found) = self.first_open(&nearest, angle, best.1.max(least)) {
                (best, *bearing) = (found, angle);
            }
            trials.has_iterations()
        };
        if self.context.problem.plane.is_some() {
            // There a surface is a line.
            [0.0, PI].into_iter().try_for_each(|angle| try_bearing(angle, &mut bearing))?;
            return Ok(best);
        }
        (0..self.bearings).try_for_each(|index| try_bearing(step * f64::from(index), &mut bearing))?;
        for halvings in 1..=BISECTIONS as i32 - 1 {
            let around = bearing;
            [-1.0, 1.0].into_iter().try_for_each(|side| {
                try_bearing(around + side * step * 0.5_f64.powi(halvings), &mut bearing)
            })?;
        }
        Ok(best)
    }

    /// Going out from a hidden point along one bearing: the first that does damage, if that is above `least`.
    fn first_open(&self, from: &Surface<'a>, bearing: f64, least: f64) -> Option<(Surface<'a>, f64)> {
        let axes = self.context.problem.sideways(from.normal).into_iter().zip([bearing.cos(), bearing.sin()]);
        let way = axes.map(|(axis, part)| axis * part).sum::<DVec3>()
            * (self.blast.splash.radius + self.body.bound);
        let at = |distance: f64| self.touching(from, from.point + way * distance);
        let (mut hidden, mut last) = (0.0, from.point);
        for open in RINGS {
            let surface = at(open);
            // Past a surface's edge, every ring gives the same point.
            if std::mem::replace(&mut last, surface.point) == surface.point {
                break;
            } else if self.expected(&surface) > 0.0 {
                let [open, _] = bisect([open, hidden], BISECTIONS, |far| self.expected(&at(far)) > 0.0);
                let surface = at(open + MARGIN);
                return Some((surface, self.expected(&surface))).filter(|found| found.1 > least);
            } else if self.unshielded(&surface) <= least && open < 1.0 && self.unshielded(&surface) > 0.0 {
                break;
            }
            hidden = open;
        }
        None
    }
}
