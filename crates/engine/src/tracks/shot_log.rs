//! The real shots at one track, kept so that each counts once however often it is sent.

use std::collections::VecDeque;

use leadshot_aim::learning::FiredShot;
use leadshot_aim::track::REMEMBERED;

/// Beyond this many shots, the oldest are dropped as if they had expired.
const MOST_SHOTS: usize = 256;

/// A real shot whose result has just become known.
pub struct ShotResult {
    /// As the game reported it, or false if its track was forgotten and the game never did.
    pub hit: bool,
    /// The `hit_probability` that came with it.
    pub claim: Option<f64>,
}

#[derive(Clone, Copy)]
pub struct LoggedShot {
    pub shot: FiredShot,
    claim: Option<f64>,
}

impl LoggedShot {
    /// Takes in the same shot again. Returns its result, if that was not known before.
    pub fn update(&mut self, shot: &FiredShot, claim: Option<f64>) -> Option<ShotResult> {
        let news = shot.hit.filter(|_| self.shot.hit.is_none());
        (self.shot.hit, self.claim) = (self.shot.hit.or(shot.hit), self.claim.or(claim));
        news.map(|hit| ShotResult { hit, claim: self.claim })
    }

    pub fn unreported_miss(self) -> Option<ShotResult> {
        self.shot.hit.is_none().then_some(ShotResult { hit: false, claim: self.claim })
    }
}

#[derive(Clone, Default)]
pub struct ShotLog {
    /// In order of time.
    pub shots: VecDeque<LoggedShot>,
    /// The time of the last that was dropped.
    horizon: Option<f64>,
}

impl ShotLog {
    pub fn bytes(&self) -> usize {
        self.shots.capacity() * size_of::<LoggedShot>()
    }

    /// Returns whether the shot is new, and its result if that was not known before. `now` is on the track's
    /// clock.
    pub fn add(
        &mut self,
        shot: FiredShot,
        claim: Option<f64>,
        now: f64,
        may_grow: bool,
    ) -> (bool, Option<ShotResult>) {
        if (now - shot.time).abs() > REMEMBERED || self.horizon.is_some_and(|horizon| shot.time <= horizon) {
            return (false, None);
        } else if let Some(known) = self.shots.iter_mut().find(|known| known.shot.is(&shot)) {
            return (false, known.update(&shot, claim));
        }
        self.shots.insert(
            self.shots.partition_point(|known| known.shot.time <= shot.time),
            LoggedShot { shot, claim },
        );
        let most = if may_grow { MOST_SHOTS } else { self.shots.capacity().min(MOST_SHOTS) };
        while self.shots.len() >= most || now - self.shots[0].shot.time > REMEMBERED {
            self.horizon = self.shots.pop_front().map(|dropped| dropped.shot.time);
        }
        (true, shot.hit.map(|hit| ShotResult { hit, claim }))
    }
}
