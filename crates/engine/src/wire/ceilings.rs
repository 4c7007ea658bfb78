//! The most that a request may ask for.

use std::fmt::Display;

use serde_json::Map;

use super::error::{Error, Reason};
use super::refusal::Refusal;

/// Whoever runs the engine sets these. Each has the server's flag of the same name, which errors quote.
#[derive(Clone, Debug, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Ceilings {
    /// The highest limits.max_iterations.
    pub max_iterations: u32,
    /// The highest limits.max_time.
    pub max_time: f64,
    /// The highest limits.tolerance.
    pub max_tolerance: f64,
    /// The highest limits.step.
    pub max_step: f64,
    /// The highest path_points.
    pub max_path_points: u32,
    /// The most requests in a batch or a tick, and the most observations, fired shots or tracks to forget.
    pub max_batch_items: u32,
    /// The most shots in a volley.
    pub max_volley_shots: u32,
    /// The most obstacles in one set of surroundings or one world, and the most ids in a list of them.
    pub max_obstacles: u32,
    /// The most memory for the meshes, heightfields and voxels of one set of surroundings or one tick.
    pub max_shape_bytes: u32,
    /// The most waypoints in a request, over all its candidates.
    pub max_waypoints: u32,
    /// The most hitboxes of one target.
    pub max_hitboxes: u32,
    /// The most candidates in a SelectTarget or AssignTargets call, and the most gunners.
    pub max_candidates: u32,
    /// The most pairs of a gunner and a candidate in its range, in one AssignTargets call.
    pub max_pairs: u32,
    /// The most tracks that one world remembers.
    pub max_tracks: u32,
    /// The most samples that a world keeps of one track, however many its last 10 seconds have.
    pub max_track_samples: u32,
    /// The most names that one world learns. The one that has been out of use longest makes way.
    pub max_learnt_names: u32,
    /// The memory that one world's learnt names share. The oldest moments make way.
    pub max_learnt_bytes: u32,
    /// The largest request message, in bytes.
    pub max_message_bytes: usize,
    /// The largest response message, in bytes.
    pub max_response_bytes: usize,
    /// The most work in answering one call, or the shots of one tick. The default is about ten seconds of one core.
    pub max_work: u64,
    /// The most named worlds that may be open at once.
    pub max_worlds: usize,
    /// The most memory for one named world.
    pub max_world_bytes: usize,
}

impl Default for Ceilings {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl Ceilings {
    /// The server's, when it is given no flags.
    pub const DEFAULT: Self = Self {
        max_iterations: 1_000_000,
        max_time: 3600.0,
        max_tolerance: 1e6,
        max_step: 3600.0,
        max_path_points: 10_000,
        max_batch_items: 20_000,
        max_volley_shots: 100_000,
        max_obstacles: 10_000,
        max_shape_bytes: 64 << 20,
        max_waypoints: 50_000,
        max_hitboxes: 64,
        max_candidates: 10_000,
        max_pairs: 500_000,
        max_tracks: 1000,
        max_track_samples: 1500,
        max_learnt_names: 128,
        max_learnt_bytes: 24 << 20,
        max_message_bytes: 8 << 20,
        max_response_bytes: 32 << 20,
        max_work: 400_000_000,
        max_worlds: 1000,
        max_world_bytes: 64 << 20,
    };

    /// From an object such as `{"max_work": 1000000}`. Those that it leaves out are the defaults.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        let refuse = |cause: &dyn Display| Reason::InvalidValue.error(format!("ceilings: {cause}"));
        // As a map first, since serde would also take a list, in the order of the fields.
        let mut object: Map<_, _> = serde_json::from_str(text).map_err(|cause| refuse(&cause))?;
        // Many languages write a million as 1e6 or 1000000.0, which serde takes for no count.
        for value in object.values_mut().filter(|value| value.is_f64()) {
            if let Some(whole) = value.as_f64().filter(|&number| number == number as u64 as f64) {
                *value = (whole as u64).into();
            }
        }
        serde_path_to_error::deserialize(object).map_err(|cause| refuse(&cause))
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let must_be_positive = [
            ("max_iterations", self.max_iterations.into()),
            ("max_time", self.max_time),
            ("max_tolerance", self.max_tolerance),
            ("max_step", self.max_step),
            ("max_track_samples", self.max_track_samples.into()),
        ];
        match must_be_positive.iter().find(|(_, value)| value.is_nan() || *value <= 0.0) {
            Some((name, _)) => Err(Reason::InvalidValue.error(format!("ceilings: {name} must be above 0"))),
            None => Ok(()),
        }
    }

    /// Holds a request's length to `max_message_bytes`.
    #[doc(hidden)]
    pub fn check_request(&self, bytes: usize) -> Result<(), Error> {
        let most = self.max_message_bytes;
        if bytes > most {
            return Err(Reason::TooLarge.error(format!(
                "the message has {bytes} bytes, and the limit is {most} (--max-message-bytes)"
            )));
        }
        Ok(())
    }

    /// Holds a response's length to `max_response_bytes`.
    #[doc(hidden)]
    pub fn check_response(&self, bytes: usize) -> Result<(), Error> {
        let most = self.max_response_bytes;
        if bytes > most {
            return Err(Reason::TooLarge.error(format!(
                "the response would be over the limit of {most} bytes (--max-response-bytes)"
            )));
        }
        Ok(())
    }

    /// For a call that has used up `max_work`.
    #[doc(hidden)]
    pub fn too_much_work(&self) -> Error {
        let most = self.max_work;
        Reason::TooLarge
            .error(format!("the call takes more work than the limit of {most} units (--max-work)"))
    }
}

/// `value`, unless it is above the ceiling that `flag` sets.
pub fn at_most<T: PartialOrd + Display>(value: T, field: &str, ceiling: T, flag: &str) -> Result<T, Refusal> {
    if value > ceiling {
        let complaint = format_args!("is {value}, above the ceiling of {ceiling} ({flag})");
        return Err(Refusal::new(Reason::AboveCeiling, field, complaint));
    }
    Ok(value)
}

pub fn too_many(field: &str, ceiling: u32, flag: &str) -> Refusal {
    Refusal::new(
        Reason::AboveCeiling,
        field,
        format_args!("has more elements than the ceiling of {ceiling} ({flag})"),
    )
}
