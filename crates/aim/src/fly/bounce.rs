//! Joins the legs of a projectile that rebounds.

use glam::DVec3;

use super::caster::{ShapeCaster, Waypoint};
use crate::context::{Aim, LaunchFrame};
use crate::flight::{Curve, Flight, Leg, Legs, Start};
use crate::mount::Muzzle;
use crate::problem::Bounce;
use crate::scene::{Contact, Piece};

/// Seconds. An integrated leg is first flown for this long, and then for four times as long, and so on.
const FIRST_LOOK: f64 = 2.0;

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
    bounce: &Bounce,
    aim: &Aim,
    until: f64,
    mut meet: impl FnMut(&Legs<'a>, &Leg<'a>) -> Option<LegEnd<'a>>,
) -> Legs<'a> {
    let (problem, pivot) = (frame.problem, frame.pivot());
    // Each bounce magnifies the errors before it.
    let tolerance = problem.limits.tolerance / (4.0 * (1 + bounce.count) as f64);
    let flight = &problem.projectile.flight;
    let mut start = Start { muzzle: frame.muzzle(aim.speed), direction: aim.direction, age: 0.0 };
    let mut origin = problem.shooter.barrel_root(frame.launch_time, aim.direction);
    let mut flown = Legs::default();
    while frame.work.charge(4) || flown.legs.is_empty() {
        let left = until - start.age;
        let mut length = if let Flight::Linear(_) = flight { left } else { left.min(FIRST_LOOK) };
        let (leg, meeting) = loop {
            let leg = Leg {
                start: start.age,
                length,
                origin,
                curve: flight.resume(start, length, tolerance, frame.work),
            };
            match meet(&flown, &leg) {
                None if length < left && leg.curve.error().is_finite() => length = left.min(4.0 * length),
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
        flown.legs.push(Leg { length: time, ..leg });
        if flown.bounces.len() == bounce.count || piece.is_friendly() || piece.velocity() != DVec3::ZERO {
            flown.stop = Some(contact);
            break;
        }
        flown.bounces.push(contact);
        let across = normal * velocity.dot(normal);
        let rebound = (velocity - across) * bounce.slide + normal * (across.length() * bounce.restitution);
        (start, origin) =
            (Start { muzzle: Muzzle::moving_at(rebound), age: start.age + resumed, ..start }, position);
        if start.age >= until {
            break;
        }
    }
    flown
}

/// The true curve.
#[inline(never)]
pub fn fly<'a>(frame: &LaunchFrame<'a>, bounce: &Bounce, aim: &Aim, until: f64) -> Curve<'a> {
    let caster = ShapeCaster::new(frame.problem, frame.work);
    let meet = |flown: &Legs<'a>, leg: &Leg<'a>| {
        let caster = caster.as_ref()?;
        flown
            .bounces
            .last()
            .and_then(|last| falls_back(frame, caster, last, leg))
            .or_else(|| sweep(frame, caster, leg))
    };
    Curve::joined(join(frame, bounce, aim, until, meet), until)
}

/// A hop that is too low for a sweep to see.
fn falls_back<'a>(
    frame: &LaunchFrame<'a>,
    caster: &ShapeCaster<'a>,
    last: &Contact<'a>,
    leg: &Leg<'a>,
) -> Option<LegEnd<'a>> {
    let flight = &frame.problem.projectile.flight;
    let pull = flight.gravity().length() + flight.thrust().acceleration;
    let look = (16.0 * caster.skin / pull).sqrt().min(leg.length);
    let (rise, height) =
        (leg.curve.velocity(0.0).dot(last.normal).max(0.0), leg.curve.at(look).dot(last.normal));
    let time = look * rise / (rise - height / look);
    let Contact { normal, piece, .. } = *last;
    (height < -caster.skin / 100.0).then(|| LegEnd {
        time,
        normal,
        piece,
        position: leg.at(leg.start + time),
    })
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
