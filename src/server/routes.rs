//! Sends each call to its handler.

use std::convert::Infallible;
use std::sync::{Arc, LazyLock};

use futures_util::FutureExt;
use tonic::Status;

use super::call::{Call, Handler, Reply, Request, Response, refuse};
use super::method::Method;
use super::state::Server;
use super::work::Job;
use super::{health, stream, unary};
use crate::wire::incurable;
use crate::wire::proto::DESCRIPTORS;

type BoxedService = Box<dyn Fn(Request) -> Reply + Send + Sync>;

pub struct Routes {
    server: Arc<Server>,
    health: BoxedService,
    // Some tools speak one version of reflection, and some the other.
    reflection: LazyLock<BoxedService>,
    reflection_alpha: LazyLock<BoxedService>,
}

impl Routes {
    pub fn new(server: Arc<Server>) -> Self {
        Self {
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
        let unary = |plan: unary::Plan, call| Box::pin(unary::serve(Arc::clone(&self.server), call, plan));
        match call.method {
            Method::Intercept => unary(|bytes, _| Ok(Job::Intercept(bytes)), call),
            Method::SelectTarget => unary(|bytes, _| Ok(Job::SelectTarget(bytes)), call),
            Method::InterceptVolley => unary(|bytes, _| Ok(Job::Volley(bytes)), call),
            Method::InterceptBatch => unary(Job::batch, call),
            Method::InterceptStream => {
                Box::pin(std::future::ready(Ok(stream::serve(Arc::clone(&self.server), call))))
            }
            Method::HealthCheck | Method::HealthWatch => (self.health)(*call.request),
            Method::Reflection => (self.reflection)(*call.request),
            Method::ReflectionAlpha => (self.reflection_alpha)(*call.request),
            Method::Unknown => refuse(incurable(Status::unimplemented("no such method"))),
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
