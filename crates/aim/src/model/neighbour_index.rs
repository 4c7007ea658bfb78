//! Recorded tracks, looked up by where on the level a player was and how it was moving.

use std::ops::Range;

use glam::Vec3A;

use super::component::{Component, KNOTS, LEGS};
use super::frame::{LevelFrame, LocalFrame};
use super::nearest::{Key, Tree};
use crate::track::Trail;

/// Seconds between the points of a track.
pub const STEP: f32 = 0.06;
/// In steps: how far back a moment's present velocity is measured.
const RECENT: usize = 2;
/// In steps: the same for its earlier velocity, which tells a turn from a straight run.
const EARLIER: usize = 8;
/// In steps: the future that a moment must have, which is the second that most shots take.
const AHEAD: usize = 18;
/// Enough to show each way out of a junction.
const NEIGHBOURS: usize = 32;
/// A difference in velocity counts as much as the distance that it makes in this many seconds.
const VELOCITY_WEIGHT: f32 = 0.25;
/// Height counts this many times, since the floor above leads somewhere else.
const HEIGHT_WEIGHT: f32 = 2.0;

pub struct NeighbourIndex {
    /// The tracks, end to end, in the frame's coordinates.
    pub points: Vec<Vec3A>,
    /// The index in `points` at which each track ends.
    pub ends: Vec<u32>,
    tree: Tree,
}

/// A recorded moment like the target's, in the coordinates of the target's local frame.
pub struct Neighbour {
    squared_distance: f32,
    /// Its position less the target's, and the target's velocity less its own.
    offset: Vec3A,
    lag: Vec3A,
    future: [Vec3A; LEGS],
    /// Its place in the points.
    at: usize,
}

/// How neighbours become components. Training chooses these.
#[derive(Clone, Copy, Debug)]
pub struct Replay {
    /// The distance at which a neighbour's weight has fallen to a quarter.
    pub reach: f32,
    /// The weight of the networks, where one perfect neighbour has 1.
    pub network_weight: f32,
    /// Seconds in which the target is taken to join the neighbour's path, and to match its velocity.
    pub joining: f32,
    pub matching: f32,
    /// As [`Component::sigma`], on the level and upward.
    pub sigma: f32,
    pub vertical_sigma: f32,
}

fn key(position: Vec3A, velocity: Vec3A, earlier: Vec3A) -> Key {
    let (velocity, earlier) = (velocity * VELOCITY_WEIGHT, earlier * (VELOCITY_WEIGHT / 2.0));
    [
        position.x,
        position.y,
        position.z * HEIGHT_WEIGHT,
        velocity.x,
        velocity.y,
        velocity.z,
        earlier.x,
        earlier.y,
    ]
}

fn velocity(points: &[Vec3A], index: usize, steps: usize) -> Vec3A {
    (points[index] - points[index - steps]) / (steps as f32 * STEP)
}

impl NeighbourIndex {
    /// `ends` increase, and the last is the number of points.
    pub fn new(points: Vec<Vec3A>, ends: Vec<u32>) -> Self {
        let starts = [0].into_iter().chain(ends.iter().copied());
        let moments = starts
            .zip(&ends)
            .flat_map(|(start, &end)| start as usize + EARLIER..(end as usize).saturating_sub(AHEAD));
        let entry = |at: usize| {
            (key(points[at], velocity(&points, at, RECENT), velocity(&points, at, EARLIER)), at as u32)
        };
        Self { tree: Tree::new(moments.map(entry).collect()), points, ends }
    }

    /// The recorded moments most like the trail's end, leaving out the `excluded` points.
    pub fn neighbours(
        &self,
        frame: &LevelFrame,
        trail: Trail<'_>,
        local_frame: &LocalFrame,
        excluded: Range<u32>,
    ) -> Vec<Neighbour> {
        let window = f64::from(EARLIER as f32 * STEP);
        let earlier = frame.locate(frame.centre + trail.velocity(trail.now(), window));
        let found =
            self.tree.nearest(&key(local_frame.position, local_frame.velocity, earlier), NEIGHBOURS, |at| {
                !excluded.contains(&at)
            });
        let neighbour = |(squared_distance, at): (f32, u32)| {
            let end = self.ends[self.ends.partition_point(|&end| end <= at)];
            let (track, at) = (&self.points[at as usize..end as usize], at as usize);
            let after = |time: f32| {
                let steps = (time / STEP).min((track.len() - 1) as f32);
                let before = (steps as usize).min(track.len() - 2);
                local_frame.from_level
                    * (track[before].lerp(track[before + 1], steps - before as f32) - track[0])
            };
            Neighbour {
                squared_distance,
                offset: local_frame.from_level * (track[0] - local_frame.position),
                lag: local_frame.from_level * (local_frame.velocity - velocity(&self.points, at, RECENT)),
                future: KNOTS.map(after),
                at,
            }
        };
        found.into_iter().map(neighbour).collect()
    }

    /// How near the best of the nearest `neighbours` came to going the way that the target has just come, in the frame's unit.
    pub fn retracing(&self, frame: &LevelFrame, trail: Trail<'_>, neighbours: &[Neighbour]) -> f32 {
        /// In steps: a little over half a second ago, and twice that.
        const BACK: [usize; 3] = [0, 10, 20];
        let past = BACK.map(|steps| frame.locate(trail.at(trail.now() - f64::from(steps as f32 * STEP))));
        let apart = |&Neighbour { at, .. }: &Neighbour| {
            let start = self.ends[..self.ends.partition_point(|&end| end as usize <= at)]
                .last()
                .map_or(0, |&end| end as usize);
            let each = BACK
                .iter()
                .zip(past)
                .map(|(&steps, place)| place.distance(self.points[at.saturating_sub(steps).max(start)]));
            each.fold(0.0, f32::max)
        };
        neighbours.iter().take(NEIGHBOURS / 4).map(apart).fold(f32::INFINITY, f32::min)
    }
}

impl Replay {
    /// Where tuning starts, and what the networks' inputs are made with.
    pub const PLAIN: Self = Self {
        reach: 0.15,
        network_weight: 6.0,
        joining: 0.25,
        matching: 0.1,
        sigma: 0.1,
        vertical_sigma: 0.01,
    };

    pub fn weight(&self, neighbour: &Neighbour) -> f32 {
        (1.0 + neighbour.squared_distance / (self.reach * self.reach)).powi(-2)
    }

    pub fn point(&self, neighbour: &Neighbour, knot: usize) -> Vec3A {
        let time = KNOTS[knot];
        let joined = time * time / (time * time + self.joining * self.joining);
        let drift = neighbour.lag * (time * self.matching / (time + self.matching));
        neighbour.future[knot] + drift.lerp(neighbour.offset, joined)
    }

    /// Adds the neighbours to components whose weights add up to one, and keeps that so.
    pub fn join(&self, neighbours: &[Neighbour], components: &mut Vec<Component>) {
        let total =
            self.network_weight + neighbours.iter().map(|neighbour| self.weight(neighbour)).sum::<f32>();
        components.iter_mut().for_each(|component| component.weight *= self.network_weight / total);
        components.extend(neighbours.iter().map(|neighbour| Component {
            weight: self.weight(neighbour) / total,
            points: std::array::from_fn(|knot| self.point(neighbour, knot)),
            sigma: [Vec3A::new(self.sigma, self.sigma, self.vertical_sigma); LEGS],
        }));
    }
}
