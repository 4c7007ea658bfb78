//! Cuts tracks into the moments that a network learns from, and holds some back.

use std::sync::Arc;

use glam::{DVec3, Vec3A};
use leadshot_aim::Rng;
use leadshot_aim::model::component::{LEGS, leg_times};
use leadshot_aim::model::neighbour_index::{self, Neighbour, NeighbourIndex};
use leadshot_aim::model::{LevelFrame, inputs};

use super::trials;
use crate::tracks::Track;

/// Seconds between moments, at least. Closer ones teach nothing new.
const SPACING: f64 = 0.03;
/// Moments are spread further apart to keep under this many, which bounds memory and time.
const MAX_EXAMPLES: f64 = 200_000.0;
/// The most points of track that a model holds: 33 hours, in 24 MB.
const MAX_POINTS: usize = 2_000_000;
/// Seconds. A moment's neighbours are not this near to it in its own track, as they will not be in play.
const OWN_PAST: f32 = 30.0;
/// Seconds. A moment is left out if this much of its future is on the other side of the split.
const GUARD: f64 = 1.2;

pub struct Example {
    /// With the place, and not normalised.
    pub inputs: Vec<f32>,
    pub ground_speed: f32,
    /// A time on each leg and where the target then was, for as long as its track lasts.
    pub future: Vec<(f32, Vec3A)>,
}

/// Holds back every fifth block of time. Players who were on the field together are held back
/// together, since one's movement gives away the other's.
#[derive(Clone, Copy)]
pub struct Split {
    block: f64,
    /// Shifts the blocks by track instead of by file, for when all the tracks are short and start together.
    by_track: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Learning,
    HeldBack,
}

impl Split {
    pub fn of(tracks: &[Track]) -> Self {
        let block = (seconds(tracks) / 10.0).min(12.0);
        let holds_back_enough = |split: &Self| {
            let sides =
                tracks.iter().flat_map(|track| trials::shot_times(track).map(|time| split.side(track, time)));
            let held_back = sides.clone().filter(|&side| side == Some(Side::HeldBack)).count();
            (0.08..0.35).contains(&(held_back as f64 / sides.count() as f64))
        };
        let splits = [(block, false), (block, true), (f64::INFINITY, true)]
            .map(|(block, by_track)| Self { block, by_track });
        splits.into_iter().find(holds_back_enough).unwrap_or(splits[1])
    }

    fn side_at(self, track: &Track, time: f64) -> Side {
        let shift = if self.by_track { track.place } else { 2 * track.file };
        let block = (time / self.block).floor() + shift as f64;
        if block.rem_euclid(5.0) == 2.0 { Side::HeldBack } else { Side::Learning }
    }

    /// `None` at a border.
    pub fn side(self, track: &Track, time: f64) -> Option<Side> {
        Some(self.side_at(track, time)).filter(|&side| side == self.side_at(track, time + GUARD))
    }
}

pub fn seconds(tracks: &[Track]) -> f64 {
    tracks.iter().map(|track| track.trail().duration()).sum()
}

/// `None` if nothing moves.
pub fn frame(tracks: &[Track], up: DVec3) -> Option<LevelFrame> {
    let samples = || {
        tracks
            .iter()
            .flat_map(|track| track.times.iter().zip(&track.positions).map(move |sample| (track, sample)))
    };
    let count = samples().count() as f64;
    // From the first position, so that an axis along which nothing moves has no spread at all.
    let first = *tracks.first()?.positions.first()?;
    let centre = first + samples().map(|(_, (_, &position))| position - first).sum::<DVec3>() / count;
    let variance = samples().map(|(_, (_, &position))| (position - centre).powf(2.0)).sum::<DVec3>() / count;
    let squares = samples().map(|(track, (&time, _))| track.trail().velocity(time, 0.2).length_squared());
    let speed = (squares.sum::<f64>() / count).sqrt();
    (speed > 1e-9).then(|| LevelFrame {
        up,
        centre,
        spread: variance.map(f64::sqrt),
        speed,
        spacing: seconds(tracks) / count,
    })
}

/// Tracks to look neighbours up in, and where each one's points lie among them.
pub struct Library<'a> {
    tracks: &'a [Track],
    frame: LevelFrame,
    pub neighbour_index: Arc<NeighbourIndex>,
    /// Each point's track and time, in order.
    sources: Vec<(usize, f64)>,
}

impl<'a> Library<'a> {
    /// With a `split`, it leaves out what is held back.
    pub fn new(tracks: &'a [Track], frame: LevelFrame, split: Option<Split>) -> Self {
        let (mut points, mut ends, mut sources) = (Vec::new(), Vec::new(), Vec::new());
        for (number, track) in tracks.iter().enumerate() {
            let times = (0..).map(|step| track.times[0] + f64::from(neighbour_index::STEP) * f64::from(step));
            for time in times.take_while(|&time| time <= track.trail().now()).take(MAX_POINTS - points.len())
            {
                if split.is_some_and(|split| split.side_at(track, time) == Side::HeldBack) {
                    ends.push(points.len() as u32);
                } else {
                    points.push(frame.locate(track.trail().at(time)));
                    sources.push((number, time));
                }
            }
            ends.push(points.len() as u32);
        }
        ends.dedup();
        Self { tracks, frame, neighbour_index: Arc::new(NeighbourIndex::new(points, ends)), sources }
    }

    /// The track's number and the sample's, for moments about `SPACING` apart.
    pub fn moments(&self, keep: impl Fn(&Track, f64) -> bool) -> Vec<(usize, usize)> {
        let spacing = SPACING.max(seconds(self.tracks) / MAX_EXAMPLES);
        let mut moments = Vec::new();
        for (number, track) in self.tracks.iter().enumerate() {
            let mut due = track.times[0];
            for (index, &time) in track.times.iter().enumerate().skip(1) {
                if time >= due && time + 0.3 < track.trail().now() && keep(track, time) {
                    moments.push((number, index));
                    due = time + spacing;
                }
            }
        }
        moments
    }

    pub fn example(&self, (number, index): (usize, usize)) -> (Example, Vec<Neighbour>) {
        let whole = self.tracks[number].trail();
        let past = whole.until(index);
        let (now, local_frame) = (past.now(), self.frame.local_frame(past));
        let point_at = |time: f64| self.sources.partition_point(|&source| source < (number, time)) as u32;
        let own = point_at(now - f64::from(OWN_PAST))..point_at(now + f64::from(OWN_PAST));
        let neighbours = self.neighbour_index.neighbours(&self.frame, past, &local_frame, own);
        let mut inputs = inputs::of_movement(past, &local_frame);
        inputs::add_place(&mut inputs, &local_frame, &neighbours);

        // At any time on a leg, and not at its end, so that a component has to be one coherent path.
        let mut rng = Rng::new((number as u64) << 32 | index as u64);
        let times = (0..LEGS).map(leg_times).map(|(start, length)| start + length * rng.uniform() as f32);
        let moved =
            |time: f32| (local_frame.from_game * (whole.at(now + f64::from(time)) - past.here())).as_vec3a();
        let future =
            times.take_while(|&time| now + f64::from(time) <= whole.now()).map(|time| (time, moved(time)));
        (Example { inputs, ground_speed: local_frame.ground_speed(), future: future.collect() }, neighbours)
    }
}

/// The mean and the spread of each input, over the examples and their mirror images.
pub fn norms(examples: &[Example]) -> Vec<(f32, f32)> {
    let norm = |input: usize| {
        let values = || examples.iter().map(|example| f64::from(example.inputs[input]));
        let mean = if input % 3 == 1 { 0.0 } else { values().sum::<f64>() / examples.len() as f64 };
        let variance = values().map(|value| (value - mean).powi(2)).sum::<f64>() / examples.len() as f64;
        (mean as f32, variance.sqrt().max(0.01) as f32)
    };
    (0..inputs::WITH_PLACE).map(norm).collect()
}
