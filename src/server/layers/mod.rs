//! The middleware around every call. One stack serves the whole process, so its limits do too.

mod admission;
mod authentication;
mod body_limit;
mod deadline;
mod instrumentation;

use std::sync::Arc;

use super::call::Handler;
use super::state::Server;

/// From the inside out.
pub fn around<H: Handler>(handler: H, server: &Arc<Server>) -> impl Handler + use<H> {
    let handler = (deadline::Deadline, handler);
    let handler = (body_limit::BodyLimit(Arc::clone(server)), handler);
    let handler = (admission::Admission::new(server), handler);
    // Before anything is set aside for a stranger.
    let handler = (authentication::Authentication(Arc::clone(server)), handler);
    // Outermost, so that it sees every refusal.
    (instrumentation::Instrumentation(Arc::clone(server)), handler)
}
