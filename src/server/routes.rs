//! Sends each call to its handler.

use std::convert::Infallible;
use std::sync::{Arc, LazyLock};

use futures_util::FutureExt;
use leadshot_engine::host::{self, Job};
use leadshot_engine::proto::DESCRIPTORS;
use tonic::Status;

use super::call::{Call, Handler, Reply, Request, Response, refuse};
use super::method::Method;
use super::state::Server;
use super::status::without_retry;
use super::world_registry::WorldRegistry;
use super::{health, stream, unary, work};

type BoxedService = Box<dyn Fn(Request) -> Reply + Send + Sync>;

pub struct Routes {
    server: Arc<Server>,
    worlds: Arc<WorldRegistry>,
    health: BoxedService,
    // Some tools speak one version of reflection, and some the other.
    reflection: LazyLock<BoxedService>,
    reflection_alpha: LazyLock<BoxedService>,
}

impl Routes {
    pub fn new(server: Arc<Server>) -> Self {
        Self {
            worlds: WorldRegistry::new(&server),
            health: handler(health::service(&server)),
            reflection: LazyLock::new(|| {
                handler(
                    reflection()
                        .build_v1()
                        .expect("the descriptors are valid")
                        .accept_compressed(tonic::codec::CompressionEncoding::Gzip),
                )
            }),
            reflection_alpha: LazyLock::new(|| {
                handler(
                    reflection()
                        .build_v1alpha()
                        .expect("the descriptors are valid")
                        .accept_compressed(tonic::codec::CompressionEncoding::Gzip),
                )
            }),
            server,
        }
    }
}

impl Handler for Routes {
    fn call(&self, call: Call) -> Reply {
        let server = Arc::clone(&self.server);
        match call.method {
            Method::STREAM => Box::pin(std::future::ready(Ok(stream::serve(server, call)))),
            Method::Aim(host::Method::TickWorld) => {
                let (worlds, credentials) = (Arc::clone(&self.worlds), server.credentials(&call));
                Box::pin(unary::serve(server, call, async move |_: &Arc<Server>, request, output| {
                    worlds.tick(credentials, request, output).await
                }))
            }
            Method::Aim(method) => {
                Box::pin(unary::serve(server, call, async move |server: &Arc<Server>, request, output| {
                    work::run(server, Job::new(method, server.library(), request)?.into(), output).await
                }))
            }
            Method::Geometry => {
                Box::pin(unary::serve(server, call, async |server: &Arc<Server>, query, output| {
                    work::run(server, Job::geometry(server.library(), query).into(), output).await
                }))
            }
            Method::HealthCheck | Method::HealthWatch => (self.health)(*call.request),
            Method::Reflection => (self.reflection)(*call.request),
            Method::ReflectionAlpha => (self.reflection_alpha)(*call.request),
            Method::Unknown => refuse(without_retry(Status::unimplemented("no such method"))),
        }
    }
}

fn reflection() -> tonic_reflection::server::Builder<'static> {
    tonic_reflection::server::Builder::configure()
        .register_encoded_file_descriptor_set(DESCRIPTORS)
        .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
        .register_encoded_file_descriptor_set(tonic_types::pb::FILE_DESCRIPTOR_SET)
}

/// tonic's generated services are always ready, so nothing needs to ask them.
fn handler<S>(service: S) -> BoxedService
where
    S: tower::Service<Request, Response = Response, Error = Infallible, Future: Send>
        + Clone
        + Send
        + Sync
        + 'static,
{
    Box::new(move |request| Box::pin(service.clone().call(request).map(|Ok(response)| Ok(response))))
}
