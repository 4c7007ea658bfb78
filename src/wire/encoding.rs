//! Writes protobuf straight from domain types.
//!
//! Building prost's structs and encoding those takes longer than solving does. A test holds
//! every field of a response to what prost would write.

use prost::encoding::{WireType, encode_varint, encoded_len_varint};

/// Where fields go: into bytes, or into a count of them.
pub trait Sink {
    fn bytes(&mut self, bytes: &[u8]);
    fn varint(&mut self, value: u64);

    #[inline(always)]
    fn key(&mut self, number: u32, wire_type: WireType) {
        self.varint(u64::from(number << 3 | wire_type as u32));
    }

    #[inline(always)]
    fn integer(&mut self, number: u32, value: u64) {
        if value != 0 {
            self.key(number, WireType::Varint);
            self.varint(value);
        }
    }

    #[inline(always)]
    fn optional_double(&mut self, number: u32, value: Option<f64>) {
        if let Some(value) = value {
            self.key(number, WireType::SixtyFourBit);
            // Adding zero turns a negative zero positive.
            self.bytes(&(value + 0.0).to_le_bytes());
        }
    }

    #[inline(always)]
    fn double(&mut self, number: u32, value: f64) {
        self.optional_double(number, Some(value).filter(|&value| value != 0.0));
    }

    #[inline(always)]
    fn string(&mut self, number: u32, text: &str) {
        if !text.is_empty() {
            self.open(number, text.len());
            self.bytes(text.as_bytes());
        }
    }

    /// Begins a field whose `length` bytes are to follow.
    #[inline(always)]
    fn open(&mut self, number: u32, length: usize) {
        self.key(number, WireType::LengthDelimited);
        self.varint(length as u64);
    }

    #[inline(always)]
    fn message(&mut self, number: u32, message: &impl Encode)
    where
        Self: Sized,
    {
        self.open(number, message.length());
        message.write(self);
    }
}

impl Sink for Vec<u8> {
    #[inline(always)]
    fn bytes(&mut self, bytes: &[u8]) {
        self.extend_from_slice(bytes);
    }

    #[inline(always)]
    fn varint(&mut self, value: u64) {
        if value < 0x80 { self.push(value as u8) } else { encode_varint(value, self) }
    }
}

impl Sink for usize {
    #[inline(always)]
    fn bytes(&mut self, bytes: &[u8]) {
        *self += bytes.len();
    }

    #[inline(always)]
    fn message(&mut self, number: u32, message: &impl Encode) {
        let length = message.length();
        self.open(number, length);
        *self += length;
    }

    #[inline(always)]
    fn varint(&mut self, value: u64) {
        *self += if value < 0x80 { 1 } else { encoded_len_varint(value) };
    }
}

pub trait Encode {
    fn write(&self, sink: &mut impl Sink);

    fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.write(&mut bytes);
        bytes
    }

    #[inline(always)]
    fn length(&self) -> usize {
        let mut length = 0;
        self.write(&mut length);
        length
    }
}
