//! Metrics, logs and traces.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use support::raw::Raw;
use support::server::{Server, block_on, eventually, leadshot};
use support::ticks::Ticks;
use support::{cuboid, merged, message, valid};

const TRACE_ID: &str = "4bf92f3577b34da6a3ce929d0e0e4736";
const PARENT_ID: &str = "00f067aa0ba902b7";

fn traced_call(server: &Server) {
    Raw::connect(server).call(
        "InterceptBatch",
        &[("traceparent", &format!("00-{TRACE_ID}-{PARENT_ID}-01"))],
        &[],
    );
}

#[test]
fn metrics_count_what_happened_and_hold_none_of_a_callers_text() {
    let server = Server::with(&["--admin-listen=127.0.0.1:0", "--max-streams=1"]);
    let wall = merged(cuboid([5.0, 0.0, 0.0], [1.0; 3]), &json!({"id": "mischief"}));
    server.solve(merged(
        valid(),
        &json!({"surroundings": {"obstacles": [wall]}, "strategy": "STRATEGY_STEP_HALVING"}),
    ));
    server.batch(message(json!({"requests": [valid(), valid(), {}]})));
    server.call(message(json!({}))).unwrap_err();
    Raw::connect(&server).call("mischief", &[], &[]);
    let mut ticks = Ticks::open(server.client()).unwrap();
    ticks.exchange(json!({"requests": [valid()]}));
    assert!(Ticks::open(server.client()).is_err());

    for line in [
        r#"leadshot_calls_total{method="Intercept",code="OK"} 1"#,
        r#"leadshot_calls_total{method="Intercept",code="INVALID_ARGUMENT"} 1"#,
        r#"leadshot_calls_total{method="Unknown",code="UNIMPLEMENTED"} 1"#,
        r#"leadshot_call_duration_seconds_count{method="InterceptBatch"} 1"#,
        r#"leadshot_call_duration_seconds_count{method="InterceptStream"} 1"#,
        r#"leadshot_shots_total{strategy="STRATEGY_CLOSED_FORM",outcome="OUTCOME_HIT"} 3"#,
        r#"leadshot_shots_total{strategy="STRATEGY_STEP_HALVING",outcome="OUTCOME_BLOCKED"} 1"#,
        r#"leadshot_iterations_sum{strategy="STRATEGY_CLOSED_FORM"} 3.0"#,
        r#"leadshot_shed_total{limit="max-streams"} 1"#,
        "leadshot_open_streams 1",
    ] {
        println!("{line}");
        eventually(|| server.admin_get("/metrics").1.lines().any(|found| found == line));
    }
    assert!(!server.admin_get("/metrics").1.contains("mischief"));
    drop(ticks);
    eventually(|| server.admin_get("/metrics").1.contains("leadshot_open_streams 0"));
    assert_eq!(server.admin_get("/other").0, 404);
}

#[test]
fn by_default_there_is_no_admin_port_and_calls_are_not_logged() {
    let server = Server::start();
    traced_call(&server);
    server.solve(valid());
    assert_eq!(server.log().lines().count(), 1, "{}", server.log());
}

#[test]
fn json_logs_carry_the_callers_trace_id() {
    let server = Server::with(&["--log-format=json", "--log=leadshot=debug"]);
    traced_call(&server);
    eventually(|| server.log().contains(TRACE_ID));
    let lines: Vec<Value> = server.log().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let call = lines.iter().find(|line| line["message"] == "call").unwrap();
    assert_eq!((&call["method"], &call["span"]["trace_id"]), (&json!("InterceptBatch"), &json!(TRACE_ID)));
}

/// Accepts one connection, keeps the bytes of whatever is exported on it, and answers with success.
async fn collect(listener: tokio::net::TcpListener, received: Arc<Mutex<Vec<u8>>>) {
    let mut connection = h2::server::handshake(listener.accept().await.unwrap().0).await.unwrap();
    while let Some(Ok((request, mut respond))) = connection.accept().await {
        let received = Arc::clone(&received);
        tokio::spawn(async move {
            let mut body = request.into_body();
            while let Some(Ok(data)) = body.data().await {
                received.lock().unwrap().extend(data);
            }
            let head = http::Response::builder().header("content-type", "application/grpc").body(()).unwrap();
            let mut response = respond.send_response(head, false).unwrap();
            response.send_data(support::raw::framed(&[]), false).unwrap();
            response
                .send_trailers([("grpc-status".parse().unwrap(), 0.into())].into_iter().collect())
                .unwrap();
        });
    }
}

/// What a collector receives from a server that is set up by `configure`, given the collector's URL.
#[cfg(unix)]
fn exported(configure: impl FnOnce(&mut std::process::Command, &str)) -> Vec<u8> {
    let received = Arc::new(Mutex::new(Vec::new()));
    let endpoint = block_on(async {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let endpoint = format!("http://{}", listener.local_addr().unwrap());
        tokio::spawn(collect(listener, Arc::clone(&received)));
        endpoint
    });
    let mut command = leadshot();
    configure(&mut command, &endpoint);
    let mut server = Server::of(command, &["--workers=1", "--grace-period=60"]);
    traced_call(&server);
    server.terminate();
    assert!(server.wait().success());
    received.lock().unwrap().clone()
}

#[cfg(unix)]
#[test]
fn a_calls_span_is_exported_as_a_child_of_the_callers() {
    let received = exported(|command, endpoint| _ = command.env("LEADSHOT_OTLP_ENDPOINT", endpoint));
    let hex: String = received.iter().map(|byte| format!("{byte:02x}")).collect();
    // 0x22 is the key of `Span.parent_span_id`.
    assert!(hex.contains(TRACE_ID) && hex.contains(&format!("2208{PARENT_ID}")), "{hex}");
    assert!(String::from_utf8_lossy(&received).contains("leadshot.v1.AimService/InterceptBatch"));
}

#[cfg(unix)]
#[test]
fn opentelemetrys_own_variables_are_honoured() {
    let with = |variables: &[(&str, &str)]| {
        let bytes = exported(|command, endpoint| {
            _ = command.env("OTEL_EXPORTER_OTLP_ENDPOINT", endpoint).envs(variables.iter().copied())
        });
        String::from_utf8_lossy(&bytes).into_owned()
    };
    let empty = "SDK_DISABLED SERVICE_NAME TRACES_SAMPLER EXPORTER_OTLP_TRACES_ENDPOINT EXPORTER_OTLP_PROTOCOL EXPORTER_OTLP_COMPRESSION";
    let empty: Vec<_> = empty.split(' ').map(|name| format!("OTEL_{name}")).collect();
    let named = empty
        .iter()
        .map(|name| (name.as_str(), ""))
        .chain([("OTEL_RESOURCE_ATTRIBUTES", "service.name=archer")]);
    assert!(with(&named.collect::<Vec<_>>()).contains("archer"));
    let both = with(&[("OTEL_RESOURCE_ATTRIBUTES", "service.name=archer"), ("OTEL_SERVICE_NAME", "gunner")]);
    assert!(both.contains("gunner") && !both.contains("archer"));
    assert_eq!(with(&[("OTEL_SDK_DISABLED", "TRUE")]), "");
    assert_eq!(with(&[("OTEL_TRACES_EXPORTER", "none")]), "");
    assert_ne!(with(&[("OTEL_TRACES_EXPORTER", "console, otlp")]), "");
}

#[test]
fn a_failed_export_is_logged() {
    // It takes connections, and closes them.
    let collector = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let endpoint = format!("--otlp-endpoint=http://{}", collector.local_addr().unwrap());
    std::thread::spawn(move || collector.incoming().for_each(drop));
    let mut command = leadshot();
    command.env("OTEL_BSP_SCHEDULE_DELAY", "10");
    let server = Server::of(command, &[&endpoint]);
    traced_call(&server);
    support::server::eventually(|| server.log().contains("ExportError"));
}

#[test]
fn an_unusable_otel_endpoint_only_warns_and_an_empty_secret_stops_the_start() {
    let mut command = leadshot();
    command.env("OTEL_EXPORTER_OTLP_ENDPOINT", "127.0.0.1:1");
    assert!(Server::of(command, &[]).log().contains("OTEL_EXPORTER_OTLP_ENDPOINT"));
    for name in ["LEADSHOT_TOKEN_FILE", "LEADSHOT_TLS_CERT", "LEADSHOT_TLS_KEY", "LEADSHOT_TLS_CLIENT_CA"] {
        assert!(
            !leadshot().env(name, "").arg("--listen=127.0.0.1:0").output().unwrap().status.success(),
            "{name}"
        );
    }
}

#[test]
fn every_shot_of_a_volley_is_counted() {
    let server = Server::with(&["--admin-listen=127.0.0.1:0"]);
    let volley = json!({"projectile": {"speed": 5}, "shooter_positions": [0, 0, 0], "target_positions": vec![9; 150_000]});
    block_on(server.client().intercept_volley(message::<support::proto::InterceptVolleyRequest>(volley)))
        .unwrap();
    assert_eq!(
        server.metric(r#"shots_total{strategy="STRATEGY_CLOSED_FORM",outcome="OUTCOME_HIT"}"#),
        50_000.0
    );
}
