//! How a search hands its shots over. The receiver alone decides which arcs are wanted.

use super::query::Report;
use crate::budget::SearchStop;
use crate::context::Aim;

/// Takes the shots that a search finds.
pub trait Receiver {
    /// Considers a shot that is not known to be the lob.
    fn offer(&mut self, aim: Aim);

    /// The impact time from which [`Self::offer`] can change nothing.
    fn deadline(&self) -> f64;

    /// Whether it wants the lob: the last shot before the target leaves reach.
    fn wants_lob(&self) -> bool;

    fn offer_lob(&mut self, aim: Aim);
}

/// A way of searching all launch times and flight times.
pub trait Proposer {
    /// Offers the shots that meet the aim point. Says whether there were any.
    fn exact(&mut self, receiver: &mut dyn Receiver) -> Result<bool, SearchStop>;

    /// Likewise for the nearest misses that are within `miss`, in flights of up to `max_time`. It comes
    /// after [`Self::exact`].
    fn within(&mut self, miss: f64, max_time: f64, receiver: &mut dyn Receiver) -> Result<bool, SearchStop>;

    /// The shot that came nearest so far.
    fn nearest(&self) -> Report;
}

/// Which of a launch time's shots is meant.
#[derive(Clone, Copy, PartialEq)]
pub enum Branch {
    Nth(usize),
    Lob,
}
