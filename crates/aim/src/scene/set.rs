//! A scene's obstacles, which come and go one at a time.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use glam::DVec3;
use parry3d_f64::bounding_volume::Aabb;

use super::index::Index;
use super::layout::Layout;
use super::obstacle::Obstacle;

/// Surroundings, prepared for any number of shots. An obstacle is known by its slot.
#[derive(Clone, Default)]
pub struct Scene {
    pub level: Option<Arc<Obstacle>>,
    slots: Vec<Option<Arc<Obstacle>>>,
    free_slots: Vec<u32>,
    /// Indices of the bounded obstacles at time zero, one for each band of speeds. The key is the bits of the
    /// band's top speed.
    pub(super) indices: BTreeMap<u64, Index>,
    /// The unbounded obstacles, which every query tries.
    pub(super) loose: BTreeSet<u32>,
    pub(super) friends: BTreeSet<u32>,
    /// Insertions since the indices were last rebuilt.
    insertions: usize,
    /// Of the obstacles, once it has been asked for since the last change.
    layout: OnceLock<Layout>,
}

/// Its index's key, which is zero or the next power of two above its speed, and its bounds.
fn listing(obstacle: &Obstacle) -> Option<(u64, Aabb)> {
    const MANTISSA: u64 = (1 << (f64::MANTISSA_DIGITS - 1)) - 1;
    let key = if obstacle.velocity == DVec3::ZERO {
        0
    } else {
        (obstacle.velocity.length().to_bits() | MANTISSA) + 1
    };
    Some((key, obstacle.bounds()?))
}

impl Scene {
    pub(super) const fn empty() -> Self {
        Self {
            level: None,
            slots: Vec::new(),
            free_slots: Vec::new(),
            indices: BTreeMap::new(),
            loose: BTreeSet::new(),
            friends: BTreeSet::new(),
            insertions: 0,
            layout: OnceLock::new(),
        }
    }

    /// Each obstacle's slot is its place in the list.
    pub fn new(level: Option<Arc<Obstacle>>, obstacles: Vec<Obstacle>) -> Self {
        let slots = |is_one: fn(&Obstacle) -> bool| {
            (0..).zip(&obstacles).filter(|(_, obstacle)| is_one(obstacle)).map(|(slot, _)| slot).collect()
        };
        let (loose, friends) =
            (slots(|obstacle| obstacle.bounds().is_none()), slots(|obstacle| obstacle.friendly));
        let mut scene = Self { level, loose, friends, ..Self::default() };
        scene.slots.extend(obstacles.into_iter().map(|obstacle| Some(Arc::new(obstacle))));
        scene.reindex();
        scene
    }

    fn reindex(&mut self) {
        let listed = self
            .slots
            .iter()
            .enumerate()
            .filter_map(|(slot, obstacle)| Some((slot, listing(obstacle.as_ref()?)?)));
        let mut listed: Vec<_> = listed.collect();
        listed.sort_by_key(|&(_, (key, _))| key);
        let key_of = |&(_, (key, _)): &(usize, (u64, Aabb))| key;
        let index = |alike: &[(usize, (u64, Aabb))]| {
            (key_of(&alike[0]), Index::new(alike.iter().map(|&(slot, (_, bounds))| (slot, bounds))))
        };
        (self.indices, self.insertions) =
            (listed.chunk_by(|one, other| key_of(one) == key_of(other)).map(index).collect(), 0);
    }

    pub(super) fn layout(&self) -> Layout {
        let obstacles = self.layout.get_or_init(|| {
            let mut layout = Layout::EMPTY;
            // In a 3D game the first few show that there is no plane.
            for obstacle in self.slots.iter().flatten() {
                layout = layout.merged(Layout::of(obstacle));
                if layout.is_scattered() {
                    break;
                }
            }
            layout
        });
        self.level.as_deref().map_or(*obstacles, |level| obstacles.merged(Layout::of(level)))
    }

    pub fn obstacle_count(&self) -> usize {
        self.slots.len() - self.free_slots.len()
    }

    pub fn is_empty(&self) -> bool {
        self.level.is_none() && self.obstacle_count() == 0
    }

    pub(super) fn obstacle(&self, slot: u32) -> &Obstacle {
        self.slots[slot as usize].as_ref().expect("the slot is in use")
    }

    /// Puts it in place of the one in `slot`, or else in a new slot, and returns which.
    pub fn put(&mut self, slot: Option<u32>, obstacle: Obstacle) -> u32 {
        let (new, old) = (listing(&obstacle), slot.map(|slot| listing(self.obstacle(slot))));
        let slot = slot.or_else(|| self.free_slots.pop()).unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as u32 - 1
        });
        if obstacle.friendly {
            self.friends.insert(slot)
        } else {
            self.friends.remove(&slot)
        };
        (self.slots[slot as usize], self.layout) = (Some(Arc::new(obstacle)), OnceLock::new());
        if old != Some(new) {
            self.unlist(slot, old.flatten());
            self.list(slot, new);
        }
        slot
    }

    pub fn remove(&mut self, slot: u32) {
        self.unlist(slot, listing(self.obstacle(slot)));
        self.friends.remove(&slot);
        (self.slots[slot as usize], self.layout) = (None, OnceLock::new());
        self.free_slots.push(slot);
    }

    fn list(&mut self, slot: u32, listing: Option<(u64, Aabb)>) {
        match listing {
            None => drop(self.loose.insert(slot)),
            // Insertions unbalance a tree. Rebuilding only after this many keeps the amortised cost low.
            Some(_) if self.insertions > self.slots.len() / 2 => self.reindex(),
            Some((key, bounds)) => {
                self.indices.entry(key).or_default().insert(slot, bounds);
                self.insertions += 1;
            }
        }
    }

    fn unlist(&mut self, slot: u32, listing: Option<(u64, Aabb)>) {
        self.loose.remove(&slot);
        if let Some((key, _)) = listing {
            self.indices.entry(key).and_modify(|index| index.remove(slot));
        }
    }
}
