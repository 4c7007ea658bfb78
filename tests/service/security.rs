//! TLS, client certificates and tokens.

use std::fs;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair};
use tempfile::TempDir;
use tonic::transport::{Certificate, Channel, ClientTlsConfig, Endpoint, Identity};
use tonic::{Code, Request};
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_client::HealthClient;
use tonic_reflection::pb::{v1, v1alpha};

use crate::cli::run;
use support::proto::aim_service_client::AimServiceClient;
use support::proto::{InterceptBatchRequest, InterceptRequest};
use support::server::{Server, block_on, leadshot};
use support::{message, valid};

/// An authority, `server` and `client` that it issued, `stranger` that it did not, and `tokens`.
struct Secrets(TempDir);

impl Secrets {
    fn new() -> Self {
        let secrets = Self(tempfile::tempdir().unwrap());
        let authority = || {
            let mut params = CertificateParams::default();
            params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
            CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap()
        };
        let (ours, theirs) = (authority(), authority());
        fs::write(secrets.path("ca.pem"), ours.pem()).unwrap();
        for (name, issuer) in [("server", &ours), ("client", &ours), ("stranger", &theirs)] {
            let key = KeyPair::generate().unwrap();
            let certificate =
                CertificateParams::new(["127.0.0.1".to_owned()]).unwrap().signed_by(&key, issuer).unwrap();
            fs::write(secrets.path(&format!("{name}.pem")), certificate.pem()).unwrap();
            fs::write(secrets.path(&format!("{name}.key")), key.serialize_pem()).unwrap();
        }
        fs::write(secrets.path("tokens"), "\u{feff}first-secret\r\n# a comment\r\n\r\n second-secret \r\n")
            .unwrap();
        secrets
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().to_owned()
    }

    /// `--flag=PATH` for each flag and file.
    fn flags(&self, files: &[(&str, &str)]) -> Vec<String> {
        files.iter().map(|(flag, name)| format!("--{flag}={}", self.path(name))).collect()
    }

    fn serve(&self, files: &[(&str, &str)]) -> Server {
        Server::spawn(
            leadshot().args(["serve", "--listen=127.0.0.1:0", "--log=trace"]).args(self.flags(files)),
        )
    }

    fn channel(&self, server: &Server, identity: Option<&str>) -> Channel {
        let read = |name: &str| fs::read(self.path(name)).unwrap();
        let mut tls = ClientTlsConfig::new().ca_certificate(Certificate::from_pem(read("ca.pem")));
        if let Some(name) = identity {
            tls =
                tls.identity(Identity::from_pem(read(&format!("{name}.pem")), read(&format!("{name}.key"))));
        }
        let endpoint =
            Endpoint::from_shared(format!("https://{}", server.address)).unwrap().tls_config(tls).unwrap();
        block_on(async { endpoint.connect_lazy() })
    }
}

const TLS: [(&str, &str); 2] = [("tls-cert", "server.pem"), ("tls-key", "server.key")];
const MUTUAL: (&str, &str) = ("tls-client-ca", "ca.pem");
const TOKENS: (&str, &str) = ("token-file", "tokens");

/// The codes of a unary call, a batch, a stream and both reflections.
fn guarded_codes(channel: &Channel, authorization: Option<&str>) -> [Code; 5] {
    let authorize = |mut request: Request<()>| {
        authorization.map(|value| request.metadata_mut().insert("authorization", value.parse().unwrap()));
        Ok(request)
    };
    let mut aim = AimServiceClient::with_interceptor(channel.clone(), authorize);
    let mut new =
        v1::server_reflection_client::ServerReflectionClient::with_interceptor(channel.clone(), authorize);
    let mut old = v1alpha::server_reflection_client::ServerReflectionClient::with_interceptor(
        channel.clone(),
        authorize,
    );
    [
        block_on(aim.intercept(message::<InterceptRequest>(valid()))).err(),
        block_on(aim.intercept_batch(InterceptBatchRequest::default())).err(),
        block_on(aim.intercept_stream(tokio_stream::empty())).err(),
        block_on(new.server_reflection_info(tokio_stream::empty())).err(),
        block_on(old.server_reflection_info(tokio_stream::empty())).err(),
    ]
    .map(|error| error.map_or(Code::Ok, |status| status.code()))
}

fn health_answers(channel: Channel) -> bool {
    block_on(HealthClient::new(channel).check(HealthCheckRequest::default())).is_ok()
}

#[test]
fn a_missing_or_wrong_token_is_refused_everywhere_but_health_and_never_logged() {
    let server = Secrets::new().serve(&[TOKENS]);
    let channel = server.channel();
    for wrong in [
        "Bearer wrong-secret",
        "Bearer first-secre",
        "Bearer ",
        "Basic first-secret",
        "first-secret",
        "Bearer # a comment",
    ] {
        assert_eq!(guarded_codes(&channel, Some(wrong)), [Code::Unauthenticated; 5], "{wrong}");
    }
    assert_eq!(guarded_codes(&channel, None), [Code::Unauthenticated; 5]);
    assert_eq!(guarded_codes(&channel, Some("Bearer first-secret")), [Code::Ok; 5]);
    assert_eq!(guarded_codes(&channel, Some("bearer second-secret")), [Code::Ok; 5]);
    assert!(health_answers(channel));
    assert!(server.log().contains("Unauthenticated") && !server.log().contains("-secre"));
}

#[test]
fn a_missing_or_foreign_client_certificate_is_refused() {
    let secrets = Secrets::new();
    let server = secrets.serve(&[TLS[0], TLS[1], MUTUAL]);
    assert_eq!(guarded_codes(&secrets.channel(&server, Some("client")), None), [Code::Ok; 5]);
    assert_eq!(guarded_codes(&secrets.channel(&server, None), None), [Code::Unauthenticated; 5]);
    assert!(health_answers(secrets.channel(&server, None)));
    assert!(!guarded_codes(&secrets.channel(&server, Some("stranger")), None).contains(&Code::Ok));
    assert!(!guarded_codes(&server.channel(), None).contains(&Code::Ok));
}

#[test]
fn solve_and_health_can_use_them() {
    let secrets = Secrets::new();
    let server = secrets.serve(&[TLS[0], TLS[1], MUTUAL, TOKENS]);
    let command = |words: &[&str], files: &[(&str, &str)]| {
        let flags = secrets.flags(files);
        let arguments: Vec<_> = words
            .iter()
            .copied()
            .chain(["--server", &server.address])
            .chain(flags.iter().map(String::as_str))
            .collect();
        run(&arguments, valid().to_string().as_bytes())
    };
    let all = [("ca-cert", "ca.pem"), ("client-cert", "client.pem"), ("client-key", "client.key"), TOKENS];
    assert!(command(&["solve", "-"], &all).unwrap().contains("OUTCOME_HIT"));
    assert!(command(&["solve", "-"], &all[..3]).unwrap_err().contains("token is required"));
    assert!(command(&["health"], &all[..1]).is_ok());
    assert!(command(&["health"], &[("ca-cert", "stranger.pem")]).unwrap_err().contains("certificate"));
}

#[test]
fn under_tls_a_containers_health_check_asks_the_admin_port() {
    let secrets = Secrets::new();
    let server = Server::spawn(
        leadshot().args(["--listen=127.0.0.1:0", "--admin-listen=127.0.0.1:0"]).args(secrets.flags(&TLS)),
    );
    let mut health = leadshot();
    health
        .arg("health")
        .env("LEADSHOT_LISTEN", &server.address)
        .env("LEADSHOT_ADMIN_LISTEN", server.admin_address());
    assert!(health.env("LEADSHOT_TLS_CERT", secrets.path("server.pem")).output().unwrap().status.success());
}

#[test]
fn a_bad_secret_stops_the_start_and_is_named_but_not_shown() {
    let secrets = Secrets::new();
    fs::write(secrets.path("empty"), "# none\n").unwrap();
    fs::write(secrets.path("spaced"), "fine\nBearer top-secret\n").unwrap();
    for (files, words) in [
        (&[("token-file", "empty")][..], "empty (--token-file): it has no tokens"),
        (&[("token-file", "spaced")], "spaced (--token-file): line 2"),
        (&[TLS[0], ("tls-key", "client.key")], "client.key (--tls-key)"),
        (&[TLS[0], ("tls-key", "tokens")], "tokens (--tls-key): it is not PEM"),
        (&[("tls-cert", "server.key"), TLS[1]], "server.key (--tls-cert): it has no certificate"),
        (&[MUTUAL], "--tls-cert"),
    ] {
        let flags = secrets.flags(files);
        let error = run(
            &["--listen=127.0.0.1:0"].into_iter().chain(flags.iter().map(String::as_str)).collect::<Vec<_>>(),
            b"",
        )
        .unwrap_err();
        assert!(error.contains(words) && !error.contains("-secret"), "{error}");
    }
}

#[test]
fn listening_beyond_loopback_unguarded_logs_a_warning() {
    let warns = |flags: &[String]| {
        Server::spawn(leadshot().arg("--listen=0.0.0.0:0").args(flags)).log().contains("WARN")
    };
    let secrets = Secrets::new();
    assert!(warns(&[]) && !warns(&secrets.flags(&[TOKENS])) && !Server::start().log().contains("WARN"));
}
