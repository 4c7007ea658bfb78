//! Says whether a shot hits, by the contract's words, whatever the weapon and the target.

use glam::{DQuat, DVec3};

use super::flight::{self, Flown};
use super::proto::projectile_spec::Launch;
use super::proto::target::Motion;
use super::proto::{InterceptRequest, Shot};
use super::solids::{Solid, trace};
use super::{mount, simulator, vector};

/// The default tolerance, which is all that these requests use.
const TOLERANCE: f64 = 1e-3;
/// What the simulator's own steps may be off by: in a smooth flight, and after a missile's turns or a bounce.
const STEPS: [f64; 2] = [2e-4, 2e-3];

/// A target's body. Times count from time zero.
pub struct Body<'a> {
    /// With their values.
    pub parts: Vec<(Solid, f64)>,
    spin: DVec3,
    path: &'a dyn Fn(f64) -> DVec3,
}

impl<'a> Body<'a> {
    pub fn of(request: &InterceptRequest, path: &'a dyn Fn(f64) -> DVec3) -> Self {
        let target = request.target.as_ref().unwrap();
        let mut parts: Vec<_> =
            target.hitboxes.iter().map(|part| (Solid::of_hitbox(part), part.value.unwrap_or(1.0))).collect();
        parts.extend(parts.is_empty().then_some((Solid::ball(DVec3::ZERO, target.radius), 1.0)));
        let spin = target
            .rotation
            .map_or(DVec3::ZERO, |turn| vector(turn.axis).normalize() * turn.rate.to_radians());
        Self { parts, spin, path }
    }

    pub fn turned(&self, time: f64) -> DQuat {
        DQuat::from_scaled_axis(self.spin * time)
    }

    fn seen(&self, point: DVec3, time: f64) -> DVec3 {
        self.turned(-time) * (point - (self.path)(time))
    }

    /// To the nearest shield, or else to the nearest of its other parts.
    fn distance(&self, seen: DVec3, shields: bool) -> f64 {
        let parts = self.parts.iter().filter(|part| (part.1 == 0.0) == shields);
        parts.map(|part| part.0.distance(seen)).fold(f64::MAX, f64::min)
    }

    /// The first flight time, up to `until`, at which a flight is within `reach` of a shield, or of another part.
    pub fn first_within(
        &self,
        flown: &Flown,
        launch_time: f64,
        until: f64,
        shields: bool,
        reach: f64,
    ) -> Option<f64> {
        let seen = |time: f64| self.seen(flown.at(time), launch_time + time);
        let (mut time, mut here) = (0.0, seen(0.0));
        loop {
            let (left, step) = (self.distance(here, shields) - reach, 1e-4);
            if left <= 0.0 {
                return Some(time);
            } else if time >= until || left == f64::MAX {
                return None;
            }
            // A third of the way to it at the present speed, and no longer than a bounce could mislead by much.
            let speed = seen(time + step).distance(here) / step + 30.0;
            time = (time + (left.max(TOLERANCE / 4.0) / speed / 3.0).min(0.02)).min(until);
            here = seen(time);
        }
    }
}

/// The flight time, up to `until`, at which a projectile is `depth` into the body, if nothing has stopped it.
pub fn touch_time(request: &InterceptRequest, shot: &Shot, until: f64, depth: f64) -> Option<f64> {
    let path = flight::target_path(request, shot.launch_time + until + 0.1);
    let (flown, radius) =
        (flight::fly(request, shot, Some(&path), until), request.projectile.as_ref()?.radius);
    let free = flown.contacts.first().map_or(until, |first| first.0);
    Body::of(request, &path).first_within(&flown, shot.launch_time, free, false, radius - depth)
}

/// The flight of a beam is laid out over a second in which nothing moves.
fn beam(request: &InterceptRequest, shot: &Shot, length: f64) -> Flown {
    let (from, spec) = (vector(shot.launch_position), request.projectile.as_ref().unwrap());
    let (to, obstacles) = (from + vector(shot.direction) * length, flight::obstacles(request, spec, true));
    let clearance = |fraction: f64| {
        let distances =
            obstacles.iter().map(|obstacle| obstacle.distance(from.lerp(to, fraction), shot.launch_time));
        distances.fold(f64::MAX, f64::min) - spec.radius
    };
    let stop = trace(length, 1e-4, clearance).map(|fraction| (fraction, from.lerp(to, fraction)));
    Flown {
        points: vec![(0.0, from), stop.unwrap_or((1.0, to))],
        contacts: Vec::from_iter(stop),
        has_stopped: stop.is_some(),
        lost_at: f64::INFINITY,
    }
}

/// Checks that `shot` hits at its flight time, with `margin` to spare. An answer needs none, and a plant some.
pub fn check_flight(request: &InterceptRequest, shot: &Shot, margin: f64) -> Result<Flown, String> {
    // A missile that loops magnifies the simulator's own error, so an answer that fails is flown more finely.
    let is_worth_more = margin == 0.0 && request.projectile.as_ref().unwrap().homing.is_some();
    let finer = [20.0, 200.0].into_iter().filter(|_| is_worth_more);
    finer.fold(check_in_steps(request, shot, margin, flight::STEP), |checked, times| {
        checked.or_else(|_| check_in_steps(request, shot, margin, flight::STEP / times))
    })
}

pub fn check_in_steps(
    request: &InterceptRequest,
    shot: &Shot,
    margin: f64,
    step: f64,
) -> Result<Flown, String> {
    let (spec, target) = (request.projectile.as_ref().unwrap(), request.target.as_ref().unwrap());
    let is_beam = matches!(spec.launch, Some(Launch::Hitscan(_)));
    let true_path = flight::target_path(request, shot.launch_time + shot.flight_time + 0.1);
    let path = |time: f64| true_path(if is_beam { shot.launch_time } else { time });
    let mut body = Body::of(request, &path);
    let (flown, end) = if is_beam {
        let turned = body.turned(shot.launch_time);
        body.parts.iter_mut().for_each(|part| part.0 = part.0.turned(turned));
        body.spin = DVec3::ZERO;
        (beam(request, shot, 2.0 * path(0.0).distance(vector(shot.launch_position)) + 50.0), 1.0)
    } else {
        (flight::fly_in_steps(request, shot, Some(&path), [shot.flight_time, 1e-3], step), shot.flight_time)
    };
    let is_rough = spec.homing.is_some()
        || !flown.contacts.is_empty()
        || matches!(target.motion, Some(Motion::Flight(_)));
    let slack = TOLERANCE + STEPS[usize::from(is_rough)];

    let obstacles = flight::obstacles(request, spec, true);
    let is_cut = |from: DVec3, to: DVec3, time: f64, depth: f64| {
        let distance =
            |fraction: f64| obstacles.iter().map(move |one| one.distance(from.lerp(to, fraction), time));
        trace(from.distance(to), 1e-3, |fraction| distance(fraction).fold(f64::MAX, f64::min) + depth)
            .is_some()
    };
    let pivot = mount::pivot(&request.shooter.clone().unwrap_or_default(), shot.launch_time).0;
    if is_cut(pivot, vector(shot.launch_position), shot.launch_time, slack - margin) {
        return Err("the barrel is in an obstacle".to_owned());
    }

    let last = end.min(flown.stopped_at());
    let first_within = |shields, reach| body.first_within(&flown, shot.launch_time, last, shields, reach);
    let reached = first_within(false, spec.radius.max(spec.proximity) + slack - margin);
    if flown.lost_at < reached.unwrap_or(end) {
        return Err("it has a bounce that its engine cannot be followed in".to_owned());
    } else if first_within(true, spec.radius - slack + margin)
        .is_some_and(|time| Some(time) < reached.or(Some(last - 1e-3)))
    {
        return Err("it goes through a shield".to_owned());
    }
    let (point, time) = (flown.at(end), shot.launch_time + end);
    let is_ball =
        target.hitboxes.is_empty() && spec.homing.is_none() && spec.splash.is_none() && request.aim.is_none();
    let is_claimed = is_ball
        && !is_beam
        && margin == 0.0
        && flown.stopped_at() > end
        && flown.contacts.iter().filter(|contact| contact.0 < end).count() <= shot.contacts.len();
    if is_claimed && (point.distance(path(time)) - shot.miss_distance).abs() > slack - TOLERANCE {
        return Err(format!("it misses the centre by {}", point.distance(path(time))));
    } else if reached.is_some() && spec.proximity <= spec.radius {
        return Ok(flown);
    }

    let splash =
        spec.splash.ok_or(format!("it is {} from the body", body.distance(body.seen(point, time), false)))?;
    let lies_until_fuse = spec.bounce.is_some() && spec.fuse > 0.0;
    let bursts = reached.is_some()
        || (spec.fuse > 0.0 && (end - spec.fuse).abs() < 1e-9)
        || (flown.has_stopped && !lies_until_fuse && (is_beam || (flown.stopped_at() - end).abs() < 1e-3))
        || first_within(true, spec.radius + slack).is_some();
    let point = if is_beam {
        flown.at(reached.or(first_within(true, spec.radius + slack)).unwrap_or(end))
    } else {
        point
    };
    let seen = body.seen(point, time);
    let nearest = body.parts.iter().filter(|part| part.1 > 0.0).map(|part| part.0.nearest(seen));
    let nearest = nearest.min_by(|one, other| one.distance(seen).total_cmp(&other.distance(seen))).unwrap();
    let is_shielded = !splash.through_walls
        && is_cut(point, path(time) + body.turned(time) * nearest, time, slack - margin);
    if !bursts || is_shielded || nearest.distance(seen) > splash.radius + slack - margin {
        return Err(format!("it bursts: {bursts}, {} away, shielded: {is_shielded}", nearest.distance(seen)));
    }
    Ok(flown)
}

/// How far above its start a flight first peaks, and when, if that is before it meets anything.
pub fn first_peak(flown: &Flown, up: DVec3) -> Option<(f64, f64)> {
    let (free, start) = (flown.contacts.first().map_or(f64::MAX, |first| first.0), flown.points[0].1);
    let height = |point: &(f64, DVec3)| (point.1 - start).dot(up);
    let mut threes = flown.points.windows(3).take_while(|three| three[1].0 < free);
    let peak = threes
        .find(|three| height(&three[0]) < height(&three[1]) && height(&three[2]) <= height(&three[1]))?;
    Some((height(&peak[1]), peak[1].0))
}

/// Checks that the weapon can fire `shot`, that it hits, and that it keeps to its launch.
pub fn check(request: &InterceptRequest, shot: &Shot) -> Result<(), String> {
    simulator::check_launch(request, shot).and(mount::check_turret(request, shot))?;
    let (flown, spec) = (check_flight(request, shot, 0.0)?, request.projectile.as_ref().unwrap());
    let up = -vector(spec.gravity).normalize_or_zero();
    // A touch or a burst comes before the point that was aimed at.
    let is_timed_by_centre = request.target.as_ref().unwrap().hitboxes.is_empty() && spec.splash.is_none();
    let (off, allowed) = match spec.launch.unwrap() {
        Launch::FlightTime(time) if is_timed_by_centre => (shot.flight_time - time, 1e-6),
        Launch::Elevation(degrees) => (vector(shot.direction).dot(up).asin().to_degrees() - degrees, 1e-4),
        Launch::ApexHeight(height) => {
            let whole =
                if is_timed_by_centre { flown } else { flight::fly(&in_the_open(request), shot, None, 20.0) };
            (first_peak(&whole, up).ok_or("it has not peaked")?.0 - height, TOLERANCE + STEPS[0])
        }
        _ => (0.0, 0.0),
    };
    if off.abs() > allowed { Err(format!("its launch is off by {off}")) } else { Ok(()) }
}

fn in_the_open(request: &InterceptRequest) -> InterceptRequest {
    InterceptRequest { projectile: request.projectile.clone(), ..InterceptRequest::default() }
}
