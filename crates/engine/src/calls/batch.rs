//! `InterceptBatch`, and the shots of a tick: parts whose outputs, end to end, are the response.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

use bytes::Bytes;
use leadshot_aim::learning::Wave;
use leadshot_aim::{Interrupted, Solution, WorkBudget};

use super::shot::intercept;
use super::surroundings::SharedSurroundings;
use super::unanswered::Unanswered;
use crate::library::Library;
use crate::tracks::Tracks;
use crate::wire::proto::{Memory, RequestError};
use crate::wire::{Error, LazyBatch, Refusal, tick_header};

/// Units of work in wording and encoding one refusal.
const REFUSAL_WORK: u64 = 16;

/// Its first part is the response's header, and each item is one more.
pub struct Batch {
    pub items: LazyBatch,
    pub surroundings: SharedSurroundings,
    /// Kept, so that a reload cannot come between two items.
    pub library: Arc<Library>,
    pub tick: Option<TickView>,
}

/// By the index of the request, so that their order does not depend on the threads.
pub type Waves = Mutex<BTreeMap<usize, Wave>>;

/// What a tick's shots see of their world, which does not change under them.
#[derive(Clone)]
pub struct TickView {
    pub number: u64,
    pub tracks: Arc<Tracks>,
    /// Where its answers leave their waves for the next tick.
    pub waves: Arc<Waves>,
    /// The changes that were not made.
    pub errors: Arc<[RequestError]>,
    pub saved: Arc<[Memory]>,
    pub unknown_field: Option<Refusal>,
}

impl TickView {
    pub fn keep_wave(&self, index: usize, solution: &Solution) {
        if let Some(wave) = solution.wave.as_deref() {
            self.waves.lock().expect("nothing panics while it is locked").insert(index, wave.clone());
        }
    }

    fn header(&self, first_error: Option<RequestError>) -> Vec<u8> {
        tick_header(
            self.number,
            first_error.into_iter().chain(self.errors.iter().cloned()).collect(),
            self.saved.to_vec(),
        )
    }
}

impl Batch {
    /// From an encoded `InterceptBatchRequest`.
    pub fn open(library: Arc<Library>, bytes: Bytes) -> Result<Self, Refusal> {
        let mut items = LazyBatch::open(bytes, &library.ceilings)?;
        let surroundings = SharedSurroundings::new(items.surroundings.take().unwrap_or_default());
        Ok(Self { items, surroundings, library, tick: None })
    }

    pub fn parts(&self) -> usize {
        1 + self.items.item_count()
    }

    /// Appends one part's output. A part that is interrupted appends nothing, and can be run again.
    #[inline]
    pub fn answer(
        &self,
        part: usize,
        work: &WorkBudget<'_>,
        output: &mut Vec<u8>,
        on_solution: impl Fn(&Solution),
    ) -> Result<(), Interrupted> {
        let Some(index) = part.checked_sub(1) else {
            output.extend(self.tick.iter().flat_map(|tick| tick.header(None)));
            return Ok(());
        };
        if let Some(refusal) = self.tick.as_ref().and_then(|tick| tick.unknown_field.as_ref()) {
            work.pay(REFUSAL_WORK)?;
            self.items.write_error(refusal.clone().into(), output);
            return Ok(());
        }
        let tracks = self.tick.as_ref().map(|tick| &*tick.tracks);
        let answer = |solution: &Solution| {
            on_solution(solution);
            self.tick.iter().for_each(|tick| tick.keep_wave(index, solution));
            self.items.write_solution(solution, output);
        };
        let error = alone(|| {
            intercept(&self.library, self.items.item(index), &self.surroundings, tracks, work, answer)
        })?;
        if let Some(error) = error {
            work.pay(REFUSAL_WORK)?;
            self.items.write_error(error, output);
        }
        Ok(())
    }

    /// The response in which the whole failed with `error`, and every item too if that fits `most_bytes`.
    pub fn fail_all(&self, error: Error, most_bytes: usize) -> Vec<u8> {
        let (mut result, error) = (Vec::new(), RequestError::from(error));
        self.items.write_error(error.clone(), &mut result);
        let mut response = self.tick.as_ref().map(|tick| tick.header(Some(error))).unwrap_or_default();
        if response.len() + result.len() * self.items.item_count() <= most_bytes {
            response.extend(result.repeat(self.items.item_count()));
        }
        response
    }
}

/// Answers an item, or returns its error. Whatever goes wrong with it, a panic included, goes no further.
/// On WebAssembly a panic cannot be caught, and traps instead.
#[inline]
fn alone(answer: impl FnOnce() -> Result<(), Unanswered>) -> Result<Option<RequestError>, Interrupted> {
    match catch_unwind(AssertUnwindSafe(answer)) {
        Ok(Ok(())) => Ok(None),
        Ok(Err(Unanswered::Refused(refusal))) => Ok(Some(refusal.into())),
        Ok(Err(Unanswered::Interrupted)) => Err(Interrupted),
        Err(_) => Ok(Some(Error::panicked().into())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_in_an_item_is_that_items_error() {
        assert_eq!(alone(|| panic!("on purpose")).unwrap().unwrap().code, Error::panicked().reason.code());
    }
}
