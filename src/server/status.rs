//! The engine's errors as gRPC statuses, with `google.rpc` details.

use std::collections::HashMap;

use leadshot_engine::{Error, Reason};
use tonic::Status;
use tonic_types::{ErrorDetails, StatusExt};

/// The `domain` of every `google.rpc.ErrorInfo`.
const DOMAIN: &str = "leadshot.v1";

#[cold]
pub fn status(error: impl Into<Error>) -> Status {
    let Error { reason, message, field } = error.into();
    let mut details = ErrorDetails::with_error_info(reason.name(), DOMAIN, HashMap::new());
    if let Some(field) = field {
        details.add_bad_request_violation(field, &message);
    }
    let status = Status::with_error_details(reason.code().into(), message, details);
    let may_retry = matches!(reason, Reason::Overloaded | Reason::TimedOut | Reason::Draining);
    if may_retry { status } else { without_retry(status) }
}

/// Tells a gRPC client not to retry, whatever its policy says of the code.
pub fn without_retry(mut status: Status) -> Status {
    status.metadata_mut().insert("grpc-retry-pushback-ms", tonic::metadata::MetadataValue::from(-1));
    status
}
