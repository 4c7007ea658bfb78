//! The real shots at tracks that have been forgotten, kept for as long as the game may tell of them.

use std::collections::VecDeque;

use leadshot_aim::learning::FiredShot;
use leadshot_aim::track::REMEMBERED;

use super::shot_log::{LoggedShot, ShotResult};
use crate::wire::MAX_NAME_BYTES;

/// Beyond this many, the oldest are closed as if their time were up.
const MOST: usize = 512;

#[derive(Clone)]
pub struct Orphan {
    pub track: String,
    pub learn_as: Option<String>,
    pub logged: LoggedShot,
}

#[derive(Clone, Default)]
pub struct Orphans(VecDeque<Orphan>);

impl Orphans {
    pub fn bytes(&self) -> usize {
        self.0.capacity() * size_of::<Orphan>() + self.0.len() * 2 * MAX_NAME_BYTES
    }

    /// Returns the miss of any that makes way.
    pub fn add(&mut self, orphan: Orphan) -> Option<ShotResult> {
        self.0.push_back(orphan);
        (self.0.len() > MOST).then(|| self.0.pop_front()?.logged.unreported_miss())?
    }

    pub fn find(&mut self, track: &str, shot: &FiredShot) -> Option<&mut Orphan> {
        self.0.iter_mut().find(|orphan| orphan.logged.shot.is(shot) && orphan.track == track)
    }

    /// Closes the oldest whose time is up, and returns their misses. Their own clocks have stopped, so `now` is on
    /// another track's.
    pub fn close(&mut self, now: f64) -> impl Iterator<Item = ShotResult> {
        let is_over = move |orphan: &mut Orphan| (now - orphan.logged.shot.time).abs() > REMEMBERED;
        std::iter::from_fn(move || self.0.pop_front_if(is_over))
            .filter_map(|orphan| orphan.logged.unreported_miss())
    }
}
