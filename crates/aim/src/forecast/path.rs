//! One guess at where a target goes.

use glam::DVec3;

use crate::motion::{Motion, Polyline};
use crate::numbers::MAX_MAGNITUDE;
use crate::plane::Plane;
use crate::problem::{MotionKind, Problem};

#[derive(Clone)]
pub struct Path {
    line: Polyline,
    length: f64,
    /// How far along the line it is at time zero.
    pub age: f64,
}

impl Path {
    pub fn aged(self, age: f64) -> Self {
        Self { age, ..self }
    }

    /// After time zero, and before any ageing.
    pub fn points(&self) -> impl Iterator<Item = (f64, DVec3)> {
        self.line.points().skip(1)
    }

    pub fn projected(self, plane: Option<&Plane>) -> Self {
        let Some(plane) = plane else { return self };
        Self::through(self.points().map(|(time, point)| (time, plane.project(point)))).aged(self.age)
    }

    /// Through timed displacements, which come after time zero.
    pub fn through(points: impl IntoIterator<Item = (f64, DVec3)>) -> Self {
        let points = points.into_iter();
        let mut path =
            Self { line: Polyline::with_room(DVec3::ZERO, points.size_hint().0), length: 0.0, age: 0.0 };
        for (time, point) in points {
            // Absurd samples give absurd guesses, which must still be finite.
            let point =
                if point.abs().element_sum() <= MAX_MAGNITUDE { point } else { path.line.end_position() };
            path.length += point.distance(path.line.end_position());
            path.line.push(time, point);
        }
        path
    }
}

impl Motion for Path {
    fn displacement(&self, time: f64) -> DVec3 {
        self.line.at(self.age + time)
    }

    fn sag(&self, from: f64, to: f64) -> f64 {
        self.line.sag(self.age + from, self.age + to)
    }

    fn travel(&self, _: f64) -> f64 {
        self.length
    }
}

/// The latest that any shot of this problem could land.
pub fn last_impact(problem: &Problem<'_>) -> f64 {
    let age = if let MotionKind::History(history) = &problem.target.motion { history.age } else { 0.0 };
    age + problem.shooter.delay + problem.shooter.max_wait + 2.0 * problem.limits.max_time
}
