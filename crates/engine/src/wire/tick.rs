//! `InterceptStreamRequest`: a batch, and the changes to its world, which stay encoded until they are made.

use bytes::Bytes;
use prost::Message;

use super::batch::{Layout, LazyBatch};
use super::ceilings::{Ceilings, too_many};
use super::changes::{Changes, Fired, Observation, ObstacleChanges, Put, Restore, TrackChanges};
use super::encoding::Sink;
use super::proto::number::{
    intercept_stream_request as tick_request, intercept_stream_response as tick_response,
};
use super::refusal::Refusal;
use super::{element_limits, proto};

/// One `InterceptStreamRequest`, split into its fields.
pub struct Tick {
    /// For a named world, the number of the call.
    pub(crate) sequence: Option<u64>,
    pub(crate) number: u64,
    pub(crate) batch: LazyBatch,
    /// An encoded `AssignTargetsRequest`.
    pub(crate) assign: Option<Vec<u8>>,
    /// Whether its shots are unwanted once a later tick has arrived.
    pub skip_if_stale: bool,
    /// As in [`LISTS`].
    lists: [Vec<Bytes>; LISTS.len()],
    /// Its shots could be meant for a world that this server cannot make, so they all fail with this.
    pub(crate) unknown_field: Option<Refusal>,
}

const LISTS: [(u32, &str); 7] = [
    (tick_request::OBSERVATIONS, "observations"),
    (tick_request::FORGET, "forget"),
    (tick_request::REMOVE_OBSTACLES, "remove_obstacles"),
    (tick_request::PUT_OBSTACLES, "put_obstacles"),
    (tick_request::FIRED, "fired"),
    (tick_request::RESTORE, "restore"),
    (tick_request::SAVE, "save"),
];

fn list_ceilings(ceilings: &Ceilings) -> [(&'static str, u32, &'static str); LISTS.len()] {
    LISTS.map(|(_, list)| element_limits::ceiling_of(list, ceilings))
}

impl Tick {
    /// Splits an encoded request. Its changes and its shots are decoded later.
    pub fn open(bytes: Bytes, ceilings: &Ceilings) -> Result<Self, Refusal> {
        let layout = Layout {
            requests: tick_request::REQUESTS,
            surroundings: tick_request::SURROUNDINGS,
            results: tick_response::RESULTS,
        };
        let (mut number, mut lists, mut unknown) = (0, <[Vec<Bytes>; LISTS.len()]>::default(), None);
        let (mut assign, mut skip_if_stale) = (None::<Vec<u8>>, false);
        let most = list_ceilings(ceilings).map(|(_, most, _)| most as usize);
        let batch = LazyBatch::within(&bytes, &layout, ceilings, |field, value| {
            let list = match field {
                tick_request::TICK => return value.varint(field).map(|value| number = value),
                tick_request::SKIP_IF_STALE => {
                    return value.varint(field).map(|value| skip_if_stale = value != 0);
                }
                tick_request::ASSIGN => {
                    return value.bytes(field).map(|more| assign.get_or_insert_default().extend(more));
                }
                _ => LISTS.iter().position(|list| list.0 == field),
            };
            let Some(list) = list else {
                unknown.get_or_insert(field);
                return Ok(());
            };
            let element = value.bytes(field)?;
            // One too many is kept, to show that there were more.
            if lists[list].len() <= most[list] {
                lists[list].push(bytes.slice_ref(element));
            }
            Ok(())
        })?;
        Ok(Self {
            sequence: None,
            number,
            batch,
            assign,
            skip_if_stale,
            lists,
            unknown_field: unknown.map(Refusal::unknown_field),
        })
    }

    /// The bytes of the memories that it restores.
    pub(crate) fn restored_bytes(&self) -> usize {
        let lists = LISTS.iter().zip(&self.lists).filter(|(list, _)| list.0 == tick_request::RESTORE);
        lists.flat_map(|(_, memories)| memories).map(Bytes::len).sum()
    }

    /// How many changes it makes, and their bytes.
    pub(crate) fn size_of_changes(&self) -> (usize, usize) {
        let changes =
            self.lists.iter().flatten().map(Bytes::len).chain(self.batch.surroundings.as_ref().map(Vec::len));
        (changes.clone().count(), changes.sum())
    }

    pub(crate) fn take_changes(&mut self, ceilings: &Ceilings) -> Changes {
        let mut lists = std::mem::take(&mut self.lists).into_iter().zip(list_ceilings(ceilings));
        let [observations, forget, removals, puts, fired, restore, save] = std::array::from_fn(|_| {
            let (mut list, (name, most, flag)) = lists.next().expect("there are as many");
            let excess = (list.len() > most as usize).then(|| too_many(name, most, flag));
            list.truncate(most as usize);
            (list, excess)
        });
        // A name that is not UTF-8 is nothing's, so it is left out.
        let names = |list: Vec<Bytes>| {
            list.into_iter().filter_map(|name| String::from_utf8(name.into()).ok()).collect()
        };
        let obstacles = ObstacleChanges {
            surroundings: self
                .batch
                .surroundings
                .take()
                .map(|encoded| element_limits::surroundings(&encoded, ceilings)),
            removals: names(removals.0),
            puts: puts.0.iter().map(|encoded| Put::decode(encoded, ceilings)).collect(),
            excess: removals.1.or(puts.1),
        };
        let tracks = TrackChanges {
            fired: fired.0.iter().map(|encoded| Fired::decode(encoded, ceilings)).collect(),
            forget: names(forget.0),
            observations: observations
                .0
                .iter()
                .map(|encoded| Observation::decode(encoded, ceilings))
                .collect(),
            restore: restore.0.into_iter().map(|encoded| Restore::decode(encoded, ceilings)).collect(),
            excess: [observations.1, forget.1, fired.1, restore.1, save.1].into_iter().flatten().collect(),
        };
        Changes { obstacles, tracks, save: names(save.0) }
    }
}

/// What an `InterceptStreamResponse` has besides its results.
pub fn tick_header(tick: u64, errors: Vec<proto::RequestError>, saved: Vec<proto::Memory>) -> Vec<u8> {
    proto::InterceptStreamResponse { tick, errors, saved, ..Default::default() }.encode_to_vec()
}

/// Appends a tick's encoded `AssignTargetsResponse` to its response, or else why there is none.
pub fn write_assigned(assigned: Result<Vec<u8>, proto::RequestError>, response: &mut Vec<u8>) {
    match assigned {
        Ok(assigned) => response.bytes(tick_response::ASSIGNED, &assigned),
        Err(error) => response.bytes(tick_response::ERRORS, &error.encode_to_vec()),
    }
}
