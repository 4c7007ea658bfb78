//! Keeps guessed paths out of whatever stands still.

use arrayvec::ArrayVec;
use glam::DVec3;

use crate::budget::WorkBudget;
use crate::fly::ShapeCaster;
use crate::forecast::guess::Point;
use crate::history::History;
use crate::motion::line_through;
use crate::problem::{Hitbox, Problem};

/// The cosine of the steepest slope that is followed. It is steep, so that a stair's edge counts.
const STEEPEST: f64 = 0.3;
/// The cosine of the steepest slope that ends a fall.
const WALKABLE: f64 = 0.64;
/// In radii. Ground that is farther below than this makes no difference.
const DEEPEST: f64 = 200.0;
/// A floor and two walls make a corner, and a path stops there.
const MAX_SLIDES: usize = 3;
/// The lengths of the runs of points that one cast may clear. A run must be straight to within `STRAIGHT`
/// radii.
const RUNS: [usize; 2] = [16, 4];
const STRAIGHT: f64 = 0.05;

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
    /// How far the body reaches below that ball.
    legs: f64,
    step_height: f64,
    has_ground: bool,
    /// A path slides along a wall if the cosine of its angle to the normal is under this, and otherwise stops.
    pub glancing: f64,
}

impl<'a> Confines<'a> {
    /// `None` with no surroundings.
    pub fn new(
        history: &History,
        glancing: f64,
        problem: &'a Problem<'a>,
        work: &'a WorkBudget<'a>,
    ) -> Option<Self> {
        let (caster, lift) = (ShapeCaster::new(problem, work)?, problem.forecast_radius() / 100.0);
        let (up, target) = (history.up, &problem.target);
        let start = target.position + up * lift;
        // The target's hit radius may exceed its real size, so the swept ball is shrunk to fit where the
        // target is.
        let radius = 0.98 * caster.room_around(start, problem.target.radius);
        let bottoms = target
            .hitboxes
            .iter()
            .map(|Hitbox { solid, .. }| solid.extent_along(up) - solid.middle().dot(up));
        let given = history.walker.map(|walker| walker.half_axis.length()).filter(|&half| half > 0.0);
        let legs = given
            .map(|half| half + target.radius)
            .or(bottoms.reduce(f64::max))
            .map_or(0.0, |bottom| (bottom - radius).max(0.0));
        let deepest = DEEPEST * problem.forecast_radius();
        let ground = caster
            .first_still_surface(start, start - up * deepest, radius)
            .map(|(fraction, _)| fraction * deepest);
        Some(Self {
            legs: ground.map_or(legs, |ground| legs.min((ground - lift).max(0.0))),
            step_height: history.walker.map_or(0.0, |walker| walker.step_height),
            has_ground: ground.is_some(),
            caster,
            up,
            lift,
            start,
            radius,
            glancing,
        })
    }

    /// Whether anything is below the target.
    pub fn has_ground(&self) -> bool {
        self.has_ground
    }

    /// Cuts short one step of a fall from `from`, and its velocity, where they meet walls. If it lands, returns the
    /// fraction of the step that it took.
    pub fn fly(&self, from: DVec3, shift: &mut DVec3, velocity: &mut DVec3) -> Option<f64> {
        let feet = from - self.up * self.legs;
        for _ in 0..MAX_SLIDES {
            let (fraction, normal) = self.cast(feet, feet + *shift)?;
            if normal.dot(self.up) >= WALKABLE {
                *shift = *shift * fraction + normal * self.lift;
                return Some(fraction);
            }
            *shift += normal * (self.lift - shift.dot(normal) * (1.0 - fraction));
            *velocity -= normal * velocity.dot(normal).min(0.0);
        }
        // It is wedged.
        *shift = DVec3::ZERO;
        Some(0.0)
    }

    /// Whether the ground under `from` falls away, farther than a stair would, at the end of a level move.
    pub fn is_ledge(&self, from: DVec3, shift: DVec3) -> bool {
        let down = -self.up * (self.legs + self.step_height + self.radius + self.lift);
        let has_ground = |place: DVec3, down: DVec3| self.cast(place, place + down).is_some();
        !has_ground(from + shift, down - self.up * shift.length())
            && has_ground(from, down)
            && self.cast(from, from + shift).is_none()
    }

    /// Puts the feet of a confined path on the ground, up to `until`. At a ledge it `stops`, or else falls.
    pub fn settle(&self, points: &mut [Point], gravity: f64, until: f64, stops: impl Fn() -> bool) {
        /// Points to each cast.
        const STRIDE: usize = 3;
        let Some(&(mut last)) = points.first() else { return };
        let (mut drop, mut speed, mut floor) = (0.0, 0.0_f64, last.1.dot(self.up));
        for first in (0..points.len()).step_by(STRIDE) {
            let stride = first..points.len().min(first + STRIDE);
            let (time, end) = points[stride.end - 1];
            let before = drop;
            if last.0 <= until && end != last.1 {
                let (elapsed, from) = (time - last.0, (end.dot(self.up) - floor).max(0.0));
                // A slope or a stair takes it down sooner than gravity would.
                let walked = if speed > 0.0 { 0.0 } else { self.step_height + (end - last.1).length() };
                let fallen = from + (speed + gravity * elapsed / 2.0) * elapsed;
                let reach = self.legs + fallen + walked + self.lift;
                (drop, speed) = match self.cast(end, end - self.up * reach) {
                    Some((fraction, _)) => (fraction * reach - self.legs - self.lift, 0.0),
                    None if speed == 0.0 && stops() => {
                        return points[first..]
                            .iter_mut()
                            .for_each(|point| point.1 = last.1 - self.up * drop);
                    }
                    None => (fallen, speed + gravity * elapsed),
                };
                floor = end.dot(self.up) - drop;
            }
            let count = stride.len() as f64;
            for (index, point) in points[stride].iter_mut().enumerate() {
                point.1 -= self.up * (before + (drop - before) * (index + 1) as f64 / count);
            }
            last = (time, end);
        }
    }

    /// `None` if the scene has nothing but its level.
    pub fn without_level(&self) -> Option<Self> {
        Some(Self { caster: self.caster.without_level()?, ..*self })
    }

    /// Makes a path follow floors, and slide along walls or stop at them. Returns the time at which it is
    /// stopped, which is infinite if it is not. Sweeps are dear, so after `until` it is only kept from going through
    /// anything: it goes straight on, as far as it can.
    pub fn confine(&self, points: &mut [Point], until: f64) -> f64 {
        let swept = (points.partition_point(|point| point.0 < until) + 1).min(points.len());
        let (wanted, end) = (points[swept - 1], points[points.len() - 1]);
        let (near, far) = points.split_at_mut(swept);
        let stopped_at =
            self.slide(near, |from, to| self.cast(from, to), |last, ahead| self.clear_run(last, ahead));
        let (time, from) = near[swept - 1];
        let onward = far
            .first()
            .filter(|_| stopped_at.is_infinite())
            .map_or(DVec3::ZERO, |next| (next.1 - wanted.1) * ((end.0 - time) / (next.0 - time)));
        let blocked = (onward != DVec3::ZERO).then(|| self.cast(from, from + onward)).flatten();
        let farthest = blocked.map_or(1.0, |(fraction, _)| fraction - self.lift / onward.length()).max(0.0);
        for point in far {
            point.1 = from + onward * ((point.0 - time) / (end.0 - time)).min(farthest);
        }
        stopped_at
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
        let Self { up, lift, glancing, .. } = *self;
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
                let glances = -shift.dot(normal) < glancing * shift.length();
                if slides < MAX_SLIDES && (slope.abs() >= STEEPEST || glances) {
                    next += if slope.abs() >= STEEPEST { up * (depth / slope) } else { normal * depth };
                    next_run = index + RUNS[1];
                    continue;
                }
                let step = up * (self.step_height - self.legs);
                if slides == 0 && self.step_height > self.legs && cast(last.1 + step, next + step).is_none() {
                    next += step;
                    next -= step * cast(next, next - step).map_or(0.0, |ground| ground.0) - up * lift;
                    break;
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
