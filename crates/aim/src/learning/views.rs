//! The ways of telling which past moments are like the present one.

use glam::{DVec3, Mat3, Vec3};

use super::moment::{FARTHEST_WALL, Moment};
use super::scale::Scale;
use crate::model::level_axes;
use crate::numbers::ln;

pub const FEATURES: usize = 16;
/// A byte for each feature. Moments are as unlike as the Manhattan distance between their keys.
pub type Key = [u8; FEATURES];
/// A key's steps in one unit of distance.
pub const STEPS: f32 = 24.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum View {
    /// Relative to the target's heading, with left and right turns alike.
    Own,
    /// Relative to the level: where the target is, and which way it is going.
    Place,
    /// Relative to the target's enemy, with both ways round alike.
    Enemy,
    /// As `Enemy`, favouring the moments at which the target was fired at.
    UnderFire,
}

impl View {
    pub const ALL: [Self; 4] = [Self::Own, Self::Place, Self::Enemy, Self::UnderFire];

    /// Whether it has anything to say about this moment.
    pub fn applies(self, moment: &Moment) -> bool {
        match self {
            Self::Own | Self::Place => true,
            Self::Enemy => moment.from_enemy.is_some(),
            Self::UnderFire => moment.from_enemy.is_some() && moment.since_shot.is_finite(),
        }
    }

    /// Turns a vector from the game's axes into ahead, aside and up. It may mirror it.
    pub fn axes(self, moment: &Moment, scale: &Scale) -> Mat3 {
        let up = scale.up.as_vec3();
        let orbit = matches!(self, Self::Enemy | Self::UnderFire).then(|| moment.orbit(up)).flatten();
        let by_heading = || {
            let heading = Some(moment.heading(up)).filter(|&heading| heading != Vec3::ZERO)?;
            let left = up.cross(heading);
            let came_from = moment.velocities[1..4].iter().sum::<Vec3>().dot(left);
            Some((if came_from < 0.0 { -left } else { left }, heading))
        };
        let Some((aside, ahead)) = orbit.or_else(|| (self != Self::Place).then(by_heading).flatten()) else {
            return level_axes(scale.up).as_mat3();
        };
        Mat3::from_cols(ahead, aside, up).transpose()
    }

    pub fn key(self, moment: &Moment, scale: &Scale) -> Key {
        let axes = self.axes(moment, scale) / scale.speed;
        let velocities = moment.velocities.map(|velocity| axes * velocity);
        let room = moment.room.map(|room| (room / scale.speed).min(FARTHEST_WALL));
        let features = match self {
            Self::Own => own_features(moment, velocities, room),
            Self::Place => place_features(axes.as_dmat3() * moment.position, velocities),
            Self::Enemy => enemy_features(moment, velocities, room, scale, 0.3),
            Self::UnderFire => enemy_features(moment, velocities, room, scale, 2.3),
        };
        features.map(|feature| (feature * STEPS + 128.5) as u8)
    }
}

// Each feature is weighted by how much it tells of what comes next. The weights were set by hand, and a search
// around them on recordings found little better. `v` has the velocities in the view's axes, the latest first.

fn own_features(moment: &Moment, v: [Vec3; 7], [ahead, behind, ..]: [f32; 4]) -> [f32; FEATURES] {
    let pace = [1.5 * v[0].x, 0.75 * (v[1].x + v[2].x), 1.4 * v[3].x, 0.7 * v[4].x, 0.4 * v[5].x];
    let turn = [6.0 * v[1].y, 4.0 * v[2].y, 2.0 * v[3].y, v[4].y, 0.3 * v[5].y, 0.3 * v[6].y];
    let rest = [2.0 * v[0].z, 1.5 * v[3].z, 1.5 * ahead, 0.5 * behind, recency(moment.since_change)];
    joined(&[&pace, &turn, &rest])
}

fn place_features(place: DVec3, v: [Vec3; 7]) -> [f32; FEATURES] {
    // Two triangle waves on each axis fit a level of any size into bytes. Distant places can alias, but the
    // search rules those out.
    let weighted = place * DVec3::new(3.0, 3.0, 5.0);
    let [first, second] = [0.0, 5.0].map(|phase| {
        (((weighted + phase).rem_euclid(DVec3::splat(20.0)) - 10.0).abs() - 5.0).as_vec3().to_array()
    });
    let (now, before) = (0.5 * (v[0] + v[1] + v[2]), 0.4 * (v[3] + v[4]));
    joined(&[
        &first,
        &second,
        &now.to_array(),
        &before.to_array(),
        &[0.7 * v[0].x, 0.7 * v[0].y, 0.4 * v[5].x, 0.4 * v[5].y],
    ])
}

/// `if_fired_at` is the distance between a moment that had a shot and one that had none.
fn enemy_features(
    moment: &Moment,
    v: [Vec3; 7],
    [.., ahead, behind]: [f32; 4],
    scale: &Scale,
    if_fired_at: f32,
) -> [f32; FEATURES] {
    let range = moment.from_enemy.map_or(f32::MIN, |from_enemy| ln(from_enemy.length() / scale.speed));
    let round = [2.0 * v[0].x, 4.0 * (v[0].x - v[1].x), 0.8 * v[3].x, 0.6 * v[4].x, 0.4 * v[5].x];
    let away_and_up = [1.5 * v[0].y, 0.5 * v[3].y, 1.5 * v[0].z, 0.7 * v[3].z];
    let habits = [2.0 * recency(moment.since_reversal), recency(moment.since_change)];
    let fire = [2.0 * recency(moment.since_shot), if_fired_at * f32::from(moment.fired_at)];
    joined(&[&round, &away_and_up, &[2.5 * range, 2.0 * ahead, behind], &habits, &fire])
}

/// From 1 for now to 0 for long ago.
fn recency(seconds: f32) -> f32 {
    1.0 / (1.0 + 2.0 * seconds)
}

fn joined(groups: &[&[f32]]) -> [f32; FEATURES] {
    let mut features = groups.iter().copied().flatten();
    std::array::from_fn(|_| *features.next().expect("there are sixteen"))
}
