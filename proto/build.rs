//! Compiles the contract with protox, so that building needs no `protoc`.

use prost::Message;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=leadshot");
    let mut descriptors = protox::compile(["leadshot/v1/aim.proto"], ["."])?;
    std::fs::write(std::env::var("OUT_DIR")? + "/descriptors.bin", descriptors.encode_to_vec())?;
    descriptors.file.iter_mut().for_each(|file| file.source_code_info = None);
    Ok(std::fs::write(std::env::var("OUT_DIR")? + "/bare.bin", descriptors.encode_to_vec())?)
}
