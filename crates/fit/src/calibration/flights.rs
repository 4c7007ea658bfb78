//! The logged flights, each measured from its own launch.

use glam::DVec3;

use crate::tracks::Track;

/// A flight with fewer samples says too little about its own noise.
pub const MIN_SAMPLES: usize = 8;
/// Seconds.
pub const MAX_DURATION: f64 = 120.0;
/// Flights and samples beyond these two limits are thinned evenly, which bounds the work.
const MAX_FLIGHTS: usize = 12;
const MAX_SAMPLES: usize = 256;
/// A track that stays this near its start is standing still.
const MIN_REACH: f64 = 1e-9;

#[derive(Clone)]
pub struct LoggedFlight {
    /// As in [`Track`].
    pub file: usize,
    pub line: usize,
    /// Where its first sample was.
    pub start: DVec3,
    /// From the launch, and from `start`.
    pub times: Vec<f64>,
    pub positions: Vec<DVec3>,
}

#[derive(Clone)]
pub struct Log {
    /// At least one.
    pub flights: Vec<LoggedFlight>,
    /// The largest coordinate as it was logged, which scales the game's own rounding.
    pub magnitude: f64,
}

impl LoggedFlight {
    pub fn duration(&self) -> f64 {
        self.times[self.times.len() - 1]
    }

    /// Mean velocities, each over enough samples that rounding does not swamp it.
    pub fn velocities(&self) -> impl Iterator<Item = DVec3> {
        let span = self.times.len().div_ceil(16);
        (span..self.times.len()).map(move |end| {
            (self.positions[end] - self.positions[end - span]) / (self.times[end] - self.times[end - span])
        })
    }
}

impl Log {
    pub fn can_use(track: &Track) -> bool {
        track.times.len() >= MIN_SAMPLES
            && track.positions.iter().any(|position| position.distance(track.positions[0]) > MIN_REACH)
    }

    /// `None` if there is no track that it can use.
    pub fn new(tracks: &[Track]) -> Option<Self> {
        let usable: Vec<_> = tracks.iter().filter(|track| Self::can_use(track)).collect();
        let tracks: Vec<_> = thinned(&usable, MAX_FLIGHTS).collect();
        let positions = tracks.iter().flat_map(|track| &track.positions);
        let magnitude = positions.map(|position| position.abs().max_element()).reduce(f64::max)?;
        let flight = |track: &&Track| LoggedFlight {
            file: track.file,
            line: track.line,
            start: track.positions[0],
            times: track.times.iter().map(|time| time - track.times[0]).collect(),
            positions: track.positions.iter().map(|position| *position - track.positions[0]).collect(),
        };
        Some(Self { flights: tracks.iter().map(flight).collect(), magnitude })
    }

    pub(super) fn thinned(mut self) -> Self {
        for flight in &mut self.flights {
            flight.times = thinned(&flight.times, MAX_SAMPLES).collect();
            flight.positions = thinned(&flight.positions, MAX_SAMPLES).collect();
        }
        self
    }

    /// The same samples, if each flight's first was taken this long after its launch.
    pub(super) fn delayed(mut self, seconds: f64) -> Self {
        self.flights.iter_mut().flat_map(|flight| &mut flight.times).for_each(|time| *time += seconds);
        self
    }

    pub fn samples(&self) -> usize {
        self.flights.iter().map(|flight| flight.times.len()).sum()
    }

    /// The longest flight's.
    pub fn duration(&self) -> f64 {
        self.flights.iter().map(LoggedFlight::duration).fold(0.0, f64::max)
    }

    /// The farthest that any flight gets from its launch.
    pub fn reach(&self) -> f64 {
        let positions = self.flights.iter().flat_map(|flight| &flight.positions);
        positions.map(|position| position.length()).fold(0.0, f64::max)
    }

    pub fn top_speed(&self) -> f64 {
        self.flights.iter().flat_map(LoggedFlight::velocities).map(DVec3::length).fold(0.0, f64::max)
    }
}

/// At most `most` of them, evenly spread, with the first and the last.
fn thinned<T: Copy>(items: &[T], most: usize) -> impl Iterator<Item = T> {
    let count = items.len().min(most);
    (0..count).map(move |index| items[index * (items.len() - 1) / (count - 1).max(1)])
}
