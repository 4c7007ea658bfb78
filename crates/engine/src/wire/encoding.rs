//! Writes protobuf straight from domain types.
//!
//! Building prost's structs and encoding those takes longer than solving does. A test holds
//! every field of a response to what prost would write.

use prost::encoding::{WireType, encode_varint};

/// Appends fields to bytes.
pub trait Sink {
    fn varint(&mut self, value: u64);

    fn optional_double(&mut self, number: u32, value: Option<f64>);

    fn bytes(&mut self, number: u32, bytes: &[u8]);

    /// A field of whatever `write` appends.
    fn nested(&mut self, number: u32, write: impl FnOnce(&mut Self));

    fn key(&mut self, number: u32, wire_type: WireType);

    fn integer(&mut self, number: u32, value: u64);

    fn double(&mut self, number: u32, value: f64);

    fn string(&mut self, number: u32, text: &str);

    /// Begins a field whose `length` bytes are to follow.
    fn open(&mut self, number: u32, length: usize);

    fn message(&mut self, number: u32, message: &impl Encode);
}

impl Sink for Vec<u8> {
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
    fn double(&mut self, number: u32, value: f64) {
        self.optional_double(number, Some(value).filter(|&value| value != 0.0));
    }

    #[inline(always)]
    fn string(&mut self, number: u32, text: &str) {
        if !text.is_empty() {
            self.bytes(number, text.as_bytes());
        }
    }

    #[inline(always)]
    fn open(&mut self, number: u32, length: usize) {
        self.key(number, WireType::LengthDelimited);
        self.varint(length as u64);
    }

    #[inline(always)]
    fn message(&mut self, number: u32, message: &impl Encode) {
        self.nested(number, |sink| message.write(sink));
    }

    #[inline(always)]
    fn varint(&mut self, value: u64) {
        if value < 0x80 { self.push(value as u8) } else { encode_varint(value, self) }
    }

    #[inline(always)]
    fn optional_double(&mut self, number: u32, value: Option<f64>) {
        let Some(value) = value else { return };
        // Adding zero turns a negative zero positive.
        let (key, value) = (number << 3 | WireType::SixtyFourBit as u32, (value + 0.0).to_le_bytes());
        if key < 0x80 {
            // In one piece, so that the capacity is checked once.
            let mut field = [key as u8; 9];
            field[1..].copy_from_slice(&value);
            self.extend_from_slice(&field);
        } else {
            self.varint(key.into());
            self.extend_from_slice(&value);
        }
    }

    fn bytes(&mut self, number: u32, bytes: &[u8]) {
        self.open(number, bytes.len());
        self.extend_from_slice(bytes);
    }

    /// Making room for a long length afterwards is quicker than measuring every message first.
    #[inline(always)]
    fn nested(&mut self, number: u32, write: impl FnOnce(&mut Self)) {
        self.open(number, 0);
        let start = self.len();
        write(self);
        let (mut length, mut place) = (self.len() - start, start - 1);
        self[place] = length as u8;
        while length >= 0x80 {
            self[place] |= 0x80;
            (length, place) = (length >> 7, place + 1);
            self.insert(place, length as u8);
        }
    }
}

pub trait Encode {
    fn write(&self, sink: &mut Vec<u8>);
}
