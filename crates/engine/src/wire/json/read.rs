//! JSON to binary, for the kinds of field that the contract has.

use std::fmt;

use base64::prelude::{BASE64_STANDARD, Engine};
use prost::encoding::{WireType, encode_key, encode_varint};
use prost_reflect::{FieldDescriptor, Kind, MessageDescriptor};
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Unexpected, Visitor};

use crate::formats::text;
use crate::wire::refusal::excerpt;
use crate::wire::unreadable_item;

/// Takes either spelling of a field. An error gives the path, line and column.
pub fn to_binary(kind: &MessageDescriptor, json: &[u8]) -> Result<Vec<u8>, String> {
    let text = text::decode_exactly(json)?;
    let read = |isolates_items| {
        let mut binary = Vec::with_capacity(text.len());
        read_message(Message { kind, binary: &mut binary, isolates_items }, &text).map(|()| binary)
    };
    // Reading items apart takes a second pass over each, so it waits until something is wrong.
    read(false).or_else(|fault| if fault.is_misspelt() { Err(fault) } else { read(true) }).map_err(|fault| {
        format!(
            "{}{}{}{}",
            fault.path,
            if fault.path.is_empty() { "" } else { ": " },
            fault.cause,
            fault.place
        )
    })
}

/// The lists whose elements fail alone.
const ITEM_LISTS: [&str; 5] = ["fired", "requests", "observations", "put_obstacles", "restore"];
/// The messages whose fields are never left unset on purpose.
const VECTORS: [&str; 2] = ["Vec3", "Orientation"];
/// The reason for a bad item is far longer than the item, so this bounds what a short text can swell to.
const MOST_ISOLATED: usize = 50_000;
const MISSPELT: &str = "unknown field";

#[derive(serde::Deserialize)]
struct Identified {
    id: String,
}

struct Fault {
    path: String,
    cause: String,
    place: String,
}

impl Fault {
    fn is_misspelt(&self) -> bool {
        self.cause.starts_with(MISSPELT)
    }
}

fn read_message(message: Message<'_>, text: &str) -> Result<(), Fault> {
    let mut json = serde_json::Deserializer::from_str(text);
    let mut track = serde_path_to_error::Track::new();
    let read = serde_path_to_error::Deserializer::new(&mut json, &mut track).deserialize_map(message);
    read.and_then(|()| json.end()).map_err(|error| {
        let place = format!(" at line {} column {}", error.line(), error.column());
        let (error, path) = (error.to_string(), track.path().to_string());
        let cause = error.strip_suffix(&place).unwrap_or(&error);
        // serde quotes whatever it did not expect, however long.
        let (path, cause) =
            (&path[..path.floor_char_boundary(200)], &cause[..cause.floor_char_boundary(400)]);
        Fault { path: path.trim_end_matches(['?', '.']).to_owned(), cause: cause.to_owned(), place }
    })
}

/// No message contains itself, so the contract bounds how deep this goes.
struct Message<'a> {
    kind: &'a MessageDescriptor,
    binary: &'a mut Vec<u8>,
    /// Whether the elements of [`ITEM_LISTS`] are read apart.
    isolates_items: bool,
}

impl<'de> Visitor<'de> for Message<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "an object ({})", self.kind.name())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let mut given = Vec::<(FieldDescriptor, bool)>::new();
        while let Some(key) = entries.next_key::<String>()? {
            let Some(field) =
                self.kind.get_field_by_json_name(&key).or_else(|| self.kind.get_field_by_name(&key))
            else {
                let known: Vec<_> = self.kind.fields().map(|field| field.name().to_owned()).collect();
                let (name, known) = (self.kind.name(), known.join(", "));
                return Err(Error::custom(format_args!(
                    "{MISSPELT} '{}' ({name} has {known})",
                    excerpt(&key)
                )));
            };
            if given.iter().any(|(earlier, _)| earlier.number() == field.number()) {
                return Err(Error::custom(format_args!("the field '{key}' is given twice")));
            }
            let before = self.binary.len();
            entries.next_value_seed(Value {
                field: &field,
                in_list: false,
                isolates_items: self.isolates_items,
                binary: self.binary,
            })?;
            let is_set = self.binary.len() > before;
            if let Some(oneof) = field.containing_oneof().filter(|_| is_set)
                && let Some((rival, _)) = given
                    .iter()
                    .find(|(other, set)| *set && other.containing_oneof().as_ref() == Some(&oneof))
            {
                return Err(Error::custom(format_args!("'{key}' does not go with '{}'", rival.name())));
            }
            given.push((field, is_set));
        }
        Ok(())
    }
}

/// A field's value, or one element of it.
struct Value<'a> {
    field: &'a FieldDescriptor,
    in_list: bool,
    isolates_items: bool,
    binary: &'a mut Vec<u8>,
}

impl Value<'_> {
    /// `None` if a list is due.
    fn kind(&self) -> Option<Kind> {
        (self.in_list || !self.field.is_list()).then(|| self.field.kind())
    }

    fn key(&mut self, wire_type: WireType) {
        if !self.field.is_packed() {
            encode_key(self.field.number(), wire_type, self.binary);
        }
    }

    fn varint<E>(mut self, value: u64) -> Result<(), E> {
        self.key(WireType::Varint);
        encode_varint(value, self.binary);
        Ok(())
    }

    /// Writes the field's key and its length before whatever `write` writes.
    fn delimited<E>(self, write: impl FnOnce(&mut Vec<u8>) -> Result<(), E>) -> Result<(), E> {
        encode_key(self.field.number(), WireType::LengthDelimited, self.binary);
        let start = self.binary.len();
        write(self.binary)?;
        let end = self.binary.len();
        encode_varint((end - start) as u64, self.binary);
        let prefix = self.binary.len() - end;
        self.binary[start..].rotate_right(prefix);
        Ok(())
    }

    /// Writes an item, or else why it cannot be read. A misspelt field is the program's fault and not
    /// one item's, so that fails the call.
    fn isolated<E: Error>(self, item: &serde_json::value::RawValue) -> Result<(), E> {
        let kind = self.field.kind();
        let kind = kind.as_message().expect("items are messages");
        self.delimited(|binary| {
            let start = binary.len();
            match read_message(Message { kind, binary, isolates_items: false }, item.get()) {
                Err(fault) if fault.is_misspelt() => return Err(Error::custom(fault.cause)),
                Err(Fault { path, cause, .. }) => {
                    binary.truncate(start);
                    unreadable_item::write(path, cause, binary);
                    // A world must know which obstacle it lacks.
                    if let (Some(field), Ok(Identified { id })) =
                        (kind.get_field_by_name("id"), serde_json::from_str(item.get()))
                    {
                        prost::encoding::string::encode(field.number(), &id, binary);
                    }
                }
                Ok(()) => {}
            }
            Ok(())
        })
    }

    /// `whole` is the same number, if it is known as an integer.
    fn number<E: Error>(mut self, value: f64, whole: Option<i128>, found: Unexpected<'_>) -> Result<(), E> {
        let range = match self.kind() {
            Some(Kind::Double) => {
                self.key(WireType::SixtyFourBit);
                self.binary.extend(value.to_le_bytes());
                return Ok(());
            }
            Some(Kind::Uint32) => 0..=i128::from(u32::MAX),
            Some(Kind::Uint64) => 0..=i128::from(u64::MAX),
            Some(Kind::Int32 | Kind::Enum(_)) => i128::from(i32::MIN)..=i128::from(i32::MAX),
            _ => return Err(Error::invalid_type(found, &self)),
        };
        match whole.or((value.fract() == 0.0).then_some(value as i128)).filter(|whole| range.contains(whole))
        {
            Some(whole) => self.varint(whole as u64),
            None => Err(Error::invalid_value(found, &self)),
        }
    }
}

impl<'de> DeserializeSeed<'de> for Value<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Value<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind() {
            None => formatter.write_str("a list"),
            Some(Kind::Message(kind)) => write!(formatter, "an object ({})", kind.name()),
            Some(Kind::Enum(kind)) => {
                let names: Vec<_> = kind.values().map(|value| value.name().to_owned()).collect();
                write!(formatter, "one of {}", names.join(", "))
            }
            Some(Kind::Bytes) => formatter.write_str("base64 text"),
            Some(Kind::Double) => formatter.write_str("a number"),
            Some(kind) => write!(formatter, "a {kind:?}"),
        }
    }

    fn visit_unit<E: Error>(self) -> Result<(), E> {
        if self.in_list {
            Err(Error::invalid_type(Unexpected::Unit, &self))
        } else if VECTORS.contains(&self.field.parent_message().name()) {
            Err(Error::custom("is null, which is how JavaScript and Luanti write NaN: expected a number"))
        } else {
            Ok(())
        }
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<(), E> {
        match self.kind() {
            Some(Kind::Bool) => self.varint(value.into()),
            _ => Err(Error::invalid_type(Unexpected::Bool(value), &self)),
        }
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<(), E> {
        self.number(value as f64, Some(value.into()), Unexpected::Signed(value))
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<(), E> {
        self.number(value as f64, Some(value.into()), Unexpected::Unsigned(value))
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<(), E> {
        self.number(value, None, Unexpected::Float(value))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<(), E> {
        let found = Unexpected::Str(excerpt(text));
        match (self.kind(), text.parse()) {
            (Some(Kind::String), _) => self.delimited(|binary| {
                binary.extend(text.as_bytes());
                Ok(())
            }),
            (Some(Kind::Bytes), _) => self.delimited(|binary| {
                BASE64_STANDARD
                    .decode_vec(text, binary)
                    .map_err(|error| Error::custom(format_args!("is not base64: {error}")))
            }),
            (Some(Kind::Enum(kind)), _) => match kind.get_value_by_name(text) {
                Some(value) => self.varint(value.number() as u64),
                None => Err(Error::invalid_value(found, &self)),
            },
            (_, Ok(value)) => self.number(value, text.parse().ok(), found),
            (_, Err(_)) => Err(Error::invalid_type(found, &self)),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        if self.kind().is_some() {
            return Err(Error::invalid_type(Unexpected::Seq, &self));
        }
        let (field, isolates_items) = (self.field, self.isolates_items);
        if isolates_items && ITEM_LISTS.contains(&field.name()) {
            for _ in 0..=MOST_ISOLATED {
                let Some(item) = items.next_element()? else { return Ok(()) };
                Value { field, in_list: true, isolates_items, binary: self.binary }.isolated(item)?;
            }
            return Err(Error::custom("one of very many items is bad"));
        }
        let mut write = |binary: &mut Vec<u8>| {
            while items.next_element_seed(Value { field, in_list: true, isolates_items, binary })?.is_some() {
            }
            Ok(())
        };
        if field.is_packed() { self.delimited(write) } else { write(self.binary) }
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<(), A::Error> {
        match self.kind() {
            Some(Kind::Message(kind)) => {
                let isolates_items = self.isolates_items;
                self.delimited(|binary| Message { kind: &kind, binary, isolates_items }.visit_map(entries))
            }
            _ => Err(Error::invalid_type(Unexpected::Map, &self)),
        }
    }
}
