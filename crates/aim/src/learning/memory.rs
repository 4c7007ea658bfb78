//! A bounded memory of moments, in which the oldest make way.

use std::collections::VecDeque;

use glam::DVec3;

use super::keys::{BLOCK, Keys, SPARE_BYTES};
use super::moment::Moment;
use super::scale::Scale;
use super::trend::Trend;
use super::views::{Key, STEPS, View};

const MOMENT_BYTES: usize = size_of::<Moment>() + View::ALL.len() * size_of::<Key>();
/// About half an hour of one track. A search scans them all, so this bounds its cost.
const MOST_MOMENTS: usize = 16_384;
/// Enough that a moment is not forgotten before its future has been observed.
const FEWEST_MOMENTS: usize = 64;
/// The scale is measured on about this many moments, and again after at most this many more.
const SCALE_SAMPLE: usize = 256;
/// The trend is fitted then too, to at most this many.
const TREND_SAMPLE: usize = 500;
/// When the scale changes, each observation gives this many moments new keys, so that no tick pays for all.
const KEYED_AT_ONCE: usize = 32;

/// How much a memory may hold.
#[derive(Clone, Copy)]
pub struct Capacity {
    pub bytes: usize,
    /// If false, the memory keeps to its present allocation.
    pub may_grow: bool,
}

#[derive(Clone, Default)]
pub struct Memory {
    moments: VecDeque<Moment>,
    /// By view, for each moment.
    keys: [Keys; View::ALL.len()],
    /// How many moments have been dropped. Ids are consecutive, so this is also the oldest moment's id.
    forgotten: u64,
    /// This many of the oldest have keys from another scale.
    stale: usize,
    /// As the first request gave it.
    up: Option<DVec3>,
    scale: Option<Scale>,
    pub trend: Trend,
}

/// A moment like the present one.
pub struct Neighbour {
    pub moment: Moment,
    pub distance: f32,
}

impl Memory {
    pub fn bytes(&self) -> usize {
        self.moments.capacity() * size_of::<Moment>() + self.keys.iter().map(Keys::bytes).sum::<usize>()
    }

    pub fn len(&self) -> usize {
        self.moments.len()
    }

    /// The oldest first.
    pub fn moments(&self) -> &VecDeque<Moment> {
        &self.moments
    }

    pub fn up(&self) -> Option<DVec3> {
        self.up
    }

    pub fn of(moments: Vec<Moment>, up: Option<DVec3>) -> Self {
        let mut memory = Self { moments: moments.into(), up, ..Self::default() };
        memory.moments.shrink_to_fit();
        for keys in &mut memory.keys {
            keys.set_capacity(memory.moments.len());
            memory.moments.iter().for_each(|_| keys.push(Key::default()));
        }
        memory.rescale();
        while memory.stale > 0 {
            memory.refresh_some_keys();
        }
        memory
    }

    /// Numbers its moments after those of `old`, whose ids are then no moment's.
    pub fn follow(&mut self, old: &Self) {
        self.forgotten = old.forgotten + old.len() as u64;
    }

    /// `None` until something has moved.
    pub fn scale(&self) -> Option<&Scale> {
        self.scale.as_ref()
    }

    pub fn set_up(&mut self, up: DVec3) {
        if self.up.is_none() {
            self.up = Some(up);
            self.rescale();
        }
    }

    /// Returns its id.
    pub fn push(&mut self, moment: Moment, capacity: Capacity) -> u64 {
        self.fit(capacity);
        if self.len() == self.moments.capacity() {
            let most = if capacity.may_grow { capacity.moments() } else { FEWEST_MOMENTS };
            let more = (self.len() / 4).max(FEWEST_MOMENTS).min(most.saturating_sub(self.len()));
            self.moments.reserve_exact(more);
            self.keys.iter_mut().for_each(|keys| keys.set_capacity(self.moments.capacity()));
            self.forget(usize::from(more == 0));
        }
        self.moments.push_back(moment);
        for (keys, view) in self.keys.iter_mut().zip(View::ALL) {
            keys.push(self.scale.map(|scale| view.key(&moment, &scale)).unwrap_or_default());
        }
        let count = self.forgotten + self.len() as u64;
        if self.scale.is_none() || count.is_power_of_two() || count.is_multiple_of(SCALE_SAMPLE as u64) {
            self.rescale();
        }
        count - 1
    }

    /// Forgets the oldest that do not fit.
    pub fn fit(&mut self, capacity: Capacity) {
        let most = capacity.moments();
        if self.moments.capacity() > most {
            self.forget(self.len().saturating_sub(most));
            self.moments.shrink_to(most);
            self.keys.iter_mut().for_each(|keys| keys.set_capacity(most));
        }
    }

    fn forget(&mut self, count: usize) {
        self.moments.drain(..count);
        self.keys.iter_mut().for_each(|keys| keys.forget(count));
        (self.forgotten, self.stale) = (self.forgotten + count as u64, self.stale.saturating_sub(count));
    }

    fn rescale(&mut self) {
        let sample = self.moments.iter().rev().step_by(self.len() / SCALE_SAMPLE + 1);
        let Some(mut new) = Scale::of(sample, self.up) else { return };
        match self.scale.filter(|old| old.is_like(&new)) {
            Some(old) => new.speed = old.speed,
            None => self.stale = self.len(),
        }
        self.scale = Some(new);
        self.trend = Trend::fit(self.moments.iter().rev().step_by(self.len() / TREND_SAMPLE + 1), &new);
    }

    pub fn refresh_some_keys(&mut self) {
        let Some(scale) = self.scale else { return };
        let done = self.stale.saturating_sub(KEYED_AT_ONCE);
        for index in done..std::mem::replace(&mut self.stale, done) {
            for (keys, view) in self.keys.iter_mut().zip(View::ALL) {
                keys.set(index, view.key(&self.moments[index], &scale));
            }
        }
    }

    /// Change only fields that no key depends on. `None` if the moment has been forgotten.
    pub fn get_mut(&mut self, id: u64) -> Option<&mut Moment> {
        self.moments.get_mut(usize::try_from(id.checked_sub(self.forgotten)?).ok()?)
    }

    /// The `count` nearest moments that are `allowed`, in no order. `age_penalty` is added to a moment's
    /// distance, and is given the number of newer moments.
    pub fn nearest(
        &self,
        view: View,
        key: &Key,
        count: usize,
        age_penalty: impl Fn(usize) -> f32,
        allowed: impl Fn(&Moment) -> bool,
    ) -> Vec<Neighbour> {
        let penalty = |age: usize| (age_penalty(age) * STEPS) as u32;
        let (mut found, mut farthest) = (Vec::with_capacity(2 * count + BLOCK), u32::MAX);
        // Moments are far apart in memory. Checked together, their loads overlap.
        let mut unchecked = Vec::with_capacity(count + BLOCK);
        let is_allowed = |&(_, age): &(u32, usize)| allowed(&self.moments[self.len() - 1 - age]);
        let mut runs = self.keys[view as usize].runs().peekable();
        while let Some(run) = runs.next() {
            let near = run.within(key, farthest.saturating_sub(penalty(run.least_age())));
            unchecked.extend(near.map(|(distance, age)| (distance + penalty(age), age)));
            if unchecked.len() >= count || runs.peek().is_none() {
                found.extend(unchecked.drain(..).filter(is_allowed));
                if found.len() > count {
                    farthest = found.select_nth_unstable(count - 1).1.0;
                    found.truncate(count);
                }
            }
        }

        // Copied for the same reason.
        let neighbour = |(steps, age): (u32, usize)| Neighbour {
            moment: self.moments[self.len() - 1 - age],
            distance: steps as f32 / STEPS,
        };
        found.into_iter().map(neighbour).collect()
    }
}

impl Capacity {
    fn moments(self) -> usize {
        (self.bytes.saturating_sub(View::ALL.len() * SPARE_BYTES) / MOMENT_BYTES)
            .clamp(FEWEST_MOMENTS, MOST_MOMENTS)
    }
}
