//! prost, as the generated request types see it: a field that they do not know is an error.
//!
//! A skipped field is a setting ignored, and a HIT for another shot. Looking for such fields in a
//! pass of its own would slow every batch, where this costs nothing until one is met.

pub use prost::*;

pub mod encoding {
    pub use prost::encoding::*;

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
