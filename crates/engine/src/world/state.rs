//! A world's state, and the order in which a tick changes it.

use std::sync::Arc;

use glam::DVec3;
use leadshot_aim::learning::Learner;
use leadshot_aim::scene::SceneView;

use super::answer::TickAnswer;
use super::decoded_tick::DecodedTick;
use super::memory::{MemoryBudget, SharedMemory};
use super::obstacles::Obstacles;
use crate::calls::surroundings::SharedSurroundings;
use crate::calls::{Assignment, Batch, InWorld, TickView, Waves};
use crate::formats::memories;
use crate::library::Library;
use crate::tracks::{Conditions, ShotResult, Tracks};
use crate::wire::{Changes, Error, ObstacleChanges, Reason, Refusal, Restore, TrackChanges, proto};

/// What it takes to answer a named world's last call again.
struct LastCall {
    sequence: u64,
    digest: Option<u64>,
    errors: Arc<[proto::RequestError]>,
}

/// The obstacles and tracks of one game, and what has been learnt there.
pub struct World {
    /// `None` once a panic may have left it half changed.
    state: Option<State>,
}

struct State {
    obstacles: Obstacles,
    tracks: Arc<Tracks>,
    /// Of the last tick's answers.
    waves: Arc<Waves>,
    last_call: Option<LastCall>,
    memory: MemoryBudget,
}

/// What a tick's changes held, for recordings and metrics.
#[derive(Default)]
pub struct TickEvents {
    /// Each with its track's serial number in the world, and its time.
    pub samples: Vec<(u64, f64, DVec3)>,
    /// Of real shots, each given once.
    pub results: Vec<ShotResult>,
}

impl World {
    /// An empty one, which may hold `most_bytes` if `shared` has room for them.
    pub fn new(most_bytes: usize, shared: Option<Box<dyn SharedMemory>>) -> Self {
        let (obstacles, tracks, waves, last_call) = Default::default();
        let memory = MemoryBudget::new(most_bytes, shared);
        Self { state: Some(State { obstacles, tracks, waves, last_call, memory }) }
    }

    /// Makes a tick's changes, and returns its shots, ready to be solved against the result. A call that
    /// is out of sequence changes nothing.
    ///
    /// Finish the answer before the next tick, which would otherwise have to copy the world to change it.
    pub fn apply(&mut self, tick: DecodedTick) -> Result<(TickAnswer, TickEvents), Error> {
        let mut state = self.state.take().ok_or_else(Refusal::unknown_world)?;
        let applied = state.apply(tick);
        self.state = Some(state);
        Ok(applied?)
    }
}

impl State {
    fn apply(&mut self, decoded: DecodedTick) -> Result<(TickAnswer, TickEvents), Refusal> {
        let DecodedTick { tick, changes, library, digest, .. } = decoded;
        let mut events = TickEvents::default();
        let repeated = tick.sequence.map_or(Ok(None), |sequence| self.repeated(sequence, digest))?;
        let (repeated, most_bytes) =
            (repeated.map(|last| Arc::clone(&last.errors)), library.ceilings.max_response_bytes);
        let (Changes { obstacles, tracks, save }, mut refusals) =
            (changes, Vec::from_iter(tick.unknown_field.clone()));
        if repeated.is_none() {
            self.change_obstacles(obstacles, &library, &mut refusals);
            events = self.change_tracks(tracks, &library, &mut refusals);
        }
        let saved = saved(&self.tracks, save, most_bytes / 4, &mut refusals);
        let errors = repeated.unwrap_or_else(|| {
            let errors: Arc<[_]> = abridged(refusals, most_bytes / 2).into();
            self.last_call =
                tick.sequence.map(|sequence| LastCall { sequence, digest, errors: Arc::clone(&errors) });
            errors
        });
        // A repeated call starts these again, so that its shots count once.
        self.waves = Arc::default();
        let kept_errors =
            self.last_call.iter().flat_map(|last| &*last.errors).map(prost::Message::encoded_len);
        self.memory.hold(self.obstacles.memory() + self.tracks.memory() + 2 * kept_errors.sum::<usize>());
        let view = TickView {
            number: tick.number,
            tracks: Arc::clone(&self.tracks),
            waves: Arc::clone(&self.waves),
            errors,
            saved: saved.into(),
            unknown_field: tick.unknown_field,
        };
        let surroundings = self.obstacles.prepare(&library);
        let assignment = tick.assign.filter(|_| view.unknown_field.is_none()).map(|request| {
            let world = InWorld {
                tick: view.clone(),
                surroundings: surroundings.clone(),
                first_wave: tick.batch.item_count(),
            };
            Assignment::new(Arc::clone(&library), request.into(), Some(world))
        });
        let shots = Batch {
            items: tick.batch,
            surroundings: SharedSurroundings::prepared(surroundings),
            library,
            tick: Some(view),
        };
        Ok((TickAnswer::new(shots, assignment), events))
    }

    /// The last call, if this is it again. `None` if this is the next.
    fn repeated(&self, sequence: u64, digest: Option<u64>) -> Result<Option<&LastCall>, Refusal> {
        let next = self.last_call.as_ref().map_or(0, |last| last.sequence + 1);
        match self.last_call.as_ref().filter(|last| last.sequence == sequence) {
            None if sequence == next => Ok(None),
            Some(last) if digest.is_none() || digest == last.digest => Ok(Some(last)),
            Some(_) => Err(Refusal::lost_tick(format_args!("is {sequence} again, with other changes"))),
            None => Err(Refusal::lost_tick(format_args!("is {sequence}, and the next is {next}"))),
        }
    }

    fn change_obstacles(&mut self, changes: ObstacleChanges, library: &Library, refusals: &mut Vec<Refusal>) {
        let Self { obstacles, memory, tracks, .. } = self;
        let (ceilings, track_bytes) = (&library.ceilings, tracks.memory());
        if let Some(given) = changes.surroundings {
            refusals.extend(obstacles.replace(given, library, memory, track_bytes).err());
        }
        changes.removals.iter().for_each(|id| obstacles.remove(id));
        for (index, put) in changes.puts.into_iter().enumerate() {
            let refusal = obstacles.put(put, ceilings, memory, track_bytes).err();
            refusals.extend(refusal.map(|refusal| refusal.within(format_args!("put_obstacles[{index}]"))));
        }
        refusals.extend(changes.excess.inspect(|refusal| obstacles.distrust(refusal.reason())));
        memory.hold(obstacles.memory() + track_bytes);
    }

    fn change_tracks(
        &mut self,
        changes: TrackChanges,
        library: &Library,
        refusals: &mut Vec<Refusal>,
    ) -> TickEvents {
        let may_grow = self.memory.has_room();
        let (scene, tracks) =
            (self.obstacles.prepare(library).ok().flatten(), Arc::make_mut(&mut self.tracks));
        let surroundings = scene.as_deref().map(|scene| SceneView::new(scene, &[]));
        let (conditions, mut events) =
            (Conditions { ceilings: &library.ceilings, may_grow, surroundings }, TickEvents::default());
        let waves = std::mem::take(&mut *self.waves.lock().expect("nothing panics while it is locked"));
        tracks.add_waves(waves.into_values(), may_grow);
        for (index, fired) in changes.fired.into_iter().enumerate() {
            match fired {
                Ok(fired) => events.results.extend(tracks.add_shot(fired, conditions)),
                Err(refusal) => refusals.push(refusal.within(format_args!("fired[{index}]"))),
            }
        }
        events.results.extend(changes.forget.iter().flat_map(|name| tracks.forget(name)));
        for (index, restore) in changes.restore.into_iter().enumerate() {
            let restored = restore.and_then(|Restore { name, learner, .. }| {
                self.memory.hold(self.obstacles.memory() + tracks.memory());
                self.memory
                    .admit(learner.bytes().saturating_sub(tracks.learnt(&name).map_or(0, Learner::bytes)))?;
                tracks.restore(&name, learner, &library.ceilings)
            });
            refusals.extend(restored.err().map(|refusal| refusal.within(format_args!("restore[{index}]"))));
        }
        for (index, observation) in changes.observations.into_iter().enumerate() {
            let taken = observation.and_then(|seen| {
                events.samples.push((tracks.record(&seen, conditions)?, seen.time, seen.position));
                events.results.extend(tracks.close_orphans(seen.time));
                tracks.learn(seen, conditions)
            });
            refusals.extend(taken.err().map(|refusal| refusal.within(format_args!("observations[{index}]"))));
        }
        refusals.extend(changes.excess);
        events
    }
}

/// The memories of those names that the world knows. Any that come after `most_bytes` are refused.
fn saved(
    tracks: &Tracks,
    names: Vec<String>,
    most_bytes: usize,
    refusals: &mut Vec<Refusal>,
) -> Vec<proto::Memory> {
    let (mut saved, mut bytes) = (Vec::new(), 0);
    for (index, name) in names.into_iter().enumerate() {
        let Some(data) = tracks.learnt(&name).map(memories::encode) else { continue };
        if bytes + data.len() > most_bytes {
            let complaint =
                "does not fit in a quarter of the response (--max-response-bytes): save fewer in a tick";
            refusals.push(Refusal::new(Reason::TooLarge, &format!("save[{index}]"), complaint));
        } else {
            bytes += data.len();
            saved.push(proto::Memory { name, data });
        }
    }
    saved
}

/// As many as fit `most_bytes`, which leaves room for the shots, and then a count of the rest.
fn abridged(refusals: Vec<Refusal>, most_bytes: usize) -> Vec<proto::RequestError> {
    let (count, mut bytes) = (refusals.len(), 0);
    let fits = |error: &proto::RequestError| {
        bytes += prost::Message::encoded_len(error);
        bytes <= most_bytes
    };
    let mut errors: Vec<_> = refusals.into_iter().map(Into::into).take_while(fits).collect();
    if errors.len() < count {
        let message = format!(
            "{} more changes were refused, and there is no room to list them (--max-response-bytes)",
            count - errors.len()
        );
        errors.push(Reason::TooLarge.error(message).into());
    }
    errors
}
