//! Accepts connections, up to the limit.

use std::sync::Arc;
use std::time::Duration;

use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::dispatch::Dispatcher;
use super::lifecycle;
use super::state::Server;
use super::telemetry::ShedLimit;

/// Accepting fails when file descriptors run out, and trying again at once would spin.
const ACCEPT_BACKOFF: Duration = Duration::from_millis(100);
/// Beyond the limit, this many more connections are kept for a moment: to answer health checks,
/// and to tell anyone else why they are refused.
const SURPLUS_CONNECTIONS: usize = 64;

/// The next connection, however long that takes.
pub async fn accept(listener: &TcpListener) -> TcpStream {
    loop {
        match listener.accept().await {
            Ok((socket, _)) => return socket,
            Err(error) if error.kind() == std::io::ErrorKind::ConnectionAborted => {}
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection");
                tokio::time::sleep(ACCEPT_BACKOFF).await;
            }
        }
    }
}

/// Serves until `draining` is cancelled and every connection has ended.
pub async fn serve(listener: TcpListener, server: Arc<Server>, draining: CancellationToken) {
    let dispatcher = Arc::new(Dispatcher::new(&server));
    let permits = Arc::new(Semaphore::new(server.settings.max_connections));
    let surplus_permits = Arc::new(Semaphore::new(SURPLUS_CONNECTIONS));
    let connections = TaskTracker::new();
    let admit = |socket: TcpStream| {
        let permit = Arc::clone(&permits).try_acquire_owned();
        let surplus = permit.is_err();
        let Ok(permit) = permit.or_else(|_| Arc::clone(&surplus_permits).try_acquire_owned()) else {
            return server.metrics.count_shed(ShedLimit::Connections);
        };
        let serving = lifecycle::serve(
            socket,
            Arc::clone(&server),
            Arc::clone(&dispatcher),
            draining.child_token(),
            surplus,
        );
        connections.spawn(async move {
            serving.await;
            drop(permit);
        });
    };

    while let Some(socket) = draining.run_until_cancelled(accept(&listener)).await {
        admit(socket);
    }
    // Those waiting in the kernel's queue count as accepted: their clients have begun to send.
    if let Ok(listener) = listener.into_std() {
        for socket in listener.incoming().map_while(Result::ok).take(server.settings.max_connections) {
            socket
                .set_nonblocking(true)
                .and_then(|()| TcpStream::from_std(socket))
                .into_iter()
                .for_each(admit);
        }
    }
    connections.close();
    connections.wait().await;
}
