//! Protobuf's JSON form, turned straight into the binary form and back.
//!
//! So JSON takes the same road through the engine as gRPC does, limits included. prost-reflect can
//! do this by way of a tree of values, but that tree takes tens of times the size of the text.

mod read;
mod write;

pub use read::to_binary;
pub use write::from_binary;

#[cfg(test)]
mod tests {
    use prost::Message;
    use prost_reflect::DynamicMessage;

    use crate::wire::{proto, samples};

    #[test]
    fn every_field_of_the_contract_is_read_and_written_as_prost_reflect_does() {
        for kind in proto::contract().all_messages() {
            for choice in 0..samples::MOST_CHOICES {
                let message = samples::filled(&kind, choice);
                let text = serde_json::to_vec(&message).unwrap();
                let read = super::to_binary(&kind, &text).unwrap();
                assert_eq!(DynamicMessage::decode(kind.clone(), &read[..]).unwrap(), message);
                let written = serde_json::to_vec(&super::from_binary(kind.clone(), &message.encode_to_vec()));
                assert_eq!(String::from_utf8(written.unwrap()), String::from_utf8(text));
            }
        }
    }
}
