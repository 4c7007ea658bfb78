//! Generates the contract's messages, and constants for its field numbers.

use std::error::Error;
use std::{env, fs};

use heck::ToSnakeCase;
use prost::Message;
use prost_types::FileDescriptorSet;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let descriptors = FileDescriptorSet::decode(leadshot_proto::DESCRIPTORS)?;
    fs::write(env::var("OUT_DIR")? + "/field_numbers.rs", field_numbers(&descriptors))?;
    Ok(prost_build::Config::new()
        .enable_type_names()
        .prost_path("crate::wire::strict")
        // Rare and large: inline, they would be copied with every item of every batch.
        .boxed(".leadshot.v1.Shooter.turret")
        .boxed(".leadshot.v1.Shooter.hull")
        .boxed(".leadshot.v1.Shooter.previous_direction")
        .boxed(".leadshot.v1.ProjectileSpec.splash")
        .boxed(".leadshot.v1.ProjectileSpec.bounce")
        .boxed(".leadshot.v1.ProjectileSpec.homing")
        .boxed(".leadshot.v1.ProjectileSpec.spin")
        .boxed(".leadshot.v1.ProjectileSpec.acceleration")
        .boxed(".leadshot.v1.Target.rotation")
        .boxed(".leadshot.v1.Target.motion.flight")
        .boxed(".leadshot.v1.Target.motion.walker")
        .boxed(".leadshot.v1.Target.motion.history")
        .boxed(".leadshot.v1.InterceptRequest.aim")
        .boxed(".leadshot.v1.InterceptRequest.plane_normal")
        .boxed(".leadshot.v1.InterceptRequest.surroundings")
        .boxed(".leadshot.v1.InterceptResponse.ideal_shot")
        .compile_fds(descriptors)?)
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
