//! How an item of a JSON batch that cannot be read is carried in the binary form, to fail in its turn.

use prost::Message;

use super::fields::Value;
use super::proto;
use super::refusal::Refusal;

/// Protobuf reserves this number, so the contract can never have it.
const NUMBER: u32 = 19_000;

/// Appends the first field of such an item.
pub fn write(field: String, message: String, item: &mut Vec<u8>) {
    prost::encoding::message::encode(NUMBER, &proto::RequestError { field, message, code: 0 }, item);
}

/// For any field that the contract does not have.
pub fn refusal(number: u32, value: Value<'_>) -> Refusal {
    match value
        .bytes(number)
        .ok()
        .filter(|_| number == NUMBER)
        .and_then(|bytes| proto::RequestError::decode(bytes).ok())
    {
        Some(cause) => Refusal::unreadable_json(cause.message).within(cause.field),
        None => Refusal::unknown_field(number),
    }
}
