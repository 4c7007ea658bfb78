//! Health and reflection.

use support::server::{Server, block_on};
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;

#[test]
fn health_knows_the_server_and_the_service() {
    let server = Server::start();
    let mut health = HealthClient::new(server.channel());
    let mut check =
        |service: &str| block_on(health.check(HealthCheckRequest { service: service.to_owned() }));
    assert_eq!(check("").unwrap().get_ref().status(), ServingStatus::Serving);
    assert_eq!(check("leadshot.v1.AimService").unwrap().get_ref().status(), ServingStatus::Serving);
    assert_eq!(check("other").unwrap_err().code(), tonic::Code::NotFound);
}

macro_rules! reflection_lists_the_service {
    ($version:ident) => {
        #[test]
        fn $version() {
            use tonic_reflection::pb::$version::ServerReflectionRequest;
            use tonic_reflection::pb::$version::server_reflection_client::ServerReflectionClient;
            use tonic_reflection::pb::$version::server_reflection_request::MessageRequest;

            let server = super::Server::start();
            let list = Some(MessageRequest::ListServices(String::new()));
            let requests =
                tokio_stream::once(ServerReflectionRequest { message_request: list, ..Default::default() });
            let mut client = ServerReflectionClient::new(server.channel());
            let mut responses =
                super::block_on(client.server_reflection_info(requests)).unwrap().into_inner();
            let listing = format!("{:?}", super::block_on(responses.message()).unwrap());
            assert!(listing.contains("leadshot.v1.AimService") && listing.contains("grpc.health.v1.Health"));
        }
    };
}

mod reflection {
    reflection_lists_the_service!(v1);
    reflection_lists_the_service!(v1alpha);
}

#[test]
fn a_watch_on_an_unknown_service_says_so_and_stays_open() {
    let server = Server::start();
    let mut client = tonic_health::pb::health_client::HealthClient::new(server.channel());
    let request = tonic_health::pb::HealthCheckRequest { service: "nobody".to_owned() };
    let mut statuses = block_on(client.watch(request)).unwrap().into_inner();
    assert_eq!(block_on(statuses.message()).unwrap().unwrap().status().as_str_name(), "SERVICE_UNKNOWN");
    // It is still open when the server stops, and so is told that.
    #[cfg(unix)]
    {
        server.terminate();
        assert_eq!(block_on(statuses.message()).unwrap_err().code(), tonic::Code::Unavailable);
    }
}

#[test]
fn grpc_needs_post() {
    let server = Server::start();
    for method in ["Intercept", "InterceptStream"] {
        let (response, mut request) =
            support::raw::Raw::connect(&server).open_with(http::Method::GET, method, &[]);
        let _ = request.send_data(support::raw::framed(&[]), true);
        assert_eq!(block_on(response).unwrap().status(), 405);
    }
}

#[test]
fn only_a_refusal_that_no_retry_can_cure_says_not_to_retry() {
    let pushback = |flag: &str, method: &str, message: &[u8]| {
        let server = Server::with(&[flag]);
        let mut raw = support::raw::Raw::connect(&server);
        let _open =
            (method == "InterceptStream").then(|| support::ticks::Ticks::open(server.client()).unwrap());
        let status = raw.call(method, &[], message);
        (status.code(), status.metadata().get("grpc-retry-pushback-ms").map(|value| value == "-1"))
    };
    assert_eq!(
        pushback("--max-message-bytes=4", "Intercept", &[0; 9]),
        (tonic::Code::ResourceExhausted, Some(true))
    );
    assert_eq!(pushback("--workers=1", "Intercept", &[]), (tonic::Code::InvalidArgument, Some(true)));
    assert_eq!(pushback("--workers=1", "Nothing", &[]), (tonic::Code::Unimplemented, Some(true)));
    assert_eq!(pushback("--max-streams=1", "InterceptStream", &[]), (tonic::Code::ResourceExhausted, None));
}
