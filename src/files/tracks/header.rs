//! Finds the row of column names, and the columns that matter.

/// Lines of title that may come before the names.
const MAX_TITLE_LINES: usize = 30;
const DELIMITERS: [u8; 4] = *b",;\t|";

/// Each column's own name, and then the others that it goes by.
const TRACK: &[&str] = &["track", "trackid", "id", "player", "playerid", "entity", "entityid", "name"];
const TIME: &[&str] = &["t", "time", "seconds", "timestamp"];
const AXES: [&[&str]; 3] = [
    &["x", "posx", "positionx", "locationx"],
    &["y", "posy", "positiony", "locationy"],
    &["z", "posz", "positionz", "locationz"],
];

pub struct Header {
    pub delimiter: u8,
    /// Counted from 1.
    pub line: usize,
    pub names: csv::StringRecord,
    pub track: usize,
    pub time: usize,
    pub axes: [Option<usize>; 3],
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

/// A name's letters and digits, and the unit in brackets after it.
fn parts(name: &str) -> (String, String) {
    let plain = |text: &str| {
        text.chars().filter(|letter| letter.is_alphanumeric()).collect::<String>().to_lowercase()
    };
    let (name, unit) = name.split_once(['(', '[']).unwrap_or((name, ""));
    (plain(name), plain(unit))
}

fn column(names: &csv::StringRecord, known: &[&str]) -> Result<Option<usize>, String> {
    for accepted in [&known[..1], known] {
        let matches: Vec<_> =
            (0..names.len()).filter(|&index| accepted.contains(&&*parts(&names[index]).0)).collect();
        match matches[..] {
            [] => {}
            [only] => return Ok(Some(only)),
            [one, other, ..] => {
                return Err(format!(
                    "both {:?} and {:?} could be the column {}",
                    &names[one], &names[other], known[0]
                ));
            }
        }
    }
    Ok(None)
}

pub fn find(text: &str) -> Result<Header, String> {
    for (line, text) in (1..).zip(text.lines()).filter(|(_, text)| !text.is_empty()).take(MAX_TITLE_LINES) {
        for delimiter in DELIMITERS {
            let Some(Ok(names)) = reader(delimiter, text).records().next() else { continue };
            let known = [TRACK, TIME].iter().chain(&AXES).filter(|known| column(&names, known) != Ok(None));
            if known.count() >= 2 {
                return Header::new(delimiter, line, names).map_err(|cause| format!("line {line}: {cause}"));
            }
        }
    }
    Err("line 1: expected a row of column names, such as track,t,x,y,z".to_owned())
}

impl Header {
    fn new(delimiter: u8, line: usize, names: csv::StringRecord) -> Result<Self, String> {
        let required =
            |known: &[&str]| column(&names, known)?.ok_or_else(|| format!("no column is named {}", known[0]));
        let (track, time) = (required(TRACK)?, required(TIME)?);
        if !["", "s", "sec", "secs", "second", "seconds"].contains(&&*parts(&names[time]).1) {
            return Err(format!("the column {:?} must be in seconds", &names[time]));
        }
        let axes = [Some(required(AXES[0])?), Some(required(AXES[1])?), column(&names, AXES[2])?];
        let with_units: Vec<_> = axes
            .iter()
            .flatten()
            .map(|&axis| &names[axis])
            .filter(|name| !parts(name).1.is_empty())
            .collect();
        if let Some([one, other]) =
            with_units.array_windows().find(|[one, other]| parts(one).1 != parts(other).1)
        {
            return Err(format!("{one:?} and {other:?} must have the same unit"));
        }
        let like_z = |name: &&str| {
            name.to_lowercase()
                .split(|letter: char| !letter.is_alphabetic())
                .any(|word| ["z", "height", "altitude", "elevation"].contains(&word))
        };
        if let Some(name) = names.iter().find(like_z).filter(|_| axes[2].is_none()) {
            return Err(format!("no column is named z, and {name:?} may be it: rename or remove it"));
        }
        Ok(Self { delimiter, line, names, track, time, axes })
    }
}
