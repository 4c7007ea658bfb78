//! The two bounds on a solve: the request's iterations, and the work that its caller allows.

use std::cell::Cell;

/// The [`WorkBudget`] ran out, so there is no answer.
#[derive(Debug)]
pub struct Interrupted;

/// Counts work, so that whoever asked for a solve can stop it.
///
/// A unit is about the cost of trying one flight time in a vacuum. Counting work and not time
/// keeps the clock out of the answers.
pub struct WorkBudget<'a> {
    left: Cell<u64>,
    spent: Cell<bool>,
    refill: &'a dyn Fn() -> Option<u64>,
}

impl<'a> WorkBudget<'a> {
    /// `refill` is asked for more units whenever they run out, until it once says `None`.
    pub fn new(units: u64, refill: &'a dyn Fn() -> Option<u64>) -> Self {
        Self { left: Cell::new(units), spent: Cell::new(false), refill }
    }

    /// Records work, and says whether more may be done.
    #[inline]
    pub fn charge(&self, units: u64) -> bool {
        while self.left.get() < units && !self.spent.get() {
            match (self.refill)() {
                Some(more) => self.left.set(self.left.get().saturating_add(more)),
                None => self.spent.set(true),
            }
        }
        self.left.set(self.left.get().saturating_sub(units));
        !self.spent.get()
    }

    /// Records work that is about to be done, if it may be.
    pub fn pay(&self, units: u64) -> Result<(), Interrupted> {
        self.charge(units);
        self.check()
    }

    /// Until the next refill.
    pub fn left(&self) -> u64 {
        self.left.get()
    }

    pub fn check(&self) -> Result<(), Interrupted> {
        if self.spent.get() { Err(Interrupted) } else { Ok(()) }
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

/// The iterations of all the searching behind one response.
pub struct IterationBudget<'a> {
    limit: u32,
    used: Cell<u32>,
    pub work: &'a WorkBudget<'a>,
}

impl<'a> IterationBudget<'a> {
    pub fn new(limit: u32, work: &'a WorkBudget<'a>) -> Self {
        Self { limit, used: Cell::new(0), work }
    }

    /// Takes one iteration.
    #[inline]
    pub fn spend(&self) -> Result<(), SearchStop> {
        if self.work.charge(1) && self.count_one() { Ok(()) } else { Err(SearchStop::Exhausted) }
    }

    /// Counts an iteration whose work has been charged, unless none is left.
    #[inline]
    pub fn count_one(&self) -> bool {
        let left = self.used.get() < self.limit;
        self.used.set(self.used.get() + u32::from(left));
        left
    }

    /// Runs `search` on at most half of what is left.
    pub fn with_half<T>(&self, search: impl FnOnce(&Self) -> T) -> T {
        let half = Self::new(self.left() / 2, self.work);
        let result = search(&half);
        self.used.set(self.used.get() + half.used());
        result
    }

    pub fn left(&self) -> u32 {
        self.limit - self.used.get()
    }

    /// Whether a search has gone on too long for its last resorts, which seldom find anything. That does not
    /// depend on the limit, so a higher one gives the same answer.
    pub fn has_run_long(&self) -> bool {
        /// Under half of the default limit, which leaves enough for the step in hand.
        const LONG: u32 = 4000;
        self.used.get() >= LONG
    }

    pub fn is_spent(&self) -> bool {
        self.used.get() == self.limit
    }

    pub fn used(&self) -> u32 {
        self.used.get()
    }
}
