//! A world's surroundings, as they are replaced, put and removed.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use leadshot_aim::scene::Scene;

use super::memory::MemoryBudget;
use crate::calls::surroundings::Prepared;
use crate::library::Library;
use crate::wire::surroundings::{self, ShapeBytes, shape_bytes};
use crate::wire::{Ceilings, MAX_NAME_BYTES, Put, Reason, Refusal, proto};

/// An obstacle's entries and its part of the index, apart from its id and its shape.
const OBSTACLE_BYTES: usize = 450;
/// With more refused puts than this, only sending `surroundings` mends the world.
const MOST_REFUSED: usize = 1024;

#[derive(Default)]
pub struct Obstacles {
    /// By name, so that each tick finds the level as it is now.
    level: String,
    scene: Arc<Scene>,
    /// Each one's slot in the scene, and its bytes. `surroundings` may give several the same id.
    by_id: HashMap<String, Vec<(u32, usize)>>,
    bytes: usize,
    refused: BTreeMap<String, Reason>,
    /// Why nothing here can be trusted until `surroundings` are sent again.
    broken: Option<Refusal>,
}

fn bytes_of(obstacle: &proto::Obstacle) -> usize {
    OBSTACLE_BYTES + 2 * obstacle.id.len() + shape_bytes(obstacle)
}

/// As much as tells apart the names that are allowed from those that are too long.
fn kept(name: &str) -> &str {
    &name[..name.ceil_char_boundary(MAX_NAME_BYTES + 1)]
}

impl Obstacles {
    /// About how many bytes they take.
    pub fn memory(&self) -> usize {
        self.bytes + self.refused.len() * MAX_NAME_BYTES
    }

    /// `other_bytes` are what else the world holds.
    pub fn replace(
        &mut self,
        given: Result<proto::Surroundings, Refusal>,
        library: &Library,
        memory: &MemoryBudget,
        other_bytes: usize,
    ) -> Result<(), Refusal> {
        *self = Self::default();
        memory.hold(other_bytes);
        let built = given.and_then(|given| Self::build(&given, &library.ceilings, memory, other_bytes));
        *self = built.unwrap_or_else(|refusal| Self { broken: Some(refusal), ..Self::default() });
        self.prepare(library).map(drop)
    }

    fn build(
        given: &proto::Surroundings,
        ceilings: &Ceilings,
        memory: &MemoryBudget,
        other_bytes: usize,
    ) -> Result<Self, Refusal> {
        ShapeBytes::of(given, ceilings)?;
        let bytes = given.obstacles.iter().map(bytes_of).sum();
        if bytes > 0 {
            memory.admit(bytes).map_err(|refusal| refusal.within("surroundings"))?;
        }
        memory.hold(other_bytes + bytes);
        let scene = Arc::new(Scene::new(None, surroundings::obstacles(given)?));
        let mut by_id = HashMap::<_, Vec<_>>::new();
        for (slot, obstacle) in (0..).zip(&given.obstacles).filter(|(_, obstacle)| !obstacle.id.is_empty()) {
            by_id.entry(obstacle.id.clone()).or_default().push((slot, bytes_of(obstacle)));
        }
        Ok(Self { level: kept(&given.level).to_owned(), scene, by_id, bytes, ..Self::default() })
    }

    pub fn remove(&mut self, id: &str) {
        self.refused.remove(kept(id));
        for (slot, bytes) in self.by_id.remove(id).unwrap_or_default() {
            Arc::make_mut(&mut self.scene).remove(slot);
            self.bytes -= bytes;
        }
    }

    /// One that is refused still takes the place of any older ones.
    pub fn put(
        &mut self,
        Put { id, obstacle }: Put,
        ceilings: &Ceilings,
        memory: &MemoryBudget,
        other_bytes: usize,
    ) -> Result<(), Refusal> {
        self.refused.remove(kept(&id));
        let put = obstacle.and_then(|given| self.build_in_place(&given, ceilings, memory, other_bytes));
        put.inspect_err(|refusal| {
            self.remove(&id);
            if self.refused.len() < MOST_REFUSED {
                self.refused.insert(kept(&id).to_owned(), refusal.reason());
            } else {
                self.distrust(refusal.reason());
            }
        })
    }

    fn build_in_place(
        &mut self,
        given: &proto::Obstacle,
        ceilings: &Ceilings,
        memory: &MemoryBudget,
        other_bytes: usize,
    ) -> Result<(), Refusal> {
        let old = self.by_id.get(&given.id).map_or(&[][..], Vec::as_slice);
        if old.is_empty() && self.scene.obstacle_count() >= ceilings.max_obstacles as usize {
            let complaint = format_args!(
                "is new, and the world has reached the ceiling of {} obstacles (--max-obstacles): remove some",
                ceilings.max_obstacles
            );
            return Err(Refusal::new(Reason::AboveCeiling, "id", complaint));
        }
        let (bytes, old_bytes) = (bytes_of(given), old.iter().map(|(_, bytes)| bytes).sum::<usize>());
        if bytes > old_bytes {
            memory.hold(other_bytes + self.memory());
            memory.admit(bytes - old_bytes)?;
            memory.hold(other_bytes + self.memory() + bytes - old_bytes);
        }
        let obstacle = surroundings::obstacle(given)?;
        let (scene, slots) =
            (Arc::make_mut(&mut self.scene), self.by_id.entry(given.id.clone()).or_default());
        let reused = slots.pop().map(|(slot, _)| slot);
        slots.iter().for_each(|&(slot, _)| scene.remove(slot));
        *slots = vec![(scene.put(reused, obstacle), bytes)];
        self.bytes = self.bytes + bytes - old_bytes;
        Ok(())
    }

    /// For when changes were lost, and it is not known which.
    pub fn distrust(&mut self, reason: Reason) {
        let complaint = "lack more changes than the world can keep count of: send `surroundings` again";
        self.broken.get_or_insert_with(|| Refusal::new(reason, "surroundings", complaint));
    }

    /// What a tick's shots see.
    pub fn prepare(&mut self, library: &Library) -> Prepared {
        if let Some(refusal) = &self.broken {
            return Err(refusal.clone());
        } else if let Some((id, &reason)) = self.refused.first_key_value() {
            let complaint =
                format_args!("lack the obstacle {id:?}, whose put was refused: put it right, or remove it");
            return Err(Refusal::new(reason, "surroundings", complaint));
        }
        let level = surroundings::level(&self.level, &library.levels)?;
        if level.as_ref().map(Arc::as_ptr) != self.scene.level.as_ref().map(Arc::as_ptr) {
            Arc::make_mut(&mut self.scene).level = level;
        }
        Ok((!self.scene.is_empty()).then(|| Arc::clone(&self.scene)))
    }
}
