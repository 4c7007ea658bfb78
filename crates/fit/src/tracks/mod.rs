//! Recorded tracks, read from CSV files as people save them.

mod columns;
mod header;
mod ordering;
mod positions;
mod rows;
mod splitting;
mod track;

use std::collections::HashSet;
use std::io::Read;
use std::path::{Path, PathBuf};

use glam::DVec3;
use leadshot_engine::formats::text::{self, refuse_lfs_pointer};

use columns::{Columns, listing};
use header::Header;

pub use columns::ColumnChoice;
pub use splitting::Splitting;
pub use track::Track;

/// The tracks of every file, in an order that depends on neither their names nor that of the rows.
/// A track that is given twice counts once. Also returns the number of gaps: rows that have no time or no position.
pub fn read(
    paths: &[PathBuf],
    flags: &ColumnChoice,
    splitting: Splitting,
) -> Result<(Vec<Track>, usize), String> {
    let (mut all, mut gaps) = (Vec::new(), 0);
    for (file, path) in paths.iter().enumerate() {
        let (tracks, its_gaps) = read_file(file, path, flags, splitting)
            .map_err(|cause| format!("{}: {cause}", path.display()))?;
        all.extend(tracks);
        gaps += its_gaps;
    }
    // A duplicate of a held-back track would leak into training, and make the model overconfident.
    let mut seen = HashSet::new();
    all.retain(|track| {
        seen.insert(track.positions.iter().flat_map(DVec3::to_array).map(f64::to_bits).collect::<Vec<_>>())
    });
    all.iter_mut().zip(0..).for_each(|(track, place)| track.place = place);
    Ok((all, gaps))
}

fn read_file(
    file: usize,
    path: &Path,
    flags: &ColumnChoice,
    splitting: Splitting,
) -> Result<(Vec<Track>, usize), String> {
    let mut bytes = std::fs::read(path).map_err(|error| error.to_string())?;
    refuse_lfs_pointer(&bytes)?;
    if bytes.starts_with(&[0x1f, 0x8b]) {
        let packed = std::mem::take(&mut bytes);
        let unpacked = flate2::read::MultiGzDecoder::new(&packed[..]).read_to_end(&mut bytes);
        unpacked.map_err(|error| format!("the gzip data is damaged: {error}"))?;
    }
    let text = text::decode(&bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{feff}', "");
    let header = header::find(&text, flags)?;
    let (players, gaps) = rows::read(&text, &header, flags)?;
    let players = ordering::in_order(&players)
        .map_err(|fault| format!("{fault}. {}", advice_on_woven_tracks(&text, &header, flags)))?;
    let with_columns = |cause| {
        let missing = (gaps > 0).then(|| {
            format!(", and {gaps} rows have no time or no position (--time-column, --position-columns)")
        });
        format!("{cause}{}. {}", missing.unwrap_or_default(), listing(&header.names))
    };
    let mut tracks = splitting::split(file, players, splitting).map_err(with_columns)?;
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

    Ok((tracks, gaps))
}

/// What to do about tracks that are woven together. It tries each other column as a part of the key.
fn advice_on_woven_tracks(text: &str, header: &Header, flags: &ColumnChoice) -> String {
    /// A column that leaves tracks shorter than this on average separates rows, and not players.
    const SHORTEST_TRACK: usize = 10;
    /// Each try reads the whole file.
    const MOST_TRIES: usize = 40;
    let Columns { track, time, position } = &header.columns;
    let others = (0..header.names.len())
        .filter(|column| !track.contains(column) && column != time && !position.contains(column));
    let separates = |key: &Vec<usize>| {
        let header =
            Header { columns: Columns { track: key.clone(), ..header.columns.clone() }, ..header.clone() };
        rows::read(text, &header, flags).is_ok_and(|(tracks, _)| {
            tracks.len() * SHORTEST_TRACK <= tracks.iter().map(Vec::len).sum()
                && ordering::in_order(&tracks).is_ok()
        })
    };
    let advice = match others.take(MOST_TRIES).map(|column| [&[column], &track[..]].concat()).find(separates)
    {
        Some(key) => format!(
            "--track-column {} separates them",
            key.iter().map(|&column| &header.names[column]).collect::<Vec<_>>().join(",")
        ),
        None => "Name the columns that tell players and rounds apart with --track-column".to_owned(),
    };
    format!("{advice}. {}", listing(&header.names))
}
