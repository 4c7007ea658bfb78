//! Parsers for the values of flags.

use crate::aim::MAX_MAGNITUDE;

pub fn positive(text: &str) -> Result<f64, String> {
    let value = text.parse::<f64>().ok().filter(|value| *value > 0.0 && *value <= MAX_MAGNITUDE);
    value.ok_or_else(|| format!("expected a number above 0 and up to {MAX_MAGNITUDE:e}"))
}
