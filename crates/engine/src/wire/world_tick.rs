//! `TickWorldRequest` and its response: a tick, and which world it is for.

use std::ops::RangeInclusive;

use bytes::Bytes;

use super::ceilings::Ceilings;
use super::encoding::Sink;
use super::proto::number::{tick_world_request as request, tick_world_response as response};
use super::refusal::Refusal;
use super::tick::Tick;
use super::{check, fields};

const NAME_LENGTHS: RangeInclusive<usize> = 16..=128;

pub struct WorldTick {
    pub world: String,
    pub open: bool,
    pub close: bool,
    pub tick: Tick,
}

impl WorldTick {
    pub fn open(bytes: &Bytes, ceilings: &Ceilings) -> Result<Self, Refusal> {
        let (mut name, mut open, mut close, mut sequence) = (&[][..], false, false, 0);
        let (mut first, mut more) = (None, Vec::new());
        fields::walk(bytes, |number, value| {
            match number {
                request::WORLD => name = value.bytes(number)?,
                request::OPEN => open = value.varint(number)? != 0,
                request::CLOSE => close = value.varint(number)? != 0,
                request::SEQUENCE => sequence = value.varint(number)?,
                request::TICK if first.is_none() => first = Some(bytes.slice_ref(value.bytes(number)?)),
                request::TICK => more.extend(value.bytes(number)?),
                _ => return Err(Refusal::unknown_field(number)),
            }
            Ok(())
        })?;
        // A message that is given twice is the two merged, which is their bytes end to end.
        let first = first.unwrap_or_default();
        let tick = if more.is_empty() { first } else { [&first, &more[..]].concat().into() };
        let world = world_name(name)?;
        let mut tick = Tick::open(tick, ceilings).map_err(|refusal| refusal.within("tick"))?;
        check::excludes(
            "TickWorld, where no tick waits for another",
            &[(tick.skip_if_stale, "tick.skip_if_stale")],
        )?;
        if open && sequence != 0 {
            return Err(Refusal::lost_tick(format_args!("is {sequence}, and must be 0 with `open`")));
        }
        tick.sequence = Some(sequence);
        Ok(Self { world, open, close, tick })
    }
}

/// It is a secret of its caller's, so no refusal quotes it.
fn world_name(name: &[u8]) -> Result<String, Refusal> {
    let is_allowed = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_".contains(byte);
    if name.is_empty() {
        return Err(Refusal::missing("world"));
    } else if !NAME_LENGTHS.contains(&name.len()) || !name.iter().all(is_allowed) {
        let (least, most) = NAME_LENGTHS.into_inner();
        return Err(Refusal::invalid(
            "world",
            format_args!("must be {least} to {most} letters, digits, '-' and '_'"),
        ));
    }
    Ok(String::from_utf8_lossy(name).into_owned())
}

/// Appends the `TickWorldResponse` that holds an encoded `InterceptStreamResponse`.
pub fn write_world_tick(tick: &[u8], output: &mut Vec<u8>) {
    output.bytes(response::TICK, tick);
}
