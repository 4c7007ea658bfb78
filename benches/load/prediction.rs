//! What a prediction costs beside a closed-form shot, and how that grows with the training data.
//!
//! `TRACKS` names the files to train on and to take histories from, in metres with z up.

use serde_json::json;
use support::players::{self, Samples};
use support::server::leadshot;
use support::{message, xyz};

use crate::calls::{self, BATCH, shots};
use crate::h2load::race;
use crate::pinned_server;

const HISTORIES: usize = 200;
const SHARES: [usize; 3] = [16, 4, 1];

pub fn run() {
    let files = std::env::var("TRACKS").expect("set TRACKS to one or more gzipped track files");
    let tracks: Vec<Samples> =
        files.split_whitespace().flat_map(|file| players::read_tracks(file).into_values()).collect();
    let folder = tempfile::tempdir().unwrap();
    let sizes = SHARES.map(|share| {
        let numbered = tracks.iter().enumerate().step_by(share);
        let rows = numbered.flat_map(|(track, samples)| {
            samples.iter().map(move |&(time, place)| [track as f64, time, place.x, place.y, place.z])
        });
        let (rows, file) = (
            rows.map(|row| row.map(|number| number.to_string())).collect::<Vec<_>>(),
            folder.path().join("tracks.csv"),
        );
        std::fs::write(&file, players::csv(&rows)).unwrap();
        let model = folder.path().join(format!("{share}.model"));
        assert!(
            leadshot()
                .args(["train", "--up=z", "--out"])
                .args([model, file])
                .output()
                .unwrap()
                .status
                .success()
        );
        rows.len()
    });

    let server = pinned_server(&["--models", folder.path().to_str().unwrap()]);
    let long: Vec<_> =
        tracks.iter().filter(|samples| samples[samples.len() - 1].0 - samples[0].0 > 11.0).collect();
    let load = |model: &str| {
        let request = |index: usize| {
            let samples = long[index % long.len()];
            let end = samples
                .partition_point(|sample| sample.0 < samples[0].0 + 10.0 + index as f64 / HISTORIES as f64);
            let (now, here) = samples[end - 1];
            let mut history =
                players::history(&samples[samples.partition_point(|sample| sample.0 < now - 10.0)..end]);
            history["model"] = model.into();
            let (sin, cos) = (index as f64).sin_cos();
            let shooter = json!({"position": xyz(here + 20.0 * glam::DVec3::new(cos, sin, 0.1))});
            message(
                json!({"shooter": shooter, "target": {"history": history, "radius": 1}, "projectile": {"speed": 60}}),
            )
        };
        calls::batch(&server, (0..HISTORIES).map(request).collect())
    };
    let plain = calls::batch(&server, shots(BATCH, &json!({}), &json!({})));
    let [small, middling, large] = SHARES.map(|share| load(&share.to_string()));
    let [plain, rates @ ..] =
        race([&plain, &load(""), &small, &middling, &large].map(|load| (&server, load)));
    let item = 1e6 / plain / BATCH as f64;
    println!("\n| Shot | Time | Ratio |\n|---|---|---|\n| Closed form | {item:.2} µs | 1 |");
    let names =
        ["No model".to_owned()].into_iter().chain(sizes.map(|samples| format!("Model of {samples} samples")));
    for (name, time) in names.zip(rates.map(|rate| 1e6 / rate / HISTORIES as f64)) {
        println!("| {name} | {time:.0} µs | {:.0} |", time / item);
    }
}
