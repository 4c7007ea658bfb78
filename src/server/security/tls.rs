//! The server's side of TLS, from PEM files.

use std::path::Path;
use std::sync::Arc;

use leadshot_engine::formats::text;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::crypto::CryptoProvider;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::server::WebPkiClientVerifier;
use tokio_rustls::rustls::{RootCertStore, ServerConfig, ServerConnection};

use super::certificate::{Authorities, ClientCertificate};
use crate::files::watched::Inputs;
use crate::flags::in_file;

pub struct Tls {
    pub acceptor: TlsAcceptor,
    pub(super) client_authorities: Option<Authorities>,
}

impl Tls {
    pub(super) fn read(
        chain: &Path,
        key_file: &Path,
        client_ca: Option<&Path>,
        inputs: &Inputs,
    ) -> Result<Self, String> {
        #[allow(
            deprecated,
            reason = "its successor adds post-quantum key exchange, and a large C library to the build"
        )]
        let provider = Arc::new(tokio_rustls::rustls::crypto::ring::default_provider());
        let client_authorities = client_ca.map(|path| authorities(path, &provider, inputs)).transpose()?;
        // The parser's own error can quote the file, which is a secret.
        let key = PrivateKeyDer::from_pem_slice(&read_pem(key_file, "--tls-key", inputs)?)
            .or(Err("it has no unencrypted private key"));
        let mut config = ServerConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .map_err(|error| error.to_string())?
            .with_client_cert_verifier(
                client_authorities.clone().unwrap_or_else(WebPkiClientVerifier::no_client_auth),
            )
            .with_single_cert(
                certificates(chain, "--tls-cert", inputs)?,
                key.map_err(in_file(key_file, "--tls-key"))?,
            )
            .map_err(in_file(key_file, "--tls-key"))?;
        config.alpn_protocols = vec![b"h2".to_vec(), b"http/1.1".to_vec()];
        Ok(Self { acceptor: TlsAcceptor::from(Arc::new(config)), client_authorities })
    }

    /// For a session that this accepted.
    pub fn client_certificate(&self, session: &ServerConnection) -> Option<Arc<ClientCertificate>> {
        ClientCertificate::new(session.peer_certificates()?, self.client_authorities.as_ref()?).map(Arc::new)
    }
}

fn authorities(path: &Path, provider: &Arc<CryptoProvider>, inputs: &Inputs) -> Result<Authorities, String> {
    let mut roots = RootCertStore::empty();
    for authority in certificates(path, "--tls-client-ca", inputs)? {
        roots.add(authority).map_err(in_file(path, "--tls-client-ca"))?;
    }
    // Health needs no certificate, so a missing one is refused call by call.
    let verifier = WebPkiClientVerifier::builder_with_provider(Arc::new(roots), Arc::clone(provider));
    verifier.allow_unauthenticated().build().map_err(in_file(path, "--tls-client-ca"))
}

/// The text of a PEM file, however it was saved.
pub fn read_pem(path: &Path, flag: &str, inputs: &Inputs) -> Result<Vec<u8>, String> {
    let bytes = inputs.read(path).map_err(in_file(path, flag))?;
    let text = Some(text::decode(&bytes)).filter(|text| text.contains("-----BEGIN"));
    text.map(|text| text.as_bytes().to_vec()).ok_or("it is not PEM").map_err(in_file(path, flag))
}

fn certificates(path: &Path, flag: &str, inputs: &Inputs) -> Result<Vec<CertificateDer<'static>>, String> {
    let pem = read_pem(path, flag, inputs)?;
    let all: Vec<_> =
        CertificateDer::pem_slice_iter(&pem).collect::<Result<_, _>>().map_err(in_file(path, flag))?;
    if all.is_empty() { Err(in_file(path, flag)("it has no certificate")) } else { Ok(all) }
}
