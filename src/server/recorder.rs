//! Records observed tracks on a thread of its own. Whatever goes wrong there loses samples, and never a call.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use prometheus_client::metrics::counter::Counter;

use crate::files::track_writer::{Rows, TrackWriter};
use crate::flags::in_file;

const WRITE_INTERVAL: Duration = Duration::from_millis(250);
/// Samples that may wait for the disk: about 20 MB.
const MOST_WAITING: usize = 200_000;

#[derive(clap::Args)]
#[command(next_help_heading = "Recording")]
pub struct RecorderFlags {
    /// Write the tracks that worlds observe into this folder, as files for `leadshot train`
    #[arg(long, env = "LEADSHOT_RECORD_TRACKS", value_name = "DIR")]
    record_tracks: Option<PathBuf>,

    /// Record nothing while the recordings in that folder take this much
    #[arg(long, env = "LEADSHOT_MAX_RECORDED_BYTES", value_name = "BYTES", default_value_t = 1 << 30)]
    max_recorded_bytes: u64,
}

pub struct Recorder {
    /// With the number of their samples.
    waiting: Mutex<(Vec<Rows>, usize)>,
    /// With whether its last write failed.
    writer: Mutex<(TrackWriter, bool)>,
    /// Counts of samples.
    pub(super) written: Counter,
    pub(super) lost: Counter,
}

impl RecorderFlags {
    pub fn start(&self) -> Result<Option<Arc<Recorder>>, String> {
        let Some(folder) = &self.record_tracks else { return Ok(None) };
        let writer =
            TrackWriter::new(folder, self.max_recorded_bytes).map_err(in_file(folder, "--record-tracks"))?;
        let recorder = Arc::new(Recorder {
            waiting: Mutex::default(),
            writer: Mutex::new((writer, false)),
            written: Counter::default(),
            lost: Counter::default(),
        });
        let writing = Arc::clone(&recorder);
        std::thread::spawn(move || {
            loop {
                std::thread::sleep(WRITE_INTERVAL);
                writing.flush();
            }
        });
        Ok(Some(recorder))
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("nothing panics while it is locked")
}

impl Recorder {
    pub(super) fn add(&self, rows: Rows) {
        let (mut waiting, count) = (lock(&self.waiting), rows.samples.len());
        if waiting.1 + count > MOST_WAITING {
            self.lost.inc_by(count as u64);
        } else if count > 0 {
            waiting.0.push(rows);
            waiting.1 += count;
        }
    }

    /// Writes what is waiting. It blocks.
    pub fn flush(&self) {
        let (writer, was_failing) = &mut *lock(&self.writer);
        let (batches, count) = std::mem::take(&mut *lock(&self.waiting));
        if count == 0 {
            return;
        }
        let written = writer.write(&batches);
        if let Some(error) = written.as_ref().err().filter(|_| !*was_failing) {
            tracing::warn!(%error, "cannot record tracks (--record-tracks)");
        }
        *was_failing = written.is_err();
        if *was_failing { &self.lost } else { &self.written }.inc_by(count as u64);
    }
}
