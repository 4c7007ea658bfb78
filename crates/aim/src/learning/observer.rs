//! Teaches a learner from one track: it keeps its moments, and passes its shots on to be scored.

use std::sync::Arc;

use super::fired::FiredShot;
use super::learner::{Learner, LearnerSnapshot};
use super::memory::Capacity;
use super::moment::Told;
use super::scorecard::Scorecard;
use super::wave::Wave;
use crate::budget::WorkBudget;
use crate::rng::Rng;
use crate::scene::SceneView;
use crate::track::{Trail, teleports};

/// Seconds between the moments that are kept, and between those of a target that is standing still.
const INTERVAL: f64 = 0.095;
const IDLE_INTERVAL: f64 = 1.0;
/// Seconds. What a target did across a longer gap in its samples is not known.
const LONGEST_GAP: f64 = 1.0;
/// Units of work in looking for the walls round one moment, at most.
const ROOM_WORK: u64 = 1000;
/// A shot's moment is not followed up if this many are already waiting for their futures.
const MOST_OPEN: usize = 256;
/// Seconds for which a random aim holds if nothing is fired, so that a turret can get round to it.
const RANDOM_AIM_HOLDS: f64 = 1.0;
#[derive(Clone, Default)]
pub struct TrackObserver {
    /// When the track last began afresh, after a teleport or a gap.
    began: Option<f64>,
    /// Of the newest sample, and of the one before, at which a shot that is told of now was most likely aimed.
    told: [Told; 2],
    /// The moments whose futures are still being seen, each with its time and id.
    open: Vec<(f64, u64)>,
    last_moment: Option<f64>,
    scorecard: Scorecard,
    last_shot: Option<f64>,
    /// A digest of everything seen, and the seed that was last taken from it, with when that was.
    digest: u64,
    seed: Option<(u64, f64)>,
}

impl TrackObserver {
    /// About how many bytes it takes.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.open.capacity() * size_of::<(f64, u64)>() + self.scorecard.bytes()
    }

    pub fn snapshot(&self, learner: Arc<Learner>, track: u64, now: f64) -> LearnerSnapshot {
        let seed = self.seed.unwrap_or_default().0;
        LearnerSnapshot {
            learner,
            track,
            now,
            seed,
            digest: self.digest,
            is_contest_due: self.scorecard.is_contest_due(now),
            enemy: self.told[0].enemy,
            since_shot: self.since_shot(now),
        }
    }

    fn since_shot(&self, time: f64) -> f64 {
        self.last_shot.map_or(f64::INFINITY, |shot| (time - shot).max(0.0))
    }

    fn since_last_jump<'a>(&self, trail: Trail<'a>) -> Trail<'a> {
        trail.since(self.began.unwrap_or(f64::MIN))
    }

    /// Takes in the trail's newest sample.
    pub fn observe(
        &mut self,
        learner: &mut Learner,
        trail: Trail<'_>,
        told: Told,
        view: Option<SceneView<'_>>,
        capacity: Capacity,
    ) {
        let now = trail.now();
        if has_jumped(trail, learner) {
            self.finish(learner, trail.until(trail.times.len() - 2));
            *self = Self { began: Some(now), digest: self.digest, ..Self::default() };
        }
        let trail = self.since_last_jump(trail);
        self.told = [told, self.told[0]];
        self.digest = trail
            .here()
            .extend(now)
            .to_array()
            .iter()
            .fold(self.digest, |digest, number| Rng::new(digest ^ number.to_bits()).bits());
        if self.seed.is_none_or(|(_, taken)| now - taken >= RANDOM_AIM_HOLDS) {
            self.seed = Some((self.digest, now));
        }

        self.open.retain(|&(time, id)| {
            learner.memory.get_mut(id).is_some_and(|moment| !moment.follow(time, trail))
        });
        self.scorecard.update(learner, trail);
        learner.memory.refresh_some_keys();
        let waited = now - self.last_moment.unwrap_or(f64::MIN);
        if waited >= INTERVAL && trail.times.len() > 1 {
            let moment = learner.moment(
                trail,
                told,
                self.since_shot(now),
                view,
                &WorkBudget::new(ROOM_WORK, &|| None),
            );
            if waited >= IDLE_INTERVAL || !moment.is_idle() {
                self.open.push((now, learner.memory.push(moment, capacity)));
                self.last_moment = Some(now);
            }
        }
    }

    /// Keeps the wave of a request that was answered since the last observation.
    pub fn add_wave(&mut self, learner: &mut Learner, wave: Wave, may_grow: bool) {
        learner.memory.set_up(wave.up);
        self.scorecard.add_wave(&learner.record, wave, may_grow);
    }

    /// Takes in a shot that has not been told of before.
    pub fn add_shot(
        &mut self,
        learner: &mut Learner,
        trail: Trail<'_>,
        shot: FiredShot,
        view: Option<SceneView<'_>>,
        capacity: Capacity,
    ) {
        let trail = self.since_last_jump(trail);
        let seen = trail.count_by(shot.time);
        if seen < 2 || self.scorecard.is_full() {
            return;
        }
        let (then, work) = (trail.until(seen - 1), WorkBudget::new(ROOM_WORK, &|| None));
        let told = self
            .told
            .get(trail.times.len() - seen)
            .copied()
            .unwrap_or(Told { velocity: None, ..self.told[0] });
        let mut moment = learner.moment(then, told, self.since_shot(then.now()), view, &work);
        moment.fired_at = true;
        moment.follow(then.now(), trail);
        let id = learner.memory.push(moment, capacity);
        self.open.extend((self.open.len() < MOST_OPEN).then_some((then.now(), id)));

        self.scorecard.add_shot(&mut learner.record, shot, id, shot.position.distance(then.here()));
        self.last_shot = Some(self.last_shot.map_or(shot.time, |last| last.max(shot.time)));
        self.seed = Some((self.digest, trail.now()));
    }

    /// Adds whether a shot hit, unless it has been judged by its flight already.
    pub fn add_result(&mut self, learner: &mut Learner, shot: &FiredShot) {
        self.scorecard.add_result(&mut learner.record, shot);
        learner.add_late_result(shot);
    }

    /// Judges what it can of a track that has ended.
    pub fn finish(&mut self, learner: &mut Learner, trail: Trail<'_>) {
        self.scorecard.finish(learner, self.since_last_jump(trail));
    }
}

/// Whether the trail's last step is a teleport or a gap.
fn has_jumped(trail: Trail<'_>, learner: &Learner) -> bool {
    let [.., before, now] = *trail.times else { return false };
    let last_steps = trail.since(trail.times[trail.times.len().saturating_sub(3)]);
    let speeds = teleports::speeds(last_steps, INTERVAL / 2.0);
    let is_sudden =
        |brisk: f64| speeds.len() == 2 && teleports::is_teleport(&speeds, 1, brisk.max(speeds[0]));
    now - before > LONGEST_GAP || learner.scale().is_some_and(|scale| is_sudden(scale.speed.into()))
}
