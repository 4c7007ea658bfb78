//! One view's keys for all the moments of a memory, laid out to be scanned in vector lanes.

use std::collections::VecDeque;

use multiversion::multiversion;

use super::views::{FEATURES, Key};

/// Keys in a block. A `u64` has a bit for each.
pub const BLOCK: usize = 64;

/// For each feature, its value in each key.
type Block = [[u8; BLOCK]; FEATURES];

/// The most bytes that are allocated beyond the keys themselves: a part of a block at each end.
pub const SPARE_BYTES: usize = 2 * size_of::<Block>();

/// The oldest first.
#[derive(Clone, Default)]
pub struct Keys {
    blocks: VecDeque<Block>,
    /// The oldest key's lane in the first block.
    first: usize,
    len: usize,
}

impl Keys {
    pub fn bytes(&self) -> usize {
        self.blocks.capacity() * size_of::<Block>()
    }

    pub fn push(&mut self, key: Key) {
        if self.first + self.len == self.blocks.len() * BLOCK {
            self.blocks.push_back([[0; BLOCK]; FEATURES]);
        }
        self.len += 1;
        self.set(self.len - 1, key);
    }

    pub fn set(&mut self, index: usize, key: Key) {
        let place = self.first + index;
        self.blocks[place / BLOCK].iter_mut().zip(key).for_each(|(row, value)| row[place % BLOCK] = value);
    }

    /// Drops the oldest.
    pub fn forget(&mut self, count: usize) {
        let first = self.first + count;
        self.blocks.drain(..first / BLOCK);
        (self.first, self.len) = (first % BLOCK, self.len - count);
    }

    /// Allocates room for this many keys, and no more.
    pub fn set_capacity(&mut self, count: usize) {
        let blocks = count.div_ceil(BLOCK) + 1;
        self.blocks.shrink_to(blocks);
        self.blocks.reserve_exact(blocks.saturating_sub(self.blocks.len()));
    }

    /// The newest first.
    pub fn runs(&self) -> impl Iterator<Item = Run<'_>> {
        let end = self.first + self.len;
        self.blocks.iter().enumerate().rev().map(move |(number, block)| {
            let (first, count) =
                (if number == 0 { self.first } else { 0 }, (end - number * BLOCK).min(BLOCK));
            let lanes = (u64::MAX << first) & (u64::MAX >> (BLOCK - count));
            Run { block, lanes, oldest_age: end - 1 - number * BLOCK }
        })
    }
}

/// The keys of one block. A key's age is the number of newer ones.
pub struct Run<'a> {
    block: &'a Block,
    /// A bit for each lane that has a key.
    lanes: u64,
    /// That of the first lane.
    oldest_age: usize,
}

impl Run<'_> {
    pub fn least_age(&self) -> usize {
        self.oldest_age.saturating_sub(BLOCK - 1)
    }

    /// The Manhattan distance and the age of each that is nearer to `key` than `farthest`.
    pub fn within(&self, key: &Key, farthest: u32) -> impl Iterator<Item = (u32, usize)> {
        let (sums, near) = scan(self.block, key, farthest.saturating_sub(1).min(u8::MAX.into()) as u8);
        let mut near = near & self.lanes;
        let lanes = std::iter::from_fn(move || near.checked_ilog2().inspect(|lane| near ^= 1 << lane));
        let distance = move |lane: usize| match sums[lane] {
            u8::MAX => {
                self.block.iter().zip(key).map(|(row, &value)| u32::from(row[lane].abs_diff(value))).sum()
            }
            sum => u32::from(sum),
        };
        let found = lanes.map(move |lane| (distance(lane as usize), self.oldest_age - lane as usize));
        found.filter(move |found| found.0 < farthest)
    }
}

/// Each key's distance, which saturates, and a bit for each that is `most` or less.
#[multiversion(targets("x86_64+avx512bw", "x86_64+avx2"))]
fn scan(block: &Block, key: &Key, most: u8) -> ([u8; BLOCK], u64) {
    let mut sums = [0_u8; BLOCK];
    for (row, &value) in block.iter().zip(key) {
        for (sum, &other) in sums.iter_mut().zip(row) {
            // In this form the compiler keeps to bytes. With `abs_diff` it widens them first.
            *sum = sum.saturating_add(other.saturating_sub(value) | value.saturating_sub(other));
        }
    }
    // Most blocks have none, and the least is quicker to find than the bits.
    if sums.iter().fold(u8::MAX, |least, &sum| least.min(sum)) > most {
        return (sums, 0);
    }
    (sums, sums.iter().enumerate().fold(0, |near, (lane, &sum)| near | u64::from(sum <= most) << lane))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    #[test]
    fn it_finds_what_a_list_does_as_keys_come_and_go() {
        let (mut rng, mut keys, mut list) = (Rng::new(1), Keys::default(), VecDeque::new());
        let mut draw = |below: usize| (rng.uniform() * below as f64) as usize;
        for _ in 0..300 {
            for _ in 0..draw(90) {
                list.push_front(std::array::from_fn(|_| draw(50) as u8));
                keys.push(list[0]);
            }
            let count = draw(list.len() + 1);
            list.truncate(list.len() - count);
            keys.forget(count);

            let (key, farthest): (Key, _) = (std::array::from_fn(|_| draw(50) as u8), draw(400) as u32);
            let distance = |other: &Key| (0..FEATURES).map(|at| u32::from(key[at].abs_diff(other[at]))).sum();
            let expected: Vec<_> =
                list.iter().map(distance).zip(0..).filter(|near| near.0 < farthest).collect();
            let found: Vec<_> =
                keys.runs().flat_map(|run| run.within(&key, farthest).collect::<Vec<_>>()).collect();
            assert_eq!(found, expected);
        }
    }
}
