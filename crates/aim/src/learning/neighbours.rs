//! Turns what followed similar moments into a mixture of paths, in the scale's level axes and unit.

use glam::{DVec3, Mat3, Vec3, Vec3A};

use super::learner::Learner;
use super::memory::Neighbour;
use super::moment::Moment;
use super::scale::Scale;
use super::trend::Trend;
use super::views::View;
use crate::budget::WorkBudget;
use crate::model::component::{Component, KNOTS, LEGS, leg_at};
use crate::model::level_axes;
use crate::numbers::{exp, ln};
use crate::rng::Rng;

/// Comparing this many keys is one unit of work.
const KEYS_A_UNIT: usize = 16;
/// Units of work in keeping and replaying the nearest.
const REPLAY_WORK: u64 = 600;
/// Enough to show each way that it may go. A young memory gives an eighth of its moments.
const NEIGHBOURS: usize = 32;
/// In the scale's unit. A moment farther off than this is at another place.
const SAME_PLACE: f32 = 2.0;
/// Seconds in which the target is taken to join the path of a neighbour at its place.
const JOINING: f32 = 0.5;
/// As [`Component::sigma`], for a perfect neighbour.
const LEAST_SIGMA: f32 = 0.015;

/// Empty if no moment's future is known as far ahead as `time`. The weights add up to one.
pub fn replay(
    learner: &Learner,
    view: View,
    present: &Moment,
    scale: &Scale,
    is_machine: bool,
    time: f64,
    work: &WorkBudget<'_>,
) -> Vec<Component> {
    let (memory, leg) = (&learner.memory, leg_at(time));
    work.charge(REPLAY_WORK + (memory.len() / KEYS_A_UNIT) as u64);
    let apart = |moment: &Moment| (moment.position - present.position).as_vec3();
    let allowed = |moment: &Moment| match view {
        _ if usize::from(moment.known) <= leg => false,
        View::Own | View::Enemy => true,
        View::Place => apart(moment).length() < SAME_PLACE * scale.speed,
        // A dodger will not do again what has got it hit.
        View::UnderFire => !moment.hit,
    };
    // A dodger's habits change, so older moments under fire count as farther off.
    let age_penalty =
        |age: usize| if view == View::UnderFire { 0.3 * ln(1.0 + age as f32 / 200.0) } else { 0.0 };
    let neighbours = memory.nearest(
        view,
        &view.key(present, scale),
        (memory.len() / 8).clamp(4, NEIGHBOURS),
        age_penalty,
        allowed,
    );

    // The kernel's width against the nearest one's distance, and the sigma that a unit of distance adds.
    let (width, blur) = match view {
        View::Own => (1.0, 0.03),
        View::Place => (0.5, 0.03),
        View::Enemy => (0.8, 0.01),
        View::UnderFire => (0.4, 0.01),
    };
    let nearest = neighbours.iter().map(|neighbour| neighbour.distance).fold(f32::MAX, f32::min);
    let weight = |neighbour: &Neighbour| exp((nearest - neighbour.distance) / (width * (nearest + 0.3)));
    let total: f32 = neighbours.iter().map(weight).sum();
    let to_level = level_axes(scale.up).as_mat3() / scale.speed;
    let from_view = to_level * view.axes(present, scale).transpose();
    // A machine repeats itself exactly, and a regression over all its moves only blurs that.
    let trend = if is_machine { &Trend::default() } else { &memory.trend };
    let expected = trend.expect(present, scale, to_level);
    let component = |neighbour: &Neighbour| {
        let (moment, turn) = (&neighbour.moment, from_view * view.axes(&neighbour.moment, scale));
        let (usual, offset) = (trend.expect(moment, scale, turn), to_level * apart(moment));
        let future = future(moment, turn);
        let point = |knot: usize| {
            let squared = KNOTS[knot].powi(2);
            let drift = expected[knot] - usual[knot];
            let joined = if view == View::Place {
                drift.lerp(offset, squared / (squared + JOINING * JOINING))
            } else {
                drift
            };
            Vec3A::from(future[knot] + joined)
        };
        let sigma = (LEAST_SIGMA + blur * neighbour.distance) * spread(scale);
        Component {
            weight: weight(neighbour) / total,
            points: std::array::from_fn(point),
            sigma: [sigma; LEGS],
        }
    };
    neighbours.iter().map(component).collect()
}

/// The moment's future, turned by `turn`, and extended in a straight line past what was observed.
fn future(moment: &Moment, turn: Mat3) -> [Vec3; LEGS] {
    let last = usize::from(moment.known) - 1;
    let (from, start) =
        last.checked_sub(1).map_or((Vec3::ZERO, 0.0), |before| (moment.future[before], KNOTS[before]));
    let velocity = (moment.future[last] - from) / (KNOTS[last] - start);
    std::array::from_fn(|knot| {
        turn * (moment.future[knot.min(last)] + velocity * (KNOTS[knot] - KNOTS[last]).max(0.0))
    })
}

/// A scale for each axis: 1 for the level ones, and for the vertical as much as the target moves that way.
fn spread(scale: &Scale) -> Vec3A {
    let upward = (scale.activity * scale.up.as_vec3()).length();
    Vec3A::new(1.0, 1.0, (upward / scale.activity.max_element()).min(1.0))
}

/// A steady path to anywhere that the target can reach, as a shot along `direction` sees that.
pub fn random_component(scale: &Scale, direction: DVec3, seed: u64) -> Component {
    let (mut rng, ahead) = (Rng::new(seed), (level_axes(scale.up) * direction).as_vec3a());
    let side = Vec3A::Z.cross(ahead).normalize_or(Vec3A::X);
    let [across, upward] = [side, ahead.cross(side)].map(|way| way * (2.0 * rng.uniform() - 1.0) as f32);
    // Jumps come down again, so only a target that flies gets far upward.
    let velocity = across + upward * spread(scale) * spread(scale) * spread(scale);
    Component { weight: 1.0, points: KNOTS.map(|time| velocity * time), sigma: [spread(scale) * 0.7; LEGS] }
}
