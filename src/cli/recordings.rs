//! The arguments that `train` and `evaluate` share.

use glam::DVec3;
use leadshot_aim::model::LevelFrame;
use leadshot_fit::tracks::{Splitting, Track};
use leadshot_fit::training;
use leadshot_fit::training::trials::Weapon;

use super::output::{Failure, print};
use super::track_files::TrackFiles;
use crate::flags;

#[derive(clap::Args)]
pub struct Recordings {
    /// The projectile speed to measure at [default: 4 times the players' typical speed]
    #[arg(long, value_parser = flags::positive)]
    speed: Option<f64>,

    /// The distance that counts as a hit [default: what a typical player covers in 0.1 s]
    #[arg(long, value_parser = flags::positive)]
    radius: Option<f64>,

    #[command(flatten)]
    pub files: TrackFiles,
}

impl Recordings {
    pub fn read(&self, up: DVec3) -> Result<(Vec<Track>, LevelFrame, Weapon), Failure> {
        let (tracks, gaps) = self.files.read(Splitting::AtGapsAndTeleports)?;
        gaps.as_deref().map(print).transpose()?;
        let frame = training::frame(&tracks, up)
            .ok_or_else(|| self.files.complaint("nothing in the tracks moves"))?;
        let weapon = Weapon {
            speed: self.speed.unwrap_or(4.0 * frame.speed),
            radius: self.radius.unwrap_or(0.1 * frame.speed),
            up,
        };
        Ok((tracks, frame, weapon))
    }
}

pub fn axis(text: &str) -> Result<DVec3, String> {
    let (sign, name) =
        text.strip_prefix('-').map_or((1.0, text.trim_start_matches('+')), |name| (-1.0, name));
    let index = ["x", "y", "z"].iter().position(|axis| axis.eq_ignore_ascii_case(name));
    index
        .map(|index| DVec3::AXES[index] * sign + 0.0)
        .ok_or_else(|| "expected x, y or z, or one of them with a minus".to_owned())
}
