//! Compiles the contract with protox, so that building needs no `protoc`, and lists the playground's files.

use std::collections::BTreeSet;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use heck::ToSnakeCase;
use prost::Message;
use tonic_prost_build::FileDescriptorSet;

const ASSETS: &str = "playground";

fn main() -> Result<(), Box<dyn Error>> {
    let out_dir = PathBuf::from(env::var("OUT_DIR")?);
    compile_contract(&out_dir)?;
    list_assets(&out_dir)
}

fn list_assets(out_dir: &Path) -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={ASSETS}");
    let mut entries = Vec::new();
    for file in fs::read_dir(Path::new(&env::var("CARGO_MANIFEST_DIR")?).join(ASSETS))? {
        let file = file?;
        if !file.file_name().as_encoded_bytes().starts_with(b".") {
            entries.push(format!("({:?}, include_str!({:?})),", file.file_name(), file.path()));
        }
    }
    entries.sort();
    Ok(fs::write(out_dir.join("playground.rs"), format!("&[{}]", entries.concat()))?)
}

fn compile_contract(out_dir: &Path) -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=proto");
    let descriptors = protox::compile(["leadshot/v1/aim.proto"], ["proto"])?;
    fs::write(out_dir.join("descriptors.bin"), descriptors.encode_to_vec())?;
    fs::write(out_dir.join("field_numbers.rs"), field_numbers(&descriptors))?;
    let mut config = tonic_prost_build::Config::new();
    config.enable_type_names();
    let requests = request_messages(&descriptors);
    tonic_prost_build::configure()
        .build_transport(false)
        // The server takes messages as bytes, so that it can count and schedule them before decoding.
        .build_server(false)
        // Rare and large: inline, they would be copied with every item of every batch.
        .boxed(".leadshot.v1.Shooter.turret")
        .boxed(".leadshot.v1.Shooter.hull")
        .boxed(".leadshot.v1.ProjectileSpec.splash")
        .boxed(".leadshot.v1.ProjectileSpec.bounce")
        .boxed(".leadshot.v1.ProjectileSpec.homing")
        .boxed(".leadshot.v1.ProjectileSpec.spin")
        .boxed(".leadshot.v1.Target.motion.walker")
        .boxed(".leadshot.v1.Target.motion.history")
        .boxed(".leadshot.v1.InterceptRequest.surroundings")
        .boxed(".leadshot.v1.InterceptResponse.ideal_shot")
        .compile_fds_with_config(descriptors, config)?;

    // prost-build puts a message's attributes before its derive, where this one is not allowed.
    let generated = out_dir.join("leadshot.v1.rs");
    let strict = requests.iter().fold(fs::read_to_string(&generated)?, |code, name| {
        let opening = format!("pub struct {name} {{");
        code.replace(&opening, &format!("#[prost(prost_path = \"crate::wire::strict\")] {opening}"))
    });
    Ok(fs::write(generated, strict)?)
}

/// A module for each message, with a constant for each field, for the code that reads and writes bytes itself.
fn field_numbers(descriptors: &FileDescriptorSet) -> String {
    let mut code = String::new();
    for message in descriptors.file.iter().flat_map(|file| &file.message_type) {
        code += &format!("pub mod {} {{", message.name().to_snake_case());
        for field in &message.field {
            code += &format!("pub const {}: u32 = {};", field.name().to_uppercase(), field.number());
        }
        code += "}\n";
    }
    code
}

/// The names of the messages that a request can hold, at any depth.
fn request_messages(descriptors: &FileDescriptorSet) -> BTreeSet<String> {
    let file = &descriptors.file[0];
    let methods = file.service.iter().flat_map(|service| &service.method);
    let (mut pending, mut found): (Vec<_>, _) =
        (methods.map(|method| method.input_type()).collect(), BTreeSet::new());
    while let Some(name) = pending.pop() {
        let message =
            file.message_type.iter().find(|message| name.rsplit('.').next() == Some(message.name()));
        if let Some(message) = message.filter(|message| found.insert(message.name().to_owned())) {
            pending.extend(message.field.iter().map(|field| field.type_name()));
        }
    }
    found
}
