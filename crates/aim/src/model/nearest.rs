//! A k-d tree whose search gives up after a fixed number of points, so that its cost has a bound
//! however many there are, and however many coincide.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec4;

/// A position, a velocity and an earlier level velocity.
const DIMENSIONS: usize = 8;
pub type Key = [f32; DIMENSIONS];

/// Points in a leaf. Scanning this many costs about as much as descending to them.
const LEAF: usize = 24;
/// A search looks in no more leaves than this.
const MAX_LEAVES: usize = 24;

/// The two halves of any stretch of `entries` are its two subtrees.
pub struct Tree {
    entries: Vec<(Key, u32)>,
    /// Each stretch's axis and dividing value, with the children of `n` at `2n` and `2n + 1`.
    splits: Vec<(usize, f32)>,
}

impl Tree {
    pub fn new(mut entries: Vec<(Key, u32)>) -> Self {
        let mut splits = vec![(0, 0.0); 2 * entries.len().div_ceil(LEAF).next_power_of_two()];
        divide(&mut entries, 1, &mut splits);
        Self { entries, splits }
    }

    /// About the `count` nearest that are `allowed`, with their squared distances, nearest first.
    pub fn nearest(&self, key: &Key, count: usize, allowed: impl Fn(u32) -> bool) -> Vec<(f32, u32)> {
        // The bits of numbers that are not negative are in the same order as the numbers.
        // So a distance and an index sort as one integer, and a short sorted list beats a heap.
        let mut found = Vec::<u64>::with_capacity(count + 1);
        let unpack = |packed: u64| (f32::from_bits((packed >> 32) as u32), packed as u32);
        let mut stretches = BinaryHeap::from([Reverse((0, 1, 0, self.entries.len()))]);
        let mut farthest = f32::INFINITY;
        for _ in 0..MAX_LEAVES {
            let Some(Reverse((bound, mut node, mut start, mut end))) = stretches.pop() else { break };
            if f32::from_bits(bound) >= farthest {
                break;
            }
            while end - start > LEAF {
                let ((axis, value), middle) = (self.splits[node], start.midpoint(end));
                let beyond = (f32::from_bits(bound) + (key[axis] - value).powi(2)).to_bits();
                if key[axis] < value {
                    stretches.push(Reverse((beyond, 2 * node + 1, middle, end)));
                    (node, end) = (2 * node, middle);
                } else {
                    stretches.push(Reverse((beyond, 2 * node, start, middle)));
                    (node, start) = (2 * node + 1, middle);
                }
            }
            for (other, index) in &self.entries[start..end] {
                let distance = squared_distance(key, other);
                if distance < farthest && allowed(*index) {
                    let packed = u64::from(distance.to_bits()) << 32 | u64::from(*index);
                    found.insert(found.partition_point(|&other| other < packed), packed);
                    if found.len() > count {
                        found.pop();
                        farthest = found.last().map_or(farthest, |&worst| unpack(worst).0);
                    }
                }
            }
        }
        found.into_iter().map(unpack).collect()
    }
}

#[inline]
fn squared_distance(one: &Key, other: &Key) -> f32 {
    let [low, high] = [0, 4].map(|start| Vec4::from_slice(&one[start..]) - Vec4::from_slice(&other[start..]));
    (low * low + high * high).element_sum()
}

fn divide(entries: &mut [(Key, u32)], node: usize, splits: &mut [(usize, f32)]) {
    if entries.len() <= LEAF {
        return;
    }
    let width = |axis: usize| {
        let values = entries.iter().map(|entry| entry.0[axis]);
        values.clone().fold(f32::MIN, f32::max) - values.fold(f32::MAX, f32::min)
    };
    let widths: Key = std::array::from_fn(width);
    let axis = (0..DIMENSIONS).max_by(|&one, &other| widths[one].total_cmp(&widths[other])).unwrap_or(0);
    let middle = entries.len() / 2;
    entries.select_nth_unstable_by(middle, |one, other| {
        one.0[axis].total_cmp(&other.0[axis]).then(one.1.cmp(&other.1))
    });
    splits[node] = (axis, entries[middle].0[axis]);
    let (low, high) = entries.split_at_mut(middle);
    divide(low, 2 * node, splits);
    divide(high, 2 * node + 1, splits);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    #[test]
    fn it_finds_what_a_scan_finds() {
        let mut rng = Rng::new(1);
        let mut key =
            || -> Key { std::array::from_fn(|axis| if axis < 2 { rng.uniform() as f32 } else { 0.0 }) };
        let entries: Vec<_> = (0..5000).map(|index| (key(), index)).collect();
        let tree = Tree::new(entries.clone());
        for query in (0..50).map(|_| key()) {
            let distance = |other: &Key| (other[0] - query[0]).hypot(other[1] - query[1]);
            let mut scan: Vec<_> = entries.iter().filter(|entry| entry.1 % 2 == 0).collect();
            scan.sort_by(|one, other| distance(&one.0).total_cmp(&distance(&other.0)));
            let found = tree.nearest(&query, 5, |index| index % 2 == 0);
            assert!(found.iter().map(|found| found.1).eq(scan[..5].iter().map(|entry| entry.1)));
        }
    }
}
