//! `serve --record-tracks`.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;
use support::server::{Server, eventually};
use support::world::Ticker;
use support::world::World;
use support::{players, valid, xyz};

use crate::cli::run;

fn serve(folder: &Path, flags: &[&str]) -> Server {
    Server::with(
        &[&["--admin-listen=127.0.0.1:0", "--record-tracks", folder.to_str().unwrap()], flags].concat(),
    )
}

/// One life of 200 samples, whose clock starts again at zero, and a shot that must be answered.
fn play(world: &mut World, phase: f64) {
    let seen = (0..200).map(|step| f64::from(step) * 0.05).map(|time| {
        json!({"track": "../escape,\"\n", "learn_as": "../escape", "time": time, "position": xyz(players::patrol(time + phase))})
    });
    let tick = world.tick(json!({"forget": ["../escape,\"\n"], "observations": seen.collect::<Vec<_>>(), "requests": [valid()]}));
    assert!(tick.errors.is_empty() && tick.verdicts() == ["hit"]);
}

fn files(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()).collect()
}

#[cfg(unix)]
#[test]
fn every_life_is_a_track_that_evaluate_reads_and_no_name_is_kept() {
    let parent = tempfile::tempdir().unwrap();
    let folder = parent.path().join("new");
    let mut server = serve(&folder, &[]);
    let mut worlds = ["one", "two"].map(|name| World::new(server.channel(), name));
    (0..20).for_each(|life| play(&mut worlds[life % 2], life as f64 * 0.37));
    drop(worlds);
    server.terminate();
    server.wait();

    let [file] = &files(&folder)[..] else { panic!("{:?}", files(&folder)) };
    let text = fs::read_to_string(file).unwrap();
    assert!(text.lines().count() == 4001 && !text.contains("escape") && files(parent.path()) == [folder]);
    let report = run(&["evaluate", "--up=z", file.to_str().unwrap()], b"").unwrap();
    assert!(report.starts_with("240 shots"), "{report}");
    let [linear, learnt] =
        ["Linear, 0.1 s ", "  in the second half"].map(|aim| crate::models::rate(&report, aim));
    assert!(learnt > 90.0 && linear < 60.0, "{report}");
}

#[test]
fn at_the_limit_samples_are_lost_until_files_are_moved_away() {
    let folder = tempfile::tempdir().unwrap();
    let server = serve(folder.path(), &["--max-recorded-bytes=25000"]);
    let mut world = World::new(server.channel(), "limited");
    let counts = || ["recorded", "unrecorded"].map(|kind| server.metric(&format!("{kind}_samples_total")));
    for life in 1..=5 {
        play(&mut world, 0.0);
        eventually(|| counts().iter().sum::<f64>() == f64::from(200 * life));
    }
    let [recorded, lost] = counts();
    assert!(recorded > 0.0 && lost > 0.0 && server.log().matches("--max-recorded-bytes").count() == 1);
    assert!(files(folder.path()).iter().map(|file| file.metadata().unwrap().len()).sum::<u64>() <= 25_000);

    files(folder.path()).iter().for_each(|file| fs::remove_file(file).unwrap());
    play(&mut world, 0.0);
    eventually(|| counts()[0] > recorded);
}

#[test]
fn a_folder_that_cannot_be_written_stops_the_start_and_later_loses_only_samples() {
    let parent = tempfile::tempdir().unwrap();
    let folder = parent.path().join("tracks");
    let server = serve(&folder, &[]);
    fs::remove_dir(&folder).and_then(|()| fs::write(&folder, "")).unwrap();
    play(&mut World::new(server.channel(), "unwritable"), 0.0);
    eventually(|| server.metric("unrecorded_samples_total") == 200.0);
    assert!(
        run(&["serve", "--record-tracks", folder.to_str().unwrap()], b"")
            .unwrap_err()
            .contains("(--record-tracks)")
    );
}
