//! Aims at the most valuable hitbox that can be hit: at its middle, or well inside what is left of it.
//!
//! Aim points and directions here are in the frame of the body.

use glam::{DVec2, DVec3};

use super::obstructions::Obstructions;
use super::outline::Outline;
use super::trials::Trials;
use crate::budget::SearchStop;
use crate::context::SolveContext;
use crate::fly::Ray;

/// Shots flown at the parts of one hitbox. Each that fails finds a new obstruction, and two or three are usual.
const MAX_FLIGHTS: u32 = 12;
/// When a shot fails unexpectedly, the places this near it are ruled out too. An outline is 2 wide.
const EXCLUSION_RADIUS: f64 = 0.15;
/// Units of work in placing a lattice on an outline, and in finding its deepest point.
const LATTICE_WORK: u64 = 300;

pub fn search(trials: &mut Trials<'_, '_>) -> Result<(), SearchStop> {
    let (context, hitboxes) = (trials.context, &trials.goal.body.hitboxes);
    let size = |index: usize| hitboxes[index].solid.farthest_from(hitboxes[index].solid.middle());
    let mut order: Vec<_> = (0..hitboxes.len()).filter(|&index| hitboxes[index].value > 0.0).collect();
    order.sort_by(|&one, &other| {
        hitboxes[other].value.total_cmp(&hitboxes[one].value).then_with(|| size(other).total_cmp(&size(one)))
    });
    if order.is_empty() {
        // A body of shields alone is still shot at, to say what blocks it.
        order.push(0);
    }
    let mut obstructions = Obstructions::new(trials, context, trials.goal.body.bound);
    let mut arrival = None;
    for equals in order.chunk_by(|&one, &other| hitboxes[one].value == hitboxes[other].value) {
        // The middle of any is a safer shot than the edge of the largest.
        for &index in equals {
            let middle = hitboxes[index].solid.middle();
            if is_settled(trials, index) {
                return Ok(());
            } else if arrival.is_some_and(|arrival| !middle_is_open(trials, &obstructions, index, arrival)) {
                continue;
            }
            let point = SolveContext {
                contact_distance: size(index) + trials.goal.body.reach,
                ..context.offset_by(middle)
            };
            let proposal = trials.propose(point)?;
            if proposal.shot().is_none() && trials.is_later_arc() {
                return Ok(());
            }
            let score = trials.fly(proposal.aim());
            if proposal.shot().is_some() && is_settled(trials, index) {
                return Ok(());
            }
            arrival.get_or_insert_with(|| Ray::new(point, proposal.aim()).arrival_on_body());
            obstructions.learn(trials, middle, proposal, &score, Some(index))?;
        }
        for &index in equals {
            search_outline(trials, &mut obstructions, index, arrival.expect("a middle was tried"))?;
        }
    }
    Ok(())
}

/// Whether a hit is in hand that does as much as a touch of this hitbox would.
fn is_settled(trials: &Trials<'_, '_>, index: usize) -> bool {
    trials.best.is_some() && trials.damage() >= trials.goal.of_reaching(index)
}

fn outline<'g>(trials: &Trials<'g, '_>, index: usize, arrival: DVec3) -> Outline<'g> {
    let body = &trials.goal.body;
    Outline::new(&body.hitboxes[index].solid, body.reach, arrival, trials.context.problem.plane.as_deref())
}

/// The middle may lie inside something, so what counts is the point at which a shot at it touches.
fn middle_is_open(
    trials: &Trials<'_, '_>,
    obstructions: &Obstructions<'_, '_>,
    index: usize,
    arrival: DVec3,
) -> bool {
    let touch = outline(trials, index, arrival).touch(DVec2::ZERO);
    touch.is_none_or(|touch| obstructions.allow(touch, Some(index)))
}

fn search_outline<'a>(
    trials: &mut Trials<'_, 'a>,
    obstructions: &mut Obstructions<'_, 'a>,
    index: usize,
    arrival: DVec3,
) -> Result<(), SearchStop> {
    let (context, outline) = (trials.context, outline(trials, index, arrival));
    if is_settled(trials, index) || obstructions.hide_all(&outline.corners(), Some(index)) {
        return Ok(());
    }
    let mut lattice = outline.lattice();
    for flights in 0..MAX_FLIGHTS {
        if flights > 0 && trials.is_hopeless() {
            break;
        }
        let is_open = |touch| obstructions.allow(touch, Some(index));
        lattice.close(|_, touch| !is_open(touch));
        let Some(deepest) = lattice.deepest().filter(|_| context.work.charge(LATTICE_WORK)) else { break };
        let place = outline.centred(deepest, is_open);
        let touch = outline.touch(place).expect("an open place is on the solid");
        let proposal = trials.propose(context.offset_by(touch))?;
        let score = trials.fly(proposal.aim());
        if is_settled(trials, index) {
            break;
        }
        obstructions.learn(trials, touch, proposal, &score, Some(index))?;
        if obstructions.allow(touch, Some(index)) {
            lattice.close(|other, _| other == deepest || other.distance(place) <= EXCLUSION_RADIUS);
        }
    }
    Ok(())
}
