//! Flies a shot among obstacles at a body, and scores it straight from the contract's words.

use glam::DVec3;

use super::proto::projectile_spec::Launch;
use super::proto::{InterceptRequest, Obstacle, Shot};
use super::solids::{Solid, trace};
use super::{simulator, vector};

/// The default tolerance.
pub const TOLERANCE: f64 = 1e-3;

pub struct Arena<'a> {
    pub request: &'a InterceptRequest,
    /// Each with its id and its value.
    pub hitboxes: Vec<(Solid, &'a str, f64)>,
    pub obstacles: Vec<(Solid, &'a Obstacle)>,
}

/// A projectile's centre, and the time since time zero, at a fraction of its flight.
pub type Path<'a> = &'a dyn Fn(f64) -> (DVec3, f64);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Met {
    Hitbox(usize),
    Obstacle(usize),
}

#[derive(Clone, Copy, Debug)]
pub struct Ending {
    pub met: Met,
    pub point: DVec3,
    pub time: f64,
    pub damage: f64,
    /// It strikes or splashes a friend, or ends within the least range.
    pub forbidden: bool,
}

impl<'a> Arena<'a> {
    pub fn of(request: &'a InterceptRequest) -> Self {
        let target = request.target.as_ref().unwrap();
        let mut hitboxes: Vec<_> = target
            .hitboxes
            .iter()
            .map(|part| (Solid::of_hitbox(part), &*part.id, part.value.unwrap_or(1.0)))
            .collect();
        if hitboxes.is_empty() {
            hitboxes.push((Solid::ball(DVec3::ZERO, target.radius), "", 1.0));
        }
        let obstacles = request.surroundings.iter().flat_map(|surroundings| &surroundings.obstacles);
        Self {
            request,
            hitboxes,
            obstacles: obstacles.map(|each| (Solid::of(each.shape.clone().unwrap()), each)).collect(),
        }
    }

    pub fn centre(&self, time: f64) -> DVec3 {
        simulator::target_at(self.request.target.as_ref().unwrap(), time)
    }

    /// The path of `shot` until it has flown for `duration`. A beam ends well past the target.
    pub fn path(&self, shot: &Shot, duration: f64) -> impl Fn(f64) -> (DVec3, f64) + use<> {
        let (spec, launch) = (self.request.projectile.clone().unwrap(), shot.launch_time);
        let [start, velocity, direction] =
            [shot.launch_position, shot.launch_velocity, shot.direction].map(vector);
        let range = 3.0 * self.centre(launch).distance(start);
        let (kind, flown) =
            (spec.launch, super::projectile::path(spec, start, velocity, direction, duration));
        move |fraction| match kind {
            Some(Launch::Hitscan(_)) => (start + direction * range * fraction, launch),
            _ => (flown(duration * fraction), launch + duration * fraction),
        }
    }

    fn to_obstacle(&self, index: usize, point: DVec3, time: f64) -> f64 {
        let (solid, obstacle) = self.obstacles[index];
        solid.distance(point - vector(obstacle.velocity) * time)
    }

    /// What a shot first meets. Each thing is fattened by its `margin`, or thinned if that is negative.
    pub fn first_met(
        &self,
        path: Path<'_>,
        precision: f64,
        margin: impl Fn(Met) -> f64,
    ) -> Option<(Met, f64)> {
        let radius = self.request.projectile.clone().unwrap().radius;
        let nearest = |fraction: f64| {
            let (point, time) = path(fraction);
            let relative = point - self.centre(time);
            let hitboxes =
                self.hitboxes.iter().enumerate().map(|(i, part)| (Met::Hitbox(i), part.0.distance(relative)));
            let obstacles =
                (0..self.obstacles.len()).map(|i| (Met::Obstacle(i), self.to_obstacle(i, point, time)));
            let clearances =
                hitboxes.chain(obstacles).map(|(met, distance)| (met, distance - radius - margin(met)));
            clearances.min_by(|one, other| one.1.total_cmp(&other.1)).unwrap()
        };
        let fastest = self.obstacles.iter().map(|each| vector(each.1.velocity).length()).fold(0.0, f64::max);
        let rate = |step: u32| {
            let [(from, then), (to, now)] = [0.0, 1e-3].map(|more| path(f64::from(step) / 8.008 + more));
            1e3 * (from.distance(to)
                + self.centre(then).distance(self.centre(now)).max(fastest * (now - then)))
        };
        let rate = 1.2 * (0..=8).map(rate).fold(0.0, f64::max);
        trace(rate, precision, |fraction| nearest(fraction).1).map(|fraction| (nearest(fraction).0, fraction))
    }

    /// Whether no wall, thinned by `slack`, cuts a blast's line.
    fn reaches(&self, from: DVec3, to: DVec3, time: f64, slack: f64) -> bool {
        let walls = || (0..self.obstacles.len()).filter(|&index| !self.obstacles[index].1.friendly);
        let clearance = |fraction: f64| {
            let to_wall = |index| self.to_obstacle(index, from.lerp(to, fraction), time) + slack;
            walls().map(to_wall).fold(f64::MAX, f64::min)
        };
        self.request.projectile.clone().unwrap().splash.unwrap().through_walls
            || trace(from.distance(to), TOLERANCE, clearance).is_none()
    }

    /// What a shot does that meets `met` at `point` and `time`. Every doubt within the tolerance is in its favour.
    pub fn ending(&self, met: Met, (point, time): (DVec3, f64)) -> Ending {
        let splash = self.request.projectile.clone().unwrap().splash;
        let value = if let Met::Hitbox(index) = met { self.hitboxes[index].2 } else { 0.0 };
        let mut damage = value * splash.and_then(|splash| splash.direct_damage).unwrap_or(1.0);
        let shooter = self.request.shooter.clone().unwrap_or_default();
        let range = point.distance(vector(shooter.position) + vector(shooter.velocity) * time);
        let mut forbidden = range < self.request.min_range - 4.0 * TOLERANCE
            || matches!(met, Met::Obstacle(index) if self.obstacles[index].1.friendly);
        let Some(splash) = splash else { return Ending { met, point, time, damage, forbidden } };

        let centre = self.centre(time);
        let parts = self
            .hitboxes
            .iter()
            .filter(|part| part.2 > 0.0)
            .map(|part| centre + part.0.nearest(point - centre));
        let nearest =
            parts.min_by(|one, other| one.distance(point).total_cmp(&other.distance(point))).unwrap();
        let share = nearest.distance(point) / splash.radius;
        if value == 0.0 && share <= 1.0 && self.reaches(point, nearest, time, 3.0 * TOLERANCE) {
            damage = 1.0 - share * (1.0 - splash.edge_damage);
        }
        for (solid, friend) in self.obstacles.iter().filter(|each| each.1.friendly) {
            let moved = vector(friend.velocity) * time;
            let nearest = moved + solid.nearest(point - moved);
            // A little way along, so that a burst's own surface does not count as a shield.
            let from = point.move_towards(nearest, 0.05);
            forbidden |= nearest.distance(point) < splash.radius - 4.0 * TOLERANCE
                && self.reaches(from, nearest, time, -TOLERANCE);
        }
        Ending { met, point, time, damage, forbidden }
    }

    /// Checks that a shot is the HIT that it claims to be. Returns the error in its damage.
    pub fn check_hit(&self, shot: &Shot) -> Result<f64, String> {
        simulator::check_launch(self.request, shot)?;
        let turret = self.request.shooter.as_ref().and_then(|shooter| shooter.turret);
        let pitch = |up| vector(shot.direction).dot(vector(up).normalize()).asin().to_degrees();
        if turret.is_some_and(|turret| pitch(turret.up) > turret.max_pitch.unwrap_or(90.0) + 1e-6) {
            return Err("it is past the turret's stop".to_owned());
        }
        let named = |name: &str| self.obstacles.iter().position(|each| each.1.id == name).map(Met::Obstacle);
        let claimed = shot.contacts.first().and_then(|contact| named(&contact.obstacle));
        let claimed =
            claimed.or(self.hitboxes.iter().position(|part| part.1 == shot.hitbox).map(Met::Hitbox));
        let claimed = claimed.ok_or("it names nothing that it meets")?;
        let path = self.path(shot, shot.flight_time);
        // It gets there, and has not gone into anything on the way: not even into what it claims.
        let end = match self.request.projectile.clone().unwrap().launch {
            Some(Launch::Hitscan(_)) => {
                let only = |met| if met == claimed { TOLERANCE } else { -TOLERANCE };
                self.first_met(&path, TOLERANCE, only)
                    .filter(|first| first.0 == claimed)
                    .ok_or("the beam misses")?
                    .1
            }
            _ => 1.0,
        };
        let earlier = self.first_met(&|fraction| path(fraction * end), TOLERANCE, |_| -TOLERANCE);
        // A projectile may leave the muzzle already touching it.
        if let Some(earlier) = earlier.filter(|_| path(0.0) != path(end)) {
            return Err(format!("it first meets {earlier:?}"));
        }
        let (point, time) = path(end);
        let gap = match claimed {
            Met::Hitbox(index) => self.hitboxes[index].0.distance(point - self.centre(time)),
            Met::Obstacle(index) => self.to_obstacle(index, point, time),
        } - self.request.projectile.clone().unwrap().radius;
        let ending = self.ending(claimed, (point, time));
        let error = (ending.damage - shot.damage()).abs();
        let bursts_there =
            shot.burst_point.is_none() || end < 1.0 || vector(shot.burst_point).distance(point) <= TOLERANCE;
        if gap > 1.1 * TOLERANCE || ending.forbidden || ending.damage == 0.0 || error > 0.005 || !bursts_there
        {
            return Err(format!("it ends {gap} from what it names: {ending:?}"));
        }
        Ok(error)
    }
}
