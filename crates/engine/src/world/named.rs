//! `TickWorld`: the worlds that are known by name, from their opening to their end.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, MutexGuard};

use bytes::Bytes;

use super::closed::{ClosingCalls, digest};
use crate::wire::{Ceilings, Error, Refusal, Tick, WorldTick, write_world_tick};

/// Each `Owner` has names of its own. A `W` is a world, with whatever locks it and keeps its time.
pub struct NamedWorlds<Owner, W> {
    worlds: Mutex<HashMap<(Owner, String), Arc<W>>>,
    closed: Mutex<ClosingCalls<(Owner, String)>>,
}

/// What there is to do for a call.
pub enum Begun<Owner, W> {
    /// Give the world its tick, and then [`NamedWorlds::finish`].
    Tick(WorldCall<Owner, W>, Box<Tick>),
    /// Nothing: it repeats the call that closed its world, and this is the response.
    Answered(Vec<u8>),
}

/// One call, whose world has been found.
pub struct WorldCall<Owner, W> {
    /// To be given the call's tick.
    pub world: Arc<W>,
    key: (Owner, String),
    /// If it closes the world, its digest.
    closing: Option<u64>,
}

impl<Owner, W> Default for NamedWorlds<Owner, W> {
    fn default() -> Self {
        Self { worlds: Mutex::default(), closed: Mutex::default() }
    }
}

impl<Owner: Clone + Eq + Hash, W> NamedWorlds<Owner, W> {
    fn lock(&self) -> MutexGuard<'_, HashMap<(Owner, String), Arc<W>>> {
        self.worlds.lock().expect("nothing panics while it is locked")
    }

    fn closed(&self) -> MutexGuard<'_, ClosingCalls<(Owner, String)>> {
        self.closed.lock().expect("nothing panics while it is locked")
    }

    /// Finds or opens the world of an encoded `TickWorldRequest`. `open` makes a world, and `full` makes
    /// the error for one too many. One that `has_ended` is not found, though it has yet to be removed.
    pub fn begin(
        &self,
        owner: Owner,
        request: &Bytes,
        ceilings: &Ceilings,
        open: impl FnOnce() -> W,
        full: impl FnOnce() -> Error,
        has_ended: impl FnOnce(&Arc<W>) -> bool,
    ) -> Result<Begun<Owner, W>, Error> {
        let (bytes, request) = (request, WorldTick::open(request, ceilings)?);
        let closing = request.close.then(|| digest(bytes));
        let (key, mut worlds) = ((owner, request.world), self.lock());
        let world = if !request.open {
            let Some(world) = worlds.get(&key).filter(|world| !has_ended(world)) else {
                let answer = closing.and_then(|digest| self.closed().answer(&key, digest));
                let mut response = Vec::new();
                write_world_tick(&answer.ok_or_else(Refusal::unknown_world)?, &mut response);
                return Ok(Begun::Answered(response));
            };
            Arc::clone(world)
        } else if worlds.len() < ceilings.max_worlds || worlds.contains_key(&key) {
            let world = Arc::new(open());
            // Freeing a large world takes a while, so the lock goes first.
            let _replaced = worlds.insert(key.clone(), Arc::clone(&world));
            drop(worlds);
            world
        } else {
            return Err(full());
        };
        Ok(Begun::Tick(WorldCall { world, key, closing }, Box::new(request.tick)))
    }

    /// Appends the response that holds the tick's `answer`, and closes the world if the call asked.
    pub fn finish(&self, call: WorldCall<Owner, W>, answer: &[u8], output: &mut Vec<u8>) {
        if let Some(digest) = call.closing {
            let mut worlds = self.lock();
            // Another may have been opened in its place.
            if worlds.get(&call.key).is_some_and(|world| Arc::ptr_eq(world, &call.world)) {
                worlds.remove(&call.key);
                self.closed().keep(call.key, digest, answer);
            }
        }
        write_world_tick(answer, output);
    }

    /// Frees those that have ended.
    pub fn sweep(&self, has_ended: impl Fn(&Arc<W>) -> bool) {
        // Collected, so that they are freed after the lock is.
        let _ended: Vec<_> = self.lock().extract_if(|_, world| has_ended(world)).collect();
    }
}
