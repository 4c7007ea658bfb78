//! The work that a solve's caller allows.

use std::cell::Cell;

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
