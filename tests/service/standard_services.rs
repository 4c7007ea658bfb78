//! Health and reflection.

use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;

use support::server::{Server, block_on};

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
