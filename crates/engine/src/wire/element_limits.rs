//! Decodes a message, having first counted its repeated fields.
//!
//! An empty element is two bytes on the wire and a whole struct in memory, so decoding first would
//! let a small message take a hundred times its size.

use prost_reflect::{FieldDescriptor, Kind, MessageDescriptor};

use super::ceilings::{Ceilings, too_many};
use super::fields::{self, Value};
use super::proto::{Surroundings, descriptor_of};
use super::refusal::Refusal;
use super::unreadable_item;

/// The lists that have ceilings of their own, by their names.
#[inline]
fn own_ceilings(ceilings: &Ceilings) -> [(&'static str, u32, &'static str); 7] {
    [
        ("obstacles", ceilings.max_obstacles, "--max-obstacles"),
        ("ignore_obstacles", ceilings.max_obstacles, "--max-obstacles"),
        ("put_obstacles", ceilings.max_obstacles, "--max-obstacles"),
        ("remove_obstacles", ceilings.max_obstacles, "--max-obstacles"),
        ("waypoints", ceilings.max_waypoints, "--max-waypoints"),
        ("candidates", ceilings.max_candidates, "--max-candidates"),
        ("gunners", ceilings.max_candidates, "--max-candidates"),
    ]
}

/// Those of a tick that name what is learnt. They are not in [`own_ceilings`], since no item of a batch has them.
const LEARNT_LISTS: [&str; 2] = ["restore", "save"];

/// A list's name, its ceiling and the flag that sets it.
pub(super) fn ceiling_of<'a>(list: &'a str, ceilings: &Ceilings) -> (&'a str, u32, &'static str) {
    if LEARNT_LISTS.contains(&list) {
        return (list, ceilings.max_learnt_names, "--max-learnt-names");
    }
    let own = own_ceilings(ceilings).into_iter().find(|own| own.0 == list);
    own.unwrap_or((list, ceilings.max_batch_items, "--max-batch-items"))
}

/// Decodes those of a batch or a tick.
pub fn surroundings(bytes: &[u8], ceilings: &Ceilings) -> Result<Surroundings, Refusal> {
    let mut decoded = Surroundings::default();
    decode(bytes, ceilings, &mut decoded).map(|()| decoded).map_err(|refusal| refusal.within("surroundings"))
}

/// Decodes into `message`, unless one of its lists is longer than `ceilings` allow.
#[inline]
pub fn decode<M: prost::Message + prost::Name>(
    bytes: &[u8],
    ceilings: &Ceilings,
    message: &mut M,
) -> Result<(), Refusal> {
    let lowest =
        own_ceilings(ceilings).iter().fold(ceilings.max_batch_items, |lowest, list| lowest.min(list.1));
    // Nearly every message is too short to hold too many of anything.
    if bytes.len() / 2 > lowest as usize {
        count(bytes, &descriptor_of::<M>(), ceilings, &mut Vec::new())?;
    }
    message.merge(bytes).map_err(|error| explain(bytes, &descriptor_of::<M>(), ceilings, &error))
}

/// prost does not say which field it did not know, or in which element of a list.
#[cold]
fn explain(
    bytes: &[u8],
    message: &MessageDescriptor,
    ceilings: &Ceilings,
    error: &prost::DecodeError,
) -> Refusal {
    count(bytes, message, ceilings, &mut Vec::new()).err().unwrap_or_else(|| Refusal::malformed(error))
}

/// `seen` has the elements that each list may still have, over the whole request. No message of the contract
/// contains itself, so the contract bounds this recursion.
fn count(
    bytes: &[u8],
    message: &MessageDescriptor,
    ceilings: &Ceilings,
    seen: &mut Vec<(FieldDescriptor, u32)>,
) -> Result<(), Refusal> {
    // The list that the last field was of, its place in `seen`, and its elements in this message.
    let (mut list_number, mut list, mut index) = (0, 0, 0);
    let mut last = None::<(u32, FieldDescriptor, bool, Kind)>;
    fields::walk(bytes, |number, value| {
        if last.as_ref().is_none_or(|last| last.0 != number) {
            let field = message.get_field(number).ok_or_else(|| unreadable_item::refusal(number, value))?;
            // Packed numbers are at most four times as large decoded.
            let (is_counted, kind) = (field.is_list() && !field.is_packed(), field.kind());
            last = Some((number, field, is_counted, kind));
        }
        let (Value::Bytes(inner), Some((_, field, is_counted, kind))) = (value, &last) else { return Ok(()) };
        if *is_counted {
            if std::mem::replace(&mut list_number, number) != number {
                index = 0;
                list = seen.iter().position(|list| list.0 == *field).unwrap_or_else(|| {
                    seen.push((field.clone(), ceiling_of(field.name(), ceilings).1));
                    seen.len() - 1
                });
            }
            // This ceiling is for each target, so a short message is checked once it is decoded.
            if index == ceilings.max_hitboxes && field.name() == "hitboxes" {
                return Err(too_many(field.name(), ceilings.max_hitboxes, "--max-hitboxes"));
            } else if seen[list].1 == 0 {
                let (name, ceiling, flag) = ceiling_of(field.name(), ceilings);
                return Err(too_many(name, ceiling, flag));
            }
            seen[list].1 -= 1;
            index += 1;
        }
        // Vectors are most of a large message. They have no lists, and a whole one has no room for anything else.
        if is_whole_vector(inner) && kind.as_message().is_some_and(|kind| kind.name() == "Vec3") {
            return Ok(());
        }
        let Kind::Message(kind) = kind else { return Ok(()) };
        count(inner, kind, ceilings, seen).map_err(|refusal| match field.is_list() {
            true => refusal.within(format_args!("{}[{}]", field.name(), index - 1)),
            false => refusal.within(field.name()),
        })
    })
}

/// Whether it is x, y and z, in order.
fn is_whole_vector(bytes: &[u8]) -> bool {
    bytes.len() == 27 && [bytes[0], bytes[9], bytes[18]] == [0x09, 0x11, 0x19]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::wire::encoding::Sink;

    #[test]
    fn every_list_of_the_contract_has_a_ceiling() {
        let ceilings = Ceilings::DEFAULT;
        let lists =
            crate::wire::proto::contract().all_messages().flat_map(|kind| kind.fields().collect::<Vec<_>>());
        for list in lists.filter(|field| field.is_list() && !field.is_packed()) {
            let mut empty = Vec::new();
            empty.open(list.number(), 0);
            let counted =
                |elements| count(&empty.repeat(elements), list.parent_message(), &ceilings, &mut Vec::new());
            assert!(counted(2).is_ok());
            assert!(counted(50_001).unwrap_err().to_string().contains("--max-"), "{}", list.full_name());
        }
    }
}
