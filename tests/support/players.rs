//! Players' movement, as samples and as files.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};

use glam::DVec3;
use serde_json::{Value, json};

use super::random::Random;

/// It has `patrol-v1.model`, which was trained on [`patrol`].
pub const MODELS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../data");

pub type Samples = Vec<(f64, DVec3)>;

/// The corners of a patrol, with z up, and the speed along it.
const CORNERS: [[f64; 3]; 6] =
    [[0.0, 0.0, 0.0], [9.0, 0.0, 0.0], [9.0, 4.0, 1.0], [3.0, 4.0, 1.0], [3.0, 11.0, 0.0], [0.0, 11.0, 0.0]];
const SPEED: f64 = 8.0;

/// Where a patrol is at `time`. Linear lead misses it at every corner.
pub fn patrol(time: f64) -> DVec3 {
    let corners = CORNERS.map(DVec3::from);
    let legs = (0..corners.len()).map(|leg| (corners[leg], corners[(leg + 1) % corners.len()]));
    let mut left = (SPEED * time).rem_euclid(legs.clone().map(|(from, to)| from.distance(to)).sum());
    for (from, to) in legs {
        if left <= from.distance(to) {
            return from.move_towards(to, left);
        }
        left -= from.distance(to);
    }
    corners[0]
}

/// About 20 a second, at uneven times, from `start` to `end` exactly.
pub fn sample(path: impl Fn(f64) -> DVec3, start: f64, end: f64, noise: f64, random: &mut Random) -> Samples {
    let (mut samples, mut time) = (Vec::new(), end);
    while time >= start {
        samples.push((time, path(time) + random.direction() * noise));
        time -= random.uniform(0.03, 0.07);
    }
    samples.reverse();
    samples
}

/// Between samples, it moves in a straight line.
pub fn position(track: &Samples, time: f64) -> DVec3 {
    let next = track.partition_point(|sample| sample.0 < time).clamp(1, track.len() - 1);
    let (before, after) = (track[next - 1], track[next]);
    before.1.lerp(after.1, ((time - before.0) / (after.0 - before.0)).min(1.0))
}

/// A `History` with z up.
pub fn history(samples: &[(f64, DVec3)]) -> Value {
    let times: Vec<_> = samples.iter().map(|sample| sample.0).collect();
    let positions: Vec<_> = samples.iter().flat_map(|sample| sample.1.to_array()).collect();
    json!({"up": {"z": 1}, "times": times, "positions": positions})
}

/// Rows of track, t, x, y and z, for patrols of `seconds` each.
pub fn patrol_rows(tracks: u32, seconds: f64, seed: u64) -> Vec<[String; 5]> {
    let random = &mut Random::new(seed);
    let mut rows = Vec::new();
    for track in 0..tracks {
        let phase = random.uniform(0.0, 100.0);
        for (time, place) in sample(|time| patrol(time + phase), 0.0, seconds, 0.01, random) {
            let [t, x, y, z] = [time, place.x, place.y, place.z].map(|number| format!("{number:.3}"));
            rows.push([track.to_string(), t, x, y, z]);
        }
    }
    rows
}

pub fn csv(rows: &[[String; 5]]) -> String {
    rows.iter().fold("track,t,x,y,z\n".to_owned(), |text, row| text + &row.join(",") + "\n")
}

/// From a gzipped file with the columns `track,t,x,y,z`.
pub fn read_tracks(path: &str) -> BTreeMap<String, Samples> {
    let mut tracks = BTreeMap::<String, Samples>::new();
    for line in
        BufReader::new(flate2::read::GzDecoder::new(std::fs::File::open(path).unwrap())).lines().skip(1)
    {
        let line = line.unwrap();
        let (name, numbers) = line.split_once(',').unwrap();
        let numbers: Vec<f64> = numbers.split(',').map(|number| number.parse().unwrap()).collect();
        tracks.entry(name.to_owned()).or_default().push((numbers[0], DVec3::from_slice(&numbers[1..])));
    }
    tracks
}
