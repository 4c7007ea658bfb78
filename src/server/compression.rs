//! Requests that come compressed. Responses never are: their numbers hardly shrink.

use std::sync::Arc;

use bytes::Bytes;
use tonic::Status;

use super::memory::Reservation;
use super::protocol::Encoding;
use super::state::Server;
use super::status::{status, without_retry};
use super::work::{self, Task};

pub const ACCEPTED: &str = "gzip,identity";

pub fn unsupported() -> Status {
    let mut status = without_retry(Status::unimplemented("a request's encoding must be gzip or identity"));
    status
        .metadata_mut()
        .insert("grpc-accept-encoding", tonic::metadata::MetadataValue::from_static(ACCEPTED));
    status
}

/// A compressed message, inflated. That is work like any other, and the result is held in `memory`.
pub async fn inflate(
    server: &Arc<Server>,
    encoding: Encoding,
    bytes: Bytes,
    memory: &Reservation,
) -> Result<Bytes, Status> {
    if encoding != Encoding::Gzip {
        return Err(unsupported());
    }
    let inflated = work::run(server, Task::Inflate(bytes), Vec::new()).await.map_err(status)?;
    memory.replace(inflated.len()).map(|()| inflated.into()).map_err(status)
}
