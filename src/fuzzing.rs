//! The way in for `fuzz/`. It exists only with the `fuzzing` feature, and is not stable.

use std::sync::LazyLock;

use crate::aim::WorkBudget;
use crate::files::levels::Levels;
use crate::files::models;
use crate::service::{self, Batch, Service};
use crate::wire::{Ceilings, Encode, json, proto};

/// Little, so that anything slow is work that was not counted.
const WORK: u64 = 400_000;

static SERVICE: LazyLock<Service> = LazyLock::new(|| {
    // Low, so that short inputs reach the code that counts elements.
    let flags = [
        "--max-obstacles=32",
        "--max-waypoints=128",
        "--max-candidates=16",
        "--max-batch-items=16",
        "--max-hitboxes=8",
    ];
    let models =
        models::load(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data").as_ref()).expect("they open");
    Service { ceilings: Ceilings::from_flags(&flags), levels: Levels::default(), models }
});

/// Answers an encoded `InterceptBatchRequest`, unless it is refused whole or is too much work.
pub fn intercept_batch(request: &[u8]) -> Option<Vec<u8>> {
    answer(&Batch::open(&SERVICE, request.to_vec().into()).ok()?)
}

fn answer(batch: &Batch) -> Option<Vec<u8>> {
    let (mut response, work) = (Vec::new(), WorkBudget::new(WORK, &|| None));
    (0..batch.parts())
        .try_for_each(|part| batch.answer(part, &SERVICE, &work, &mut response, |_| ()))
        .ok()?;
    Some(response)
}

/// Likewise for a `SelectTargetRequest`.
pub fn select_target(request: &[u8]) -> Option<Vec<u8>> {
    let selection = service::select_target(&SERVICE, request, &WorkBudget::new(WORK, &|| None));
    selection.ok().map(|response| response.to_bytes())
}

/// Likewise for an `InterceptVolleyRequest`.
pub fn intercept_volley(request: &[u8]) -> Option<Vec<u8>> {
    let mut response = Vec::new();
    service::volley::answer(&SERVICE, request, &WorkBudget::new(WORK, &|| None), &mut response).ok()?;
    Some(response)
}

/// An `InterceptBatchRequest` in JSON, as protobuf.
pub fn from_json(text: &[u8]) -> Option<Vec<u8>> {
    json::to_binary(&proto::descriptor_of::<proto::InterceptBatchRequest>(), text).ok()
}
