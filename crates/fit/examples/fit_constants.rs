//! Fits the forecasts' built-in numbers. `evals/recordings.sh --fit` prepares the recordings.
//!
//! `cargo run --release --example fit_constants -- FOLDER SPEED RADIUS...`
//!
//! Each game has a folder, with z-up tracks in `train/` and `test/`, and its weapon's speed and radius.

use std::path::{Path, PathBuf};

use glam::DVec3;
use leadshot_fit::tracks::{self, ColumnChoice, Splitting, Track};
use leadshot_fit::training::fitting::{self, Game};
use leadshot_fit::training::trials::Weapon;

fn read(folder: PathBuf) -> Vec<Track> {
    let mut paths: Vec<_> = std::fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()).collect();
    paths.sort();
    tracks::read(&paths, &ColumnChoice::default(), Splitting::AtGapsAndTeleports).unwrap().0
}

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let game = |[folder, speed, radius]: &[String; 3]| Game {
        train: read(Path::new(folder).join("train")),
        test: read(Path::new(folder).join("test")),
        weapon: Weapon { speed: speed.parse().unwrap(), radius: radius.parse().unwrap(), up: DVec3::Z },
    };
    let mut games: Vec<_> = arguments.as_chunks().0.iter().map(game).collect();
    assert!(!games.is_empty(), "give a folder, a speed and a radius for each game");
    games.iter().filter_map(fitting::calibration).for_each(|report| print!("{report}"));
    games.push(Game::dodgers());
    print!("{}", fitting::untrained(&games));
}
