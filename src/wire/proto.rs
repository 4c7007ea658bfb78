//! The code generated from the contract.

use std::sync::LazyLock;

use prost_reflect::DescriptorPool;

pub use generated::*;

#[allow(clippy::all, clippy::restriction, reason = "generated")]
mod generated {
    tonic::include_proto!("leadshot.v1");
}

/// Such as `number::shot::FLIGHT_TIME`.
#[allow(dead_code, reason = "generated for every field")]
pub mod number {
    include!(concat!(env!("OUT_DIR"), "/field_numbers.rs"));
}

/// The contract as an encoded `FileDescriptorSet`.
pub const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));

pub fn contract() -> &'static DescriptorPool {
    static POOL: LazyLock<DescriptorPool> =
        LazyLock::new(|| DescriptorPool::decode(DESCRIPTORS).expect("the build wrote valid descriptors"));
    &POOL
}

pub fn descriptor_of<M: prost::Name>() -> prost_reflect::MessageDescriptor {
    contract().get_message_by_name(&M::full_name()).expect("the message was generated from these descriptors")
}
