//! What a shot is meant to do.

use crate::aim::context::{Aim, LaunchFrame};
use crate::aim::fly::Contact;

/// What a trajectory does to a goal, before the rules that every shot must keep.
pub struct Score<'a> {
    /// The shot, timed at the moment that counts.
    pub aim: Aim,
    /// From the projectile's centre to the target's, at that moment.
    pub miss_distance: f64,
    /// Whether it meets the goal if nothing is in the way.
    pub arrives: bool,
    /// What stops it first.
    pub blocker: Option<Contact<'a>>,
}

pub trait Goal {
    /// Flies the shot along `aim`, and scores it. `frame` follows the target's centre.
    fn score<'a>(&self, frame: &LaunchFrame<'a>, aim: Aim) -> Score<'a>;
}
