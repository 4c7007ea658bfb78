//! Fits the forecasts' built-in numbers. `evals/recordings.sh --fit` prepares the recordings.
//!
//! `cargo bench --features benchmarks --bench fit_constants -- FOLDER SPEED RADIUS...`

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let game = |[folder, speed, radius]: &[String; 3]| {
        (folder.into(), speed.parse().unwrap(), radius.parse().unwrap())
    };
    let games: Vec<_> = arguments.as_chunks().0.iter().map(game).collect();
    assert!(!games.is_empty(), "give a folder, a speed and a radius for each game");
    print!("{}", leadshot::benchmarks::fit_constants(&games));
}
