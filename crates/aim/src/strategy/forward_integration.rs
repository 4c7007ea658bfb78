//! Walks forward by a fixed step, and refines inside any step across which the gap changes sign.
//!
//! It takes about `flight time / step` iterations, and can pass over a chance shorter than a step.

use std::ops::RangeInclusive;

use crate::budget::SearchStop;
use crate::roots::{Gap, Search};

/// Seconds: a frame.
pub const DEFAULT_STEP: f64 = 1.0 / 60.0;

pub fn search<G: Gap>(
    search: &mut Search<'_, G>,
    times: &RangeInclusive<f64>,
    step: f64,
) -> Result<(), SearchStop> {
    let mut steps = 0.0;
    loop {
        // Multiplied, since a sum would drift, or stall on a tiny step.
        let time = (times.start() + steps * step).min(*times.end());
        search.advance(time)?;
        if time == *times.end() {
            return Ok(());
        }
        steps += 1.0;
    }
}
