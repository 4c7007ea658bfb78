//! A batch, split into its items and put together again.
//!
//! Items stay encoded until their turn, and results are encoded as they come. So a batch takes
//! little more memory than its bytes, and its decoding is shared among the workers.

use std::ops::Range;

use bytes::Bytes;
use leadshot_aim::Solution;

use super::ceilings::{Ceilings, too_many};
use super::encoding::Sink;
use super::fields::{self, Value};
use super::proto;
use super::proto::intercept_result::Kind;
use super::proto::number::{
    intercept_batch_request as batch_request, intercept_batch_response as batch_response, intercept_result,
};
use super::refusal::Refusal;

/// The numbers of the fields that a batch and a tick both have.
pub struct Layout {
    pub requests: u32,
    pub surroundings: u32,
    pub results: u32,
}

pub struct LazyBatch {
    bytes: Bytes,
    items: Vec<Range<usize>>,
    /// Encoded.
    pub surroundings: Option<Vec<u8>>,
    /// The number of the response's field.
    results: u32,
}

impl LazyBatch {
    /// From an `InterceptBatchRequest`.
    pub fn open(bytes: Bytes, ceilings: &Ceilings) -> Result<Self, Refusal> {
        let layout = Layout {
            requests: batch_request::REQUESTS,
            surroundings: batch_request::SURROUNDINGS,
            results: batch_response::RESULTS,
        };
        Self::within(&bytes, &layout, ceilings, |number, _| Err(Refusal::unknown_field(number)))
    }

    /// From any message that holds a batch. Its other fields go to `other`.
    pub(super) fn within<'a>(
        bytes: &'a Bytes,
        layout: &Layout,
        ceilings: &Ceilings,
        mut other: impl FnMut(u32, Value<'a>) -> Result<(), Refusal>,
    ) -> Result<Self, Refusal> {
        let (mut items, mut surroundings) = (Vec::new(), None::<Vec<u8>>);
        fields::walk(bytes, |number, value| {
            if number == layout.requests {
                if items.len() == ceilings.max_batch_items as usize {
                    return Err(too_many("requests", ceilings.max_batch_items, "--max-batch-items"));
                }
                let item = value.bytes(number)?;
                let start = item.as_ptr().addr() - bytes.as_ptr().addr();
                items.push(start..start + item.len());
            } else if number == layout.surroundings {
                // A message that is given twice is the two merged, which is their bytes end to end.
                surroundings.get_or_insert_default().extend(value.bytes(number)?);
            } else {
                other(number, value)?;
            }
            Ok(())
        })?;
        Ok(Self { bytes: bytes.clone(), items, surroundings, results: layout.results })
    }

    pub fn item_count(&self) -> usize {
        self.items.len()
    }

    pub fn item(&self, index: usize) -> &[u8] {
        &self.bytes[self.items[index].clone()]
    }

    pub fn write_solution(&self, solution: &Solution, response: &mut Vec<u8>) {
        response.nested(self.results, |result| result.message(intercept_result::RESPONSE, solution));
    }

    pub fn write_error(&self, error: proto::RequestError, response: &mut Vec<u8>) {
        let result = proto::InterceptResult { kind: Some(Kind::Error(error)) };
        prost::encoding::message::encode(self.results, &result, response);
    }
}
