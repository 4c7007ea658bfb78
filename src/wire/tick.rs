//! `InterceptStreamRequest`: a batch, and the changes to its world, which stay encoded until they are made.

use bytes::Bytes;
use glam::DVec3;
use prost::Message;

use super::batch::{Layout, LazyBatch};
use super::ceilings::{Ceilings, too_many};
use super::proto::number::{
    intercept_stream_request as tick_request, intercept_stream_response as tick_response,
};
use super::refusal::Refusal;
use super::{check, element_limits, proto};

pub struct Tick {
    pub number: u64,
    pub batch: LazyBatch,
    forget: Vec<Bytes>,
    observations: Vec<Bytes>,
    /// For the lists that were cut short at the ceiling.
    pub refusals: Vec<Refusal>,
    /// Its shots could be meant for a world that this server cannot make, so they all fail with this.
    pub unknown_field: Option<Refusal>,
}

pub struct Observation {
    pub track: String,
    pub time: f64,
    pub position: DVec3,
}

impl Tick {
    pub fn open(bytes: Bytes, ceilings: &Ceilings) -> Result<Self, Refusal> {
        let layout = Layout {
            requests: tick_request::REQUESTS,
            surroundings: tick_request::SURROUNDINGS,
            results: tick_response::RESULTS,
        };
        let (mut number, mut observations, mut forget) = (0, Vec::new(), Vec::new());
        let mut unknown = None;
        let most = ceilings.max_batch_items as usize;
        let batch = LazyBatch::within(&bytes, &layout, ceilings, |field, value| {
            let list = match field {
                tick_request::TICK => return value.varint(field).map(|value| number = value),
                tick_request::OBSERVATIONS => &mut observations,
                tick_request::FORGET => &mut forget,
                _ => {
                    unknown.get_or_insert(field);
                    return Ok(());
                }
            };
            let element = value.bytes(field)?;
            // One too many is kept, to show that there were more.
            list.extend((list.len() <= most).then(|| bytes.slice_ref(element)));
            Ok(())
        })?;
        let mut refusals = Vec::new();
        for (list, name) in [(&mut observations, "observations"), (&mut forget, "forget")] {
            refusals.extend(
                (list.len() > most).then(|| too_many(name, ceilings.max_batch_items, "--max-batch-items")),
            );
            list.truncate(most);
        }
        Ok(Self {
            number,
            batch,
            forget,
            observations,
            refusals,
            unknown_field: unknown.map(Refusal::unknown_field),
        })
    }

    /// How many changes it makes, and their bytes.
    pub fn changes(&self) -> (usize, usize) {
        let changes = self.forget.iter().chain(&self.observations);
        (changes.clone().count(), changes.map(Bytes::len).sum())
    }

    /// A name that is not UTF-8 is no track's, so it is left out.
    pub fn forgotten(&self) -> impl Iterator<Item = &str> {
        self.forget.iter().filter_map(|name| str::from_utf8(name).ok())
    }

    /// Paths in refusals start inside the observation.
    pub fn observations(&self, ceilings: &Ceilings) -> impl Iterator<Item = Result<Observation, Refusal>> {
        self.observations.iter().map(|bytes| {
            let mut seen = proto::Observation::default();
            element_limits::decode(bytes, ceilings, &mut seen)?;
            let proto::Observation { track, time, position } = seen;
            let (time, position) = (check::number(time, "time")?, check::vector(position, "position")?);
            check::name(&track, "track")?;
            let track = check::required(Some(track).filter(|track| !track.is_empty()), "track")?;
            Ok(Observation { track, time, position })
        })
    }
}

/// What an `InterceptStreamResponse` has besides its results.
pub fn tick_header(tick: u64, errors: Vec<proto::RequestError>) -> Vec<u8> {
    proto::InterceptStreamResponse { tick, errors, results: Vec::new() }.encode_to_vec()
}
