//! The weapon-target assignment itself, on numbers alone.
//!
//! It is NP-hard, so this is a heuristic. Candidates are killed greedily, by priority for each gunner
//! needed, with augmenting paths to free gunners. A local search then gives up kills to make better
//! ones. Gunners that are left over wound, and last of all they swap to hit sooner.

use std::cmp::Reverse;
use std::ops::Range;

use crate::budget::{Interrupted, WorkBudget};

/// All of a candidate's health. Shares are whole numbers, so that their sums do not depend on their order.
const WHOLE: u64 = 1 << 32;
/// The longest augmenting path, which bounds the recursion.
const MAX_DEPTH: u32 = 24;
/// The limit on steps of local search: a fixed number, and a number more for each pair.
const EFFORT: (u64, u64) = (10_000, 2);
/// This many steps are one unit of work.
const STEPS_A_UNIT: u64 = 4;

#[derive(Clone, Copy)]
pub struct Pair {
    pub gunner: usize,
    pub candidate: usize,
    /// The share of the candidate's health that a hit takes. Zero if it cannot be hit.
    pub share: u64,
    /// The time of impact.
    pub time: f64,
    /// Until the pair is solved, its share and time are optimistic estimates.
    pub is_solved: bool,
}

/// Rounded up, so that ten hits of a tenth kill.
pub fn share_of(damage: f64, health: f64) -> u64 {
    ((damage / health).min(1.0) * WHOLE as f64).ceil() as u64
}

/// Chooses a pair for each gunner, starting from the kills of the `earlier` choice that still hold. `pairs`
/// are in order of gunner and then of candidate.
pub fn allocate(
    pairs: &[Pair],
    priorities: &[f64],
    earlier: &[Option<usize>],
    work: &WorkBudget<'_>,
) -> Result<Vec<Option<usize>>, Interrupted> {
    let mut allocation = Allocation::new(pairs, priorities, earlier.len(), work);
    allocation.keep_kills(earlier);
    let order = allocation.order();
    allocation.kill_each(&order);
    allocation.exchange(&order);
    allocation.wound();
    allocation.swap_for_sooner_hits(earlier.iter().all(Option::is_none));
    work.check().map(|()| allocation.chosen)
}

struct Allocation<'a> {
    pairs: &'a [Pair],
    priorities: &'a [f64],
    of_gunner: Vec<Range<usize>>,
    /// For each candidate, the pairs that hit it: the greatest share first, and then the soonest.
    of_candidate: Vec<Vec<usize>>,
    chosen: Vec<Option<usize>>,
    /// The shares that are aimed at each candidate.
    taken: Vec<u64>,
    killed_priority: f64,
    /// Each change of a gunner's pair, with the pair that it had.
    journal: Vec<(usize, Option<usize>)>,
    /// The last search that visited each candidate. One that the present search has visited cannot spare a
    /// gunner.
    visited: Vec<u64>,
    search: u64,
    steps: u64,
    work: &'a WorkBudget<'a>,
}

impl<'a> Allocation<'a> {
    fn new(pairs: &'a [Pair], priorities: &'a [f64], gunners: usize, work: &'a WorkBudget<'a>) -> Self {
        let mut of_candidate = vec![Vec::new(); priorities.len()];
        for (index, pair) in pairs.iter().enumerate().filter(|(_, pair)| pair.share > 0) {
            of_candidate[pair.candidate].push(index);
        }
        for own in &mut of_candidate {
            own.sort_unstable_by_key(|&index| {
                (Reverse(pairs[index].share), pairs[index].time.to_bits(), index)
            });
        }
        let first_of = |gunner| pairs.partition_point(|pair| pair.gunner < gunner);
        Self {
            pairs,
            priorities,
            of_gunner: (0..gunners).map(|gunner| first_of(gunner)..first_of(gunner + 1)).collect(),
            of_candidate,
            chosen: vec![None; gunners],
            taken: vec![0; priorities.len()],
            killed_priority: 0.0,
            journal: Vec::new(),
            visited: vec![0; priorities.len()],
            search: 1,
            steps: 0,
            work,
        }
    }

    /// Counts steps, and says whether more may be taken.
    fn step(&mut self, steps: usize) -> bool {
        self.steps += steps as u64;
        self.work.charge(1 + steps as u64 / STEPS_A_UNIT)
    }

    fn is_killed(&self, candidate: usize) -> bool {
        self.taken[candidate] >= WHOLE
    }

    fn change(&mut self, gunner: usize, pair: Option<usize>) -> Option<usize> {
        let old = std::mem::replace(&mut self.chosen[gunner], pair);
        for (index, sign) in old.map(|old| (old, -1)).into_iter().chain(pair.map(|new| (new, 1))) {
            let Pair { candidate, share, .. } = self.pairs[index];
            let was_killed = self.is_killed(candidate);
            self.taken[candidate] = self.taken[candidate].saturating_add_signed(sign * share as i64);
            if self.is_killed(candidate) != was_killed {
                self.killed_priority += sign as f64 * self.priorities[candidate];
            }
        }
        old
    }

    fn set(&mut self, gunner: usize, pair: Option<usize>) {
        let old = self.change(gunner, pair);
        self.journal.push((gunner, old));
    }

    fn mark(&self) -> (usize, f64) {
        (self.journal.len(), self.killed_priority)
    }

    fn undo(&mut self, (length, killed_priority): (usize, f64)) {
        while self.journal.len() > length {
            let (gunner, old) = self.journal.pop().expect("it is not empty");
            self.change(gunner, old);
        }
        self.killed_priority = killed_priority;
    }

    /// Frees the gunners of a candidate, the weakest and slowest first, for as long as `may` allows.
    fn release(&mut self, candidate: usize, may: impl Fn(u64) -> bool) {
        self.step(self.of_candidate[candidate].len());
        for place in (0..self.of_candidate[candidate].len()).rev() {
            let index = self.of_candidate[candidate][place];
            let Pair { gunner, share, .. } = self.pairs[index];
            if self.chosen[gunner] == Some(index) && may(self.taken[candidate] - share) {
                self.set(gunner, None);
            }
        }
    }

    fn release_surplus(&mut self, candidate: usize) {
        self.release(candidate, |left| left >= WHOLE);
    }

    fn keep_kills(&mut self, earlier: &[Option<usize>]) {
        for &index in earlier.iter().flatten().filter(|&&index| self.pairs[index].share > 0) {
            self.set(self.pairs[index].gunner, Some(index));
        }
        for candidate in 0..self.taken.len() {
            match self.taken[candidate] {
                0 => {}
                1..WHOLE => self.release(candidate, |_| true),
                _ => self.release_surplus(candidate),
            }
        }
    }

    /// The candidates that could be killed and are worth it, by priority for each gunner needed and then by time.
    fn order(&self) -> Vec<usize> {
        let rank = |candidate: usize| {
            let (mut taken, mut time) = (0, 0.0);
            let needed = 1 + self.of_candidate[candidate].iter().position(|&index| {
                (taken, time) = (taken + self.pairs[index].share, time + self.pairs[index].time);
                taken >= WHOLE
            })?;
            // The bits of numbers that are not negative are in the same order as the numbers.
            Some((
                Reverse((self.priorities[candidate] / needed as f64).to_bits()),
                (time / needed as f64).to_bits(),
                candidate,
            ))
        };
        let mut ranks: Vec<_> = (0..self.taken.len())
            .filter(|&candidate| self.priorities[candidate] > 0.0)
            .filter_map(rank)
            .collect();
        ranks.sort_unstable();
        ranks.into_iter().map(|(.., candidate)| candidate).collect()
    }

    /// Kills `candidate` with idle gunners, or by augmenting paths with gunners whom other kills can replace.
    /// On failure nothing changes.
    fn kill(&mut self, candidate: usize, depth: u32) -> bool {
        let (mark, count) = (self.mark(), self.of_candidate[candidate].len());
        self.visited[candidate] = self.search;
        if !self.step(count) {
            return false;
        }
        for borrows in [false, true] {
            for place in 0..count {
                if self.is_killed(candidate) {
                    break;
                }
                let index = self.of_candidate[candidate][place];
                let gunner = self.pairs[index].gunner;
                match self.chosen[gunner].map(|old| self.pairs[old].candidate) {
                    None => self.set(gunner, Some(index)),
                    Some(lender) if borrows && depth > 0 && self.visited[lender] != self.search => {
                        let before = self.mark();
                        self.set(gunner, Some(index));
                        if self.kill(lender, depth - 1) {
                            self.visited[lender] = 0
                        } else {
                            self.undo(before)
                        }
                    }
                    Some(_) => {}
                }
            }
        }
        let is_killed = self.is_killed(candidate);
        if is_killed {
            self.release_surplus(candidate)
        } else {
            self.undo(mark)
        }
        is_killed
    }

    fn kill_each(&mut self, candidates: &[usize]) {
        self.search += 1;
        for &candidate in candidates {
            // As in Kuhn's algorithm, what a search has ruled out stays so until one succeeds.
            if !self.is_killed(candidate) && self.kill(candidate, MAX_DEPTH) {
                self.search += 1;
            }
        }
    }

    /// For each survivor, gives up the kills that hold its gunners, one at a time and then all, while that gains.
    fn exchange(&mut self, order: &[usize]) {
        let last_step = self.steps + EFFORT.0 + EFFORT.1 * self.pairs.len() as u64;
        let mut places = vec![usize::MAX; self.taken.len()];
        order.iter().enumerate().for_each(|(place, &candidate)| places[candidate] = place);
        let mut has_gained = true;
        while std::mem::take(&mut has_gained) {
            for &candidate in order {
                let held = self.of_candidate[candidate]
                    .iter()
                    .filter_map(|&index| self.chosen[self.pairs[index].gunner]);
                let mut holders: Vec<_> = held.map(|index| self.pairs[index].candidate).collect();
                holders.sort_unstable();
                holders.dedup();
                for given_up in holders.chunks(1).chain((holders.len() > 1).then_some(&holders[..])) {
                    if self.steps > last_step || !self.step(holders.len()) {
                        return;
                    } else if !self.is_killed(candidate) {
                        has_gained |= self.replace(given_up, candidate, &places);
                    }
                }
            }
        }
    }

    /// Kills `wanted` in place of `given_up`, and whatever else their gunners then can, if more priority is killed that way.
    /// `places` has each candidate's place in the order.
    fn replace(&mut self, given_up: &[usize], wanted: usize, places: &[usize]) -> bool {
        self.journal.clear();
        let mark = self.mark();
        given_up.iter().for_each(|&candidate| self.release(candidate, |_| true));
        let freed = self.journal.len();
        self.search += 1;
        if self.kill(wanted, MAX_DEPTH) {
            let pairs = self.journal[..freed]
                .iter()
                .flat_map(|&(gunner, _)| &self.pairs[self.of_gunner[gunner].clone()]);
            let mut others: Vec<_> = pairs
                .map(|pair| pair.candidate)
                .filter(|&candidate| places[candidate] != usize::MAX)
                .collect();
            self.step(others.len());
            others.sort_unstable_by_key(|&candidate| places[candidate]);
            others.dedup();
            self.kill_each(&others);
        }
        // The margin keeps rounding from passing for a gain.
        let gains = self.killed_priority > mark.1 * (1.0 + 1e-12);
        if !gains {
            self.undo(mark);
        }
        gains
    }

    /// Gives each idle gunner the survivor that it does most harm to.
    fn wound(&mut self) {
        let mut has_killed = true;
        // A kill may free a gunner that has had its turn.
        while std::mem::take(&mut has_killed) {
            for gunner in 0..self.chosen.len() {
                if self.chosen[gunner].is_some() || !self.step(self.of_gunner[gunner].len()) {
                    continue;
                }
                let merit = |&index: &usize| {
                    let Pair { candidate, share, time, .. } = self.pairs[index];
                    let harm = self.priorities[candidate] * share.min(WHOLE - self.taken[candidate]) as f64;
                    (harm.to_bits(), Reverse((time.to_bits(), index)))
                };
                let is_open = |&index: &usize| {
                    self.pairs[index].share > 0 && !self.is_killed(self.pairs[index].candidate)
                };
                let Some(best) = self.of_gunner[gunner].clone().filter(is_open).max_by_key(merit) else {
                    continue;
                };
                self.set(gunner, Some(best));
                if self.is_killed(self.pairs[best].candidate) {
                    self.release_surplus(self.pairs[best].candidate);
                    has_killed = true;
                }
            }
        }
    }

    /// Swaps two gunners' candidates wherever the damage is the same and the hits come sooner. Unless
    /// `allows_unsolved`, only solved pairs are swapped in, so that no further round is needed.
    fn swap_for_sooner_hits(&mut self, allows_unsolved: bool) {
        let (pairs, last_step) = (self.pairs, self.steps + EFFORT.0 + EFFORT.1 * self.pairs.len() as u64);
        let mut has_swapped = true;
        while std::mem::take(&mut has_swapped) {
            for (index, sooner) in pairs.iter().enumerate() {
                let Some(own) =
                    self.chosen[sooner.gunner].map(|own| &pairs[own]).filter(|own| sooner.time < own.time)
                else {
                    continue;
                };
                let rivals = self.of_candidate[sooner.candidate].len();
                if self.steps > last_step || !self.step(rivals) {
                    return;
                }
                let in_return = |&rival: &usize| {
                    let theirs =
                        Some(&pairs[rival]).filter(|theirs| self.chosen[theirs.gunner] == Some(rival))?;
                    let range = self.of_gunner[theirs.gunner].clone();
                    let back = range.start
                        + pairs[range].binary_search_by_key(&own.candidate, |pair| pair.candidate).ok()?;
                    let is_known = allows_unsolved || (sooner.is_solved && pairs[back].is_solved);
                    let is_alike = (sooner.share, pairs[back].share) == (theirs.share, own.share);
                    (is_known && is_alike && sooner.time + pairs[back].time < own.time + theirs.time)
                        .then_some(back)
                };
                if let Some(back) = self.of_candidate[sooner.candidate].iter().find_map(in_return) {
                    self.change(sooner.gunner, Some(index));
                    self.change(pairs[back].gunner, Some(back));
                    has_swapped = true;
                }
            }
        }
    }
}
