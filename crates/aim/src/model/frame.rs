//! The coordinates that a model works in, which have no unit and no preferred axis.

use glam::{DMat3, DVec3, Vec3A};

use crate::numbers::direction_of;
use crate::track::Trail;

/// Seconds. A target's velocity is measured over this window, which holds a few samples.
const VELOCITY_WINDOW: f64 = 0.12;
/// Seconds. Its heading is from the first of these in which it moved, so that one at rest has one.
const HEADING_WINDOWS: [f64; 3] = [VELOCITY_WINDOW, 0.6, 3.0];

/// The level's coordinates: z is up, and a unit is what a typical player covers in a second.
#[derive(Clone, Copy)]
pub struct LevelFrame {
    /// A unit vector.
    pub up: DVec3,
    /// The middle of the recorded positions, and their spread about it, in the game's coordinates.
    pub centre: DVec3,
    pub spread: DVec3,
    /// The root mean square of the recorded speeds.
    pub speed: f64,
    /// The mean time between recorded samples.
    pub spacing: f64,
}

/// A target's own coordinates at one moment: x is ahead, y to its left and z up.
pub struct LocalFrame {
    /// In the level's coordinates.
    pub position: Vec3A,
    pub velocity: Vec3A,
    /// Turns a vector from the level's coordinates into these.
    pub from_level: glam::Mat3A,
    /// The same from the game's.
    pub from_game: DMat3,
}

/// The level direction that is along x, unless x is upright.
pub fn east_of(up: DVec3) -> DVec3 {
    let east = if up.x.abs() < 0.9 { DVec3::X } else { DVec3::Y };
    east.reject_from_normalized(up).normalize()
}

/// Rows: two level directions, and up.
pub fn level_axes(up: DVec3) -> DMat3 {
    let east = east_of(up);
    DMat3::from_cols(east, up.cross(east), up).transpose()
}

impl LevelFrame {
    pub fn locate(&self, position: DVec3) -> Vec3A {
        (level_axes(self.up) * (position - self.centre) / self.speed).as_vec3a()
    }

    pub fn local_frame(&self, trail: Trail<'_>) -> LocalFrame {
        let axes = level_axes(self.up) / self.speed;
        let velocity = |window| axes * trail.velocity(trail.now(), window);
        let level = HEADING_WINDOWS.into_iter().map(|window| velocity(window).with_z(0.0));
        let ahead = level.filter(|level| level.length() > 1e-6).find_map(direction_of).unwrap_or(DVec3::X);
        let turn = DMat3::from_cols(ahead, DVec3::Z.cross(ahead), DVec3::Z).transpose();
        LocalFrame {
            position: self.locate(trail.here()),
            velocity: velocity(VELOCITY_WINDOW).as_vec3a(),
            from_level: turn.as_mat3().into(),
            from_game: turn * axes,
        }
    }
}

impl LocalFrame {
    /// Its speed over the ground, which is along x.
    pub fn ground_speed(&self) -> f32 {
        self.velocity.truncate().length()
    }
}
