//! Takes long steps, and at each overshoot turns back with half the step.
//!
//! Its iterations grow with `log(1 / tolerance)`. It can pass over a chance shorter than its first
//! step.

use std::ops::RangeInclusive;

use crate::budget::SearchStop;
use crate::roots::{Gap, Sample, Search};

pub fn search<G: Gap>(
    search: &mut Search<'_, G>,
    times: &RangeInclusive<f64>,
    first_step: f64,
) -> Result<(), SearchStop> {
    let mut here = search.advance(*times.start())?;
    while here.time < *times.end() {
        let next = search.sample((here.time + first_step).min(*times.end()))?;
        if next.crosses(&here) {
            let root = close_in(search, here, next)?;
            search.visit_past(&root, next)?;
        } else {
            search.visit(next)?;
        }
        here = next;
    }
    Ok(())
}

/// Steps to and fro across the root between `before` and `here`, which has gone too far.
fn close_in<G: Gap>(
    search: &mut Search<'_, G>,
    mut before: Sample,
    mut here: Sample,
) -> Result<Sample, SearchStop> {
    if before.miss() <= search.precision {
        return Ok(before);
    }
    while here.miss() > search.precision {
        // Half of the step back to the other side: a whole one would land on a known time.
        let time = here.time + (before.time - here.time) / 2.0;
        if time == here.time || time == before.time {
            break;
        }
        let next = match search.sample(time) {
            Ok(next) => next,
            Err(_) if here.miss().min(before.miss()) <= search.band => break,
            Err(stop) => return Err(stop),
        };
        if next.crosses(&here) {
            before = here;
        }
        here = next;
    }
    Ok(if before.miss() < here.miss() { before } else { here })
}
