//! Refuses callers who lack a token or a certificate, on every route but health.

use std::sync::Arc;

use crate::server::call::{Call, Middleware, Reply, refuse};
use crate::server::state::Server;
use crate::wire::Reason;

pub struct Authentication(pub Arc<Server>);

impl Middleware for Authentication {
    fn call(&self, call: Call, next: impl FnOnce(Call) -> Reply) -> Reply {
        let objection =
            self.0.security.objection(call.connection.has_client_certificate, call.request.headers());
        match objection.filter(|_| !call.method.is_health()) {
            Some(objection) => refuse(Reason::Unauthenticated.status(objection)),
            None => next(call),
        }
    }
}
