//! Cuts a player's samples at gaps and teleports.

use leadshot_aim::track::teleports::{self, quantile};

use super::rows::Row;
use super::track::Track;

/// Seconds. A longer hole in a track could hide a turn, so the track ends there.
const GAP: f64 = 0.5;
/// A hole must also be this many usual steps, so that a sparse recording is not all holes.
const GAP_IN_STEPS: f64 = 4.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Splitting {
    AtGapsAndTeleports,
    Never,
}

pub fn split(file: usize, players: Vec<Vec<Row>>, splitting: Splitting) -> Result<Vec<Track>, String> {
    let steps = || players.iter().flat_map(|samples| samples.array_windows());
    let usual = quantile(steps().map(|[from, to]| to.time - from.time).collect(), 0.5);
    let usual = usual.ok_or("it has no track with two samples (--track-column)")?;
    if usual >= 1.0 {
        let line = steps().next().map_or(1, |[_, second]| second.line);
        return Err(format!(
            "line {line}: samples are about {usual} apart, and t must be in seconds, with several a second: give its counts a second with --time-rate"
        ));
    }

    let track = |samples: &[Row]| {
        let (times, positions) = samples.iter().map(|sample| (sample.time, sample.position)).unzip();
        Track { file, line: samples[0].line, place: 0, times, positions }
    };
    let speeds: Vec<_> =
        players.iter().map(|samples| teleports::speeds(track(samples).trail(), usual)).collect();
    let brisk = teleports::brisk_speed(&speeds.concat());
    let mut tracks = Vec::new();
    for (samples, speeds) in players.iter().zip(&speeds) {
        let ends_track = |step: usize| {
            samples[step + 1].time - samples[step].time > GAP.max(GAP_IN_STEPS * usual)
                || teleports::is_teleport(speeds, step, brisk)
        };
        let mut start = 0;
        for last in (0..speeds.len())
            .filter(|&step| splitting != Splitting::Never && ends_track(step))
            .chain([speeds.len()])
        {
            tracks.extend((last > start).then(|| track(&samples[start..=last])));
            start = last + 1;
        }
    }
    Ok(tracks)
}
