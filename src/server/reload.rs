//! Takes in changed levels, models, tokens and certificates while serving.

use std::sync::Arc;

use tokio::sync::Notify;

use super::security::SecurityFiles;
use super::state::Server;
use crate::files::LibraryFiles;
use crate::files::watched::{Change, Occasion};

/// Everything that the server loads.
pub struct Files {
    pub security: SecurityFiles,
    pub library: LibraryFiles,
}

/// Reloads whenever it is `asked`, and at the interval if there is one.
pub async fn run(server: Arc<Server>, mut files: Files, asked: Arc<Notify>) {
    let interval = server.settings.reload_interval;
    loop {
        let occasion = tokio::select! {
            () = asked.notified() => Occasion::Signal,
            () = tokio::time::sleep(interval.unwrap_or_default()), if interval.is_some() => Occasion::Interval,
        };
        let server = Arc::clone(&server);
        let reloading = tokio::task::spawn_blocking(move || {
            files.reload(&server, occasion);
            files
        });
        let Ok(reloaded) = reloading.await else { return };
        files = reloaded;
    }
}

impl Files {
    /// Changes are reported once they are in use.
    fn reload(&mut self, server: &Server, occasion: Occasion) {
        // Security comes first, so that a revocation does not wait for a large level.
        let (tokens, tls) = (self.security.refresh_tokens(occasion), self.security.refresh_tls(occasion));
        if tokens.is_some() || tls.is_some() {
            server.security.send_replace(self.security.contents());
        }
        report(server, "tokens", tokens);
        report(server, "tls", tls);

        let (levels, models) = (self.library.levels.refresh(occasion), self.library.models.refresh(occasion));
        if !levels.is_empty() || !models.is_empty() {
            server.library.send_replace(Arc::new(self.library.contents()));
        }
        report(server, "level", levels);
        report(server, "model", models);
        if occasion == Occasion::Signal {
            tracing::info!("finished reloading");
        }
    }
}

fn report(server: &Server, kind: &'static str, changes: impl IntoIterator<Item = Change>) {
    for change in changes {
        match &change {
            Change::Loaded => tracing::info!(kind, "reloaded"),
            Change::Removed(name) => tracing::info!(kind, name, "removed"),
            Change::Failed(cause) => {
                tracing::warn!(kind, cause, "cannot reload: any older version goes on serving")
            }
        }
        server.metrics.count_reload(kind, &change);
    }
}
