//! Joins the legs of a projectile that rebounds.

use glam::DVec3;

use super::by_engine::{ByEngine, Contacts};
use super::caster::{ShapeCaster, Waypoint};
use crate::context::{Aim, LaunchFrame};
use crate::flight::{Curve, Flight, Impact, Leg, Legs, Start};
use crate::mount::Muzzle;
use crate::problem::Bounce;
use crate::scene::{Contact, Piece};

/// Seconds. An integrated leg is first flown for this long, and then for four times as long, and so on.
const FIRST_LOOK: f64 = 2.0;
/// A flight is not followed past a bounce once its steps take up this much, which is about 32,000 ticks.
const MOST_BYTES: usize = 2 << 20;

/// Where a leg ends.
#[derive(Clone, Copy)]
pub struct LegEnd<'a> {
    /// Seconds after the leg's start.
    pub time: f64,
    pub normal: DVec3,
    pub piece: Piece<'a>,
    /// Of the projectile's centre, from the pivot.
    pub position: DVec3,
}

/// Flies a shot up to `until`. `meet` is given the legs that have been flown and the next, and says what ends that.
pub fn join<'a>(
    frame: &LaunchFrame<'a>,
    aim: &Aim,
    until: f64,
    tolerance: f64,
    contacts: Contacts<'_, 'a>,
    mut meet: impl FnMut(&Legs<'a>, &Leg<'a>) -> Option<LegEnd<'a>>,
) -> Legs<'a> {
    let (problem, pivot) = (frame.problem, frame.pivot());
    let bounce = problem.projectile.bounce.as_deref().unwrap_or(&Bounce::NEVER);
    // Each bounce magnifies the errors before it.
    let tolerance = tolerance / (4.0 * (1 + bounce.count) as f64);
    let flight = &problem.projectile.flight;
    let mut start = frame.start(aim.speed, aim.direction);
    let mut flown = Legs::default();
    while frame.work.charge(4) || flown.legs.is_empty() {
        let left = until - start.age;
        if flown.legs.iter().map(|leg| leg.curve.step_bytes()).sum::<usize>() > MOST_BYTES {
            let (origin, curve) = (start.origin, Curve::unknown());
            flown.legs.push(Leg { start: start.age, length: left, origin, curve, tail: Vec::new() });
            break;
        }
        let mut length = if let Flight::Linear(_) = flight { left } else { left.min(FIRST_LOOK) };
        let (leg, meeting) = loop {
            let leg = Leg {
                start: start.age,
                length,
                origin: start.origin,
                curve: flight.fly(start, frame.guidance(aim), length, tolerance, frame.work),
                tail: Vec::new(),
            };
            match meet(&flown, &leg) {
                None if length < left && leg.curve.known_until() >= length => length = left.min(4.0 * length),
                meeting => break (leg, meeting),
            }
        };
        let Some(LegEnd { time, normal, piece, position }) = meeting else {
            flown.legs.push(leg);
            break;
        };
        let (velocity, resumed) = leg.curve.interrupt(time);
        let age = start.age + time;
        let fraction = Some(if until > 0.0 { (age / until).min(1.0) } else { 0.0 });
        let gap = ShapeCaster::new(problem, frame.work).map_or(0.0, |caster| 2.0 * caster.skin);
        let contact = Contact { fraction, time: age, position: pivot + position, normal, piece, gap };
        if flown.bounces.len() == bounce.count || piece.is_friendly() || !piece.is_still() {
            flown.legs.push(Leg { length: time, ..leg });
            flown.stop = Some(contact);
            break;
        }
        flown.bounces.push(contact);
        let (radius, Bounce { restitution, slide, .. }) = (problem.projectile.radius, *bounce);
        let impact = Impact { position: position - leg.origin, normal, radius, restitution, slide };
        let mut leg = Leg { length: time, ..leg };
        let by_engine = ByEngine { frame, aim, start, impact, piece, contacts };
        let rebound = by_engine.bounce(&mut leg, &mut flown.is_doubtful);
        let across = normal * velocity.dot(normal);
        let turned = (velocity - across) * slide + normal * (across.length() * restitution);
        let (age, origin) = leg.tail.last().copied().unwrap_or((start.age + resumed, position));
        start = Start { muzzle: Muzzle::moving_at(rebound.unwrap_or(turned)), age, origin, ..start };
        flown.legs.push(leg);
        if start.age >= until {
            break;
        }
    }
    flown
}

/// The true curve.
#[inline(never)]
pub fn fly<'a>(frame: &LaunchFrame<'a>, aim: &Aim, until: f64, tolerance: f64) -> Curve<'a> {
    let caster = ShapeCaster::new(frame.problem, frame.work);
    let meet = |flown: &Legs<'a>, leg: &Leg<'a>| {
        let caster = caster.as_ref()?;
        // An engine's own bounce ends clear of the surface.
        let last =
            flown.bounces.last().filter(|_| flown.legs.last().is_some_and(|last| last.tail.is_empty()));
        let (hop, swept) =
            (last.and_then(|last| falls_back(frame, caster, last, leg)), sweep(frame, caster, leg));
        let comes_first = |swept: &LegEnd<'_>| {
            hop.is_none_or(|hop| swept.time < hop.time && swept.normal.dot(hop.normal) < 0.99)
        };
        swept.filter(comes_first).or(hop)
    };
    let contacts = caster.as_ref().map_or(Contacts::ByEngine, Contacts::Checked);
    Curve::joined(join(frame, aim, until, tolerance, contacts, meet), until)
}

/// A hop that is too low for a sweep to see.
fn falls_back<'a>(
    frame: &LaunchFrame<'a>,
    caster: &ShapeCaster<'a>,
    last: &Contact<'a>,
    leg: &Leg<'a>,
) -> Option<LegEnd<'a>> {
    let flight = &frame.problem.projectile.flight;
    let pull = flight.pull_at(last.position);
    let look = (16.0 * caster.skin / pull).sqrt().min(leg.length);
    let (rise, height) =
        (leg.curve.velocity(0.0).dot(last.normal).max(0.0), leg.curve.at(look).dot(last.normal));
    let time = look * rise / (rise - height / look);
    let Contact { normal, piece, .. } = *last;
    let (position, near) = (leg.at(leg.start + time), frame.problem.projectile.radius + 8.0 * caster.skin);
    // A wind can bring it back to that plane much later, and where the surface has ended.
    let is_low =
        [time / 2.0, time].iter().all(|&time| leg.curve.at(time).dot(normal).abs() <= 8.0 * caster.skin);
    (height < -caster.skin / 100.0 && is_low && caster.room_around(frame.pivot() + position, near) < near)
        .then_some(LegEnd { time, normal, piece, position })
}

/// A sweep stops a skin too deep, which the next leg would magnify. So Newton's method backs it out.
fn sweep<'a>(frame: &LaunchFrame<'a>, caster: &ShapeCaster<'a>, leg: &Leg<'a>) -> Option<LegEnd<'a>> {
    let (radius, origin) = (frame.problem.projectile.radius, frame.pivot() + leg.origin);
    let at = |time: f64| Waypoint {
        position: origin + leg.curve.at(time),
        time: frame.launch_time + leg.start + time,
    };
    let (fraction, piece) = caster.follow(&leg.curve, 1.0, radius, |fraction| at(fraction * leg.length))?;
    let nearest = |time: f64| piece.nearest_at(at(time).position, at(time).time);
    let mut time = fraction * leg.length;
    let mut normal = nearest(time).normal;
    for _ in 0..2 {
        // A thin shot may have crossed a triangle, whose other side then faces it.
        let (here, closing) = (nearest(time), -(leg.curve.velocity(time) - piece.velocity()).dot(normal));
        let step = (here.distance * here.normal.dot(normal) - radius) / closing;
        if closing > 0.0
            && (0.0..=leg.length).contains(&(time + step))
            && leg.curve.sag_between(time.min(time + step), time.max(time + step)) <= caster.skin
        {
            time += step;
            normal = Some(nearest(time).normal).filter(|new| new.dot(normal) > 0.99).unwrap_or(normal);
        }
    }
    Some(LegEnd { time, normal, piece, position: leg.origin + leg.curve.at(time) })
}
