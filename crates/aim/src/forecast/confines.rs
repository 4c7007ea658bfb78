//! Keeps guessed paths out of whatever stands still.

use arrayvec::ArrayVec;
use glam::DVec3;

use crate::budget::WorkBudget;
use crate::fly::ShapeCaster;
use crate::motion::line_through;
use crate::problem::Problem;

/// The cosine of the steepest slope that is followed. It is steep, so that a stair's edge counts.
const STEEPEST: f64 = 0.3;
/// The cosine of the squarest angle to its normal at which a wall is slid along.
const GLANCING: f64 = 0.5;
/// A floor and two walls make a corner, and a path stops there.
const MAX_SLIDES: usize = 3;
/// The lengths of the runs of points that one cast may clear. A run must be straight to within `STRAIGHT`
/// radii.
const RUNS: [usize; 2] = [16, 4];
const STRAIGHT: f64 = 0.05;

/// A time, and the target's displacement by then.
pub type Point = (f64, DVec3);

/// What one path met, which stands in for the scene for the paths beside it: for each surface, a
/// displacement at which the target touches it, and its normal.
#[derive(Default)]
pub struct Surfaces(ArrayVec<(DVec3, DVec3), 8>);

#[derive(Clone)]
pub struct Confines<'a> {
    caster: ShapeCaster<'a>,
    up: DVec3,
    /// Paths are swept from this far above the target, since a game may record its players by their feet.
    lift: f64,
    start: DVec3,
    radius: f64,
    /// If not, any wall stops a path.
    pub slides_along_walls: bool,
}

impl<'a> Confines<'a> {
    /// `None` with no surroundings.
    pub fn new(up: DVec3, problem: &'a Problem<'a>, work: &'a WorkBudget<'a>) -> Option<Self> {
        let (caster, lift) = (ShapeCaster::new(problem, work)?, problem.forecast_radius() / 100.0);
        let start = problem.target.position + up * lift;
        // The target's hit radius may exceed its real size, so the swept ball is shrunk to fit where the
        // target is.
        let radius = 0.98 * caster.room_around(start, problem.target.radius);
        Some(Self { caster, up, lift, start, radius, slides_along_walls: true })
    }

    /// `None` if the scene has nothing but its level.
    pub fn without_level(&self) -> Option<Self> {
        Some(Self { caster: self.caster.without_level()?, ..*self })
    }

    /// Makes a path follow floors, and slide along walls or stop at them. Returns the time at which it is
    /// stopped, which is infinite if it is not.
    pub fn confine(&self, points: &mut [Point]) -> f64 {
        self.slide(points, |from, to| self.cast(from, to), |last, ahead| self.clear_run(last, ahead))
    }

    /// What a path meets. Most meet nothing, and one cast shows that.
    pub fn survey(&self, points: &mut [Point]) -> Surfaces {
        let mut met = Surfaces::default();
        if points.last().is_some_and(|end| self.cast(DVec3::ZERO, end.1).is_some()) {
            let note = |from: DVec3, to| {
                let (fraction, normal) = self.cast(from, to)?;
                let _ = met.0.try_push((from.lerp(to, fraction), normal));
                Some((fraction, normal))
            };
            self.slide(points, note, |_, _| 0);
        }
        met
    }

    /// As [`Self::confine`], by these surfaces alone.
    pub fn confine_by(&self, surfaces: &Surfaces, points: &mut [Point]) -> f64 {
        self.slide(points, |from, to| surfaces.cast(from, to), |_, _| 0)
    }

    fn cast(&self, from: DVec3, to: DVec3) -> Option<(f64, DVec3)> {
        self.caster.first_still_surface(self.start + from, self.start + to, self.radius)
    }

    /// How many of the points `ahead` are shown by one cast to be in the open. `last` is the point before
    /// them, as it was wanted and as it was corrected.
    fn clear_run(&self, (last, corrected): (Point, DVec3), ahead: &[Point]) -> usize {
        let is_clear = |run: &[Point]| {
            let end = run[run.len() - 1];
            let chord = line_through(last, end);
            run.iter().all(|&(time, point)| {
                point.distance_squared(chord(time)) <= (STRAIGHT * self.radius + self.lift).powi(2)
            }) && self.cast(corrected, corrected + end.1 - last.1).is_none()
        };
        RUNS.into_iter().find(|&count| ahead.get(..count).is_some_and(is_clear)).unwrap_or(0)
    }

    fn slide(
        &self,
        points: &mut [Point],
        mut cast: impl FnMut(DVec3, DVec3) -> Option<(f64, DVec3)>,
        clear_run: impl Fn((Point, DVec3), &[Point]) -> usize,
    ) -> f64 {
        let Self { up, lift, slides_along_walls, .. } = *self;
        let (mut last, mut correction) = ((0.0, DVec3::ZERO), DVec3::ZERO);
        // Points before `clear` need no cast, and no run is tried before `next_run`.
        let (mut clear, mut next_run) = (0, 0);
        for index in 0..points.len() {
            if index >= next_run {
                clear = index + clear_run(((last.0, last.1 - correction), last.1), &points[index..]);
                next_run = clear.max(index + RUNS[1]);
            }
            let (time, wanted) = points[index];
            let mut next = wanted + correction;
            for slides in (0..).take_while(|_| index >= clear) {
                let Some((fraction, normal)) = cast(last.1, next) else { break };
                let shift = next - last.1;
                let (depth, slope) = (lift - shift.dot(normal) * (1.0 - fraction), normal.dot(up));
                let glances = slides_along_walls && -shift.dot(normal) < GLANCING * shift.length();
                if slides < MAX_SLIDES && (slope.abs() >= STEEPEST || glances) {
                    next += if slope.abs() >= STEEPEST { up * (depth / slope) } else { normal * depth };
                    next_run = index + RUNS[1];
                    continue;
                }
                let rest = (last.1 + shift * fraction).move_towards(last.1, lift);
                points[index..].iter_mut().for_each(|point| point.1 = rest);
                return last.0 + (time - last.0) * fraction;
            }
            (points[index].1, correction, last) = (next, next - wanted, (time, next));
        }
        f64::INFINITY
    }
}

impl Surfaces {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Casts against the surfaces, taking each for an infinite plane.
    fn cast(&self, from: DVec3, to: DVec3) -> Option<(f64, DVec3)> {
        let crossing = |&(point, normal): &(DVec3, DVec3)| {
            let [before, after] = [from, to].map(|end| (end - point).dot(normal));
            (before > 0.0 && after < 0.0).then(|| (before / (before - after), normal))
        };
        self.0.iter().filter_map(crossing).min_by(|one, other| one.0.total_cmp(&other.0))
    }
}
