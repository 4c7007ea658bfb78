//! Recorded tracks, read from CSV files as people save them.

mod header;
mod rows;
mod splitting;
mod track;

use std::collections::HashSet;
use std::io::Read;
use std::path::{Path, PathBuf};

use glam::DVec3;

use super::text;

pub use track::Track;

/// The tracks of every file, in an order that depends on neither their names nor that of the rows.
/// One that is given twice counts once.
pub fn read(paths: &[PathBuf]) -> Result<Vec<Track>, String> {
    let mut all = Vec::new();
    for (file, path) in paths.iter().enumerate() {
        all.extend(read_file(file, path).map_err(|cause| format!("{}: {cause}", path.display()))?);
    }
    // A twin of what is held back would be learnt by heart, and the model would be sure and wrong.
    let mut seen = HashSet::new();
    all.retain(|track| {
        seen.insert(track.positions.iter().flat_map(DVec3::to_array).map(f64::to_bits).collect::<Vec<_>>())
    });
    all.iter_mut().zip(0..).for_each(|(track, place)| track.place = place);
    Ok(all)
}

fn read_file(file: usize, path: &Path) -> Result<Vec<Track>, String> {
    let mut bytes = std::fs::read(path).map_err(|error| error.to_string())?;
    if bytes.starts_with(&[0x1f, 0x8b]) {
        let packed = std::mem::take(&mut bytes);
        let unpacked = flate2::read::MultiGzDecoder::new(&packed[..]).read_to_end(&mut bytes);
        unpacked.map_err(|error| format!("the gzip data is damaged: {error}"))?;
    }
    let text = text::decode(&bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{feff}', "");
    let mut tracks = splitting::split(file, rows::read(&text)?)?;
    let numbers = |track: &'_ Track| {
        let samples = track.times.iter().zip(&track.positions);
        // By times and distances first, which no change of axes or units reorders.
        let first = track.positions[0];
        samples
            .take(64)
            .flat_map(|(&time, position)| [time, position.distance(first)])
            .chain(first.to_array())
            .collect::<Vec<_>>()
    };
    tracks.sort_by(|one, other| numbers(one).partial_cmp(&numbers(other)).expect("the numbers are finite"));

    Ok(tracks)
}
