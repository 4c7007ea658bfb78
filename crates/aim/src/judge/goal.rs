//! What a shot is meant to do.

use glam::DVec3;

use crate::context::{Aim, LaunchFrame};
use crate::scene::{Contact, Piece};

/// What a trajectory does to a goal, before the rules that every shot must keep.
#[derive(Clone, Copy)]
pub struct Score<'a> {
    /// The shot, timed at the moment that counts.
    pub aim: Aim,
    /// Where the projectile's centre then is, from the pivot at launch.
    pub end: DVec3,
    /// From there to the target's centre.
    pub miss_distance: f64,
    /// Whether it meets the goal if nothing is in the way.
    pub arrives: bool,
    /// Whether `contact`, or else `hitbox`, stops it short of that.
    pub blocked: bool,
    /// What blocks it, or what it bursts on.
    pub contact: Option<Contact<'a>>,
    /// The index of the hitbox that it touches, and the normal there.
    pub hitbox: Option<(usize, DVec3)>,
    /// In the world.
    pub burst_point: Option<DVec3>,
    pub damage: Option<f64>,
    /// A friend that it bursts on, or that its blast reaches.
    pub friend: Option<Piece<'a>>,
}

impl Score<'_> {
    /// For a shot that ends at `end`, and meets nothing.
    #[inline(always)]
    pub fn unmet(frame: &LaunchFrame<'_>, aim: Aim, end: DVec3) -> Self {
        let miss_distance = end.distance(frame.target_at(aim.flight_time));
        Self {
            aim,
            end,
            miss_distance,
            arrives: false,
            blocked: false,
            contact: None,
            hitbox: None,
            burst_point: None,
            damage: None,
            friend: None,
        }
    }
}

pub trait Goal<'a> {
    /// Flies the shot along `aim`, and scores it. `frame` follows the target's centre.
    fn score(&self, frame: &LaunchFrame<'a>, aim: Aim) -> Score<'a>;
}
