//! prost, as the generated types see it: a field that they do not know is an error.
//!
//! A skipped field is a setting ignored, and a HIT for another shot. Looking for such fields in a
//! pass of its own would slow every batch, where this costs nothing until one is met.

pub use prost::*;

pub mod encoding {
    pub use prost::encoding::*;

    pub mod message {
        use std::any::Any;

        use ::bytes::Buf;
        pub use prost::encoding::message::*;
        use prost::encoding::{DecodeContext, WireType};
        use prost::{DecodeError, Message};

        use crate::wire::strict::read_vector;

        /// As prost's, with a short way for the vectors that most of a batch is made of.
        #[inline(always)]
        pub fn merge(
            wire_type: WireType,
            message: &mut (impl Message + Any),
            buffer: &mut impl Buf,
            context: DecodeContext,
        ) -> Result<(), DecodeError> {
            if wire_type == WireType::LengthDelimited
                && let Some(vector) = (message as &mut dyn Any).downcast_mut()
                && let Some(length) = read_vector(buffer.chunk(), vector)
            {
                buffer.advance(length);
                return Ok(());
            }
            prost::encoding::message::merge(wire_type, message, buffer, context)
        }
    }

    pub fn skip_field(
        _: WireType,
        _: u32,
        _: &mut impl ::bytes::Buf,
        _: DecodeContext,
    ) -> Result<(), prost::DecodeError> {
        #[allow(deprecated, reason = "prost has no other way to make one")]
        Err(prost::DecodeError::new("unknown field"))
    }
}

/// Reads a length and then x, y and z in order, any of which may be left out. It returns how many bytes
/// that took, or `None` for any other form, which prost then reads over whatever was set here.
#[inline(always)]
fn read_vector(bytes: &[u8], vector: &mut super::proto::Vec3) -> Option<usize> {
    let (&length, rest) = bytes.split_first().filter(|(length, _)| **length < 0x80)?;
    let mut fields = rest.get(..length.into())?;
    for (key, value) in [(0x09, &mut vector.x), (0x11, &mut vector.y), (0x19, &mut vector.z)] {
        if let Some((&[found, ref double @ ..], rest)) = fields.split_first_chunk::<9>()
            && found == key
        {
            (*value, fields) = (f64::from_le_bytes(*double), rest);
        }
    }
    fields.is_empty().then_some(1 + usize::from(length))
}
