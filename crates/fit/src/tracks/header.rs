//! Finds the row of column names.

use super::columns::{ColumnChoice, Columns, listing};

/// Lines of title that may come before the names.
const MAX_TITLE_LINES: usize = 30;
const DELIMITERS: [u8; 4] = *b",;\t|";

#[derive(Clone)]
pub struct Header {
    pub delimiter: u8,
    /// Counted from 1.
    pub line: usize,
    pub names: csv::StringRecord,
    pub columns: Columns,
}

pub fn reader(delimiter: u8, text: &str) -> csv::Reader<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes())
}

pub fn find(text: &str, flags: &ColumnChoice) -> Result<Header, String> {
    let mut widest = (1, csv::StringRecord::new());
    for (line, text) in (1..).zip(text.lines()).filter(|(_, text)| !text.is_empty()).take(MAX_TITLE_LINES) {
        for delimiter in DELIMITERS {
            let Some(Ok(names)) = reader(delimiter, text).records().next() else { continue };
            if flags.recognise(&names) {
                let columns = flags.choose(&names).map_err(|cause| format!("line {line}: {cause}"))?;
                return Ok(Header { delimiter, line, names, columns });
            } else if names.len() > widest.1.len() {
                widest = (line, names);
            }
        }
    }
    Err(format!(
        "line {}: expected a row of column names, such as track,t,x,y,z. Give others with --track-column, --time-column and --position-columns. {}",
        widest.0,
        listing(&widest.1)
    ))
}
