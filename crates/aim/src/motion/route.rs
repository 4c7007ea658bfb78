//! Constant speed through waypoints, once or round and round.

use glam::DVec3;

use super::path::Motion;
use super::polyline::{Polyline, line_through};

/// The polylines are timed in distance covered, which stays well scaled at any speed.
pub struct Route {
    speed: f64,
    /// Up to the first waypoint if there is a lap, else the whole route.
    approach: Polyline,
    lap: Option<Lap>,
}

struct Lap {
    /// From the first waypoint back to it.
    path: Polyline,
    /// No two points of the lap are farther apart than this.
    diameter: f64,
}

impl Route {
    pub fn new(start: DVec3, waypoints: &[DVec3], speed: f64, looped: bool) -> Self {
        let offsets = || waypoints.iter().map(|&waypoint| waypoint - start);
        let lap = offsets().next().filter(|_| looped).and_then(|first| {
            let path = measured(first, offsets().chain([first]));
            let diameter = offsets().fold(first, DVec3::max).distance(offsets().fold(first, DVec3::min));
            (path.end_time() > 0.0).then_some(Lap { path, diameter })
        });
        let approach = measured(DVec3::ZERO, offsets().take(if lap.is_some() { 1 } else { usize::MAX }));
        Self { speed, approach, lap }
    }

    /// The displacements at which it turns or stops.
    pub fn corners(&self) -> impl Iterator<Item = DVec3> {
        self.approach
            .points()
            .chain(self.lap.iter().flat_map(|lap| lap.path.points()))
            .map(|(_, point)| point)
    }

    /// The lap and the distance covered on it, if the target is on it after `distance` in all.
    fn on_lap(&self, distance: f64) -> Option<(&Lap, f64)> {
        let beyond = distance - self.approach.end_time();
        self.lap.as_ref().filter(|_| beyond > 0.0).map(|lap| (lap, beyond))
    }

    fn after(&self, distance: f64) -> DVec3 {
        match self.on_lap(distance) {
            Some((lap, beyond)) => lap.path.at(beyond % lap.path.end_time()),
            None => self.approach.at(distance),
        }
    }
}

fn measured(start: DVec3, points: impl Iterator<Item = DVec3>) -> Polyline {
    let mut path = Polyline::with_room(start, points.size_hint().0);
    for point in points {
        path.push(path.end_time() + path.end_position().distance(point), point);
    }
    path
}

impl Motion for Route {
    fn displacement(&self, time: f64) -> DVec3 {
        self.after(self.speed * time)
    }

    fn sag(&self, from: f64, to: f64) -> f64 {
        let (from, to) = (self.speed * from, self.speed * to);
        let line = line_through((from, self.after(from)), (to, self.after(to)));
        let Some((lap, end)) = self.on_lap(to) else { return self.approach.stray(from, to, line) };

        let (joined, length) = (self.approach.end_time(), lap.path.end_time());
        let approaching = if from < joined { self.approach.stray(from, joined, line) } else { 0.0 };
        let start = (from - joined).max(0.0);
        if end - start >= length {
            return approaching + lap.diameter;
        }
        // Less than a lap, so it passes the first waypoint once at most.
        let (offset, rest) = (start % length, start % length + (end - start));
        let origin = joined + start - offset;
        let first = lap.path.stray(offset, rest.min(length), |along| line(origin + along));
        let second = (rest > length)
            .then(|| lap.path.stray(0.0, rest - length, |along| line(origin + length + along)));
        approaching.max(first).max(second.unwrap_or(0.0))
    }

    fn next_corner(&self, time: f64) -> f64 {
        let distance = self.speed * time;
        let ahead = match self.on_lap(distance.next_up()) {
            Some((lap, beyond)) => lap.path.until_next_point(beyond % lap.path.end_time()),
            None => self.approach.until_next_point(distance),
        };
        time + ahead / self.speed
    }

    fn top_speed(&self, _: f64) -> f64 {
        self.speed
    }

    fn travel(&self, time: f64) -> f64 {
        self.speed * time
    }
}
