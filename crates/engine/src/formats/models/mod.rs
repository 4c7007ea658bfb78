//! Model files: a signature, the format's version, the contents' length, the contents, and a
//! SHA-256 digest of all that.
//!
//! Every version that was ever written must go on opening, and mean the same. A version fixes the
//! contents and also what the networks see and say, so a change to either needs a new one.

mod version_1;

use leadshot_aim::model::Model;
use sha2::{Digest, Sha256};

use super::text::refuse_lfs_pointer;

/// In lower case.
pub const EXTENSION: &str = "model";
/// The line ends show up a copy that was made as text.
const SIGNATURE: &[u8] = b"leadshot model\r\n";
const VERSION: u32 = 1;
const DIGEST_BYTES: usize = 32;

/// In the newest version.
pub fn encode(model: &Model) -> Vec<u8> {
    let contents = version_1::encode(model);
    let mut bytes =
        [SIGNATURE, &VERSION.to_le_bytes(), &(contents.len() as u64).to_le_bytes(), &contents].concat();
    bytes.extend(Sha256::digest(&bytes));
    bytes
}

/// From any version up to the newest.
pub fn decode(bytes: &[u8]) -> Result<Model, String> {
    const CUT_SHORT: &str = "the model is truncated";
    refuse_lfs_pointer(bytes)?;
    let foreign = if SIGNATURE.starts_with(bytes) { CUT_SHORT } else { "it is not a leadshot model" };
    let rest = bytes.strip_prefix(SIGNATURE).ok_or(foreign)?;
    let (&version, rest) = rest.split_first_chunk().ok_or(CUT_SHORT)?;
    let version = u32::from_le_bytes(version);
    if version > VERSION {
        return Err(format!(
            "the model has format version {version}, and this leadshot reads up to {VERSION}: use a newer one"
        ));
    }
    let (&length, rest) = rest.split_first_chunk().ok_or(CUT_SHORT)?;
    let (contents, checksum) = rest.split_last_chunk::<DIGEST_BYTES>().ok_or(CUT_SHORT)?;
    if (contents.len() as u64) < u64::from_le_bytes(length) {
        return Err(CUT_SHORT.to_owned());
    } else if Sha256::digest(&bytes[..bytes.len() - checksum.len()])[..] != checksum[..] {
        return Err("the model is damaged: its checksum does not match".to_owned());
    }
    version_1::decode(contents).ok_or_else(|| "the model's contents do not fit together".to_owned())
}
