//! One moment of a target's movement, in the game's own axes and units.

use arrayvec::ArrayVec;
use glam::{DVec3, Vec3};

use crate::budget::WorkBudget;
use crate::model::component::{KNOTS, LEGS};
use crate::scene::{Convex, Move, SceneView};
use crate::track::Trail;

/// Seconds into the past. A moment has the mean velocity between each two.
pub const LAGS: [f64; 8] = [0.0, 0.03, 0.07, 0.15, 0.3, 0.55, 1.0, 1.8];
/// Seconds between the velocities in which a reversal or a change of pace is looked for, and how many.
const SCAN: (f64, u32) = (1.0 / 30.0, 45);
/// Seconds. Walls farther than this at a brisk speed make no difference.
pub const FARTHEST_WALL: f32 = 1.5;

/// What a game may tell of a sample, besides its position.
#[derive(Clone, Copy, Default)]
pub struct Told {
    pub velocity: Option<DVec3>,
    /// Where the target's enemy is.
    pub enemy: Option<DVec3>,
}

#[derive(Clone, Copy)]
pub struct Moment {
    pub position: DVec3,
    /// The latest first. That one is the true velocity, if the game gave it.
    pub velocities: [Vec3; LAGS.len() - 1],
    /// The vector from the target's enemy to the target.
    pub from_enemy: Option<Vec3>,
    /// The distances to walls: ahead, behind, onward round the enemy, and back round the enemy.
    pub room: [f32; 4],
    /// Seconds since it turned back, since it changed its speed or its rate of turn, and since it was fired at.
    pub since_reversal: f32,
    pub since_change: f32,
    pub since_shot: f32,
    /// Whether a real shot was fired at it now, and whether that hit.
    pub fired_at: bool,
    pub hit: bool,
    /// The target's displacement at each knot. Only the first `known` have been observed.
    pub future: [Vec3; LEGS],
    pub known: u8,
}

impl Moment {
    /// At the end of the trail. It has no walls, enemy or future yet.
    pub fn new(trail: Trail<'_>) -> Self {
        let velocity = |from: f64, to: f64| trail.velocity(trail.now() - from, to - from).as_vec3();
        let velocities: [_; LAGS.len() - 1] = std::array::from_fn(|lag| velocity(LAGS[lag], LAGS[lag + 1]));
        let heading = velocities.into_iter().find_map(Vec3::try_normalize).unwrap_or_default();
        let (step, steps) = SCAN;
        let recent = trail.since(trail.now() - step * f64::from(steps + 2));
        let places: ArrayVec<_, { SCAN.1 as usize }> = (0..steps)
            .map(|back| recent.now() - step * f64::from(back))
            .take_while(|&time| time >= trail.times[0])
            .map(|time| recent.at(time))
            .collect();
        let scanned: ArrayVec<_, { SCAN.1 as usize }> =
            places.array_windows().map(|&[later, earlier]| (later - earlier).as_vec3()).collect();
        let since = |found: Option<usize>| step as f32 * found.map_or(steps as f32, |back| back as f32);
        let [latest, before] = [0, 1].map(|back| scanned.get(back).copied().unwrap_or_default());
        let (speed, turn) = (latest.length(), before.cross(latest));
        let differs = |&[later, earlier]: &[Vec3; 2]| {
            (earlier.length() - speed).abs() > 0.1 * speed || earlier.cross(later).dot(turn) < 0.0
        };
        Self {
            position: trail.here(),
            velocities,
            from_enemy: None,
            room: [f32::INFINITY; 4],
            since_reversal: since(scanned.iter().position(|velocity| velocity.dot(heading) < 0.0)),
            since_change: since(scanned.array_windows().position(differs)),
            since_shot: f32::INFINITY,
            fired_at: false,
            hit: false,
            future: [Vec3::ZERO; LEGS],
            known: 0,
        }
    }

    /// The level direction in which it last moved, or zero.
    pub fn heading(&self, up: Vec3) -> Vec3 {
        self.last_way(|velocity| velocity.reject_from_normalized(up))
    }

    /// The level directions away from its enemy and round it, the way that it last went.
    pub fn orbit(&self, up: Vec3) -> Option<(Vec3, Vec3)> {
        let away = self.from_enemy?.reject_from_normalized(up).try_normalize()?;
        let round = up.cross(away);
        let way = self.last_way(|velocity| velocity.project_onto_normalized(round));
        Some((away, if way.dot(round) < 0.0 { -round } else { round }))
    }

    /// The direction of the latest `part` of a velocity that is more than rounding.
    fn last_way(&self, part: impl Fn(Vec3) -> Vec3) -> Vec3 {
        let way = |velocity: Vec3| {
            Some(part(velocity)).filter(|part| part.length() > 1e-3 * velocity.length())?.try_normalize()
        };
        self.velocities.into_iter().find_map(way).unwrap_or_default()
    }

    /// Looks for whatever stands still, as far as a target of this `speed` might care.
    pub fn measure_room(&mut self, view: SceneView<'_>, up: Vec3, speed: f32, work: &WorkBudget<'_>) {
        let (heading, round) = (self.heading(up), self.orbit(up).unwrap_or_default().1);
        let reach = FARTHEST_WALL * speed;
        // A little above, since a game may record its players by their feet.
        let (from, radius) = (self.position + (up * reach).as_dvec3() * 1e-3, f64::from(reach) * 1e-6);
        self.room = [heading, -heading, round, -round].map(|way| {
            let path = Move { from, shift: (way * reach).as_dvec3() };
            let wall = (way != Vec3::ZERO).then(|| {
                view.first(path, [0.0; 2], radius, work, |piece| {
                    Some((
                        piece
                            .sweep(path, radius)
                            .filter(|&fraction| fraction > 0.0 && piece.velocity() == DVec3::ZERO)?,
                        (),
                    ))
                })
            });
            wall.flatten().map_or(f32::INFINITY, |(fraction, ())| fraction as f32 * reach)
        });
    }

    /// Fills in the future of this moment, which was at `time`, from the trail. Returns whether the future is
    /// now complete.
    pub fn follow(&mut self, time: f64, trail: Trail<'_>) -> bool {
        while let Some(knot) = KNOTS.get(usize::from(self.known)).map(|&knot| time + f64::from(knot)) {
            if knot > trail.now() {
                return false;
            }
            self.future[usize::from(self.known)] = (trail.at(knot) - self.position).as_vec3();
            self.known += 1;
        }
        true
    }

    pub fn is_idle(&self) -> bool {
        self.velocities.iter().all(|&velocity| velocity == Vec3::ZERO)
    }
}
