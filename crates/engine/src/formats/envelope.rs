//! What stored data is wrapped in: a signature, the format's version, the contents' length, the contents, and a
//! SHA-256 digest of all that.

use sha2::{Digest, Sha256};

const DIGEST_BYTES: usize = 32;

pub struct Envelope {
    /// What it holds, for messages.
    pub noun: &'static str,
    /// It ends in a carriage return and a line feed, which show up a copy that was made as text.
    pub signature: &'static [u8],
    /// The newest.
    pub version: u32,
}

impl Envelope {
    pub fn seal(&self, contents: &[u8]) -> Vec<u8> {
        let length = (contents.len() as u64).to_le_bytes();
        let mut bytes = [self.signature, &self.version.to_le_bytes(), &length, contents].concat();
        bytes.extend(Sha256::digest(&bytes));
        bytes
    }

    /// `decode` gives `None` for contents that do not fit together.
    pub fn open<T>(&self, bytes: &[u8], decode: impl FnOnce(&[u8]) -> Option<T>) -> Result<T, String> {
        let Self { noun, signature, version: newest } = *self;
        let cut_short = || format!("the {noun} is truncated");
        let foreign = || {
            if signature.starts_with(bytes) { cut_short() } else { format!("it is not a leadshot {noun}") }
        };
        let rest = bytes.strip_prefix(signature).ok_or_else(foreign)?;
        let (&version, rest) = rest.split_first_chunk().ok_or_else(cut_short)?;
        let version = u32::from_le_bytes(version);
        if version > newest {
            return Err(format!(
                "the {noun} has format version {version}, and this leadshot reads up to {newest}: use a newer one"
            ));
        }
        let (&length, rest) = rest.split_first_chunk().ok_or_else(cut_short)?;
        let (contents, checksum) = rest.split_last_chunk::<DIGEST_BYTES>().ok_or_else(cut_short)?;
        if (contents.len() as u64) < u64::from_le_bytes(length) {
            return Err(cut_short());
        } else if Sha256::digest(&bytes[..bytes.len() - checksum.len()])[..] != checksum[..] {
            return Err(format!("the {noun} is damaged: its checksum does not match"));
        }
        decode(contents).ok_or_else(|| format!("the {noun}'s contents do not fit together"))
    }
}
