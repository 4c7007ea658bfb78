//! The waves and the real shots at one track, kept until it can be told whether they hit.

use std::collections::VecDeque;

use super::fired::FiredShot;
use super::learner::Learner;
use super::record::Record;
use super::wave::Wave;
use crate::track::{REMEMBERED, Trail};

/// Seconds after a shot has passed in which the game may tell of it, before it is judged.
const REPORT_WAIT: f64 = 0.5;
/// The same wait for a real shot, once the game is known to report misses. It is longer, as a miss may fly
/// on.
const MISS_REPORT_WAIT: f64 = 5.0;
/// Seconds. Waves nearer together than this are not separate evidence.
const INDEPENDENT: f64 = 0.25;
/// Seconds. A bot asks every tick, and contests nearer together than this would triple its cost and tell no more.
const BETWEEN_CONTESTS: f64 = 0.19;
/// The weight of a wave that was not really fired. It is low, as a dodger reacts only to real shots.
const UNFIRED_WEIGHT: f64 = 0.2;
/// Seconds. A real shot came of a wave if they were launched this near together.
const SAME_LAUNCH: f64 = 0.15;
/// The most waves that are kept, and the most real shots that are still to be judged.
const MOST_KEPT: usize = 128;

#[derive(Clone)]
struct KeptWave {
    wave: Wave,
    /// The wave's weight if no real shot comes of it.
    weight: f64,
    claim: Option<f64>,
    is_real: bool,
}

impl KeptWave {
    fn is_scored(&self) -> bool {
        self.wave.contest.is_none()
    }
}

#[derive(Clone)]
struct RealShot {
    shot: FiredShot,
    /// The id of the moment at which it was aimed.
    moment: u64,
    claim: Option<f64>,
}

#[derive(Clone, Default)]
pub struct Scorecard {
    waves: VecDeque<KeptWave>,
    real_shots: VecDeque<RealShot>,
    /// When the last wave that had virtual shots was asked for, and launched.
    last_contest: Option<(f64, f64)>,
    /// The last wave's [`Wave::radius`] and [`Wave::is_ball`].
    radius: Option<f64>,
    is_ball: bool,
}

impl Scorecard {
    /// About how many bytes it points to.
    pub fn bytes(&self) -> usize {
        self.waves.capacity() * size_of::<KeptWave>()
            + self
                .waves
                .iter()
                .flat_map(|kept| &kept.wave.contest)
                .map(|contest| size_of_val(&contest.shots[..]))
                .sum::<usize>()
            + self.real_shots.capacity() * size_of::<RealShot>()
    }

    /// Whether it has no room for another real shot.
    pub fn is_full(&self) -> bool {
        self.real_shots.len() == MOST_KEPT
    }

    pub fn is_contest_due(&self, now: f64) -> bool {
        self.last_contest.is_none_or(|(asked_at, _)| now - asked_at >= BETWEEN_CONTESTS)
    }

    pub fn add_wave(&mut self, record: &Record, wave: Wave, may_grow: bool) {
        (self.radius, self.is_ball) = (Some(wave.radius), wave.is_ball);
        if self.waves.len() >= if may_grow { MOST_KEPT } else { self.waves.capacity() } {
            let Some(done) = self.waves.iter().position(KeptWave::is_scored) else { return };
            self.waves.remove(done);
        }
        let apart =
            self.last_contest.map_or(INDEPENDENT, |(_, launch_time)| (wave.launch_time - launch_time).abs());
        if wave.contest.is_some() {
            self.last_contest = Some((wave.asked_at, wave.launch_time));
        }
        let claim = (wave.hit_probability > 0.0).then(|| record.calibration.invert(wave.hit_probability));
        self.waves.push_back(KeptWave {
            wave,
            weight: (apart / INDEPENDENT).min(1.0),
            claim,
            is_real: false,
        });
    }

    /// Adds a real shot, which was fired from `range` away at the moment with this `id`.
    pub fn add_shot(&mut self, record: &mut Record, shot: FiredShot, id: u64, range: f64) {
        let apart = |kept: &KeptWave| {
            (kept.wave.launch_time - shot.time).abs()
                + kept.wave.launch_position.distance(shot.position) / range
        };
        let nearest = |counts: fn(&KeptWave) -> bool| {
            let near =
                self.waves.iter().enumerate().filter(|(_, kept)| counts(kept) && apart(kept) <= SAME_LAUNCH);
            near.min_by(|one, other| apart(one.1).total_cmp(&apart(other.1))).map(|(index, _)| index)
        };
        let claim = nearest(|_| true).and_then(|index| self.waves[index].claim);
        if let Some(contest) = nearest(|kept| !kept.is_scored()) {
            self.waves[contest].is_real = true;
        }
        record.has_real_shots = true;
        record.has_real_misses |= shot.hit == Some(false);
        self.real_shots.push_back(RealShot { shot, moment: id, claim });
    }

    pub fn add_result(&mut self, record: &mut Record, shot: &FiredShot) {
        record.has_real_misses |= shot.hit == Some(false);
        self.real_shots
            .iter_mut()
            .filter(|real| real.shot.is(shot))
            .for_each(|real| real.shot.hit = shot.hit);
    }

    /// Judges the shots that are due. Call it after each new sample.
    pub fn update(&mut self, learner: &mut Learner, trail: Trail<'_>) {
        let for_real_shots = if learner.record.has_real_misses { MISS_REPORT_WAIT } else { REPORT_WAIT };
        self.judge(learner, trail, trail.now() - REPORT_WAIT, trail.now() - for_real_shots);
    }

    /// Judges what it can after the track's last sample. A real shot that is still in flight misses.
    pub fn finish(&mut self, learner: &mut Learner, trail: Trail<'_>) {
        /// Seconds. A shot that kills ends the track about as it passes.
        const UNSEEN: f64 = 0.15;
        // Where only the game can judge, the shots that it has told nothing of are kept for the write-off.
        let real_time = if self.is_ball { trail.now() + UNSEEN } else { f64::MIN };
        self.judge(learner, trail, trail.now() + UNSEEN, real_time);
        let counts = learner.record.counts_real_shots(self.is_ball);
        for RealShot { shot, claim, .. } in self.real_shots.drain(..).filter(|_| counts) {
            claim.inspect(|&claim| learner.write_off(shot, claim));
        }
    }

    /// Scores the waves that had passed by `time`, and the real shots that had by `real_time` or that the game has told of.
    fn judge(&mut self, learner: &mut Learner, trail: Trail<'_>, time: f64, real_time: f64) {
        let unfired = if learner.record.has_real_shots { UNFIRED_WEIGHT } else { 1.0 };
        for kept in self.waves.iter_mut().filter(|kept| !kept.is_scored() && kept.wave.last_pass() <= time) {
            kept.wave.score(
                trail,
                if kept.is_real { 1.0 } else { kept.weight * unfired },
                &mut learner.record,
            );
        }
        let is_recent = |launch_time: f64| (trail.now() - launch_time).abs() <= REMEMBERED;
        self.waves.retain(|kept| is_recent(kept.wave.launch_time));
        self.real_shots.retain(|real| {
            let Some(hit) = real.shot.result(trail, real_time, self.radius) else {
                return is_recent(real.shot.time);
            };

            if let Some(moment) = learner.memory.get_mut(real.moment) {
                moment.hit = hit;
            }
            let is_judged =
                learner.record.counts_real_shots(self.is_ball) && (self.is_ball || real.shot.hit.is_some());
            if let Some(claim) = real.claim.filter(|_| is_judged) {
                learner.record.calibration.update(claim, hit, 1.0);
            }
            false
        });
    }
}
