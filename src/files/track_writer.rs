//! Writes tracks into a folder, as files that `leadshot train` reads, within a limit on their bytes.

use std::fmt::Write as _;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use glam::DVec3;

const PREFIX: &str = "tracks-";
const HEADER: &str = "track,t,x,y,z\n";
/// A file this large is closed, so that the closed ones can be moved away.
const FILE_BYTES: u64 = 64 << 20;

/// One world's samples, each with its track's number there and its time.
pub struct Rows {
    pub world: u64,
    pub samples: Vec<(u64, f64, DVec3)>,
}

pub struct TrackWriter {
    folder: PathBuf,
    most_bytes: u64,
    open: Option<OpenFile>,
}

struct OpenFile {
    file: File,
    path: PathBuf,
    bytes: u64,
    /// What the other files left of the limit, or less.
    room: u64,
}

impl TrackWriter {
    /// Makes the folder if it is not there.
    pub fn new(folder: &Path, most_bytes: u64) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        Ok(Self { folder: folder.to_owned(), most_bytes, open: None })
    }

    /// Writes all of them or none, so that no file ends in half a row.
    pub fn write(&mut self, batches: &[Rows]) -> io::Result<()> {
        let mut text = String::new();
        for Rows { world, samples } in batches {
            for (track, time, DVec3 { x, y, z }) in samples {
                writeln!(text, "{world}-{track},{time:?},{x:?},{y:?},{z:?}").expect("a String grows to fit");
            }
        }
        let fits = |open: &OpenFile| open.bytes + text.len() as u64 <= open.room && open.path.exists();
        let mut open = match self.open.take().filter(fits) {
            Some(open) => open,
            None => {
                text.insert_str(0, HEADER);
                self.create(text.len() as u64)?
            }
        };
        open.file.write_all(text.as_bytes()).inspect_err(|_| {
            let _ = if open.bytes == 0 { fs::remove_file(&open.path) } else { open.file.set_len(open.bytes) };
        })?;
        open.bytes += text.len() as u64;
        self.open = Some(open);
        Ok(())
    }

    fn create(&self, bytes: u64) -> io::Result<OpenFile> {
        let ours = fs::read_dir(&self.folder)?
            .flatten()
            .filter(|file| file.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes()));
        let room =
            self.most_bytes.saturating_sub(ours.filter_map(|file| Some(file.metadata().ok()?.len())).sum());
        if room < bytes {
            return Err(io::Error::other("the folder is at its limit (--max-recorded-bytes)"));
        }
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
        let path = self.folder.join(format!("{PREFIX}{now}-{}.csv", std::process::id()));
        Ok(OpenFile { file: File::create_new(&path)?, path, bytes: 0, room: room.min(FILE_BYTES) })
    }
}
