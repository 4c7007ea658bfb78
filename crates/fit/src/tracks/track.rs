//! What a track file holds.

use glam::DVec3;
use leadshot_aim::track::Trail;

/// One player's movement or one shot's. Unless it was read whole, it has no gap or teleport in it.
pub struct Track {
    /// Its file's place among those that were given.
    pub file: usize,
    /// The line of its first sample.
    pub line: usize,
    /// Its own place among all the tracks.
    pub place: usize,
    /// Increasing, and at least two.
    pub times: Vec<f64>,
    pub positions: Vec<DVec3>,
}

impl Track {
    pub fn trail(&self) -> Trail<'_> {
        Trail { times: &self.times, positions: &self.positions }
    }
}
