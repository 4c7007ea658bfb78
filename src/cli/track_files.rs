//! The arguments that name track files and their columns.

use std::path::PathBuf;

use leadshot_fit::tracks::{self, ColumnChoice, Splitting, Track};

use super::output::Failure;
use crate::flags;

#[derive(clap::Args)]
pub struct TrackFiles {
    /// CSV files with the columns track,t,x,y,z, gzipped or not
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    #[command(flatten)]
    columns: ColumnFlags,
}

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Columns of the track files")]
struct ColumnFlags {
    /// The column that says whose track a row is of. Several, separated by commas, make one key
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    track_column: Vec<String>,

    /// The column of times, which are numbers or ISO 8601 dates
    #[arg(long, value_name = "NAME")]
    time_column: Option<String>,

    /// The two or three columns of the position, separated by commas
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    position_columns: Vec<String>,

    /// The time column's counts a second: 64 for such ticks, 1000 for milliseconds [default: 1]
    #[arg(long, value_name = "RATE", value_parser = flags::positive)]
    time_rate: Option<f64>,
}

impl TrackFiles {
    /// The tracks, and what to tell the user if rows were left out.
    pub fn read(&self, splitting: Splitting) -> Result<(Vec<Track>, Option<String>), Failure> {
        let ColumnFlags { track_column, time_column, position_columns, time_rate } = self.columns.clone();
        let columns = ColumnChoice { track_column, time_column, position_columns, time_rate };
        let (tracks, gaps) = tracks::read(&self.files, &columns, splitting)?;
        let notice = match gaps {
            0 => None,
            1 => Some("1 gap: a row that has no time or no position was left out.".to_owned()),
            _ => Some(format!("{gaps} gaps: rows that have no time or no position were left out.")),
        };
        Ok((tracks, notice))
    }

    pub fn complaint(&self, cause: &str) -> Failure {
        let others = if self.files.len() > 1 { " and the rest" } else { "" };
        format!("{}{others}: {cause}", self.files[0].display())
    }

    /// A line of one of the files, as the reader's own messages name it.
    pub fn place(&self, file: usize, line: usize) -> String {
        format!("{}: line {line}", self.files[file].display())
    }
}
