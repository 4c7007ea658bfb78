//! Bearer tokens.

use std::path::Path;

use leadshot_engine::formats::text;
use ring::digest::{SHA256, SHA256_OUTPUT_LEN, digest};
use subtle::{Choice, ConstantTimeEq};

use crate::files::watched::Inputs;
use crate::flags::in_file;

/// Digests are all one length, so comparing them does not give away a token's.
pub type TokenDigest = [u8; SHA256_OUTPUT_LEN];

fn digest_of(token: &[u8]) -> TokenDigest {
    digest(&SHA256, token).as_ref().try_into().expect("that is its length")
}

pub struct Tokens(Vec<TokenDigest>);

impl Tokens {
    pub fn read(path: &Path, inputs: &Inputs) -> Result<Self, String> {
        Ok(Self(read_tokens(path, inputs)?.iter().map(|token| digest_of(token.as_bytes())).collect()))
    }

    pub fn contains(&self, offered: &TokenDigest) -> bool {
        self.0.iter().fold(Choice::from(0), |known, token| known | token.ct_eq(offered)).into()
    }
}

pub fn offered_token(headers: &http::HeaderMap) -> Option<TokenDigest> {
    let (scheme, token) = headers.get(http::header::AUTHORIZATION)?.as_bytes().split_at_checked(7)?;
    scheme.eq_ignore_ascii_case(b"bearer ").then(|| digest_of(token.trim_ascii()))
}

/// At least one token. Blank lines and those that start with `#` are passed over.
pub fn read_tokens(path: &Path, inputs: &Inputs) -> Result<Vec<String>, String> {
    let read = || {
        let bytes = inputs.read(path).map_err(|error| error.to_string())?;
        let text = text::decode(&bytes);
        let mut tokens = Vec::new();
        for (number, line) in (1..)
            .zip(text.split(text::line_end(&text)).map(str::trim))
            .filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
        {
            if !line.bytes().all(|byte| byte.is_ascii_graphic()) {
                return Err(format!("line {number}: a token is printable ASCII, without spaces"));
            }
            tokens.push(line.to_owned());
        }
        if tokens.is_empty() { Err("it has no tokens".to_owned()) } else { Ok(tokens) }
    };
    read().map_err(in_file(path, "--token-file"))
}
