//! The two ways in which a request goes unanswered: it is bad, or its work is stopped.

use leadshot_aim::Interrupted;

use crate::wire::Refusal;

/// Decoding and checking this many bytes takes as long as one unit of work.
const BYTES_A_UNIT: usize = 8;
/// A byte takes this many times as long in JSON.
pub const JSON_COST: u64 = 4;

/// Why a part of a job wrote nothing.
#[derive(Clone)]
pub enum Unanswered {
    /// The whole call fails.
    Refused(Refusal),
    /// Its work budget ran out. It can be run again with another.
    Interrupted,
}

impl From<Refusal> for Unanswered {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl From<Interrupted> for Unanswered {
    fn from(_: Interrupted) -> Self {
        Self::Interrupted
    }
}

/// The work of taking in a message, before any solving.
pub fn reading_work(bytes: usize) -> u64 {
    (bytes / BYTES_A_UNIT) as u64
}
