//! The answers to the calls that closed worlds, so that such a call can be retried like any other.

use std::collections::VecDeque;
use std::hash::{DefaultHasher, Hash, Hasher};

/// The oldest answers make way beyond this many, or this many bytes.
const MOST_ANSWERS: usize = 1024;
const MOST_BYTES: usize = 4 << 20;

pub struct ClosingCalls<Key> {
    /// Oldest first: the world, a digest of the call, and the answer to its tick.
    calls: VecDeque<(Key, u64, Vec<u8>)>,
    bytes: usize,
}

pub fn digest(request: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    request.hash(&mut hasher);
    hasher.finish()
}

impl<Key> Default for ClosingCalls<Key> {
    fn default() -> Self {
        Self { calls: VecDeque::new(), bytes: 0 }
    }
}

impl<Key: Eq> ClosingCalls<Key> {
    pub fn keep(&mut self, world: Key, digest: u64, answer: &[u8]) {
        if answer.len() > MOST_BYTES {
            return;
        }
        self.calls.push_back((world, digest, answer.to_vec()));
        self.bytes += answer.len();
        while self.calls.len() > MOST_ANSWERS || self.bytes > MOST_BYTES {
            self.bytes -= self.calls.pop_front().map_or(0, |oldest| oldest.2.len());
        }
    }

    pub fn answer(&self, world: &Key, digest: u64) -> Option<Vec<u8>> {
        self.calls.iter().rfind(|call| call.1 == digest && call.0 == *world).map(|call| call.2.clone())
    }
}
