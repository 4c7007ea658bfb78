//! Named worlds in a server: each is one caller's, and ends when it is idle or that caller is turned away.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use bytes::Bytes;
use leadshot_engine::Error;
use leadshot_engine::host::{Begun, NamedWorlds};
use tokio::time::Instant;

use super::memory::Reservation;
use super::scheduled_world::ScheduledWorld;
use super::security::{Credentials, Identity};
use super::state::Server;
use super::telemetry::{Open, ShedLimit};

/// An idle world's memory is freed at most this long after it expires.
const SWEEP_INTERVAL: Duration = Duration::from_secs(1);

struct Entry {
    world: ScheduledWorld,
    last_use: Mutex<LastUse>,
    _counted: Open,
}

struct LastUse {
    time: Instant,
    /// Kept up to date, so that a renewed certificate keeps the world open.
    credentials: Credentials,
}

impl Entry {
    fn last_use(&self) -> MutexGuard<'_, LastUse> {
        self.last_use.lock().expect("nothing panics while it is locked")
    }
}

pub struct WorldRegistry {
    server: Arc<Server>,
    worlds: NamedWorlds<Identity, Entry>,
}

impl WorldRegistry {
    pub fn new(server: &Arc<Server>) -> Arc<Self> {
        let registry = Arc::new(Self { server: Arc::clone(server), worlds: NamedWorlds::default() });
        tokio::spawn(Arc::clone(&registry).sweep());
        registry
    }

    /// Appends the response to an encoded `TickWorldRequest` to `output`.
    pub async fn tick(
        &self,
        credentials: Credentials,
        request: Bytes,
        mut output: Vec<u8>,
    ) -> Result<Vec<u8>, Error> {
        let server = &self.server;
        let open = || Entry {
            world: ScheduledWorld::new(server.ceilings.max_world_bytes, Reservation::lasting(server)),
            last_use: Mutex::new(LastUse { time: Instant::now(), credentials: credentials.clone() }),
            _counted: server.metrics.open_world(),
        };
        let full = || server.metrics.shed(ShedLimit::Worlds);
        let has_ended = |entry: &_| self.has_expired(entry);
        let (call, tick) = match self.worlds.begin(
            credentials.identity(),
            &request,
            &server.ceilings,
            open,
            full,
            has_ended,
        )? {
            Begun::Tick(call, tick) => (call, *tick),
            Begun::Answered(response) => return Ok([output, response].concat()),
        };
        *call.world.last_use() = LastUse { time: Instant::now(), credentials };
        let answer = call.world.world.answer(server, tick, false).await?;
        call.world.last_use().time = Instant::now();
        self.worlds.finish(call, &answer, &mut output);
        Ok(output)
    }

    fn has_expired(&self, entry: &Arc<Entry>) -> bool {
        let is_in_a_call = Arc::strong_count(entry) > 1;
        !is_in_a_call && entry.last_use().time.elapsed() > self.server.settings.world_timeout
    }

    /// Ends the worlds that are idle, and those whose callers are no longer allowed.
    async fn sweep(self: Arc<Self>) {
        let mut changes = self.server.security.subscribe();
        loop {
            let changed = tokio::time::timeout(SWEEP_INTERVAL, changes.changed()).await.is_ok();
            let security = changes.borrow();
            self.worlds.sweep(|entry| {
                self.has_expired(entry)
                    || (changed && security.objection(&entry.last_use().credentials).is_some())
            });
        }
    }
}
