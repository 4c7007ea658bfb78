//! The budget for large messages and what worlds remember.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use leadshot_engine::Error;
use leadshot_engine::host::SharedMemory;

use super::connection::Connection;
use super::state::Server;
use super::telemetry::ShedLimit;

/// Less than this is not counted: the limits on calls and streams bound it, and cheap calls must go
/// on when memory for large ones is short.
pub const LARGE: usize = 16 << 10;

/// Bytes that count against the process, and against one connection if it has one, until this is dropped.
pub struct Reservation {
    pub server: Arc<Server>,
    connection: Option<Arc<Connection>>,
    bytes: AtomicUsize,
}

impl Reservation {
    pub fn new(server: &Arc<Server>, connection: &Arc<Connection>) -> Self {
        Self {
            server: Arc::clone(server),
            connection: Some(Arc::clone(connection)),
            bytes: AtomicUsize::new(0),
        }
    }

    /// For what outlasts connections.
    pub fn lasting(server: &Arc<Server>) -> Self {
        Self { server: Arc::clone(server), connection: None, bytes: AtomicUsize::new(0) }
    }

    pub fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }

    /// Another for the same connection, for memory that is in use already.
    pub fn sibling(&self, bytes: usize) -> Self {
        let sibling = Self {
            server: Arc::clone(&self.server),
            connection: self.connection.clone(),
            bytes: AtomicUsize::new(0),
        };
        sibling.hold(bytes);
        sibling
    }

    pub fn release(&self) {
        self.hold(0);
    }

    /// Holds `bytes` in place of what it held. One reservation may overshoot the budget, so that
    /// the largest message allowed always fits an idle server.
    pub fn replace(&self, bytes: usize) -> Result<(), Error> {
        self.release();
        self.admit(bytes)?;
        if bytes >= LARGE {
            self.hold(bytes);
        }
        Ok(())
    }

    /// Whatever the budget says.
    pub fn hold(&self, bytes: usize) {
        let change = bytes.wrapping_sub(self.bytes.swap(bytes, Relaxed));
        if change != 0 {
            self.server.buffered_bytes.fetch_add(change, Relaxed);
            if let Some(connection) = &self.connection {
                connection.buffered_bytes.fetch_add(change, Relaxed);
            }
        }
    }

    pub fn has_room(&self) -> bool {
        let most = self.server.settings.max_buffered_bytes;
        self.server.buffered_bytes.load(Relaxed) <= most
            && self
                .connection
                .as_ref()
                .is_none_or(|connection| connection.buffered_bytes.load(Relaxed) <= most / 4)
    }

    /// Whether it may grow to `bytes`.
    pub fn admit(&self, bytes: usize) -> Result<(), Error> {
        if bytes >= LARGE && !self.has_room() {
            return Err(self.server.metrics.shed(ShedLimit::BufferedBytes));
        }
        Ok(())
    }
}

/// A reservation that a world holds, which the metrics count too.
pub struct WorldMemory(pub Reservation);

impl SharedMemory for WorldMemory {
    fn hold(&self, bytes: usize) {
        self.0.server.metrics.count_world_bytes(bytes as i64 - self.0.bytes() as i64);
        self.0.hold(bytes);
    }

    fn has_room(&self) -> bool {
        self.0.has_room()
    }

    fn admit(&self, bytes: usize) -> Result<(), Error> {
        self.0.admit(bytes)
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.release();
    }
}
