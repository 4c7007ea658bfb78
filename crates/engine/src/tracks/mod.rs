//! The tracks that one world has observed, and what it learns from them.

mod learners;
mod orphans;
mod samples;
mod shot_log;

use std::collections::HashMap;

use glam::DVec3;
use leadshot_aim::learning::{Learner, Told, TrackObserver, Wave};
use leadshot_aim::scene::SceneView;

use crate::wire::{Ceilings, Fired, MAX_NAME_BYTES, Observation, Observed, Reason, Refusal};
use learners::Learners;
use orphans::{Orphan, Orphans};
use samples::Samples;
use shot_log::ShotLog;

pub use shot_log::ShotResult;

/// A track's entries, apart from what they point to.
const TRACK_BYTES: usize = MAX_NAME_BYTES + 192;

#[derive(Clone, Default)]
pub struct Tracks {
    by_name: HashMap<String, Track>,
    learners: Learners,
    orphans: Orphans,
    /// Whether the game tells of its shots' results. If not, its forgotten tracks' misses would be all that counts.
    has_reports: bool,
    begun: u64,
}

#[derive(Clone, Default)]
struct Track {
    /// The track's number, in the order in which the world began them.
    serial: u64,
    samples: Samples,
    /// At the newest sample, if the game gave it.
    velocity: Option<DVec3>,
    shots: ShotLog,
    /// The observer, with the name that the track is learnt as.
    observer: Option<Box<(String, TrackObserver)>>,
}

/// What the changes of one tick are made under.
#[derive(Clone, Copy)]
pub struct Conditions<'a> {
    pub ceilings: &'a Ceilings,
    /// If false, no track is begun, and each store makes room by dropping its oldest entries.
    pub may_grow: bool,
    pub surroundings: Option<SceneView<'a>>,
}

impl Track {
    fn stop_learning(&mut self, learners: &mut Learners) {
        if let Some((name, mut observer)) = self.observer.take().map(|boxed| *boxed) {
            observer.finish(learners.get_mut(&name), self.samples.trail());
            learners.release(&name);
        }
    }
}

impl Tracks {
    pub fn get(&self, name: &str) -> Option<Observed<'_>> {
        let track = self.by_name.get(name)?;
        let trail = track.samples.trail();
        let snapshot = |(name, observer): &(String, TrackObserver)| {
            observer.snapshot(self.learners.get(name).clone(), track.serial, trail.now())
        };
        Some(Observed { trail, velocity: track.velocity, learnt: track.observer.as_deref().map(snapshot) })
    }

    /// About how many bytes they take.
    pub fn memory(&self) -> usize {
        let bytes = |track: &Track| {
            let observer_bytes =
                track.observer.as_deref().map_or(0, |(name, observer)| name.len() + observer.bytes());
            TRACK_BYTES + track.samples.bytes() + track.shots.bytes() + observer_bytes
        };
        self.by_name.values().map(bytes).sum::<usize>() + self.learners.memory() + self.orphans.bytes()
    }

    pub fn learnt(&self, name: &str) -> Option<&Learner> {
        self.learners.find(name)
    }

    pub fn restore(&mut self, name: &str, learner: Learner, ceilings: &Ceilings) -> Result<(), Refusal> {
        self.learners.restore(name, learner, ceilings)
    }

    /// Returns the misses of any older shots that make way for this track's.
    pub fn forget(&mut self, name: &str) -> Vec<ShotResult> {
        let Some(mut track) = self.by_name.remove(name) else { return Vec::new() };
        let learn_as = track.observer.as_ref().map(|observer| observer.0.clone());
        track.stop_learning(&mut self.learners);
        let orphan = |logged| Orphan { track: name.to_owned(), learn_as: learn_as.clone(), logged };
        let misses = track.shots.shots.into_iter().filter_map(|logged| self.orphans.add(orphan(logged)));
        misses.filter(|_| self.has_reports).collect()
    }

    /// The misses of the shots at forgotten tracks that the game has not told of by `now`.
    pub fn close_orphans(&mut self, now: f64) -> impl Iterator<Item = ShotResult> {
        self.orphans.close(now).filter(|_| self.has_reports)
    }

    /// Adds a sample, and returns its track's serial number.
    pub fn record(
        &mut self,
        seen: &Observation,
        Conditions { ceilings, may_grow, .. }: Conditions<'_>,
    ) -> Result<u64, Refusal> {
        match self.by_name.get(&seen.track).map(|track| track.samples.trail().now()) {
            Some(last) if seen.time <= last => {
                let complaint = format_args!(
                    "must be later than the track's last, {last:?}; forget the track to start again"
                );
                return Err(Refusal::invalid("time", complaint));
            }
            Some(_) => {}
            None if self.by_name.len() >= ceilings.max_tracks as usize => {
                let complaint = format_args!(
                    "is new, and the world has reached the ceiling of {} tracks (--max-tracks): forget some",
                    ceilings.max_tracks
                );
                return Err(Refusal::new(Reason::AboveCeiling, "track", complaint));
            }
            None if !may_grow => return Err(Refusal::no_memory("track")),
            None => {
                self.begun += 1;
                self.by_name.insert(seen.track.clone(), Track { serial: self.begun, ..Track::default() });
            }
        }
        let track = self.by_name.get_mut(&seen.track).expect("it has just been seen to");
        track.samples.push(seen.time, seen.position, ceilings.max_track_samples as usize, may_grow);
        track.velocity = seen.velocity;
        Ok(track.serial)
    }

    /// Learns from a sample that has just been recorded. A track keeps its name until it is given another.
    pub fn learn(
        &mut self,
        seen: Observation,
        Conditions { ceilings, may_grow, surroundings }: Conditions<'_>,
    ) -> Result<(), Refusal> {
        let track = self.by_name.get_mut(&seen.track).expect("it has been recorded");
        if !seen.learn_as.is_empty()
            && track.observer.as_ref().is_none_or(|observer| observer.0 != seen.learn_as)
        {
            track.stop_learning(&mut self.learners);
            self.learners.acquire(&seen.learn_as, "learn_as", ceilings, may_grow)?;
            track.observer = Some(Box::new((seen.learn_as, TrackObserver::default())));
        }
        if let Some((name, observer)) = track.observer.as_deref_mut() {
            let capacity = self.learners.capacity(ceilings, may_grow);
            observer.observe(
                self.learners.get_mut(name),
                track.samples.trail(),
                Told { velocity: seen.velocity, enemy: seen.enemy },
                surroundings,
                capacity,
            );
        }
        Ok(())
    }

    /// Hands the waves of the last tick's answers to their tracks' observers, in order.
    pub fn add_waves(&mut self, waves: impl ExactSizeIterator<Item = Wave>, may_grow: bool) {
        if waves.len() == 0 {
            return;
        }
        let mut observers: HashMap<_, _> = self
            .by_name
            .values_mut()
            .filter_map(|track| Some((track.serial, track.observer.as_deref_mut()?)))
            .collect();
        for wave in waves {
            if let Some((name, observer)) = observers.get_mut(&wave.track) {
                observer.add_wave(self.learners.get_mut(name), wave, may_grow);
            }
        }
    }

    /// Returns the shot's result, if this is the first news of it.
    pub fn add_shot(
        &mut self,
        Fired { track, shot, claim }: Fired,
        Conditions { ceilings, may_grow, surroundings }: Conditions<'_>,
    ) -> Option<ShotResult> {
        self.has_reports |= shot.hit.is_some();
        if let Some(Orphan { learn_as, logged, .. }) = self.orphans.find(&track, &shot) {
            let result = logged.update(&shot, claim)?;
            if let Some(learner) = learn_as.as_ref().and_then(|name| self.learners.find_mut(name)) {
                learner.add_late_result(&shot);
            }
            return Some(result);
        }
        let track = self.by_name.get_mut(&track)?;
        let trail = track.samples.trail();
        let (is_new, result) = track.shots.add(shot, claim, trail.now(), may_grow);
        match track.observer.as_deref_mut() {
            Some((name, observer)) if is_new => {
                let capacity = self.learners.capacity(ceilings, may_grow);
                observer.add_shot(self.learners.get_mut(name), trail, shot, surroundings, capacity);
            }
            Some((name, observer)) if result.is_some() => {
                observer.add_result(self.learners.get_mut(name), &shot)
            }
            _ => {}
        }
        result
    }
}
