//! Binary to JSON, for the messages that this program encodes: a list's elements are together, and
//! no other field comes twice.

use base64::prelude::{BASE64_STANDARD, Engine};
use prost::encoding::decode_varint;
use prost_reflect::{Kind, MessageDescriptor};
use serde::ser::{Error, Serialize, SerializeMap, SerializeSeq, Serializer};

use crate::wire::fields::{Fields, Value};

/// A message that serialises as protobuf JSON.
pub fn from_binary(kind: MessageDescriptor, binary: &[u8]) -> impl Serialize {
    Single(Kind::Message(kind), Value::Bytes(binary))
}

struct Single<'a>(Kind, Value<'a>);

/// The fields in these bytes all belong to one list.
struct List<'a>(Kind, &'a [u8]);

impl Serialize for Single<'_> {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        match (&self.0, self.1) {
            (Kind::Message(kind), Value::Bytes(bytes)) => message(kind, bytes, json),
            (Kind::String, Value::Bytes(bytes)) => json.serialize_str(&String::from_utf8_lossy(bytes)),
            (Kind::Bytes, Value::Bytes(bytes)) => json.serialize_str(&BASE64_STANDARD.encode(bytes)),
            (Kind::Double, Value::Double(number)) => json.serialize_f64(number),
            (Kind::Bool, Value::Varint(number)) => json.serialize_bool(number != 0),
            // As text, since a JSON number may not hold all the digits.
            (Kind::Uint64, Value::Varint(number)) => json.collect_str(&number),
            (Kind::Int32, Value::Varint(number)) => json.serialize_i32(number as i32),
            (Kind::Uint32, Value::Varint(number)) => json.serialize_u64(number),
            (Kind::Enum(kind), Value::Varint(number)) => match kind.get_value(number as i32) {
                Some(value) => json.serialize_str(value.name()),
                None => json.serialize_i32(number as i32),
            },
            (kind, _) => Err(Error::custom(format_args!("cannot write a {kind:?}"))),
        }
    }
}

fn message<S: Serializer>(kind: &MessageDescriptor, bytes: &[u8], json: S) -> Result<S::Ok, S::Error> {
    let (mut entries, mut fields) = (json.serialize_map(None)?, Fields(bytes));
    loop {
        let start = fields.0;
        let Some((number, value)) = fields.next().transpose().map_err(Error::custom)? else {
            return entries.end();
        };
        // The command line prints what a server says, and that server may be newer.
        let Some(field) = kind.get_field(number) else { continue };
        if field.is_list() {
            let mut ahead = Fields(fields.0);
            while ahead.next().is_some_and(|next| next.is_ok_and(|(next, _)| next == number)) {
                fields.0 = ahead.0;
            }
            let elements = &start[..start.len() - fields.0.len()];
            entries.serialize_entry(field.json_name(), &List(field.kind(), elements))?;
        } else {
            entries.serialize_entry(field.json_name(), &Single(field.kind(), value))?;
        }
    }
}

impl Serialize for List<'_> {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        let mut list = json.serialize_seq(None)?;
        let mut add = |value| list.serialize_element(&Single(self.0.clone(), value));
        for field in Fields(self.1) {
            match (&self.0, field.map_err(Error::custom)?.1) {
                (Kind::Double, Value::Bytes(packed)) => {
                    packed
                        .as_chunks()
                        .0
                        .iter()
                        .try_for_each(|&bytes| add(Value::Double(f64::from_le_bytes(bytes))))?;
                }
                (
                    Kind::Enum(_) | Kind::Bool | Kind::Int32 | Kind::Uint32 | Kind::Uint64,
                    Value::Bytes(mut packed),
                ) => {
                    while !packed.is_empty() {
                        add(Value::Varint(decode_varint(&mut packed).map_err(Error::custom)?))?;
                    }
                }
                (_, value) => add(value)?,
            }
        }
        list.end()
    }
}
