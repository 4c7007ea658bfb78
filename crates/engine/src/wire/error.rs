//! Every way in which a call fails.

use std::fmt::{self, Display};

use super::proto;

/// gRPC's status codes.
enum Code {
    InvalidArgument = 3,
    DeadlineExceeded = 4,
    NotFound = 5,
    ResourceExhausted = 8,
    FailedPrecondition = 9,
    Aborted = 10,
    Unimplemented = 12,
    Internal = 13,
    Unavailable = 14,
    Unauthenticated = 16,
}

/// The kind of a failure.
#[allow(missing_docs, reason = "docs/api.md explains each")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Malformed,
    MissingField,
    InvalidValue,
    ConflictingFields,
    AboveCeiling,
    UnknownField,
    UnknownMethod,
    UnknownLevel,
    UnknownModel,
    UnknownTrack,
    UnknownWorld,
    LostTick,
    TooLarge,
    Overloaded,
    Stale,
    Unauthenticated,
    TimedOut,
    Draining,
    Panicked,
}

impl Reason {
    fn code_and_name(self) -> (Code, &'static str) {
        match self {
            Self::Malformed => (Code::InvalidArgument, "MALFORMED"),
            Self::MissingField => (Code::InvalidArgument, "MISSING_FIELD"),
            Self::InvalidValue => (Code::InvalidArgument, "INVALID_VALUE"),
            Self::ConflictingFields => (Code::InvalidArgument, "CONFLICTING_FIELDS"),
            Self::AboveCeiling => (Code::InvalidArgument, "ABOVE_CEILING"),
            Self::UnknownField => (Code::InvalidArgument, "UNKNOWN_FIELD"),
            Self::UnknownMethod => (Code::Unimplemented, "UNKNOWN_METHOD"),
            Self::UnknownLevel => (Code::NotFound, "UNKNOWN_LEVEL"),
            Self::UnknownModel => (Code::NotFound, "UNKNOWN_MODEL"),
            Self::UnknownTrack => (Code::NotFound, "UNKNOWN_TRACK"),
            Self::UnknownWorld => (Code::NotFound, "UNKNOWN_WORLD"),
            Self::LostTick => (Code::FailedPrecondition, "LOST_TICK"),
            Self::TooLarge => (Code::ResourceExhausted, "TOO_LARGE"),
            Self::Overloaded => (Code::ResourceExhausted, "OVERLOADED"),
            Self::Stale => (Code::Aborted, "STALE"),
            Self::Unauthenticated => (Code::Unauthenticated, "UNAUTHENTICATED"),
            Self::TimedOut => (Code::DeadlineExceeded, "TIMED_OUT"),
            Self::Draining => (Code::Unavailable, "DRAINING"),
            Self::Panicked => (Code::Internal, "PANICKED"),
        }
    }

    /// Its gRPC status code.
    pub fn code(self) -> i32 {
        self.code_and_name().0 as i32
    }

    /// Such as `MISSING_FIELD`. Programs match on these, so they never change.
    pub fn name(self) -> &'static str {
        self.code_and_name().1
    }

    /// An error that is no field's fault.
    #[cold]
    #[doc(hidden)]
    pub fn error(self, message: impl Into<String>) -> Error {
        Error { reason: self, message: message.into(), field: None }
    }
}

/// Why a call has no response.
#[derive(Clone, Debug)]
pub struct Error {
    /// For programs.
    pub reason: Reason,
    /// For people.
    pub message: String,
    /// If the request is at fault: a path such as `projectile.speed`, which is empty for the whole request.
    pub field: Option<String>,
}

impl Error {
    /// For a panic that has been caught.
    #[doc(hidden)]
    pub fn panicked() -> Self {
        Reason::Panicked.error("leadshot failed on this request, which is a bug: please report it")
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl From<Error> for proto::RequestError {
    fn from(Error { reason, message, field }: Error) -> Self {
        Self { code: reason.code(), message, field: field.unwrap_or_default() }
    }
}
