//! Finds the ticks on which the samples were taken, and puts their times back on them.
//!
//! At 60 units a second, times that were rounded to the millisecond are 2 centimetres of error.

use std::f64::consts::TAU;

use glam::DVec2;

use super::flights::{Log, LoggedFlight};
use super::noise::noise;

/// Ticks a second that games use.
const USUAL_RATES: [f64; 14] = [10., 20., 25., 30., 40., 50., 60., 64., 72., 90., 100., 120., 128., 240.];
/// A sample that is more than this fraction of a tick from the nearest tick was not taken on it.
const MAX_JITTER: f64 = 0.4;
/// A clock is passed over if another leaves the flights this many times smoother.
const SMOOTHER: f64 = 1.5;
/// Two periods this close, relatively, are the same one after 32-bit rounding.
const SAME_PERIOD: f64 = 1e-6;

pub struct Clock {
    /// The longest time of which every interval is a multiple, if the samples are on ticks.
    pub period: Option<f64>,
}

impl Clock {
    /// The clock that leaves the flights smoothest, and the log as that clock tells it.
    pub fn of(log: &Log, known_tick: Option<f64>) -> (Self, Log) {
        let periods =
            known_tick.into_iter().chain([estimated_period(log)]).chain(USUAL_RATES.map(f64::recip));
        let snapped = periods.filter_map(|period| Some((Some(period), snapped(log, period)?)));
        let mut choices: Vec<_> =
            snapped.chain([(None, log.clone())]).map(|(period, log)| (noise(&log), period, log)).collect();
        let least = choices.iter().map(|(noise, ..)| *noise).fold(f64::INFINITY, f64::min);
        let limit = SMOOTHER * least + f64::EPSILON.sqrt() * log.reach();
        let first = choices.iter().position(|(noise, ..)| *noise <= limit).unwrap_or(0);
        let (_, period, log) = choices.swap_remove(first);
        (Self { period }, log)
    }

    /// The usual ticks, other than the period, that a game could have and be logged as this one was.
    pub fn other_ticks(&self) -> impl Iterator<Item = f64> {
        USUAL_RATES.map(f64::recip).into_iter().filter(|tick| {
            self.period.map(|period| period / tick).is_none_or(|ticks| {
                ticks.round() > 1.0 && (ticks - ticks.round()).abs() < SAME_PERIOD * ticks
            })
        })
    }
}

/// Takes the shortest interval for one period, and refines that as it counts the periods in longer ones.
fn estimated_period(log: &Log) -> f64 {
    let intervals = log.flights.iter().flat_map(|flight| flight.times.array_windows());
    let mut intervals: Vec<_> = intervals.map(|[from, to]| to - from).collect();
    intervals.sort_by(f64::total_cmp);
    let (mut time, mut periods) = (intervals[0], 1.0);
    let mut jitter: f64 = 0.0;
    for interval in &intervals[1..] {
        let count = (interval * periods / time).round();
        jitter = jitter.max((interval - count * time / periods).abs());
        (time, periods) = (time + interval, periods + count);
    }
    // A whole rate or a round period is taken if it keeps as good time over the longest flight.
    let period = time / periods;
    let doubt = period * (jitter / log.duration()).max(SAME_PERIOD);
    let round = [period.recip().round().recip(), (period * 1e3).round() / 1e3];
    round.into_iter().find(|round| (round - period).abs() <= doubt).unwrap_or(period)
}

fn snapped(log: &Log, period: f64) -> Option<Log> {
    let snap = |flight: &LoggedFlight| {
        // The launch's time was rounded like the rest, so the phase is the circular mean of them all.
        let phases = flight.times.iter().map(|time| DVec2::from_angle(TAU * time / period));
        let phase = phases.sum::<DVec2>().to_angle() / TAU;
        let on_tick = |time: &f64| {
            let ticks = time / period - phase;
            ((ticks - ticks.round()).abs() <= MAX_JITTER).then(|| ticks.round() * period)
        };
        let times: Vec<_> = flight.times.iter().map(on_tick).collect::<Option<_>>()?;
        times.is_sorted_by(|one, next| one < next).then(|| LoggedFlight { times, ..flight.clone() })
    };
    Some(Log { flights: log.flights.iter().map(snap).collect::<Option<_>>()?, ..*log })
}
