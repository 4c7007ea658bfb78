//! What a tick changes in its world. Each change is decoded apart, so that a bad one fails alone.

use std::hash::{DefaultHasher, Hash, Hasher};

use bytes::Bytes;
use glam::DVec3;
use leadshot_aim::learning::{FiredShot, Learner};
use prost::Message;

use super::ceilings::Ceilings;
use super::fields::Fields;
use super::proto::number::obstacle;
use super::refusal::Refusal;
use super::{check, element_limits, proto};
use crate::formats::memories;

/// In the order in which they are made.
pub struct Changes {
    pub obstacles: ObstacleChanges,
    pub tracks: TrackChanges,
    /// The names whose memories are wanted after those.
    pub save: Vec<String>,
}

pub struct ObstacleChanges {
    pub surroundings: Option<Result<proto::Surroundings, Refusal>>,
    pub removals: Vec<String>,
    pub puts: Vec<Put>,
    /// If either of those lists was cut short at its ceiling.
    pub excess: Option<Refusal>,
}

pub struct TrackChanges {
    pub fired: Vec<Result<Fired, Refusal>>,
    pub forget: Vec<String>,
    pub restore: Vec<Result<Restore, Refusal>>,
    pub observations: Vec<Result<Observation, Refusal>>,
    /// For each of those lists that was cut short at its ceiling.
    pub excess: Vec<Refusal>,
}

impl Changes {
    /// Tells a repeated tick from another, however each was encoded. `None` if there are none.
    pub fn digest(&self) -> Option<u64> {
        let Self { obstacles, tracks, .. } = self;
        let surroundings =
            obstacles.surroundings.as_ref().map(|given| given.as_ref().ok().map(Message::encode_to_vec));
        let bits = |position: DVec3, time| position.extend(time).to_array().map(f64::to_bits);
        let mut hasher = DefaultHasher::new();
        (surroundings, &obstacles.removals, &tracks.forget).hash(&mut hasher);
        for Put { id, obstacle } in &obstacles.puts {
            (id, obstacle.as_ref().ok().map(Message::encode_to_vec)).hash(&mut hasher);
        }
        for seen in tracks.observations.iter().flatten() {
            (&seen.track, &seen.learn_as, bits(seen.position, seen.time)).hash(&mut hasher);
        }
        tracks.restore.iter().flatten().for_each(|restore| restore.encoded.hash(&mut hasher));
        for Fired { track, shot, .. } in tracks.fired.iter().flatten() {
            (track, shot.hit, bits(shot.position, shot.time)).hash(&mut hasher);
        }
        let count = obstacles.removals.len()
            + obstacles.puts.len()
            + tracks.fired.len()
            + tracks.forget.len()
            + tracks.restore.len()
            + tracks.observations.len();
        (count > 0 || obstacles.surroundings.is_some()).then(|| hasher.finish())
    }
}

pub struct Put {
    /// Known even if the rest cannot be read.
    pub id: String,
    /// Paths in refusals start inside it.
    pub obstacle: Result<proto::Obstacle, Refusal>,
}

impl Put {
    pub(super) fn decode(bytes: &[u8], ceilings: &Ceilings) -> Self {
        let ids = Fields(bytes).flatten().filter(|&(number, _)| number == obstacle::ID);
        let id = ids.last().and_then(|(number, value)| value.bytes(number).ok()).unwrap_or_default();
        let mut decoded = proto::Obstacle::default();
        let checked = element_limits::decode(bytes, ceilings, &mut decoded)
            .and_then(|()| check::required(id.first(), "id"));
        Self { id: String::from_utf8_lossy(id).into_owned(), obstacle: checked.map(|_| decoded) }
    }
}

pub struct Observation {
    pub track: String,
    pub time: f64,
    pub position: DVec3,
    /// Empty if it is not given.
    pub learn_as: String,
    pub enemy: Option<DVec3>,
    pub velocity: Option<DVec3>,
}

impl Observation {
    /// Paths in refusals start inside the observation.
    pub(super) fn decode(bytes: &[u8], ceilings: &Ceilings) -> Result<Self, Refusal> {
        let mut seen = proto::Observation::default();
        element_limits::decode(bytes, ceilings, &mut seen)?;
        let proto::Observation { track, time, position, learn_as, enemy_position, velocity } = seen;
        let (time, position) = (check::number(time, "time")?, check::vector(position, "position")?);
        check::name(&learn_as, "learn_as")?;
        let enemy = check::optional_vector(enemy_position, "enemy_position")?;
        let velocity = check::optional_vector(velocity, "velocity")?;
        Ok(Self { track: name(track, "track")?, time, position, learn_as, enemy, velocity })
    }
}

pub struct Fired {
    pub track: String,
    pub shot: FiredShot,
    pub claim: Option<f64>,
}

impl Fired {
    /// Paths in refusals start inside the shot.
    pub(super) fn decode(bytes: &[u8], ceilings: &Ceilings) -> Result<Self, Refusal> {
        let mut given = proto::FiredShot::default();
        element_limits::decode(bytes, ceilings, &mut given)?;
        let flight_time = check::non_negative(given.flight_time, "flight_time")?;
        let impact_point = check::optional_vector(given.impact_point, "impact_point")?;
        let shot = FiredShot {
            time: check::number(given.time, "time")?,
            position: check::required_vector(given.launch_position, "launch_position")?,
            velocity: check::vector(given.launch_velocity, "launch_velocity")?,
            impact: impact_point.map(|point| (flight_time, point)),
            hit: given.hit,
        };
        let claim = given
            .hit_probability
            .map(|claim| check::between(claim, "hit_probability", 0.0..=1.0))
            .transpose()?;
        Ok(Self { track: name(given.track, "track")?, shot, claim })
    }
}

pub struct Restore {
    pub name: String,
    pub learner: Learner,
    encoded: Bytes,
}

impl Restore {
    /// Paths in refusals start inside the memory.
    pub(super) fn decode(encoded: Bytes, ceilings: &Ceilings) -> Result<Self, Refusal> {
        let mut given = proto::Memory::default();
        element_limits::decode(&encoded, ceilings, &mut given)?;
        let name = name(given.name, "name")?;
        let learner = memories::decode(&given.data).map_err(|cause| {
            Refusal::invalid("data", format_args!("cannot be restored as {name:?}: {cause}"))
        })?;
        Ok(Self { name, learner, encoded })
    }
}

fn name(name: String, field: &str) -> Result<String, Refusal> {
    check::name(&name, field)?;
    check::required(Some(name).filter(|name| !name.is_empty()), field)
}
