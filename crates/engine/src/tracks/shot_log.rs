//! The real shots at one track, kept so that each counts once however often it is sent.

use std::collections::VecDeque;

use leadshot_aim::learning::FiredShot;
use leadshot_aim::track::REMEMBERED;

/// Beyond this many shots, the oldest are dropped as if they had expired.
const MOST_SHOTS: usize = 256;

/// A real shot whose result has just become known.
pub struct ShotResult {
    /// As the game reported it.
    pub hit: bool,
    /// The `hit_probability` that came with it.
    pub claim: Option<f64>,
}

#[derive(Clone, Default)]
pub struct ShotLog {
    /// In order of time, each with its claim.
    shots: VecDeque<(FiredShot, Option<f64>)>,
    /// The time of the last that was dropped.
    horizon: Option<f64>,
}

impl ShotLog {
    pub fn bytes(&self) -> usize {
        self.shots.capacity() * size_of::<(FiredShot, Option<f64>)>()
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
        let result = |claim| shot.hit.map(|hit| ShotResult { hit, claim });
        if (now - shot.time).abs() > REMEMBERED || self.horizon.is_some_and(|horizon| shot.time <= horizon) {
            return (false, None);
        } else if let Some((known, known_claim)) = self.shots.iter_mut().find(|(known, _)| known.is(&shot)) {
            let is_news = known.hit.is_none();
            (known.hit, *known_claim) = (known.hit.or(shot.hit), known_claim.or(claim));
            return (false, result(*known_claim).filter(|_| is_news));
        }
        self.shots.insert(self.shots.partition_point(|(known, _)| known.time <= shot.time), (shot, claim));
        let most = if may_grow { MOST_SHOTS } else { self.shots.capacity().min(MOST_SHOTS) };
        while self.shots.len() >= most || now - self.shots[0].0.time > REMEMBERED {
            self.horizon = self.shots.pop_front().map(|(dropped, _)| dropped.time);
        }
        (true, result(claim))
    }
}
