//! The secant method on a turret's lag, from a launch time near the one at which its barrel arrives.

use crate::problem::Problem;

pub struct CatchUp {
    /// The launch time to try next.
    pub time: f64,
    earliest: f64,
    latest: f64,
    /// The time before, and its lag.
    last: Option<(f64, f64)>,
}

impl CatchUp {
    pub fn new(Problem { shooter, limits, .. }: &Problem<'_>, time: f64) -> Self {
        Self { time, earliest: shooter.delay, latest: shooter.delay + limits.max_time, last: None }
    }

    /// Whether a launch now, with this `lag`, is no more than `slack` later than it could be.
    #[inline]
    pub fn is_on_time(&self, lag: f64, slack: f64) -> bool {
        lag <= 0.0 && (lag >= -slack || self.time == self.earliest)
    }

    /// Moves on to the next time. False if the barrel is not catching up.
    #[inline]
    pub fn advance(&mut self, lag: f64, slack: f64) -> bool {
        let time = self.time;
        let slope = self.last.replace((time, lag)).map_or(-1.0, |(then, was)| (lag - was) / (time - then));
        self.time = (time - (lag + slack / 2.0) / slope).max(self.earliest);
        slope < 0.0 && self.time <= self.latest
    }
}
