//! What takes the game's units and axes out of moments.

use glam::{DVec3, Vec3};

use super::moment::Moment;
use crate::track::teleports::quantile;

#[derive(Clone, Copy, PartialEq)]
pub struct Scale {
    /// A unit vector.
    pub up: DVec3,
    /// The 75th percentile of the moving speeds. The distance that it covers in a second is the unit of
    /// length.
    pub speed: f32,
    /// The root mean square velocity along each of the game's axes. In a 2D game, one is zero.
    pub activity: Vec3,
}

impl Scale {
    /// `None` if none of them moves. Until a request gives `up`, it is the axis with least movement.
    pub fn of<'a>(moments: impl Iterator<Item = &'a Moment>, up: Option<DVec3>) -> Option<Self> {
        let velocities: Vec<_> = moments
            .map(|moment| moment.velocities[2])
            .filter(|velocity| velocity.length().is_normal())
            .collect();
        let speed =
            quantile(velocities.iter().map(|velocity| velocity.length().into()).collect(), 0.75)? as f32;
        let squares: Vec3 =
            velocities.iter().map(|velocity| (velocity / speed).clamp_length_max(3.0).powf(2.0)).sum();
        let activity = (squares / velocities.len() as f32).sqrt();
        Some(Self { up: up.unwrap_or(DVec3::AXES[activity.min_position()]), speed, activity })
    }

    /// Whether moments that are described by one can be compared with those described by the other.
    pub fn is_like(&self, other: &Self) -> bool {
        self.up == other.up && (0.85..1.18).contains(&(self.speed / other.speed))
    }
}
