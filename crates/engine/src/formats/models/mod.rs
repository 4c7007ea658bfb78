//! Model files.
//!
//! Every version that was ever written must go on opening, and mean the same. A version fixes the
//! contents and also what the networks see and say, so a change to either needs a new one.

mod version_1;

use leadshot_aim::model::Model;

use super::envelope::Envelope;
use super::text::refuse_lfs_pointer;

/// In lower case.
pub const EXTENSION: &str = "model";
const ENVELOPE: Envelope = Envelope { noun: "model", signature: b"leadshot model\r\n", version: 1 };

/// In the newest version.
pub fn encode(model: &Model) -> Vec<u8> {
    ENVELOPE.seal(&version_1::encode(model))
}

/// From any version up to the newest.
pub fn decode(bytes: &[u8]) -> Result<Model, String> {
    refuse_lfs_pointer(bytes)?;
    ENVELOPE.open(bytes, version_1::decode)
}
