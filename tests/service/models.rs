//! `leadshot train` and `evaluate`, and model files.

use std::fs;
use std::path::Path;

use support::players::{csv, patrol_rows};

use crate::cli::run;

pub fn path(folder: &tempfile::TempDir, name: &str) -> String {
    folder.path().join(name).to_str().unwrap().to_owned()
}

/// The percentage in the first line of a report that starts with `aim`.
pub fn rate(report: &str, aim: &str) -> f64 {
    let line = report.lines().find_map(|line| line.strip_prefix(aim)).unwrap();
    line.split('%').next().unwrap().trim().parse().unwrap()
}

#[test]
fn a_model_learns_a_route_in_any_unit_and_with_any_axis_up() {
    let rates = [(1.0, "z"), (100.0, "y")].map(|(metre, up)| {
        let folder = tempfile::tempdir().unwrap();
        for (name, seed) in [("train.csv", 0), ("test.csv", 1)] {
            let mut rows = patrol_rows(20, 5.0, seed);
            for [_, _, x, y, z] in &mut rows {
                let [east, north, height] = [&x, &y, &z].map(|text| metre * text.parse::<f64>().unwrap());
                [*x, *y, *z] = if up == "z" { [east, north, height] } else { [east, height, -north] }
                    .map(|n| n.to_string());
            }
            fs::write(path(&folder, name), csv(&rows)).unwrap();
        }
        let (model, speed, radius) =
            (path(&folder, "new/a.model"), (30.0 * metre).to_string(), (0.5 * metre).to_string());
        let weapon = ["--speed", &speed, "--radius", &radius];
        let trained = run(
            &[&["train", "--up", up, "--out", &model, &path(&folder, "train.csv")], &weapon[..]].concat(),
            b"",
        );
        assert!(trained.unwrap().contains("History, model"));
        assert_eq!(fs::read_dir(path(&folder, "new")).unwrap().count(), 1);
        let report =
            run(&[&["evaluate", "--model", &model, &path(&folder, "test.csv")], &weapon[..]].concat(), b"")
                .unwrap();
        assert!(report.contains("0.9-1.0 s") && report.contains('█'), "{report}");
        (rate(&report, "Linear, 0.1 s "), rate(&report, "History, model"))
    });
    assert!(rates[0].0 < 50.0 && rates[0].1 > 90.0, "{rates:?}");
    assert!(rates[0].0 == rates[1].0 && (rates[0].1 - rates[1].1).abs() < 4.0, "{rates:?}");
}

#[test]
fn a_truncated_foreign_damaged_or_newer_model_is_refused_by_name() {
    let good = fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/patrol-v1.model")).unwrap();
    let changed = |index: usize| [&good[..index], &[good[index] ^ 2], &good[index + 1..]].concat();
    for (bytes, words) in [
        (Vec::new(), "truncated"),
        (good[..20].to_vec(), "truncated"),
        (good[..good.len() - 1].to_vec(), "truncated"),
        (b"track,t,x,y,z".to_vec(), "not a leadshot model"),
        (changed(5000), "checksum"),
        ([&good[..], b"\n"].concat(), "checksum"),
        (changed(16), "format version 3"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        fs::write(path(&folder, "bad.model"), bytes).unwrap();
        let error = run(&["serve", "--listen=127.0.0.1:0", "--models", &path(&folder, "")], b"").unwrap_err();
        assert!(error.contains("bad.model") && error.contains(words), "{error}");
    }
}

#[test]
fn training_that_cannot_work_says_why_and_keeps_the_old_model() {
    let folder = tempfile::tempdir().unwrap();
    let (tracks, model) = (path(&folder, "tracks.csv"), path(&folder, "a.model"));
    fs::write(&model, "old").unwrap();
    for (text, out, words) in [
        (csv(&patrol_rows(2, 1.0, 0)), &model, "too little"),
        ("track,t,x,y\n0,0,1,1\n0,0.1,1,1".to_owned(), &model, "nothing in the tracks moves"),
        (csv(&patrol_rows(9, 9.0, 0)), &tracks, "must end in .model"),
    ] {
        fs::write(&tracks, text).unwrap();
        let error = run(&["train", "--up", "-y", "--out", out, &tracks], b"").unwrap_err();
        assert!(error.contains("tracks.csv") && error.contains(words), "{error}");
    }
    assert_eq!(fs::read(&model).unwrap(), b"old");
}
