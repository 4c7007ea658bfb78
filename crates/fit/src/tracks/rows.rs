//! Turns rows of text into each player's samples.

use std::collections::BTreeMap;

use glam::DVec3;
use leadshot_aim::MAX_MAGNITUDE;

use super::columns::ColumnChoice;
use super::header::{self, Header};

/// What programs write for a number that they do not have.
const NO_NUMBER: [&str; 7] = ["", "nan", "-nan", "na", "n/a", "null", "none"];

#[derive(Clone, Copy)]
pub struct Row {
    pub line: usize,
    pub time: f64,
    pub position: DVec3,
}

/// Each track's rows, in the order of the file, and how many rows had no time or no position. Lines end in a line feed.
pub fn read(text: &str, header: &Header, flags: &ColumnChoice) -> Result<(Vec<Vec<Row>>, usize), String> {
    let body = text.splitn(header.line + 1, '\n').nth(header.line).unwrap_or_default();
    let mut tracks = BTreeMap::<(usize, Vec<String>), Vec<Row>>::new();
    let (mut numbers, mut section, mut gaps) = (Numbers { mark: None, time_rate: flags.time_rate }, 0, 0);
    let mut follows_names = true;
    for record in header::reader(header.delimiter, body).records() {
        let record = record.map_err(|error| error.to_string())?;
        // A row's position is where the one before it ended, before any blank lines.
        let start = record.position().expect("a row that was read has one");
        let blank_lines =
            body.as_bytes()[start.byte() as usize..].iter().take_while(|&&byte| byte == b'\n').count();
        let line = header.line + start.line() as usize + blank_lines;
        if record == header.names {
            // Files joined end to end, each with its own track numbers.
            (section, follows_names) = (section + 1, true);
        } else if !record.iter().all(str::is_empty) {
            let at_line = |cause| format!("line {line}: {cause}");
            if std::mem::take(&mut follows_names)
                && flags.is_row_of_units(&header.names, &header.columns, &record).map_err(at_line)?
            {
                continue;
            }
            match numbers.row(header, &record, line).map_err(at_line)? {
                Some(row) => {
                    let key = header.columns.track.iter().map(|&column| record[column].to_owned());
                    tracks.entry((section, key.collect())).or_default().push(row);
                }
                None => gaps += 1,
            }
        }
    }
    Ok((tracks.into_values().collect(), gaps))
}

/// Reads numbers, and sees to it that they all have the same decimal mark.
struct Numbers {
    /// The mark, and the line that first had it.
    mark: Option<(char, usize)>,
    time_rate: Option<f64>,
}

impl Numbers {
    /// `None` for a gap.
    fn row(
        &mut self,
        header: &Header,
        record: &csv::StringRecord,
        line: usize,
    ) -> Result<Option<Row>, String> {
        let (names, columns) = (&header.names, &header.columns);
        if record.iter().skip(names.len()).any(|field| !field.is_empty()) {
            return Err(format!(
                "it has {} fields, and there are {} column names",
                record.len(),
                names.len()
            ));
        }
        if record.iter().any(|field| {
            field.split_once('\n').is_some_and(|(_, rest)| rest.as_bytes().contains(&header.delimiter))
        }) {
            return Err("a quote opens here, and takes in the rows that follow".to_owned());
        }
        let is_missing = |text: &str| NO_NUMBER.iter().any(|word| word.eq_ignore_ascii_case(text));
        if columns
            .position
            .iter()
            .chain([&columns.time])
            .any(|&column| record.get(column).is_some_and(is_missing))
        {
            return Ok(None);
        }
        let field = |column: usize| {
            record
                .get(column)
                .filter(|text| !text.is_empty())
                .ok_or_else(|| format!("{:?} is empty", &names[column]))
        };
        let complain = |column: usize| {
            move |cause| {
                format!(
                    "{:?} is {:?}, {cause}",
                    &names[column],
                    &record[column][..record[column].floor_char_boundary(40)]
                )
            }
        };
        columns.track.iter().try_for_each(|&column| field(column).map(drop))?;
        let mut position = DVec3::ZERO;
        for (axis, &column) in columns.position.iter().enumerate() {
            position[axis] = self.number(field(column)?, 1.0, line).map_err(complain(column))?;
        }
        Ok(Some(Row {
            line,
            time: self.time(field(columns.time)?, line).map_err(complain(columns.time))?,
            position,
        }))
    }

    /// In seconds.
    fn time(&mut self, text: &str, line: usize) -> Result<f64, String> {
        if !text.contains(':') {
            return self
                .number(text, self.time_rate.unwrap_or(1.0), line)
                .map_err(|cause| format!("{cause} (--time-column, --time-rate)"));
        } else if self.time_rate.is_some() {
            return Err("a date, which --time-rate does not apply to".to_owned());
        }
        // With no offset it is taken as UTC, since only differences matter.
        let local = |_| jiff::tz::Offset::UTC.to_timestamp(text.parse()?);
        let instant = text.parse::<jiff::Timestamp>().or_else(local);
        instant
            .map(|instant| instant.as_duration().as_secs_f64())
            .map_err(|_| "which is not a number or an ISO 8601 date (--time-column)".to_owned())
    }

    fn number(&mut self, text: &str, unit: f64, line: usize) -> Result<f64, String> {
        let value = text.replace(',', ".").replace('\u{2212}', "-").parse::<f64>().ok();
        let value = value.map(|value| value / unit).filter(|value| value.abs() <= MAX_MAGNITUDE);
        let value = value.ok_or_else(|| format!("which is not a number up to {MAX_MAGNITUDE:e}"))?;
        if let Some(mark) = text.chars().find(|letter| ".,".contains(*letter)) {
            let (usual, first) = *self.mark.get_or_insert((mark, line));
            if mark != usual {
                return Err(format!("and line {first} has '{usual}' as its decimal mark"));
            }
        }
        Ok(value + 0.0)
    }
}
