//! Why a request gets no answer.

use std::fmt::{self, Display};

use super::error::{Error, Reason};
use super::proto;

const REOPEN: &str = "open a world under a new name, and send everything again";

/// A fault in a request. Its path grows as it is passed up through the messages that hold the field.
///
/// It is boxed, so that a check that passes returns in registers.
#[derive(Clone, Debug)]
pub struct Refusal(Box<Parts>);

#[derive(Clone, Debug)]
struct Parts {
    reason: Reason,
    /// A path such as `projectile.speed`.
    field: String,
    /// Continues a sentence that begins with the path.
    complaint: String,
}

impl Refusal {
    /// `complaint` continues a sentence that begins with the field's path.
    #[cold]
    pub fn new(reason: Reason, field: &str, complaint: impl Display) -> Self {
        Self(Box::new(Parts { reason, field: field.to_owned(), complaint: complaint.to_string() }))
    }

    pub(crate) fn malformed(cause: impl Display) -> Self {
        Self::new(Reason::Malformed, "", format_args!("is not valid protobuf: {cause}"))
    }

    pub(crate) fn unreadable_json(cause: impl Display) -> Self {
        Self::new(Reason::Malformed, "", format_args!("cannot be read as JSON: {cause}"))
    }

    pub(crate) fn unknown_field(number: u32) -> Self {
        Self::new(
            Reason::UnknownField,
            "",
            format_args!("has field number {number}, which this server is too old to know"),
        )
    }

    pub(crate) fn missing(field: &str) -> Self {
        Self::new(Reason::MissingField, field, "is required")
    }

    pub(crate) fn invalid(field: &str, complaint: impl Display) -> Self {
        Self::new(Reason::InvalidValue, field, complaint)
    }

    /// For a `name` that is not known. `why` continues a sentence.
    pub(crate) fn not_found(reason: Reason, field: &str, name: &str, why: &str) -> Self {
        Self::new(reason, field, format_args!("is {:?}, and {why}", excerpt(name)))
    }

    pub(crate) fn conflict(field: &str, complaint: impl Display) -> Self {
        Self::new(Reason::ConflictingFields, field, complaint)
    }

    pub(crate) fn unknown_world() -> Self {
        Self::new(Reason::UnknownWorld, "world", format_args!("is not open here: {REOPEN}"))
    }

    pub(crate) fn lost_tick(complaint: impl Display) -> Self {
        Self::new(Reason::LostTick, "sequence", format_args!("{complaint}: {REOPEN}"))
    }

    /// For something new that a world would have to keep.
    pub(crate) fn no_memory(field: &str) -> Self {
        Self::new(
            Reason::Overloaded,
            field,
            "is new, and there is no memory for it (--max-buffered-bytes, --max-world-bytes)",
        )
    }

    pub(crate) fn reason(&self) -> Reason {
        self.0.reason
    }

    /// The same refusal of a `projectile`, for one that is a target's flight. Its path starts inside the target.
    #[cold]
    pub(crate) fn of_target_flight(mut self) -> Self {
        self.0.field = self.0.field.replacen("projectile", "flight", 1);
        self.0.complaint = self.0.complaint.replace("projectile.", "target.flight.");
        self
    }

    /// The same refusal, for a message that is itself the field `parent`.
    #[cold]
    pub(crate) fn within(mut self, parent: impl Display) -> Self {
        let dot = if self.0.field.is_empty() { "" } else { "." };
        self.0.field = format!("{parent}{dot}{}", self.0.field);
        self
    }
}

impl Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let subject = if self.0.field.is_empty() { "the request" } else { &self.0.field };
        write!(formatter, "{subject} {}", self.0.complaint)
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Self { reason: refusal.0.reason, message: refusal.to_string(), field: Some(refusal.0.field) }
    }
}

impl From<Refusal> for proto::RequestError {
    fn from(refusal: Refusal) -> Self {
        Error::from(refusal).into()
    }
}

/// As much of a caller's text as is worth quoting back.
pub fn excerpt(text: &str) -> &str {
    &text[..text.floor_char_boundary(64)]
}
