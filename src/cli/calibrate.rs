//! `leadshot calibrate`.

use leadshot_engine::proto::ProjectileSpec;
use leadshot_fit::calibration::{Known, Log, MAX_DURATION, MIN_SAMPLES, Rule, Verdict, calibrate};
use leadshot_fit::tracks::Splitting;
use prost::Message;

use super::calibration_report as report;
use super::output::{Failure, note, print_json};
use super::track_files::TrackFiles;
use crate::flags;

#[derive(clap::Args)]
pub struct Calibrate {
    /// The muzzle speed, if you know it [default: fitted]
    #[arg(long, value_parser = flags::positive)]
    speed: Option<f64>,

    /// The game's tick, if you know it [default: found from the samples]
    #[arg(long, value_name = "SECONDS", value_parser = flags::positive)]
    tick: Option<f64>,

    /// The engine or the loop's order, if you know it, such as JOLT or GRAVITY_DRAG_MOVE [default: fitted]
    #[arg(long, value_name = "NAME", value_parser = rule)]
    rule: Option<&'static str>,

    /// How long after its launch each flight's first row was logged [default: 0, unless the flights show more]
    #[arg(long, value_name = "SECONDS", value_parser = flags::non_negative)]
    start: Option<f64>,

    /// The worst miss that counts as a fit [default: what the samples' noise explains]
    #[arg(long, value_name = "DISTANCE", value_parser = flags::positive)]
    tolerance: Option<f64>,

    #[command(flatten)]
    files: TrackFiles,
}

fn rule(text: &str) -> Result<&'static str, String> {
    let names = Rule::names();
    let known = names.iter().find(|name| name.eq_ignore_ascii_case(text));
    known.copied().ok_or_else(|| format!("expected one of {}", names.join(", ")))
}

impl Calibrate {
    pub fn run(self) -> Result<(), Failure> {
        let known = Known {
            speed: self.speed,
            tick: self.tick,
            tolerance: self.tolerance,
            start: self.start,
            rule: self.rule,
        };
        let calibration = calibrate(&self.read()?, known)
            .ok_or_else(|| self.files.complaint("the speeds are beyond what a request can hold"))?;
        match &calibration.verdict {
            Verdict::Fits(spec, rivals) => {
                note(&report::fit(&calibration, spec, rivals));
                print_json::<ProjectileSpec>(&spec.encode_to_vec())
            }
            Verdict::Undecided(doubt) => Err(report::undecided(doubt)),
            Verdict::UnequalSpeeds(..) | Verdict::NoFit => Err(report::no_fit(&calibration, &self.files)),
        }
    }

    fn read(&self) -> Result<Log, Failure> {
        // A flight's later part is no launch, so a hole in a track must not split it.
        let (tracks, gaps) = self.files.read(Splitting::Never)?;
        gaps.inspect(|gaps| note(gaps));
        if let Some(track) = tracks.iter().find(|track| track.trail().duration() > MAX_DURATION) {
            return Err(format!(
                "{}: this track lasts over {MAX_DURATION} seconds: give each shot a track of its own (--track-column)",
                self.files.place(track.file, track.line)
            ));
        }
        let need = format!("a flight must move, and have {MIN_SAMPLES} samples or more");
        let unusable: Vec<_> = tracks.iter().filter(|track| !Log::can_use(track)).collect();
        let first = unusable.first().map(|track| self.files.place(track.file, track.line));
        match (Log::new(&tracks), first) {
            (Some(log), None) => Ok(log),
            (Some(log), Some(first)) => {
                note(&format!("{first}: {need}. Tracks left out: {}.", unusable.len()));
                Ok(log)
            }
            (None, Some(first)) => Err(format!("{first}: {need}")),
            (None, None) => Err(self.files.complaint(&need)),
        }
    }
}
