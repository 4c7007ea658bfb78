//! Turns rows of text into each player's samples.

use std::collections::BTreeMap;

use glam::DVec3;

use super::header::{self, Header};
use crate::aim::MAX_MAGNITUDE;

pub struct Row {
    pub line: usize,
    pub time: f64,
    pub position: DVec3,
}

/// Each track's samples, in the order of the file. Lines end in a line feed.
pub fn read(text: &str) -> Result<Vec<Vec<Row>>, String> {
    let header = header::find(text)?;
    let body = text.splitn(header.line + 1, '\n').nth(header.line).unwrap_or_default();
    let mut tracks = BTreeMap::<(usize, String), Vec<Row>>::new();
    let (mut numbers, mut section) = (Numbers::default(), 0);
    for row in header::reader(header.delimiter, body).records() {
        let row = row.map_err(|error| error.to_string())?;
        // A row's position is where the one before it ended, before any blank lines.
        let start = row.position().expect("a row that was read has one");
        let blank_lines =
            body.as_bytes()[start.byte() as usize..].iter().take_while(|&&byte| byte == b'\n').count();
        let line = header.line + start.line() as usize + blank_lines;
        if row == header.names {
            // Files joined end to end, each with its own track numbers.
            section += 1;
        } else if !row.iter().all(str::is_empty) {
            let sample =
                numbers.sample(&header, &row, line).map_err(|cause| format!("line {line}: {cause}"))?;
            tracks.entry((section, row[header.track].to_owned())).or_default().push(sample);
        }
    }
    Ok(tracks.into_values().collect())
}

/// Reads numbers, and sees to it that they all have the same decimal mark.
#[derive(Default)]
struct Numbers {
    /// The mark, and the line that first had it.
    mark: Option<(char, usize)>,
}

impl Numbers {
    fn sample(&mut self, header: &Header, row: &csv::StringRecord, line: usize) -> Result<Row, String> {
        let names = &header.names;
        if row.iter().skip(names.len()).any(|field| !field.is_empty()) {
            return Err(format!("it has {} fields, and there are {} column names", row.len(), names.len()));
        }
        if row.iter().any(|field| {
            field.split_once('\n').is_some_and(|(_, rest)| rest.as_bytes().contains(&header.delimiter))
        }) {
            return Err("a quote opens here, and takes in the rows that follow".to_owned());
        }
        let field = |column: usize| {
            row.get(column)
                .filter(|text| !text.is_empty())
                .ok_or_else(|| format!("{:?} is empty", &names[column]))
        };
        field(header.track)?;
        let mut number = |column: usize| {
            let text = field(column)?;
            let complain = |cause| {
                format!("{:?} is {:?}, {cause}", &names[column], &text[..text.floor_char_boundary(40)])
            };
            self.number(text, line).map_err(complain)
        };
        let mut position = DVec3::ZERO;
        for (axis, column) in header.axes.into_iter().enumerate() {
            position[axis] = column.map_or(Ok(0.0), &mut number)?;
        }
        Ok(Row { line, time: number(header.time)?, position })
    }

    fn number(&mut self, text: &str, line: usize) -> Result<f64, String> {
        let value = text.replace(',', ".").replace('\u{2212}', "-").parse::<f64>().ok();
        let value = value.filter(|value| value.abs() <= MAX_MAGNITUDE);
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
