//! Messages with every field set, for the tests that hold hand-written code to the whole contract.

use prost_reflect::{DynamicMessage, Kind, MessageDescriptor, ReflectMessage, Value};

/// No oneof has more fields than this.
pub const MOST_CHOICES: usize = 8;

/// Each list has two elements, and each oneof has its field numbered `choice`, counting round.
pub fn filled(kind: &MessageDescriptor, choice: usize) -> DynamicMessage {
    let mut message = DynamicMessage::new(kind.clone());
    for field in kind.fields() {
        let rivals: Vec<_> =
            field.containing_oneof().map_or(vec![field.clone()], |oneof| oneof.fields().collect());
        assert!(rivals.len() <= MOST_CHOICES);
        if rivals[choice % rivals.len()] != field {
            continue;
        }
        let value = match field.kind() {
            Kind::Double => Value::F64(0.1 - f64::from(field.number())),
            Kind::Bool => Value::Bool(true),
            Kind::Int32 => Value::I32(-300),
            Kind::Uint32 => Value::U32(u32::MAX),
            Kind::Uint64 => Value::U64(u64::MAX),
            Kind::String => Value::String("a \"name\"".to_owned()),
            Kind::Bytes => Value::Bytes(vec![0, 0xfb, 0xff, 7].into()),
            Kind::Enum(_) => Value::EnumNumber(1),
            Kind::Message(inner) => Value::Message(filled(&inner, choice)),
            other => panic!("wire::json has not been written for a {other:?}"),
        };
        message.set_field(&field, if field.is_list() { Value::List(vec![value; 2]) } else { value });
    }
    message
}

/// The names of the fields, at any depth, that an encoded message lacks.
pub fn unset_fields(kind: MessageDescriptor, bytes: &[u8]) -> Vec<String> {
    fn within(value: &Value) -> Vec<String> {
        match value {
            Value::List(items) => items.iter().flat_map(within).collect(),
            Value::Message(message) => {
                let kind = message.descriptor();
                let unset = kind.fields().filter(|field| !message.has_field(field));
                let inner = message.fields().flat_map(|(_, value)| within(value));
                unset.map(|field| field.full_name().to_owned()).chain(inner).collect()
            }
            _ => Vec::new(),
        }
    }
    within(&Value::Message(DynamicMessage::decode(kind, bytes).unwrap()))
}
