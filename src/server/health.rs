//! The standard health service.

use futures_util::stream::{self, BoxStream, StreamExt};
use tonic::Status;
use tonic::codec::CompressionEncoding;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_server::{Health, HealthServer};
use tonic_health::pb::{HealthCheckRequest, HealthCheckResponse};
use tonic_health::server::HealthService;

use super::state::Server;

/// A health check is exempt from every other limit, so its message is kept small.
const MAX_BYTES: usize = 4096;

/// tonic's ends a watch on an unknown service with NOT_FOUND, where the protocol keeps it open.
pub struct Conforming(HealthService);

pub fn service(server: &Server) -> HealthServer<Conforming> {
    HealthServer::new(Conforming(HealthService::from_health_reporter(server.health.clone())))
        .accept_compressed(CompressionEncoding::Gzip)
        .max_decoding_message_size(MAX_BYTES)
}

#[tonic::async_trait]
impl Health for Conforming {
    type WatchStream = BoxStream<'static, Result<HealthCheckResponse, Status>>;

    async fn check(
        &self,
        request: tonic::Request<HealthCheckRequest>,
    ) -> Result<tonic::Response<HealthCheckResponse>, Status> {
        self.0.check(request).await
    }

    async fn watch(
        &self,
        request: tonic::Request<HealthCheckRequest>,
    ) -> Result<tonic::Response<Self::WatchStream>, Status> {
        let unknown = HealthCheckResponse { status: ServingStatus::ServiceUnknown.into() };
        Ok(tonic::Response::new(match self.0.watch(request).await {
            Ok(statuses) => statuses.into_inner().boxed(),
            Err(_) => stream::iter([Ok(unknown)]).chain(stream::pending()).boxed(),
        }))
    }
}
