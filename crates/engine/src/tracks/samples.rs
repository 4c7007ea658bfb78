//! The last seconds of one track.

use glam::DVec3;
use leadshot_aim::track::Trail;

/// Those before `first` are forgotten, and are cleared out when the room is needed.
#[derive(Clone, Default)]
pub struct Samples {
    times: Vec<f64>,
    positions: Vec<DVec3>,
    first: usize,
}

impl Samples {
    pub fn bytes(&self) -> usize {
        self.times.capacity() * (size_of::<f64>() + size_of::<DVec3>())
    }

    /// There must be at least one sample.
    pub fn trail(&self) -> Trail<'_> {
        Trail { times: &self.times[self.first..], positions: &self.positions[self.first..] }
    }

    /// Unless they `may_grow`, the oldest make room.
    pub fn push(&mut self, time: f64, position: DVec3, most: usize, may_grow: bool) {
        let count = self.times.len();
        if count == self.times.capacity() {
            let stale = if may_grow { self.first } else { self.first.max(count / 4) };
            self.times.drain(..stale);
            self.positions.drain(..stale);
            self.first = 0;
            // A quarter to spare, so that clearing out is rare.
            let spare = if may_grow { (count - stale) / 4 + 8 } else { 0 };
            self.times.reserve_exact(spare);
            self.positions.reserve_exact(spare);
        }
        self.times.push(time);
        self.positions.push(position);
        self.first = self.times.len() - self.trail().recent().times.len().min(most);
    }
}
