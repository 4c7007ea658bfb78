//! The two bounds on a solve: the request's iterations, and the work that its caller allows.

use std::cell::Cell;

/// The first so many units count as no iterations, so that one is enough for a formula's shot through a level.
const FREE_WORK: u64 = 4000;
/// Under half of the default limit on iterations, which leaves enough for the step in hand.
const LONG: u32 = 4000;

/// The [`WorkBudget`] ran out, so there is no answer.
#[derive(Debug)]
pub struct Interrupted;

/// Counts work, so that whoever asked for a solve can stop it.
///
/// A unit is about the cost of trying one flight time in a vacuum. Counting work and not time
/// keeps the clock out of the answers. Once it is stopped, a cast meets nothing, so what is found is worthless.
pub struct WorkBudget<'a> {
    used: Cell<u64>,
    /// The lesser of the next two.
    stop: Cell<u64>,
    granted: Cell<u64>,
    limit: Cell<u64>,
    refill: &'a dyn Fn() -> Option<u64>,
    is_refused: Cell<bool>,
}

/// The limit that a narrower one has taken the place of.
#[must_use]
pub struct OuterLimit(u64);

impl<'a> WorkBudget<'a> {
    /// `refill` is asked for more units whenever they run out, until it once says `None`.
    pub fn new(units: u64, refill: &'a dyn Fn() -> Option<u64>) -> Self {
        let [used, stop, granted, limit] = [0, units, units, u64::MAX].map(Cell::new);
        Self { used, stop, granted, limit, refill, is_refused: Cell::new(false) }
    }

    /// Records work, and says whether more may be done.
    #[inline(always)]
    pub fn charge(&self, units: u64) -> bool {
        self.used.update(|used| used + units);
        self.used.get() <= self.stop.get() || self.refilled()
    }

    #[cold]
    fn refilled(&self) -> bool {
        while self.used.get() > self.granted.get() && !self.is_refused.get() {
            match (self.refill)() {
                Some(more) => self.granted.update(|granted| granted.saturating_add(more)),
                None => self.is_refused.set(true),
            }
        }
        self.set_limit(self.limit.get());
        self.check().is_ok()
    }

    #[inline(always)]
    fn set_limit(&self, limit: u64) {
        self.limit.set(limit);
        self.stop.set(limit.min(self.granted.get()));
    }

    /// Stops the work after so many more units, until [`Self::widen`].
    #[inline(always)]
    pub(crate) fn narrow(&self, units: u64) -> OuterLimit {
        let outer = self.limit.get();
        self.set_limit(outer.min(self.used.get() + units));
        OuterLimit(outer)
    }

    /// Says whether the work kept within the narrower limit.
    #[inline(always)]
    pub(crate) fn widen(&self, OuterLimit(outer): OuterLimit) -> bool {
        let has_kept = self.used.get() <= self.limit.get();
        self.set_limit(outer);
        has_kept
    }

    /// Records work that is about to be done, if it may be.
    pub fn pay(&self, units: u64) -> Result<(), Interrupted> {
        self.charge(units).then_some(()).ok_or(Interrupted)
    }

    pub fn used(&self) -> u64 {
        self.used.get()
    }

    /// Until the next refill.
    pub fn left(&self) -> u64 {
        self.granted.get().saturating_sub(self.used.get())
    }

    #[inline(always)]
    pub fn check(&self) -> Result<(), Interrupted> {
        (self.used.get() <= self.stop.get()).then_some(()).ok_or(Interrupted)
    }
}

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
        let part = Self {
            last: self.counted.get() + (self.last - self.counted.get()) / parts,
            end: self.work.used() + self.work_left() / u64::from(parts),
            ..self.clone()
        };
        let result = search(&part);
        self.counted.set(part.counted.get());
        result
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
