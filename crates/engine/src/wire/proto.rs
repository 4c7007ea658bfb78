//! The code generated from the contract.

use std::sync::LazyLock;

use prost_reflect::DescriptorPool;

pub use generated::*;
#[doc(hidden)]
pub use leadshot_proto::DESCRIPTORS;

#[allow(clippy::enum_variant_names, clippy::large_enum_variant, missing_docs, reason = "generated")]
mod generated {
    include!(concat!(env!("OUT_DIR"), "/leadshot.v1.rs"));
}

/// Such as `number::shot::FLIGHT_TIME`.
#[allow(dead_code, reason = "generated for every field")]
pub(crate) mod number {
    include!(concat!(env!("OUT_DIR"), "/field_numbers.rs"));
}

pub(crate) fn contract() -> &'static DescriptorPool {
    static POOL: LazyLock<DescriptorPool> = LazyLock::new(|| {
        DescriptorPool::decode(leadshot_proto::BARE_DESCRIPTORS).expect("the build wrote valid descriptors")
    });
    &POOL
}

/// What the contract says of a generated message.
#[doc(hidden)]
pub fn descriptor_of<M: prost::Name>() -> prost_reflect::MessageDescriptor {
    contract().get_message_by_name(&M::full_name()).expect("the message was generated from these descriptors")
}
