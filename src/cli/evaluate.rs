//! `leadshot evaluate`.

use std::path::PathBuf;
use std::sync::Arc;

use glam::DVec3;
use leadshot_fit::training::{Comparison, trials};

use super::output::{Failure, print};
use super::recordings::{Recordings, axis};
use super::report;
use crate::files::models;

#[derive(clap::Args)]
pub struct Evaluate {
    /// The axis that points up, such as z or -y [default: the model's]
    #[arg(long, value_name = "AXIS", value_parser = axis, allow_hyphen_values = true, required_unless_present = "model")]
    up: Option<DVec3>,

    /// A model to compare, trained on other recordings than these
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,

    /// Decides where the shooters stand
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    #[command(flatten)]
    recordings: Recordings,
}

impl Evaluate {
    pub fn run(self) -> Result<(), Failure> {
        let model = self.model.as_deref().map(models::read).transpose()?.map(Arc::new);
        let up = match (self.up, model.as_ref().map(|model| model.up())) {
            (Some(given), Some(trained)) if given != trained => {
                return Err(format!("--up: the model was trained with {trained}"));
            }
            (given, trained) => given.or(trained).expect("one of them is required"),
        };
        let (tracks, _, weapon) = self.recordings.read(up)?;
        let trials = trials::trials(&tracks, weapon, self.seed);
        if trials.is_empty() {
            return Err(self.recordings.files.complaint("no track lasts the 4 seconds that a shot needs"));
        }
        let comparison = Comparison::new(&trials, weapon, model).with_learning(&tracks, weapon);
        print(
            [report::rates(&comparison, weapon), report::plot(&comparison), report::calibration(&comparison)]
                .join("\n")
                .trim_end(),
        )
    }
}
