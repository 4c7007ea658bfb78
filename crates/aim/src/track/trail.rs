//! Timed samples of one target's position.

use glam::DVec3;

/// Seconds. Older samples make no difference to a forecast.
pub const REMEMBERED: f64 = 10.0;

/// At least one sample, in increasing order of time.
#[derive(Clone, Copy)]
pub struct Trail<'a> {
    pub times: &'a [f64],
    pub positions: &'a [DVec3],
}

impl Trail<'_> {
    pub fn now(&self) -> f64 {
        self.times[self.times.len() - 1]
    }

    pub fn here(&self) -> DVec3 {
        self.positions[self.times.len() - 1]
    }

    pub fn duration(&self) -> f64 {
        self.now() - self.times[0]
    }

    /// Up to and including the sample at `index`.
    pub fn until(self, index: usize) -> Self {
        Self { times: &self.times[..=index], positions: &self.positions[..=index] }
    }

    /// From `time` on, or else the last sample.
    pub fn since(self, time: f64) -> Self {
        let first = self.times.partition_point(|&sampled| sampled < time).min(self.times.len() - 1);
        Self { times: &self.times[first..], positions: &self.positions[first..] }
    }

    /// The samples of the last [`REMEMBERED`] seconds, or the last two if those are fewer.
    pub fn recent(self) -> Self {
        let old = self.times.partition_point(|&time| self.now() - time > REMEMBERED);
        let first = old.min(self.times.len().saturating_sub(2));
        Self { times: &self.times[first..], positions: &self.positions[first..] }
    }

    /// How many samples had been taken by `time`.
    #[inline]
    pub fn count_by(&self, time: f64) -> usize {
        // Samples are nearly always evenly spaced, so interpolation lands beside the answer.
        let guess =
            ((time - self.times[0]) / self.duration() * (self.times.len() - 1) as f64) as i32 as usize;
        match self.times.get(guess.wrapping_sub(1)..guess.wrapping_add(3)) {
            Some(&[first, second, third, last]) if first <= time && time < last => {
                guess + usize::from(second <= time) + usize::from(third <= time)
            }
            _ => self.times.partition_point(|&sampled| sampled <= time),
        }
    }

    /// On the straight line between two samples, and at rest beyond the ends.
    pub fn at(&self, time: f64) -> DVec3 {
        // The commonest time asked for is the newest.
        if time >= self.now() {
            return self.here();
        }
        let next = self.count_by(time);
        if next == 0 {
            return self.positions[0];
        }
        let fraction = (time - self.times[next - 1]) / (self.times[next] - self.times[next - 1]);
        self.positions[next - 1] + (self.positions[next] - self.positions[next - 1]) * fraction
    }

    /// The mean velocity over the `window` that ends at `time`. A window that starts before the
    /// first sample is moved up to it.
    pub fn velocity(&self, time: f64, window: f64) -> DVec3 {
        let from = (time - window).max(self.times[0]);
        let to = time.max((from + window).min(self.now()));
        if to > from { (self.at(to) - self.at(from)) / (to - from) } else { DVec3::ZERO }
    }
}
