//! `leadshot train`.

use std::path::{Path, PathBuf};

use glam::DVec3;
use indicatif::{ProgressBar, ProgressStyle};
use leadshot_engine::formats::models::EXTENSION;
use leadshot_fit::training::{self, Comparison};

use super::output::{Failure, print};
use super::recordings::{Recordings, axis};
use super::report;
use crate::files::models;

const PROGRESS_STEPS: f64 = 10_000.0;

#[derive(clap::Args)]
pub struct Train {
    /// The axis that points up, such as z or -y
    #[arg(long, value_name = "AXIS", value_parser = axis, allow_hyphen_values = true)]
    up: DVec3,

    /// The file to write. Requests ask for the model by NAME
    #[arg(long, value_name = "NAME.model")]
    out: PathBuf,

    #[command(flatten)]
    recordings: Recordings,
}

impl Train {
    pub fn run(self) -> Result<(), Failure> {
        let cannot_write = |cause: &dyn std::fmt::Display| format!("{} (--out): {cause}", self.out.display());
        if !self.out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(EXTENSION)) {
            return Err(cannot_write(&"its name must end in .model"));
        }
        let (tracks, frame, weapon) = self.recordings.read(self.up)?;
        // Now, and not after a minute's work.
        std::fs::create_dir_all(self.out.parent().unwrap_or(Path::new("")))
            .map_err(|error| cannot_write(&error))?;

        let style =
            ProgressStyle::with_template("Training {wide_bar} {percent:>3}% {elapsed}").expect("it is valid");
        let bar = ProgressBar::new(PROGRESS_STEPS as u64).with_style(style);
        let training =
            training::train(&tracks, frame, weapon, &|share| bar.inc((share * PROGRESS_STEPS) as u64));
        bar.finish_and_clear();
        let too_few = "too little to learn from and hold some back: give half a minute or more, in tracks of over 4 seconds";
        let training = training.ok_or_else(|| self.recordings.files.complaint(too_few))?;
        models::write(&self.out, &training.model).map_err(|error| cannot_write(&error))?;

        let place = if training.model.neighbour_index.is_some() {
            "helps, so the model is for these levels"
        } else {
            "does not help, and is not used"
        };
        let comparison = Comparison::new(&training.held_back, weapon, Some(training.validated));
        print(&format!(
            "Learnt from {:.0} seconds in {} tracks. Position on the level {place}.\n\nOn the fifth that was held back at first:\n{}\nWrote {}",
            training::seconds(&tracks),
            tracks.len(),
            report::rates(&comparison, weapon),
            self.out.display()
        ))
    }
}
