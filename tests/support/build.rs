//! Generates a client from the contract, as any caller would.

use prost::Message;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let descriptors = Message::decode(leadshot_proto::DESCRIPTORS)?;
    let mut config = tonic_prost_build::Config::new();
    config.enable_type_names();
    let builder = tonic_prost_build::configure().build_transport(false).build_server(false);
    Ok(builder.compile_fds_with_config(descriptors, config)?)
}
