//! Decides which columns hold the track, the time and the position.

use csv::StringRecord;

use super::positions;

/// The names that each column goes by. Those of an earlier group are preferred to those of a later one.
type Names = &'static [&'static [&'static str]];
const TRACK: Names =
    &[&["track"], &["trackid"], &["playerid", "entityid"], &["id", "player", "entity", "name"]];
const TIME: Names = &[&["t"], &["time", "seconds", "timestamp"], &["datetime"]];
const SECONDS: [&str; 6] = ["", "s", "sec", "secs", "second", "seconds"];
/// A name's last word is taken for its unit if it is one of these, or of [`SECONDS`].
const OTHER_UNITS: [&str; 14] =
    ["ms", "us", "ns", "ticks", "m", "cm", "mm", "km", "meters", "metres", "ft", "yd", "yards", "px"];
/// These are units too, in a row of their own.
const LONG_UNITS: [&str; 7] = ["meter", "metre", "units", "uu", "pixels", "feet", "milliseconds"];

/// What the user has said of the columns. Whatever is empty is guessed from the header.
#[derive(Clone, Default)]
pub struct ColumnChoice {
    /// Several make one key.
    pub track_column: Vec<String>,
    pub time_column: Option<String>,
    pub position_columns: Vec<String>,
    /// The time column's counts a second.
    pub time_rate: Option<f64>,
}

/// Indices into a row.
#[derive(Clone)]
pub struct Columns {
    /// Empty for a file of one player.
    pub track: Vec<usize>,
    pub time: usize,
    /// Two or three.
    pub position: Vec<usize>,
}

fn plain(text: &str) -> String {
    text.chars().filter(|letter| letter.is_alphanumeric()).collect::<String>().to_lowercase()
}

/// A unit is in brackets after a name, or is its last word.
fn split_unit(name: &str) -> (&str, &str) {
    let is_unit = |word: &str| SECONDS.iter().chain(&OTHER_UNITS).any(|unit| unit.eq_ignore_ascii_case(word));
    let suffix = || name.rsplit_once(['_', ' ']).filter(|(_, word)| is_unit(word));
    name.split_once(['(', '[']).or_else(suffix).unwrap_or((name, ""))
}

/// A name's letters and digits, and those of its unit.
fn parts(name: &str) -> (String, String) {
    let (name, unit) = split_unit(name);
    (plain(name), plain(unit))
}

/// In lower case. Capitals begin the words of `PosZ`, and not those of `HEIGHT` or `HZ`.
fn words(name: &str) -> Vec<String> {
    let is_mixed = name.contains(char::is_lowercase);
    let spaced =
        name.chars().flat_map(|letter| [(is_mixed && letter.is_uppercase()).then_some(' '), Some(letter)]);
    let spaced = spaced.flatten().collect::<String>().to_lowercase();
    spaced
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

/// Each name without its unit, and with a space between its words.
fn stems(names: &StringRecord) -> Vec<String> {
    names.iter().map(|name| words(split_unit(name).0).join(" ")).collect()
}

fn guess(names: &StringRecord, known: Names, flag: &str) -> Result<Option<usize>, String> {
    for group in known {
        let mut matches = (0..names.len()).filter(|&index| group.contains(&&*parts(&names[index]).0));
        match (matches.next(), matches.next()) {
            (None, _) => {}
            (only, None) => return Ok(only),
            (Some(one), Some(other)) => {
                return Err(format!(
                    "both {:?} and {:?} could be the column {}: choose with {flag}",
                    &names[one], &names[other], known[0][0]
                ));
            }
        }
    }
    Ok(None)
}

/// As it is written, or else in any case.
fn named(names: &StringRecord, name: &str, flag: &str) -> Result<usize, String> {
    let name = name.trim();
    let found = names
        .iter()
        .position(|found| found == name)
        .or_else(|| names.iter().position(|found| found.eq_ignore_ascii_case(name)));
    found.ok_or_else(|| format!("no column is named {name:?} ({flag})"))
}

/// The end of every message about columns.
pub fn listing(names: &StringRecord) -> String {
    const MOST: usize = 60;
    let quoted: Vec<_> =
        names.iter().take(MOST).map(|name| format!("{:?}", &name[..name.floor_char_boundary(40)])).collect();
    format!("The columns are {}{}", quoted.join(", "), if names.len() > MOST { " and more" } else { "" })
}

impl ColumnChoice {
    /// Whether a row has enough names that are known or were given to be the row of names.
    pub fn recognise(&self, names: &StringRecord) -> bool {
        let known = [TRACK, TIME].into_iter().filter(|known| guess(names, known, "") != Ok(None)).count();
        let axes = positions::sets(&stems(names)).iter().map(|set| set.count()).max().unwrap_or(0);
        let given = self.track_column.iter().chain(&self.time_column).chain(&self.position_columns);
        known + axes >= 2 || given.filter(|name| named(names, name, "").is_ok()).count() >= 2
    }

    pub fn choose(&self, names: &StringRecord) -> Result<Columns, String> {
        let chosen = || {
            Ok(Columns {
                track: self.track(names)?,
                time: self.time(names)?,
                position: self.position(names)?,
            })
        };
        chosen().map_err(|cause: String| format!("{cause}. {}", listing(names)))
    }

    fn track(&self, names: &StringRecord) -> Result<Vec<usize>, String> {
        const FLAG: &str = "--track-column";
        if self.track_column.is_empty() {
            return Ok(guess(names, TRACK, FLAG)?.into_iter().collect());
        }
        self.track_column.iter().map(|name| named(names, name, FLAG)).collect()
    }

    fn time(&self, names: &StringRecord) -> Result<usize, String> {
        const FLAG: &str = "--time-column";
        let time = match &self.time_column {
            Some(name) => named(names, name, FLAG)?,
            None => guess(names, TIME, FLAG)?.ok_or_else(|| {
                format!(
                    "no column is named t: name it with {FLAG}, and give --time-rate if it is not in seconds"
                )
            })?,
        };
        self.check_time_unit(&names[time], &parts(&names[time]).1).map(|()| time)
    }

    fn check_time_unit(&self, name: &str, unit: &str) -> Result<(), String> {
        if self.time_rate.is_none() && !SECONDS.contains(&unit) {
            return Err(format!(
                "the column {name:?} must be in seconds, unless --time-rate gives its counts a second"
            ));
        }
        Ok(())
    }

    /// Whether a row gives the units of the columns, in which case they must do as those in the names must.
    pub fn is_row_of_units(
        &self,
        names: &StringRecord,
        columns: &Columns,
        row: &StringRecord,
    ) -> Result<bool, String> {
        let unit = |column: usize| plain(row.get(column).unwrap_or_default());
        let is_unit =
            |unit: &str| SECONDS.iter().chain(&OTHER_UNITS).chain(&LONG_UNITS).any(|known| *known == unit);
        let (time, position) =
            (unit(columns.time), columns.position.iter().map(|&column| unit(column)).collect::<Vec<_>>());
        let has_no_number = |unit: &String| !unit.contains(|letter: char| letter.is_ascii_digit());
        if !(position.iter().chain([&time]).all(has_no_number)
            && position.iter().chain([&time]).any(|unit| !unit.is_empty() && is_unit(unit)))
        {
            return Ok(false);
        } else if position.iter().any(|unit| *unit != position[0]) {
            return Err(format!(
                "the position's columns must have the same unit, and have {}",
                position.join(", ")
            ));
        }
        self.check_time_unit(&names[columns.time], &time).map(|()| true)
    }

    fn position(&self, names: &StringRecord) -> Result<Vec<usize>, String> {
        const FLAG: &str = "--position-columns";
        let axes = match self.position_columns.len() {
            0 => guess_position(names, FLAG)?,
            2 | 3 => {
                self.position_columns.iter().map(|name| named(names, name, FLAG)).collect::<Result<_, _>>()?
            }
            _ => return Err(format!("{FLAG} takes two or three names")),
        };
        if let Some(twice) = (1..axes.len()).find(|&axis| axes[..axis].contains(&axes[axis])) {
            return Err(format!("{FLAG} has {:?} twice", &names[axes[twice]]));
        }
        let with_units: Vec<_> =
            axes.iter().map(|&axis| &names[axis]).filter(|name| !parts(name).1.is_empty()).collect();
        match with_units.array_windows().find(|[one, other]| parts(one).1 != parts(other).1) {
            Some([one, other]) => Err(format!(
                "{one:?} and {other:?} must have the same unit: convert one, or choose others with {FLAG}"
            )),
            None => Ok(axes),
        }
    }
}

fn guess_position(names: &StringRecord, flag: &str) -> Result<Vec<usize>, String> {
    let (x, y, z) =
        positions::choose(&stems(names), names).map_err(|cause| format!("{cause} with {flag}"))?;
    let like_z = |name: &&str| {
        let is_z = |word: &str| {
            ["z", "height", "alt", "altitude", "elevation"].contains(&word)
                || word.strip_prefix('z').is_some_and(|unit| OTHER_UNITS.contains(&unit))
        };
        words(name).iter().flat_map(|word| word.split(char::is_numeric)).any(is_z)
    };
    match names.iter().find(like_z).filter(|_| z.is_none()) {
        Some(name) => Err(format!("no column is named z, and {name:?} may be it: say with {flag}")),
        None => Ok([x, y].into_iter().chain(z).collect()),
    }
}
