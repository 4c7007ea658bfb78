//! Parsers for the values of flags.

use std::fmt::Display;
use std::path::Path;

use leadshot_aim::MAX_MAGNITUDE;

pub fn positive(text: &str) -> Result<f64, String> {
    let value = text.parse::<f64>().ok().filter(|value| *value > 0.0 && *value <= MAX_MAGNITUDE);
    value.ok_or_else(|| format!("expected a number above 0 and up to {MAX_MAGNITUDE:e}"))
}

/// Turns an error into one that names a file and the flag that gave it.
pub fn in_file<E: Display>(path: &Path, flag: &str) -> impl Fn(E) -> String {
    move |error| format!("{} ({flag}): {error}", path.display())
}

pub fn non_negative(text: &str) -> Result<f64, String> {
    if text.parse() == Ok(0.0) { Ok(0.0) } else { positive(text) }
}
