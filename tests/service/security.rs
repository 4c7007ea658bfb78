//! TLS, client certificates and tokens.

use std::fs;

use support::proto::aim_service_client::AimServiceClient;
use support::proto::{InterceptBatchRequest, InterceptRequest};
use support::server::{Server, block_on, leadshot};
use support::{message, valid};
use tonic::transport::Channel;
use tonic::{Code, Request};
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_client::HealthClient;
use tonic_reflection::pb::{v1, v1alpha};

use crate::cli::run;
use crate::secrets::{MUTUAL, Secrets, TLS, TOKENS};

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
