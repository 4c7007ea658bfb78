//! A request's iterations, and how its searches share them.

use std::cell::Cell;

use super::work::WorkBudget;

/// The first so many units count as no iterations, so that one is enough for a formula's shot through a level.
const FREE_WORK: u64 = 4000;
/// Under half of the default limit on iterations, which leaves enough for the step in hand.
const LONG: u32 = 4000;

/// Why a search ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SearchStop {
    /// Whoever receives the results has enough.
    Satisfied,
    /// The [`IterationBudget`] ran out.
    Exhausted,
}

/// The iterations of all the searching behind one response. They are counted both one by one and by their work, and
/// whichever count is higher holds. Running out ends a search between two steps, so what it has found stands.
#[derive(Clone)]
pub struct IterationBudget<'a> {
    /// That of the whole response.
    limit: u32,
    counted: Cell<u32>,
    /// An iteration that takes more units of work than this counts as several.
    cost: u64,
    /// The work at which counting begins.
    start: u64,
    /// The count and the work at which this search must end.
    last: u32,
    end: u64,
    pub work: &'a WorkBudget<'a>,
}

impl<'a> IterationBudget<'a> {
    /// For a search that is bounded by its count alone.
    pub fn new(limit: u32, work: &'a WorkBudget<'a>) -> Self {
        Self::costing(limit, i32::MAX as u64, work)
    }

    #[inline(always)]
    pub fn costing(limit: u32, cost: u64, work: &'a WorkBudget<'a>) -> Self {
        let start = work.used() + FREE_WORK;
        let end = start + cost * u64::from(limit);
        Self { limit, counted: Cell::new(0), cost, start, last: limit, end, work }
    }

    /// Takes one iteration.
    #[inline]
    pub fn spend(&self) -> Result<(), SearchStop> {
        if self.work.charge(1) && self.count_one() { Ok(()) } else { Err(SearchStop::Exhausted) }
    }

    /// Counts an iteration whose work has been charged, unless none is left.
    #[inline]
    pub fn count_one(&self) -> bool {
        let is_left = !self.is_spent();
        self.counted.update(|counted| counted + u32::from(is_left));
        is_left
    }

    /// Runs `search` on at most half of what is left.
    pub fn with_half<T>(&self, search: impl FnOnce(&Self) -> T) -> T {
        self.with_part(2, search)
    }

    /// Runs `search` on at most one of so many `parts` of what is left.
    pub fn with_part<T>(&self, parts: u32, search: impl FnOnce(&Self) -> T) -> T {
        self.with_share((1, parts), search)
    }

    /// Runs `search` on at most so many of the `parts` of what is left.
    pub fn with_share<T>(&self, (taken, parts): (u32, u32), search: impl FnOnce(&Self) -> T) -> T {
        let part = Self {
            last: self.counted.get() + (self.last - self.counted.get()) / parts * taken,
            end: self.work.used() + self.work_left() / u64::from(parts) * u64::from(taken),
            ..self.clone()
        };
        let result = search(&part);
        self.counted.set(part.counted.get());
        result
    }

    /// Likewise for a fan of trial shots, which can take any amount. Under a low limit it needs all that there is.
    pub fn rationed<T>(&self, parts: u32, fan: impl FnOnce(&Self) -> T) -> T {
        self.with_part(if self.is_ample() { parts } else { 1 }, fan)
    }

    /// The units of work that [`Self::rationed`] would give.
    pub fn ration(&self, parts: u32) -> u64 {
        self.rationed(parts, Self::work_left)
    }

    /// For a task that cannot stop between steps. `None` if it takes over two thirds of the work that is left.
    pub fn if_affordable<T>(&self, task: impl FnOnce() -> T) -> Option<T> {
        let outer = self.work.narrow(self.work_left() / 3 * 2);
        let result = task();
        self.work.widen(outer).then_some(result)
    }

    #[inline]
    pub fn work_left(&self) -> u64 {
        self.end.saturating_sub(self.work.used())
    }

    pub fn left(&self) -> u32 {
        u64::from(self.last - self.counted.get()).min(self.work_left().div_ceil(self.cost)) as u32
    }

    /// Whether the searching has gone on too long for its last resorts, which seldom find anything.
    pub fn has_run_long(&self) -> bool {
        self.used() >= LONG.max(self.limit / 5 * 2)
    }

    /// Whether the limit lets a fan of trial shots find most of what it can. A fan may always overlook a shot, so
    /// ending one early is then no reason to withhold the verdict.
    pub fn is_ample(&self) -> bool {
        self.limit >= LONG
    }

    #[inline]
    pub fn is_spent(&self) -> bool {
        self.counted.get() == self.last || self.work.used() >= self.end
    }

    /// By the whole response so far.
    #[inline]
    pub fn used(&self) -> u32 {
        let by_work = self.work.used().checked_sub(self.start).map_or(0, |work| work.div_ceil(self.cost));
        self.counted.get().max(by_work.min(self.limit.into()) as u32)
    }
}
