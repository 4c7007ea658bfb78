//! Walks the fields of an encoded message without building it.

use prost::encoding::{DecodeContext, WireType, decode_key, decode_varint, skip_field};

use super::refusal::Refusal;

#[derive(Clone, Copy)]
pub enum Value<'a> {
    Varint(u64),
    Double(f64),
    Bytes(&'a [u8]),
    Other,
}

impl<'a> Value<'a> {
    /// For the field with this `number`, which holds a message or a string.
    #[inline]
    pub fn bytes(self, number: u32) -> Result<&'a [u8], Refusal> {
        if let Self::Bytes(bytes) = self { Ok(bytes) } else { Err(wrong_wire_type(number)) }
    }

    pub fn varint(self, number: u32) -> Result<u64, Refusal> {
        if let Self::Varint(value) = self { Ok(value) } else { Err(wrong_wire_type(number)) }
    }
}

/// Each field's number and value. It holds the bytes that are still to be read.
pub struct Fields<'a>(pub &'a [u8]);

impl<'a> Fields<'a> {
    #[inline]
    fn read(&mut self) -> Result<(u32, Value<'a>), Refusal> {
        let bytes = &mut self.0;
        let cut_short = || Refusal::malformed("a field runs past its end");
        let (number, wire_type) = decode_key(bytes).map_err(Refusal::malformed)?;
        let value = match wire_type {
            WireType::Varint => Value::Varint(decode_varint(bytes).map_err(Refusal::malformed)?),
            WireType::SixtyFourBit => {
                let (&double, rest) = bytes.split_first_chunk().ok_or_else(cut_short)?;
                *bytes = rest;
                Value::Double(f64::from_le_bytes(double))
            }
            WireType::LengthDelimited => {
                let length = decode_varint(bytes).map_err(Refusal::malformed)?;
                let value = usize::try_from(length).ok().and_then(|length| bytes.split_off(..length));
                Value::Bytes(value.ok_or_else(cut_short)?)
            }
            _ => {
                skip_field(wire_type, number, bytes, DecodeContext::default()).map_err(Refusal::malformed)?;
                Value::Other
            }
        };
        Ok((number, value))
    }
}

impl<'a> Iterator for Fields<'a> {
    type Item = Result<(u32, Value<'a>), Refusal>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        (!self.0.is_empty()).then(|| self.read().inspect_err(|_| self.0 = &[]))
    }
}

pub fn walk<'a>(
    bytes: &'a [u8],
    mut visit: impl FnMut(u32, Value<'a>) -> Result<(), Refusal>,
) -> Result<(), Refusal> {
    Fields(bytes).try_for_each(|field| field.and_then(|(number, value)| visit(number, value)))
}

pub fn wrong_wire_type(number: u32) -> Refusal {
    Refusal::malformed(format_args!("field {number} has the wrong wire type"))
}
