//! The contract, for the crates that generate code from it. A packaged crate cannot reach a file
//! outside its own folder, so they depend on this one instead.

/// `leadshot/v1/aim.proto` as an encoded `FileDescriptorSet`.
pub const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));

/// The same with no comments, which are most of it.
pub const BARE_DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/bare.bin"));
