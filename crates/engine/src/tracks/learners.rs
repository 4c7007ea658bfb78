//! What one world has learnt, by name.

use std::collections::BTreeMap;
use std::sync::Arc;

use leadshot_aim::learning::{Capacity, Learner};

use crate::wire::{Ceilings, MAX_NAME_BYTES, Reason, Refusal};

#[derive(Clone, Default)]
struct Entry {
    learner: Arc<Learner>,
    /// The tracks that have the name now.
    tracks: usize,
    /// The value of `releases` when a track last gave the name up.
    released: u64,
}

#[derive(Clone, Default)]
pub struct Learners {
    by_name: BTreeMap<String, Entry>,
    releases: u64,
}

impl Learners {
    /// About how many bytes they take.
    pub fn memory(&self) -> usize {
        self.by_name.values().map(|entry| MAX_NAME_BYTES + entry.learner.bytes()).sum()
    }

    /// For a name that a track has.
    pub fn get(&self, name: &str) -> &Arc<Learner> {
        &self.by_name[name].learner
    }

    pub fn get_mut(&mut self, name: &str) -> &mut Learner {
        Arc::make_mut(&mut self.by_name.get_mut(name).expect("a track has the name").learner)
    }

    /// For any name.
    pub fn find(&self, name: &str) -> Option<&Learner> {
        Some(&self.by_name.get(name)?.learner)
    }

    pub fn find_mut(&mut self, name: &str) -> Option<&mut Learner> {
        Some(Arc::make_mut(&mut self.by_name.get_mut(name)?.learner))
    }

    pub fn restore(&mut self, name: &str, mut learner: Learner, ceilings: &Ceilings) -> Result<(), Refusal> {
        self.acquire(name, "name", ceilings, true)?;
        learner.shrink_to(self.capacity(ceilings, true));
        self.get_mut(name).replace_with(learner);
        self.release(name);
        Ok(())
    }

    /// Each name has an equal share.
    pub fn capacity(&self, ceilings: &Ceilings, may_grow: bool) -> Capacity {
        Capacity { bytes: ceilings.max_learnt_bytes as usize / self.by_name.len().max(1), may_grow }
    }

    /// Gives a track the name. At the ceiling, the name that has been out of use longest makes way.
    pub fn acquire(
        &mut self,
        name: &str,
        field: &str,
        ceilings: &Ceilings,
        may_grow: bool,
    ) -> Result<(), Refusal> {
        if !self.by_name.contains_key(name) {
            if !may_grow {
                return Err(Refusal::no_memory(field));
            } else if self.by_name.len() >= ceilings.max_learnt_names as usize {
                let unused = self
                    .by_name
                    .iter()
                    .filter(|(_, entry)| entry.tracks == 0)
                    .min_by_key(|(_, entry)| entry.released);
                let complaint = format_args!(
                    "is new, and the world's tracks have reached the ceiling of {} names (--max-learnt-names)",
                    ceilings.max_learnt_names
                );
                let (unused, _) =
                    unused.ok_or_else(|| Refusal::new(Reason::AboveCeiling, field, complaint))?;
                self.by_name.remove(&unused.clone());
            }
            self.by_name.insert(name.to_owned(), Entry::default());
            let share = self.capacity(ceilings, may_grow);
            self.by_name.values_mut().for_each(|entry| Arc::make_mut(&mut entry.learner).shrink_to(share));
        }
        self.by_name.get_mut(name).expect("it has just been seen to").tracks += 1;
        Ok(())
    }

    pub fn release(&mut self, name: &str) {
        self.releases += 1;
        let entry = self.by_name.get_mut(name).expect("a track has the name");
        (entry.tracks, entry.released) = (entry.tracks - 1, self.releases);
    }
}
