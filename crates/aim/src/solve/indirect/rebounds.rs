//! Cheap stand-ins for a bounced flight: a rough one through the scene, and an exact one off given surfaces.
//!
//! The second is the method of images, for any flight: each surface is extended to a whole plane. So a
//! shot can be corrected without asking the scene, and without falling off an edge on the way.

use std::hash::{DefaultHasher, Hash, Hasher};

use glam::DVec3;

use crate::context::{Aim, LaunchFrame};
use crate::flight::{Flight, Leg, Legs};
use crate::fly::bounce::{LegEnd, join};
use crate::fly::separation::nearest_time;
use crate::fly::{Contacts, ShapeCaster, Waypoint};
use crate::problem::Launch;
use crate::propose::minimise_miss;
use crate::roots::POLISH;
use crate::scene::{Contact, Convex, Part, Solid};

/// Newton's method starts from the last shot's time, and so needs two or three.
const MAX_STEPS: u32 = 16;
/// Seconds. A time is found to about the square of this.
const SETTLED: f64 = 1e-4;
/// Seconds over which a velocity is measured.
const MOMENT: f64 = 1e-6;

/// Flies a shot up to `until` along chords that sag by up to `roughness`.
pub fn scout<'a>(frame: &LaunchFrame<'a>, aim: &Aim, until: f64, roughness: f64) -> Legs<'a> {
    let (caster, pivot, radius) =
        (ShapeCaster::new(frame.problem, frame.work), frame.pivot(), frame.problem.projectile.radius);
    join(frame, aim, until, frame.problem.limits.tolerance, Contacts::ByEngine, |flown, leg| {
        let caster = caster.as_ref()?;
        let at = |time: f64| Waypoint {
            position: pivot + leg.origin + leg.curve.at(time),
            time: frame.launch_time + leg.start + time,
        };
        // A first short chord keeps a low hop off the surface that it leaves.
        let mut allowed = if flown.legs.is_empty() { roughness } else { roughness / 9.0 };
        let (mut from, mut here, mut step) = (0.0, at(0.0), leg.length);
        while from < leg.length && frame.work.charge(2) {
            let to = (from + step).max(f64::next_up(from)).min(leg.length);
            let sag = leg.curve.sag_between(from, to);
            step = (to - from) * (0.9 * (allowed / sag).sqrt()).min(3.0);
            if sag > allowed && step > leg.length * 1e-6 {
                continue;
            }
            let next = at(to);
            if let Some((along, piece)) = caster.cast(here, next, radius) {
                let (time, point) = (from + (to - from) * along, here.position.lerp(next.position, along));
                let nearest = piece.nearest_at(point, frame.launch_time + leg.start + time);
                let position = point + nearest.normal * (radius - nearest.distance) - pivot;
                return Some(LegEnd { time, normal: nearest.normal, piece, position });
            }
            (from, here, allowed, step) = (to, next, roughness, step.max(leg.length * 1e-4));
        }
        None
    })
}

/// What a shot is to meet, in order, and how it is to end.
#[derive(Clone)]
pub struct Course<'a> {
    /// Each with the length of the leg that ends on it, as last flown.
    surfaces: Vec<(Contact<'a>, f64)>,
    /// Seconds into the last leg at which it passes the aim point. `None` if it is to burst near that instead.
    passing: Option<f64>,
    /// Seconds from launch to the end, as last flown.
    pub time: f64,
}

impl<'a> Course<'a> {
    /// Passing the aim point after so many of a flight's bounces, and how near the flight itself came.
    pub fn passing(frame: &LaunchFrame<'a>, flown: &Legs<'a>, bounces: usize) -> Option<(Self, f64)> {
        const SAMPLES: u32 = 4;
        let leg = flown.legs.get(bounces)?;
        let apart = |time: f64| leg.at(leg.start + time).distance(frame.target_at(leg.start + time));
        // Doubling, since a leg that meets nothing is far longer than what matters of it.
        let samples = (0..2 * SAMPLES).map(|halvings| leg.length / f64::from(1 << halvings));
        let (start, _) =
            samples.map(|time| (time, apart(time))).min_by(|one, other| one.1.total_cmp(&other.1))?;
        let passing = passing_time(frame, leg, start)?;
        let course =
            Self { surfaces: surfaces(flown, bounces), passing: Some(passing), time: leg.start + passing };
        Some((course, apart(passing)))
    }

    /// Bursting as a flight does, and how near to the aim point that is.
    pub fn bursting(frame: &LaunchFrame<'a>, flown: &Legs<'a>) -> Option<(Self, f64)> {
        let time = burst_time(frame, flown)?;
        let course = Self { surfaces: surfaces(flown, usize::MAX), passing: None, time };
        Some((course, flown.at(time).distance(frame.target_at(time))))
    }

    pub fn bursts(&self) -> bool {
        self.passing.is_none()
    }

    /// About how far a physics engine's bounces may be off, in all: a tick's flight at each.
    pub fn slip(&self, frame: &LaunchFrame<'_>, flown: &Legs<'_>) -> f64 {
        let Flight::Simulated(flight) = &frame.problem.projectile.flight else { return 0.0 };
        let tick = flight.ticks.filter(|ticks| ticks.is_engine).map_or(0.0, |ticks| ticks.tick);
        flown
            .legs
            .iter()
            .take(self.bounces(frame))
            .map(|leg| leg.curve.interrupt(leg.length).0.length() * tick)
            .sum()
    }

    /// Seconds from launch to the first surface, or to the end.
    pub fn free_time(&self) -> f64 {
        self.surfaces.first().map_or(self.time, |first| first.1)
    }

    pub fn bounces(&self, frame: &LaunchFrame<'_>) -> usize {
        self.surfaces.len().min(frame.problem.projectile.bounce.as_ref().map_or(0, |bounce| bounce.count))
    }

    /// The same for two courses off the same planes, which are told apart to a fraction of `size`.
    pub fn fingerprint(&self, size: f64, origin: DVec3) -> u64 {
        let mut hasher = DefaultHasher::new();
        for (Contact { position, normal, .. }, _) in &self.surfaces {
            // The odd offset keeps round numbers, which levels are full of, away from the edges of the cells.
            (normal.extend(16.0 * normal.dot(*position - origin) / size) * 16.0 + 0.37)
                .floor()
                .as_i64vec4()
                .hash(&mut hasher);
        }
        self.bursts().hash(&mut hasher);
        hasher.finish()
    }

    /// Whether a flight meets these surfaces and no others, up to the course's end.
    pub fn is_followed_by(&self, flown: &Legs<'_>, roughness: f64) -> bool {
        let mut met = flown.bounces.iter().chain(&flown.stop);
        let is_same = |(wanted, _): &(Contact<'_>, f64)| {
            met.next().is_some_and(|contact| {
                contact.normal.dot(wanted.normal) > 0.98
                    && (contact.position - wanted.position).dot(wanted.normal).abs() <= roughness
            })
        };
        // The target may stand on the next surface.
        self.surfaces.iter().all(is_same) && met.next().is_none_or(|next| next.time > 0.98 * self.time)
    }

    /// Flies it off the extended surfaces. Gives the offset from the aim point at the end, if it gets there.
    pub fn miss(&mut self, frame: &LaunchFrame<'a>, aim: &Aim) -> Option<DVec3> {
        self.miss_with(frame, aim, Contacts::ByEngine)
    }

    pub fn miss_with(
        &mut self,
        frame: &LaunchFrame<'a>,
        aim: &Aim,
        contacts: Contacts<'_, 'a>,
    ) -> Option<DVec3> {
        let (problem, pivot) = (frame.problem, frame.pivot());
        let until = problem.longest_flight().min(if self.bursts() && problem.projectile.fuse.is_finite() {
            f64::INFINITY
        } else {
            2.0 * self.time + 0.5
        });
        let flown = join(frame, aim, until, problem.limits.tolerance, contacts, |flown, leg| {
            let (contact, length) = self.surfaces.get(flown.legs.len())?;
            crossing(contact, pivot, problem.projectile.radius, leg, *length)
        });
        let met = flown.bounces.iter().chain(&flown.stop);
        for ((surface, leg), contact) in self.surfaces.iter_mut().zip(&flown.legs).zip(met) {
            surface.1 = leg.length;
            if is_round(&surface.0) {
                surface.0 = *contact;
            }
        }
        self.time = match &mut self.passing {
            None => burst_time(frame, &flown)?,
            Some(passing) => {
                let leg = flown.legs.get(self.surfaces.len())?;
                *passing = passing_time(frame, leg, *passing)?;
                leg.start + *passing
            }
        };
        Some(flown.at(self.time) - frame.target_at(self.time))
    }
}

fn surfaces<'a>(flown: &Legs<'a>, most: usize) -> Vec<(Contact<'a>, f64)> {
    let met = flown.bounces.iter().chain(&flown.stop);
    met.zip(&flown.legs).take(most).map(|(contact, leg)| (*contact, leg.length)).collect()
}

fn burst_time(frame: &LaunchFrame<'_>, flown: &Legs<'_>) -> Option<f64> {
    let projectile = &frame.problem.projectile;
    let fuse = Some(projectile.fuse).filter(|&fuse| fuse <= frame.problem.longest_flight());
    let lies_still = projectile.bounce.is_some() && projectile.fuse.is_finite();
    flown.stop.filter(|_| !lies_still).map(|stop| stop.time).or(fuse)
}

/// No two engines agree on a bounce off an edge, or on where a shot that skims something round touches it.
/// So no search chooses a shot that has one.
pub fn has_doubtful_bounce(frame: &LaunchFrame<'_>, aim: &Aim) -> bool {
    /// The sine of about three degrees.
    const SKIMMING: f64 = 0.05;
    let curve = frame.problem.projectile.bounce.as_ref().map(|_| frame.curve(aim, aim.flight_time));
    curve.is_some_and(|curve| {
        curve.is_doubtful()
            || curve.bounces().iter().any(|contact| {
                let arrival = (curve.at(contact.time) - curve.at(contact.time * 0.9999)).normalize_or_zero();
                contact.piece.nearest(contact.outside()).on_edge
                    || (is_round(contact) && -arrival.dot(contact.normal) < SKIMMING)
            })
    })
}

fn is_round(contact: &Contact<'_>) -> bool {
    matches!(contact.piece.part(), Part::Solid(Solid::Capsule { .. }))
}

/// Where a leg comes down on the plane of a contact, or on its solid if that is round, near the time `guess`.
fn crossing<'a>(
    contact: &Contact<'a>,
    pivot: DVec3,
    radius: f64,
    leg: &Leg<'a>,
    guess: f64,
) -> Option<LegEnd<'a>> {
    let round = is_round(contact).then_some(contact.piece);
    let clearance = |position: DVec3| match round {
        None => ((position + pivot - contact.position).dot(contact.normal), contact.normal),
        Some(piece) => {
            let nearest = piece.nearest(pivot + position);
            (nearest.distance - radius, nearest.normal)
        }
    };
    let mut time = guess.min(leg.length);
    for _ in 0..MAX_STEPS {
        let here = leg.curve.at(time);
        let (height, normal) = clearance(leg.origin + here);
        let closing = (here - leg.curve.at(time + MOMENT)).dot(normal) / MOMENT;
        let is_past = round.is_some() || height < 0.0;
        let step = if closing > 0.0 {
            height / closing
        } else if is_past {
            -time / 2.0
        } else {
            time + 0.01
        };
        if time + step >= leg.length && time >= leg.length - MOMENT {
            break;
        }
        time = (time + step).max(time / 4.0).min(leg.length - MOMENT / 2.0);
        if closing > 0.0 && step.abs() < SETTLED {
            let position = leg.origin + leg.curve.at(time);
            return Some(LegEnd { time, normal: clearance(position).1, piece: contact.piece, position });
        }
    }
    None
}

/// The time within a leg at which it is to pass the aim point: the launch's, or else when it is nearest, near `guess`.
fn passing_time(frame: &LaunchFrame<'_>, leg: &Leg<'_>, guess: f64) -> Option<f64> {
    if let Launch::FlightTime(time) = frame.problem.projectile.launch {
        return Some(time - leg.start).filter(|&time| time > 0.0);
    }
    let apart = |time: f64| leg.origin + leg.curve.at(time) - frame.target_at(leg.start + time);
    Some(nearest_time(apart, guess, leg.length))
}

/// The shot off the same surfaces as `model` that meets the aim point of `frame`, or else the nearest to one.
pub fn redirect(frame: &LaunchFrame<'_>, model: &Aim) -> Result<Aim, Aim> {
    let (aim, tolerance) = (Aim { launch_time: frame.launch_time, ..*model }, frame.problem.limits.tolerance);
    let flown = scout(frame, &aim, aim.flight_time, tolerance);
    let course = Course::passing(frame, &flown, flown.bounces.len());
    let (mut course, _) = course.ok_or(aim)?;
    let corrected = minimise_miss(aim.direction, false, tolerance * POLISH, |direction| {
        course.miss(frame, &Aim { direction: frame.problem.in_plane(direction), ..aim })
    });
    let (direction, miss) = corrected.ok_or(aim)?;
    let aim = Aim { direction: frame.problem.in_plane(direction), ..aim };
    if miss <= frame.contact_distance { Ok(aim) } else { Err(aim) }
}
