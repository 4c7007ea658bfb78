//! Who may call: TLS, client certificates and bearer tokens.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ring::digest::{Digest, SHA256, digest};
use subtle::{Choice, ConstantTimeEq};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::server::WebPkiClientVerifier;
use tokio_rustls::rustls::{RootCertStore, ServerConfig};

use crate::files::text;

#[derive(clap::Args)]
#[command(next_help_heading = "Security")]
pub struct SecurityFlags {
    /// Serve TLS with this PEM certificate chain
    #[arg(long, env = "LEADSHOT_TLS_CERT", value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,

    /// The PEM private key of --tls-cert
    #[arg(long, env = "LEADSHOT_TLS_KEY", value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,

    /// Require a client certificate that one of these PEM authorities issued
    #[arg(long, env = "LEADSHOT_TLS_CLIENT_CA", value_name = "FILE", requires = "tls_cert")]
    tls_client_ca: Option<PathBuf>,

    /// Require one of the bearer tokens in this file, which has one a line
    #[arg(long, env = "LEADSHOT_TOKEN_FILE", value_name = "FILE")]
    token_file: Option<PathBuf>,
}

pub struct Security {
    tls: Option<TlsAcceptor>,
    requires_client_certificate: bool,
    /// Digests are all one length, so comparing them does not give away a token's.
    tokens: Option<Vec<Digest>>,
}

impl SecurityFlags {
    pub fn load(&self) -> Result<Security, String> {
        let tls = self.tls_cert.as_deref().zip(self.tls_key.as_deref());
        let tokens = self.token_file.as_deref().map(read_tokens).transpose()?;
        Ok(Security {
            tls: tls.map(|(chain, key)| acceptor(chain, key, self.tls_client_ca.as_deref())).transpose()?,
            requires_client_certificate: self.tls_client_ca.is_some(),
            tokens: tokens
                .map(|tokens| tokens.iter().map(|token| digest(&SHA256, token.as_bytes())).collect()),
        })
    }
}

impl Security {
    pub(super) fn tls(&self) -> Option<&TlsAcceptor> {
        self.tls.as_ref()
    }

    pub fn is_open(&self) -> bool {
        self.tls.is_none() && self.tokens.is_none()
    }

    /// What a caller lacks, if anything.
    pub(super) fn objection(
        &self,
        has_client_certificate: bool,
        headers: &http::HeaderMap,
    ) -> Option<&'static str> {
        if self.requires_client_certificate && !has_client_certificate {
            return Some("a client certificate is required");
        }
        let tokens = self.tokens.as_ref()?;
        let header = headers.get(http::header::AUTHORIZATION).map_or(&[][..], http::HeaderValue::as_bytes);
        let Some((_, token)) =
            header.split_at_checked(7).filter(|(scheme, _)| scheme.eq_ignore_ascii_case(b"bearer "))
        else {
            return Some("a token is required, as `authorization: Bearer TOKEN`");
        };
        let offered = digest(&SHA256, token.trim_ascii());
        let known = tokens
            .iter()
            .fold(Choice::from(0), |known, token| known | token.as_ref().ct_eq(offered.as_ref()));
        (!bool::from(known)).then_some("the token is not valid")
    }
}

/// Turns an error into one that names a file and the flag that gave it.
pub fn in_file<E: Display>(path: &Path, flag: &str) -> impl Fn(E) -> String {
    move |error| format!("{} ({flag}): {error}", path.display())
}

/// At least one token. Blank lines and those that start with `#` are passed over.
pub fn read_tokens(path: &Path) -> Result<Vec<String>, String> {
    let read = || {
        let bytes = std::fs::read(path).map_err(|error| error.to_string())?;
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

/// The text of a PEM file, however it was saved.
pub fn read_pem(path: &Path, flag: &str) -> Result<Vec<u8>, String> {
    let bytes = std::fs::read(path).map_err(in_file(path, flag))?;
    let text = Some(text::decode(&bytes)).filter(|text| text.contains("-----BEGIN"));
    text.map(|text| text.as_bytes().to_vec()).ok_or("it is not PEM").map_err(in_file(path, flag))
}

fn certificates(path: &Path, flag: &str) -> Result<Vec<CertificateDer<'static>>, String> {
    let pem = read_pem(path, flag)?;
    let all: Vec<_> =
        CertificateDer::pem_slice_iter(&pem).collect::<Result<_, _>>().map_err(in_file(path, flag))?;
    if all.is_empty() { Err(in_file(path, flag)("it has no certificate")) } else { Ok(all) }
}

fn acceptor(chain: &Path, key_file: &Path, authorities: Option<&Path>) -> Result<TlsAcceptor, String> {
    #[allow(
        deprecated,
        reason = "its successor adds post-quantum key exchange, and a large C library to the build"
    )]
    let provider = Arc::new(tokio_rustls::rustls::crypto::ring::default_provider());
    let verifier = match authorities {
        None => WebPkiClientVerifier::no_client_auth(),
        Some(path) => {
            let mut roots = RootCertStore::empty();
            for authority in certificates(path, "--tls-client-ca")? {
                roots.add(authority).map_err(in_file(path, "--tls-client-ca"))?;
            }
            // Health needs no certificate, so a missing one is refused call by call.
            let verifier =
                WebPkiClientVerifier::builder_with_provider(Arc::new(roots), Arc::clone(&provider))
                    .allow_unauthenticated();
            verifier.build().map_err(in_file(path, "--tls-client-ca"))?
        }
    };
    // The parser's own error can quote the file, which is a secret.
    let key = PrivateKeyDer::from_pem_slice(&read_pem(key_file, "--tls-key")?)
        .or(Err("it has no unencrypted private key"));
    let mut config = ServerConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .map_err(|error| error.to_string())?
        .with_client_cert_verifier(verifier)
        .with_single_cert(certificates(chain, "--tls-cert")?, key.map_err(in_file(key_file, "--tls-key"))?)
        .map_err(in_file(key_file, "--tls-key"))?;
    config.alpn_protocols = vec![b"h2".to_vec(), b"http/1.1".to_vec()];
    Ok(TlsAcceptor::from(Arc::new(config)))
}
