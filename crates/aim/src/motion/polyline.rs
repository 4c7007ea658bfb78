//! Straight moves between timed points, for the motions that are made of them.

use glam::DVec3;

/// Beyond this many knots, a stretch's sag is bounded from its length and not knot by knot.
const MAX_KNOTS_SCANNED: usize = 64;

#[derive(Clone, Copy)]
struct Knot {
    time: f64,
    position: DVec3,
    /// The integral of squared speed up to here.
    action: f64,
}

/// It stands still before its first point and after its last.
#[derive(Clone)]
pub struct Polyline {
    knots: Vec<Knot>,
}

impl Polyline {
    pub fn starting_at(position: DVec3) -> Self {
        Self::with_room(position, 0)
    }

    /// Likewise, with room for so many more points.
    pub fn with_room(position: DVec3, points: usize) -> Self {
        let mut knots = Vec::with_capacity(1 + points);
        knots.push(Knot { time: 0.0, position, action: 0.0 });
        Self { knots }
    }

    fn last(&self) -> Knot {
        self.knots[self.knots.len() - 1]
    }

    pub fn end_time(&self) -> f64 {
        self.last().time
    }

    pub fn end_position(&self) -> DVec3 {
        self.last().position
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.knots[..])
    }

    pub fn points(&self) -> impl Iterator<Item = (f64, DVec3)> {
        self.knots.iter().map(|knot| (knot.time, knot.position))
    }

    /// Adds a point, unless it is no later than the last.
    pub fn push(&mut self, time: f64, position: DVec3) {
        let last = self.last();
        if time > last.time {
            let action = last.action + last.position.distance_squared(position) / (time - last.time);
            self.knots.push(Knot { time, position, action });
        }
    }

    /// The number of knots at or before `time`.
    fn passed(&self, time: f64) -> usize {
        self.knots.partition_point(|knot| knot.time <= time).max(1)
    }

    fn knot_at(&self, time: f64, passed: usize) -> Knot {
        let before = self.knots[passed - 1];
        let Some(after) = self.knots.get(passed) else { return Knot { time, ..before } };
        let fraction = (time - before.time) / (after.time - before.time);
        Knot {
            time,
            position: before.position + (after.position - before.position) * fraction,
            action: before.action + (after.action - before.action) * fraction,
        }
    }

    /// Infinite after the last.
    pub fn until_next_point(&self, time: f64) -> f64 {
        self.knots.get(self.passed(time)).map_or(f64::INFINITY, |next| next.time - time)
    }

    pub fn at(&self, time: f64) -> DVec3 {
        self.knot_at(time, self.passed(time)).position
    }

    /// As [`super::Motion::sag`].
    pub fn sag(&self, from: f64, to: f64) -> f64 {
        self.stray(from, to, line_through((from, self.at(from)), (to, self.at(to))))
    }

    /// How far the path strays, between two times, from `line`, which is straight in time.
    pub fn stray(&self, from: f64, to: f64, line: impl Fn(f64) -> DVec3) -> f64 {
        let passed = self.passed(from)..self.passed(to);
        let (first, last) = (self.knot_at(from, passed.start), self.knot_at(to, passed.end));
        let away = |knot: &Knot| knot.position.distance_squared(line(knot.time));
        let at_ends = away(&first).max(away(&last)).sqrt();
        if passed.len() <= MAX_KNOTS_SCANNED {
            return self.knots[passed].iter().map(away).fold(0.0, f64::max).sqrt().max(at_ends);
        }
        // By Cauchy-Schwarz, sag² <= (duration * ∫|v|² - |chord|²) / 4. The last term pays for the
        // digits that the subtractions lose.
        let spread = (to - from) * (last.action - first.action + last.action * 1e-14);
        at_ends + (spread - first.position.distance_squared(last.position)).max(0.0).sqrt() / 2.0
    }
}

/// The point that moves at constant velocity between two timed places.
pub fn line_through(from: (f64, DVec3), to: (f64, DVec3)) -> impl Fn(f64) -> DVec3 + Copy {
    move |time| {
        let fraction = if to.0 > from.0 { (time - from.0) / (to.0 - from.0) } else { 0.0 };
        from.1 + (to.1 - from.1) * fraction
    }
}
