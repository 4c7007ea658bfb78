//! A mount with two axes, stops and turning rates.

use glam::{DVec2, DVec3};

/// Degrees. An angle this far past a stop is rounding, and is reported as at the stop.
const STOP_SLACK: f64 = 1e-9;

/// Degrees.
#[derive(Clone, Copy, Debug)]
pub struct Angles {
    pub yaw: f64,
    pub pitch: f64,
}

/// Degrees, with `min <= max`.
#[derive(Clone, Copy)]
pub struct Stops {
    pub min: f64,
    pub max: f64,
}

#[derive(Clone, Copy)]
pub struct Turret {
    /// Unit vectors, at right angles.
    pub forward: DVec3,
    pub up: DVec3,
    /// Where the barrel points at time zero.
    pub start: Angles,
    /// Degrees a second; infinite if the axis turns at once.
    pub yaw_rate: f64,
    pub pitch_rate: f64,
    /// At most 360 apart.
    pub yaw_stops: Option<Stops>,
    pub pitch_stops: Stops,
    /// Of the barrel from the pivot: toward positive yaw, and toward positive pitch.
    pub muzzle_offset: DVec2,
}

impl Stops {
    pub fn contains(self, angle: f64) -> bool {
        (self.min - STOP_SLACK..=self.max + STOP_SLACK).contains(&angle)
    }

    pub fn clamp(self, angle: f64) -> f64 {
        angle.clamp(self.min, self.max)
    }

    /// The same bearing as `yaw`, within the stops or else as near to them as it gets.
    pub fn unwrap(self, yaw: f64) -> f64 {
        let middle = self.min.midpoint(self.max);
        if self.contains(yaw) { yaw } else { middle + shortest(yaw - middle) }
    }

    fn snap(self, angle: f64) -> f64 {
        if self.contains(angle) { self.clamp(angle) } else { angle }
    }

    fn farthest_from(self, angle: f64) -> f64 {
        (angle - self.min).abs().max((angle - self.max).abs())
    }
}

/// The same bearing, in (-180, 180].
pub fn shortest(angle: f64) -> f64 {
    if angle > -180.0 && angle <= 180.0 { angle } else { 180.0 - (180.0 - angle).rem_euclid(360.0) % 360.0 }
}

impl Turret {
    /// Whether its stops leave it only one direction.
    pub fn is_fixed(&self) -> bool {
        self.yaw_stops.is_some_and(|stops| stops.min == stops.max)
            && self.pitch_stops.min == self.pitch_stops.max
    }

    pub fn takes_time(&self) -> bool {
        self.yaw_rate.is_finite() || self.pitch_rate.is_finite()
    }

    pub fn direction_at(&self, angles: Angles) -> DVec3 {
        let (yaw, pitch) = (angles.yaw.to_radians().sin_cos(), angles.pitch.to_radians().sin_cos());
        (self.forward * yaw.1 + self.up.cross(self.forward) * yaw.0) * pitch.1 + self.up * pitch.0
    }

    pub fn resting_direction(&self) -> DVec3 {
        self.direction_at(self.within_stops(self.start))
    }

    /// The angles that point the barrel along `direction`, whether or not the stops allow them.
    pub fn angles_of(&self, direction: DVec3) -> Angles {
        let (ahead, aside) = (direction.dot(self.forward), direction.dot(self.up.cross(self.forward)));
        let level = ahead.hypot(aside);
        // Straight up or down, every yaw will do, so it need not turn.
        let vertical = level < 1e-12;
        let bearing =
            if vertical { self.within_stops(self.start).yaw } else { aside.atan2(ahead).to_degrees() };
        let yaw = match self.yaw_stops {
            // Stops 360 apart allow one bearing at both ends; the nearer is tried first.
            Some(stops) => stops.snap(stops.unwrap(self.start.yaw + shortest(bearing - self.start.yaw))),
            None => shortest(bearing),
        };
        Angles { yaw, pitch: self.pitch_stops.snap(direction.dot(self.up).atan2(level).to_degrees()) }
    }

    fn within_stops(&self, angles: Angles) -> Angles {
        Angles {
            yaw: self.yaw_stops.map_or(angles.yaw, |stops| stops.clamp(stops.unwrap(angles.yaw))),
            pitch: self.pitch_stops.clamp(angles.pitch),
        }
    }

    pub fn can_point(&self, direction: DVec3) -> bool {
        let Angles { yaw, pitch } = self.angles_of(direction);
        self.pitch_stops.contains(pitch) && self.yaw_stops.is_none_or(|stops| stops.contains(yaw))
    }

    /// The direction nearest to `direction`, axis by axis, that the stops allow.
    pub fn restrain(&self, direction: DVec3) -> DVec3 {
        if self.can_point(direction) {
            return direction;
        }
        self.direction_at(self.within_stops(self.angles_of(direction)))
    }

    /// From the pivot to the nearest point of the barrel's line.
    pub fn barrel_root(&self, direction: DVec3) -> DVec3 {
        let side = self.direction_at(Angles { yaw: self.angles_of(direction).yaw + 90.0, pitch: 0.0 });
        side * self.muzzle_offset.x + direction.cross(side) * self.muzzle_offset.y
    }

    /// The direction in which the barrel's line goes through `point`, which is relative to the pivot, and
    /// whether it does. An offset barrel has a blind cylinder about the yaw axis.
    pub fn direction_through(&self, point: DVec3) -> (DVec3, bool) {
        let DVec2 { x: side, y: rise } = self.muzzle_offset;
        let (level, height) = (point.reject_from_normalized(self.up), point.dot(self.up));
        let ahead = (level.length_squared() - side * side).max(0.0).sqrt();
        let along = (ahead * ahead + height * height - rise * rise).max(0.0).sqrt();
        let pitch = height.atan2(ahead).to_degrees() - rise.atan2(along).to_degrees();
        let yaw = self.angles_of(point.normalize_or(self.up)).yaw - side.atan2(ahead).to_degrees();
        let is_exact = level.length() >= side.abs() && along > 0.0 && pitch.abs() <= 90.0;
        (self.direction_at(Angles { yaw, pitch: pitch.clamp(-90.0, 90.0) }), is_exact)
    }

    pub fn rates(&self) -> DVec2 {
        DVec2::new(self.yaw_rate, self.pitch_rate)
    }

    /// The seconds that yaw and pitch each take to get to `angles`, or to the stop on the way,
    /// signed by the way that they turn.
    pub fn turning_times(&self, angles: Angles) -> DVec2 {
        self.turn_to(angles) / self.rates()
    }

    /// The degrees of yaw and pitch from where it starts.
    fn turn_to(&self, angles: Angles) -> DVec2 {
        let goal = self.within_stops(angles);
        let yaw = goal.yaw - self.start.yaw;
        let yaw = if self.yaw_stops.is_some() { yaw } else { shortest(yaw) };
        DVec2::new(yaw, goal.pitch - self.start.pitch)
    }

    /// The time from time zero until the barrel points along `direction`.
    pub fn time_to_point(&self, direction: DVec3) -> f64 {
        self.turning_times(self.angles_of(direction)).abs().max_element()
    }

    /// Where the barrel points at `time`, on its way to `direction`.
    pub fn toward(&self, direction: DVec3, time: f64) -> DVec3 {
        let goal = self.within_stops(self.angles_of(direction));
        let (turn, rates) = (self.turn_to(goal), self.rates());
        // An axis that turns at once needs no time, and so has nothing left.
        let left = |turn: f64, rate: f64| {
            if turn.abs() / rate > time { turn - (rate * time).copysign(turn) } else { 0.0 }
        };
        self.direction_at(Angles {
            yaw: goal.yaw - left(turn.x, rates.x),
            pitch: goal.pitch - left(turn.y, rates.y),
        })
    }

    /// By this time it can be pointing anywhere.
    pub fn longest_turn(&self) -> f64 {
        let yaw = self.yaw_stops.map_or(180.0, |stops| stops.farthest_from(self.start.yaw));
        (DVec2::new(yaw, self.pitch_stops.farthest_from(self.start.pitch)) / self.rates()).max_element()
    }
}
